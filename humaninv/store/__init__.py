"""The tables, one module per subject. Import a new module here, so that Alembic sees it."""

from humaninv.store import lms
from humaninv.store.base import Base, now
from humaninv.store.connections import ApiKey, Connection, ConnectionKind
from humaninv.store.courses import Assignment, Course
from humaninv.store.documents import Document, File, Score, Text
from humaninv.store.people import Person, Role, SignInLink, Teaching, TeachingGroup
from humaninv.store.places import Place
from humaninv.store.records import Action, AuditEvent, Retention, Review, ReviewState
from humaninv.store.rescoring import ItemState, Job, JobItem, JobStatus, KnownModel
from humaninv.store.submissions import Submission, SubmissionGroup
from humaninv.store.work import Lane, Stage, Work

__all__ = [
    "Action",
    "ApiKey",
    "Assignment",
    "AuditEvent",
    "Base",
    "Connection",
    "ConnectionKind",
    "Course",
    "Document",
    "File",
    "ItemState",
    "Job",
    "JobItem",
    "JobStatus",
    "KnownModel",
    "Lane",
    "Person",
    "Place",
    "Retention",
    "Review",
    "ReviewState",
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
