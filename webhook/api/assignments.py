"""Courses, assignments and their reports."""

from collections import defaultdict
from typing import Any

from apiflask import Schema, fields
from apiflask.validators import Length
from flask import Response

from humaninv import listing, uploads
from humaninv.assignments import MAX_QUESTION_LENGTH, MAX_TITLE_LENGTH, change_settings
from humaninv.distribution import figures, histogram
from humaninv.intake import IncomingAssignment, record_assignment
from humaninv.policy import Verdict
from humaninv.result import Status
from humaninv.store import Assignment, Course, ReviewState
from webhook.api.guard import blueprint, connection_id
from webhook.api.places import ASSIGNMENT, named_place
from webhook.api.shapes import Count, Counts, Paging, choice, file_response
from webhook.context import access, reader, service
from webhook.downloads import csv_download
from webhook.viewer import actor, note_view


class AssignmentSettings(Schema):
    title = fields.String(allow_none=True, validate=Length(max=MAX_TITLE_LENGTH))
    question = fields.String(allow_none=True, validate=Length(max=MAX_QUESTION_LENGTH))
    blind = fields.Boolean()


class AssignmentInfo(AssignmentSettings):
    assignment = fields.String(attribute="external_id")
    bst = fields.Float(attribute="effective_bst")


class CourseInfo(Schema):
    course = fields.String()
    title = fields.String(allow_none=True)
    assignments = fields.List(fields.Nested(AssignmentInfo))


class ReportQuery(Paging):
    q = fields.String(load_default="", validate=Length(max=200))
    show = choice(listing.OUTCOMES)
    sort = choice([s + key for key in listing.SORT_KEYS for s in ("", "-")], load_default="verdict")


class Entry(Schema):
    document = fields.UUID()
    submission = fields.UUID()
    author = fields.String()
    student = fields.String(allow_none=True)
    team = fields.String(allow_none=True)
    file = fields.String()
    attempt = fields.Integer()
    submitted_at = fields.DateTime()
    status = choice(Status)
    reason = fields.String(allow_none=True)
    message = fields.String(allow_none=True)
    involvement = fields.Float(allow_none=True)
    low = fields.Float(allow_none=True)
    high = fields.Float(allow_none=True)
    verdict = choice(Verdict, allow_none=True)
    review = choice(ReviewState)
    model = fields.String(allow_none=True)


class ClassReport(Schema):
    bst = fields.Float()
    counts = fields.Dict(fields.String(), fields.Integer())
    histogram = fields.List(fields.Nested(Counts), metadata={"description": "From 0 to 1."})
    total = fields.Integer(metadata={"description": "Documents that match, on all pages."})
    documents = fields.List(fields.Nested(Entry))


class Upload(Schema):
    file = fields.List(fields.File(), required=True)
    student = fields.String(validate=Length(1, uploads.MAX_NAME_LENGTH))


@blueprint.get("/courses")
@blueprint.output(CourseInfo(many=True))
def get_courses() -> list[dict[str, Any]]:
    """Every course, with its assignments."""
    by_course = defaultdict(list)
    for each in reader().scalars(access().assignments().order_by(Assignment.id)):
        by_course[each.course_id].append(each)
    return [
        {"course": each.external_id, "title": each.title, "assignments": by_course[each.id]}
        for each in reader().scalars(access().courses().order_by(Course.id))
    ]


@blueprint.patch(f"{ASSIGNMENT}/settings")
@blueprint.input(AssignmentSettings, arg_name="settings")
@blueprint.output(AssignmentSettings)
def patch_settings(course: str, assignment: str, settings: dict[str, Any]) -> Assignment:
    """Create an assignment, or change its title, question or blind marking."""
    with service().database.write() as session:
        named = IncomingAssignment(course=course, assignment=assignment)
        found = record_assignment(session, connection_id(), named)
        change_settings(session, found, actor(), **settings)
    return found


@blueprint.post(f"{ASSIGNMENT}/uploads")
@blueprint.input(Upload, location="form_and_files", arg_name="form")
@blueprint.output(Count, status_code=202)
@blueprint.doc(responses={409: "Refused, for the reason in `message`"})
def post_upload(form: dict[str, Any], **ids: str) -> dict[str, int]:
    """Add loose files, or the zip of all submissions from Moodle or Canvas."""
    files = [(file.filename or "file", file.stream) for file in form["file"]]
    database, broker, place = service().database, service().broker, named_place(**ids)
    return {"count": uploads.upload(database, broker, place, files, form.get("student"), actor())}


@blueprint.get(f"{ASSIGNMENT}/report")
@blueprint.input(ReportQuery, location="query", arg_name="query")
@blueprint.output(ClassReport)
def get_report(query: dict[str, Any], **ids: str) -> dict[str, Any]:
    """The class's distribution, and each student's latest documents."""
    found = named_place(**ids)
    note_view(found)
    everyone = listing.entries(reader(), access(), found)
    matches = listing.matching(everyone, query["q"], query.get("show", ""))
    return {
        "bst": found.effective_bst,
        "counts": listing.tally(everyone),
        "histogram": histogram(figures(everyone), found.effective_bst),
        "total": len(matches),
        "documents": listing.ordered(matches, query["sort"])[query["offset"] :][: query["limit"]],
    }


@blueprint.get(f"{ASSIGNMENT}/report.csv")
@blueprint.doc(responses=file_response("text/csv"))
def get_report_csv(**ids: str) -> Response:
    """One row for each document, earlier attempts included."""
    return csv_download(named_place(**ids), "utf-8")
