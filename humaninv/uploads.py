"""Files that an instructor drops in: loose ones, or the zip of all submissions from an LMS."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from humaninv import audit
from humaninv.broker import Broker
from humaninv.database import Database
from humaninv.errors import UserError
from humaninv.intake import IncomingDocument, IncomingSubmission, accept
from humaninv.store import Action, Assignment
from humaninv.tokens import digest
from humaninv_core.extract.refusals import damaged

MAX_FILES = 5000
MAX_UNPACKED_BYTES = 2**30
MAX_NAME_LENGTH = 200

# "Ada Lovelace_12_assignsubmission_file", then the file's name after a slash or an underscore.
# A team has its group's name and id, and the default team no id.
_MOODLE = re.compile(
    r"(?:.*?/)??(?P<id>(?P<name>[^/]+?)(?:_\d+)?)_assignsubmission_(?P<plugin>[a-z0-9]+)"
    r"(?:_?/|_)(?P<file>.+)"
)
# "lovelaceada_LATE_12_345_essay.docx" or "lovelaceada_12_text.html". Anonymous grading gives
# "anon_x7Kq2" in place of the name and id.
_CANVAS = re.compile(
    r"(?:.*/)?(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})|(?P<name>\w+?)_(?:LATE_)?(?P<id>\d+))"
    r"_(?:\d+_(?P<file>[^/]+)|(?P<entry>(?:text|link)\.html))"
)
_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.DS_Store$|\._|~\$|Thumbs\.db$|desktop\.ini$)")


@dataclass(frozen=True)
class Dropped:
    path: str
    open: Callable[[], Any]

    def read(self, name: str) -> IncomingDocument:
        name = name[-MAX_NAME_LENGTH:]
        try:
            with self.open() as stream:
                return IncomingDocument.read(name, stream)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            return IncomingDocument(name, digest(self.path), damaged())


@dataclass(frozen=True)
class Author:
    id: str
    name: str
    anonymous: bool = False


def upload(
    database: Database,
    broker: Broker,
    assignment: Assignment,
    files: Sequence[tuple[str, IO[bytes]]],
    student: str | None,
    actor: str,
) -> int:
    """Submit the files, as one student's if one is named. Returns how many submissions they made.

    Whatever refuses the upload does so before anything is stored.
    """
    if not assignment.takes_uploads:
        raise UserError("This assignment gets its submissions from the LMS.")
    batches = [list(_unpacked(name, stream)) for name, stream in files if _is_zip(name)]
    batches.append(
        [Dropped(name, partial(nullcontext, stream)) for name, stream in files if not _is_zip(name)]
    )
    found = [each for batch in batches for each in _attributed(batch)]
    if student and len({author for author, _, _ in found if author}) > 1:
        raise UserError("These files name several students. Leave the student empty.")
    owned: dict[Author, list[tuple[Dropped, str]]] = defaultdict(list)
    for author, dropped, name in found:
        owner = Author(student, student) if student else author or _unknown(dropped)
        owned[owner].append((dropped, name))
    if not owned:
        raise UserError("There were no files to add. Choose some files, or a zip that holds some.")
    for author, parts in owned.items():
        incoming = IncomingSubmission(
            course=assignment.course.external_id,
            assignment=assignment.external_id,
            blind=True if author.anonymous and assignment.by_hand else None,
            student=author.id[-MAX_NAME_LENGTH:],
            student_name=author.name[:MAX_NAME_LENGTH],
            documents=[dropped.read(name) for dropped, name in parts],
        )
        accept(database, broker, assignment.course.connection_id, incoming)
    with database.write() as session:
        summary = f"Added files (submissions: {len(owned)})"
        audit.record(session, actor, Action.UPLOAD, assignment, summary)
    return len(owned)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")  # by name, because a DOCX or ODT is a zip too


def _unpacked(name: str, stream: IO[bytes]) -> Iterator[Dropped]:
    try:
        archive = ZipFile(stream)
    except (BadZipFile, UnicodeDecodeError, NotImplementedError) as error:
        raise UserError(f"{name} is damaged or incomplete. Download it again.") from error
    members = [each for each in archive.infolist() if not _path(each).endswith("/")]
    if len(members) > MAX_FILES or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
        limit = f"{MAX_FILES:,} files and {MAX_UNPACKED_BYTES >> 30} GB"
        raise UserError(f"{name} is too large. A zip may hold up to {limit}.")
    if any(each.flag_bits & 1 for each in members):
        raise UserError(f"{name} needs a password. Unpack it, and add the files themselves.")
    # zipfile lacks some of the other methods, and unpacks the rest with no bound on memory.
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
        raise UserError(f"{name} has an unusual compression. Unpack it, and add the files.")
    return (Dropped(_path(each), partial(archive.open, each)) for each in members)


def _path(member: ZipInfo) -> str:
    path = member.filename.replace("\\", "/")
    if not member.flag_bits & 0x800:  # macOS and Canvas write UTF-8 without saying so
        with suppress(UnicodeError):
            return path.encode("cp437").decode()
    return path


def _attributed(batch: list[Dropped]) -> Iterator[tuple[Author | None, Dropped, str]]:
    """Each file with its author, where its path names one, and its own name."""
    batch = [each for each in batch if not _LITTER.search(each.path)]
    # No real path is this long, and the patterns are slow on one that is.
    paths = [each.path[-1000:] for each in batch]
    # Canvas's form is loose enough for "essay_2025_10_final.docx", so all must have it.
    is_canvas = all(map(_CANVAS.fullmatch, paths))
    for dropped, path in zip(batch, paths, strict=True):
        if found := _MOODLE.fullmatch(path):
            # Pictures in an online text lie beside it, and are no submissions of their own.
            if found["plugin"] != "onlinetext" or path.endswith(".html"):
                anonymous = found["name"] == "Participant"
                name = found["id"].replace("_", " ") if anonymous else found["name"]
                yield Author(found["id"], name, anonymous), dropped, found["file"]
        elif is_canvas and (found := _CANVAS.fullmatch(path)):
            code, name = found["anonymous"], found["name"]
            author = Author(code, code, True) if code else Author(f"{name}_{found['id']}", name)
            yield author, dropped, found["file"] or found["entry"]
        else:
            yield None, dropped, path


def _unknown(dropped: Dropped) -> Author:
    """Named after the file. Two students' "essay.docx" must not replace one another."""
    stem = PurePosixPath(dropped.path).stem or "file"
    distinct = digest(dropped.path + dropped.read(stem).checksum)[:8]
    return Author(f"{stem}-{distinct}", stem)
