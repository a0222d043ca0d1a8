"""A course's earlier work, from Moodle's web services."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from humaninv.intake import IncomingAssignment, IncomingDocument, IncomingSubmission
from humaninv.lms.activities import record_activity
from humaninv.lms.adapter import Batch
from humaninv.lms.errors import LmsError, Rejected
from humaninv.lms.link import Link
from humaninv.lms.moodle import web_services
from humaninv.lms.moodle.plugin import FORMAT_HTML, UnixTime, dated
from humaninv.lms.moodle.roster import Roster, grouping, roster
from humaninv.lms.shapes import Attempt, Id, Shape
from humaninv.lms.transfer import Listed, RemoteFile, holdings, plain_text, text_entry
from humaninv.store import Submission

NO_SUBMISSIONS = "3"
# Of a student who has left the course or the site, Moodle shows earlier attempts to nobody.
DEPARTED = {"nopermission", "nopermissions", "suspended", "userdeleted"}
NEEDS = "The token's user needs the capabilities that docs/moodle.md lists."


class Config(Shape):
    subtype: str
    plugin: str
    name: str
    value: str | None


class Assign(Shape):
    id: Id
    cmid: Id
    name: str
    intro: str | None = None
    activity: str | None = None
    teamsubmission: bool
    blindmarking: bool
    revealidentities: bool
    configs: tuple[Config, ...] = ()

    def switched_off(self, plugin: str) -> bool:
        setting = ("assignsubmission", plugin, "enabled", "0")
        return any((c.subtype, c.plugin, c.name, c.value) == setting for c in self.configs)


class Course(Shape):
    id: Id
    fullname: str
    assignments: list[Assign]


class Note(Shape):
    warningcode: str


class Courses(Shape):
    courses: list[Course]
    warnings: tuple[Note, ...] = ()


class File(Shape):
    filename: str
    fileurl: str
    filesize: int
    mimetype: str | None = None


class Area(Shape):
    files: tuple[File, ...] = ()


class Editor(Shape):
    text: str | None
    format: int = FORMAT_HTML


class Plugin(Shape):
    type: str
    fileareas: tuple[Area, ...] = ()
    editorfields: tuple[Editor, ...] = ()


class Row(Shape):
    id: Id
    userid: Id
    groupid: Id
    attemptnumber: Attempt
    status: str
    timemodified: UnixTime
    plugins: tuple[Plugin, ...] = ()


class Rows(Shape):
    submissions: list[Row]


class Submissions(Shape):
    assignments: list[Rows]
    warnings: tuple[Note, ...] = ()


class Earlier(Shape):
    submission: Row | None = None


class Status(Shape):
    previousattempts: tuple[Earlier, ...] = ()


def batches(link: Link, course_id: str, wanted: Collection[str]) -> Iterator[Batch]:
    if not course_id.isdecimal():
        raise LmsError("A Moodle course's id is the number in its address: view.php?id=12.")
    arguments: dict[str, Any] = {"courseids[0]": course_id, "includenotenrolledcourses": 1}
    found = web_services.call(link, web_services.ASSIGNMENTS, Courses, **arguments)
    if not found.courses:
        raise LmsError(f"Moodle has no course {course_id} that the token may see. {NEEDS}")
    course = found.courses[0]
    if unknown := set(wanted) - {each.cmid for each in course.assignments}:
        raise LmsError(
            f"Course {course_id} has no assignment {min(unknown)} that the token may see."
            " An assignment's id is the number in its address: view.php?id=34."
        )
    people = roster(link, course_id)
    for assign in course.assignments:
        if not wanted or assign.cmid in wanted:
            yield Batch(assign.name, partial(_missing, link, course, assign, people))
    if found.warnings and not wanted:
        raise LmsError(f"Moodle hides some of course {course_id}'s assignments. {NEEDS}")


def _missing(
    link: Link, course: Course, assign: Assign, people: Roster | None
) -> tuple[list[Listed], int]:
    rows, groups = _submitted(link, assign, people), grouping(link, assign.cmid)
    # Moodle leaves the description out while students may not see it.
    question = assign.intro and plain_text(f"{assign.intro}\n{assign.activity or ''}")
    described = IncomingAssignment(
        course=course.id,
        course_title=course.fullname,
        assignment=assign.cmid,
        assignment_title=assign.name,
        question=question,
        blind=assign.blindmarking and not assign.revealidentities,
    )
    with link.database.write() as session:
        activity = record_activity(session, link.id, described)
        if groups:
            activity.separate_groups = groups.separate
        if people:
            activity.unrestricted = people.unrestricted
    held, missing, count = holdings(link, assign.cmid), [], 0
    # What came while the token could not read names is taken again once it can.
    named = holdings(link, assign.cmid, Submission.student_name.is_not(None))
    for row in rows:
        user, team = (None, row.groupid) if row.userid == "0" else (row.userid, None)
        files, text = _content(assign, row)
        incoming = IncomingSubmission(**asdict(described), documents=text, student=user, team=team)
        incoming = dated(incoming, row.attemptnumber, row.timemodified)
        if people:
            within = sorted(people.groups(user, team) & groups.groups) if groups else None
            incoming = replace(incoming, student_name=people.name(user, team), groups=within)
        have = (named if incoming.student_name else held).get((incoming.author, incoming.attempt))
        if have and have.timestamp() >= row.timemodified:
            count += 1
        elif files or incoming.documents:
            missing.append(Listed(incoming, files, partial(web_services.download, link)))
    return missing, count


def _submitted(link: Link, assign: Assign, people: Roster | None) -> list[Row]:
    """Unfiltered, because only a reopened row shows that there is a submitted one before it."""
    arguments: dict[str, Any] = {"assignmentids[0]": assign.id}
    found = web_services.call(link, web_services.SUBMISSIONS, Submissions, **arguments)
    if not found.assignments or any(each.warningcode != NO_SUBMISSIONS for each in found.warnings):
        raise LmsError(f"Moodle does not show the token this assignment's submissions. {NEEDS}")
    rows = {row.id: row for row in found.assignments[0].submissions}
    reopened = [row for row in rows.values() if row.attemptnumber]
    users = {row.userid for row in reopened} - {"0"}
    if people:  # a team's earlier attempts can be asked for only by naming a member
        users |= {each.id for row in reopened for each in people.members(None, row.groupid)}
    for user in sorted(users):
        rows |= {row.id: row for row in _earlier(link, assign, user)}
    return [
        row
        for row in rows.values()
        if row.status == "submitted" and (row.userid == "0") == assign.teamsubmission
    ]


def _earlier(link: Link, assign: Assign, user: str) -> list[Row]:
    try:
        status = web_services.call(
            link, web_services.STATUS, Status, assignid=assign.id, userid=user
        )
    except Rejected as error:
        if error.code in DEPARTED:
            return []
        raise
    return [each.submission for each in status.previousattempts if each.submission]


def _content(assign: Assign, row: Row) -> tuple[list[RemoteFile], list[IncomingDocument]]:
    on = {each.type: each for each in row.plugins if not assign.switched_off(each.type)}
    areas = on["file"].fileareas if "file" in on else ()
    editors = on["onlinetext"].editorfields if "onlinetext" in on else ()
    files = [
        RemoteFile(file.filename, file.fileurl, file.filesize, file.mimetype)
        for area in areas
        for file in area.files
    ]
    return files, [
        document
        for editor in editors
        for document in text_entry(editor.text or "", editor.format == FORMAT_HTML)
    ]
