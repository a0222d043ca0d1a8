"""Gathers what each rule would exclude, and takes back whatever is really the essay."""

from collections import Counter
from itertools import groupby

from humaninv_core.extract.draft import Block, Role
from humaninv_core.extract.exclusions import front_matter, quotations, technical
from humaninv_core.extract.exclusions.prose import is_prose
from humaninv_core.extract.exclusions.question import copied
from humaninv_core.extract.exclusions.references import references
from humaninv_core.results import Exclusion

# A cell or a line of "code" with this many words of running text is a paragraph of the essay.
PARAGRAPH_WORDS = 30
# Nobody quotes or tabulates this much running text at a stretch, or this share of a whole essay.
MOST_WORDS = 350
MOST_SHARE = 0.6
# The scorer's minimum, and some room for the marks that it does not count as words.
FEWEST_SCORED = 55
NOTICE_SHARE = 0.25
_DECLARED = {Role.CODE, Role.CONTENTS, Role.TABLE}


def select(
    text: str, blocks: list[Block], starts: list[int], question: list[Block]
) -> tuple[list[Exclusion], list[str]]:
    """The exclusions for `text`, in which each block begins at its start, and notices on them."""
    found = [
        Exclusion(starts[i], starts[i] + len(blocks[i].text), why.value)
        for i, why in _whole_blocks(blocks).items()
    ]
    for why, spans in (
        (Role.QUESTION, copied(blocks, question)),
        (Role.QUOTATION, quotations.long_quotations(blocks)),
        (Role.EQUATION, technical.equations(blocks)),
    ):
        found += [Exclusion(starts[i] + a, starts[i] + b, why.value) for i, (a, b) in spans]
    asked = [part for part in found if part.why == Role.QUESTION]
    found = _merged(text, found)
    essay = _really_the_essay(text, found)
    excluded = _merged(text, [part for part in found if part not in essay] + asked)
    notices = []
    if essay:
        kinds = " or ".join(sorted({part.why for part in essay}))
        notices.append(f"Much of the prose is set as {kinds}. It was scored all the same.")
    return excluded, notices + _much_left_out(text, excluded)


def _whole_blocks(blocks: list[Block]) -> dict[int, Role]:
    roles: dict[int, Role] = {}
    for role, group in groupby(range(len(blocks)), lambda i: blocks[i].role):
        run = list(group)
        # A table or "code" that holds a paragraph is only the page's layout, short parts included.
        if role == Role.QUOTATION or (
            role in _DECLARED and not any(is_prose(blocks[i].text, PARAGRAPH_WORDS) for i in run)
        ):
            roles.update(dict.fromkeys(run, role))
    for why, indexes in (
        (Role.QUOTATION, quotations.block_quotations(blocks)),
        (Role.CODE, technical.code(blocks)),
        (Role.TITLE, (i for i in front_matter.title_page(blocks) if i not in roles)),
        (Role.TABLE, (i for i in technical.tables(blocks) if i not in roles)),
        (Role.CONTENTS, front_matter.contents(blocks)),
        (Role.REFERENCES, references(blocks)),
    ):
        roles.update(dict.fromkeys(indexes, why))
    return roles


def _merged(text: str, parts: list[Exclusion]) -> list[Exclusion]:
    """In order, with no overlap, and with neighbours of one kind joined."""
    merged: list[Exclusion] = []
    for part in sorted(parts, key=lambda part: (part.start, -part.end, part.why != Role.QUESTION)):
        last = merged[-1] if merged else Exclusion(0, 0, "")
        if part.end <= last.end:
            continue
        if part.why == last.why and not text[last.end : part.start].strip():
            merged[-1] = Exclusion(last.start, part.end, last.why)
        else:
            merged.append(Exclusion(max(part.start, last.end), part.end, part.why))
    return merged


def _words(text: str, part: Exclusion) -> int:
    return len(text[part.start : part.end].split())


def _really_the_essay(text: str, parts: list[Exclusion]) -> set[Exclusion]:
    scored = len(text.split()) - sum(_words(text, part) for part in parts)
    prose = {
        part: _words(text, part)
        for part in parts
        if part.why != Role.QUESTION and is_prose(text[part.start : part.end])
    }
    total = scored + sum(prose.values())
    if total >= FEWEST_SCORED - 5 and (scored < FEWEST_SCORED or scored < (1 - MOST_SHARE) * total):
        return set(prose)
    return {part for part, words in prose.items() if words > MOST_WORDS}


def _much_left_out(text: str, excluded: list[Exclusion]) -> list[str]:
    words: Counter[str] = Counter()
    for part in excluded:
        words[part.why] += _words(text, part)
    share = min(1, words.total() / len(text.split()))
    if share < NOTICE_SHARE:
        return []
    kinds = ", ".join(f"{why} {count:,}" for why, count in words.most_common())
    return [f"{share:.0%} of the words were left out of the score ({kinds})."]
