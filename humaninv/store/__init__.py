"""The tables, one module per subject. Import a new module here, so that Alembic sees it."""

from humaninv.store import lms
from humaninv.store.base import Base, now
from humaninv.store.connections import ApiKey, Connection, ConnectionKind
from humaninv.store.courses import Assignment, Course
from humaninv.store.documents import Document, File, Score, Text
from humaninv.store.people import Person, Role, SignInLink, Teaching, TeachingGroup
from humaninv.store.submissions import Submission, SubmissionGroup
from humaninv.store.work import Lane, Stage, Work

__all__ = [
    "ApiKey",
    "Assignment",
    "Base",
    "Connection",
    "ConnectionKind",
    "Course",
    "Document",
    "File",
    "Lane",
    "Person",
    "Role",
    "Score",
    "SignInLink",
    "Stage",
    "Submission",
    "SubmissionGroup",
    "Teaching",
    "TeachingGroup",
    "Text",
    "Work",
    "lms",
    "now",
]
