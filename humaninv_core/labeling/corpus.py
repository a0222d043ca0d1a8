"""Corpus files: JSON Lines, plain or gzipped, with one text a row."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self, TextIO, TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from humaninv_core.results import Span

Kind = Literal["human", "edited", "expanded", "continued", "generated", "collaborative"]


class Row(BaseModel):
    id: str
    kind: Kind
    text: str
    group: str = ""
    corpus: str = ""
    human_input: str | None = None
    machine: list[Span] | None = None
    domain: str | None = None
    generator: str | None = None
    mode: str | None = None
    proficiency: float | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.group = self.group or self.id
        # A continuation may begin at the very first word, if its ranges say so.
        needs_input = self.kind in ("edited", "expanded") or (
            self.kind == "continued" and self.machine is None
        )
        if needs_input and not (self.human_input or "").strip():
            raise ValueError(f"a row of kind {self.kind} needs human_input")
        return self

    def in_share(self, share: float, purpose: str) -> bool:
        """Whether the row's group is among that share of all groups. Each purpose draws anew."""
        digest = hashlib.sha256(f"{purpose} {self.group}".encode()).digest()
        return int.from_bytes(digest[:4]) / 2**32 < share


R = TypeVar("R", bound=Row)


def read_rows(paths: Iterable[Path], shape: type[R]) -> Iterator[R]:
    """The rows of files, and of the `.jsonl` and `.jsonl.gz` files in folders."""
    for path in paths:
        if path.is_dir():
            yield from read_rows(sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")]), shape)
            continue
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                try:
                    row = shape.model_validate_json(line)
                except ValidationError as error:
                    first = error.errors()[0]
                    field = "".join(f"{part}: " for part in first["loc"])
                    raise ValueError(f"{path}, line {number}: {field}{first['msg']}") from None
                row.corpus = row.corpus or path.name.partition(".")[0]
                yield row


@contextmanager
def resumed(path: Path) -> Iterator[TextIO]:
    """Open an output file for more rows, less any half row that a killed run left."""
    if path.suffix == ".gz":
        raise ValueError(f"{path}: rows are written uncompressed, so name it .jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as raw:
        raw.seek(0)
        raw.truncate(sum(len(line) for line in raw if line.endswith(b"\n")))
    with path.open("a", encoding="utf-8", buffering=1) as file:
        yield file


def write_row(file: TextIO, row: Row) -> None:
    file.write(json.dumps(row.model_dump(exclude_none=True), separators=(",", ":")) + "\n")
