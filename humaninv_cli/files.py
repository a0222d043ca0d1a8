"""The documents that a command is pointed at."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from humaninv_core.cleaning import split_words
from humaninv_core.extract.isolated import Extractor
from humaninv_core.extract.limits import MAX_BYTES
from humaninv_core.results import Extraction, NotScored, Reason

if TYPE_CHECKING:
    from humaninv_core.labeling.corpus import Row

# What operating systems and editors leave beside people's files.
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for found in sorted(path.rglob("*")):
            litter = any(part.startswith(_LITTER) for part in found.relative_to(path).parts)
            if found.is_file() and not litter:
                yield found


def extracted(path: Path, extractor: Extractor) -> Extraction:
    try:
        with path.open("rb") as file:
            # One byte past the limit is enough for the extractor to refuse the file.
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise NotScored(
            Reason.UNREADABLE, f"The file cannot be opened: {error.strerror}."
        ) from None
    return extractor.extract(data)


def _prose(path: Path, extractor: Extractor) -> list[str]:
    try:
        extraction = extracted(path, extractor)
    except NotScored as refusal:
        raise ValueError(f"{path}: {refusal}") from None
    return [word.text for word in split_words(extraction.text, extraction.excluded)]


def prose(path: Path) -> list[str]:
    """The words of a document that would be scored."""
    with Extractor() as extractor:
        return _prose(path, extractor)


def human_texts(paths: Iterable[Path]) -> Iterator["Row"]:
    """Each document, and the human rows of each corpus file."""
    from hashlib import sha256

    from humaninv_core.labeling.corpus import Row, read_rows

    with Extractor() as extractor:
        for path in files_in(paths):
            if path.name.endswith((".jsonl", ".jsonl.gz")):
                yield from (row for row in read_rows([path], Row) if row.kind == "human")
                continue
            try:
                text = " ".join(_prose(path, extractor))
            except ValueError as error:
                typer.echo(f"Left out {error}", err=True)
                continue
            # Named by content, since a file's name often holds the student's.
            yield Row(id=sha256(text.encode()).hexdigest()[:12], kind="human", text=text)
