"""The text as the exclusion rules read it, so that tampering cannot change what they find."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from humaninv_core.characters import INVISIBLE, repair
from humaninv_core.extract.draft import Block
from humaninv_core.results import Exclusion


class Undisguised:
    """A copy without look-alike or invisible characters, and the way between the two."""

    def __init__(self, text: str) -> None:
        self.text = INVISIBLE.sub("", repair(text)).replace("\xa0", " ")
        self._removed = [match.start() for match in INVISIBLE.finditer(text)]
        # Where in the copy each of them would stand.
        self._gaps = [at - count for count, at in enumerate(self._removed)]

    def blocks(self, blocks: list[Block], starts: list[int]) -> tuple[list[Block], list[int]]:
        """The blocks as they are in the copy, and where each starts there."""
        copies, copy_starts = [], []
        for block, origin in zip(blocks, starts, strict=True):
            end = self._in_copy(origin + len(block.text))
            text = self.text[self._in_copy(origin) : end].lstrip()
            if text:
                start = end - len(text)
                equations = [
                    (max(0, self._in_copy(origin + a) - start), self._in_copy(origin + b) - start)
                    for a, b in block.equations
                ]
                equations = [(a, b) for a, b in equations if a < b]
                copies.append(replace(block, text=text.rstrip(), equations=equations))
                copy_starts.append(start)
        return copies, copy_starts

    def in_original(self, part: Exclusion) -> Exclusion:
        start = part.start + bisect_right(self._gaps, part.start)
        return Exclusion(start, part.end + bisect_left(self._gaps, part.end), part.why)

    def _in_copy(self, offset: int) -> int:
        return offset - bisect_left(self._removed, offset)
