"""The service inside the test's own process, with the workers run by hand."""

from datetime import timedelta
from functools import partial
from io import BytesIO
from uuid import UUID

from sqlalchemy import func, select

from humaninv import people
from humaninv.database import get_or_create
from humaninv.keys import connection_named, create_key
from humaninv.store import Course, Document, Person, Role, Stage, Work
from humaninv_cli.demo import SAMPLES
from webhook.app import create_app
from worker.extract import extract
from worker.lease import Lease
from worker.score import score
from worker.sweeper import sweep
from worker.tasks import perform

HUMAN = (SAMPLES / "human-franklin.txt").read_text()
GENERATED = (SAMPLES / "generated-bread.txt").read_text()
IDS = {"course": "c", "assignment": "a", "student": "s"}


def sample(name):
    """One of the demo's files, as (name, bytes)."""
    return name, (SAMPLES / name).read_bytes()


class Service:
    """`api` is a client with the key of the connection "school"."""

    def __init__(self, settings, fixture):
        self.settings, self._fixture = settings, fixture
        self.app = create_app(settings)
        self.database = self.app.extensions["humaninv"].database
        self.broker = self.app.extensions["humaninv"].broker
        self.api = self.client_of("school")

    def client_of(self, connection):
        with self.database.write() as session:
            key = create_key(session, connection)
        client = self.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
        return client

    def post(self, *files, client=None, **fields):
        form = IDS | fields | {"file": [(BytesIO(data), name) for name, data in files]}
        return (client or self.api).post(
            "/api/v1/submissions", data=form, content_type="multipart/form-data"
        )

    def submit(self, *files, **fields):
        """Returns the submission's id."""
        response = self.post(*files, **fields)
        assert response.status_code == 202, response.text
        return response.json["id"]

    def result(self, submission):
        return self.api.get(f"/api/v1/submissions/{submission}").json

    def document_id(self, submission):
        return self.rows(Document, submission_id=UUID(submission), position=0)[0].id

    def rows(self, table, **where):
        with self.database.read() as session:
            return session.scalars(select(table).filter_by(**where)).all()

    def count(self, table):
        with self.database.read() as session:
            return session.scalar(select(func.count()).select_from(table))

    def link(self, role=Role.OPERATOR, connection="school", course=None, groups=None, **options):
        """A sign-in link for a new person."""
        with self.database.write() as session:
            if role is Role.OPERATOR:
                return people.sign_in_link(session, people.operator(session), "", **options)
            site = connection_named(session, connection).id
            person = Person(connection_id=site, external_id=str(self.count(Person)), role=role)
            session.add(person)
            session.flush()
            if course:
                taught = get_or_create(session, Course, connection_id=site, external_id=course)
                people.teach(session, person, taught, groups)
            return people.sign_in_link(session, person, "", **options)

    def browser(self, *arguments, **options):
        """A client that is signed in. Takes what `link` takes."""
        client = self.app.test_client()
        assert client.get(self.link(*arguments, **options)).status_code == 302
        return client

    def lease(self, document_id):
        return Lease(self.database, document_id, self.settings.lease_seconds)

    def perform(self, stage, document_id, step=None):
        """Run one task, with the real extractor or model unless given another step."""
        function, tool = (extract, "extractor") if stage is Stage.EXTRACT else (score, "scorer")
        step = step or partial(function, self._fixture(tool))
        perform(stage, step, self.lease(document_id), self.broker)

    def work(self):
        """Do all the work that is due."""
        for stage in Stage:
            self.sweep()
            for work in self.rows(Work, stage=stage):
                self.perform(stage, work.document_id)

    def sweep(self, after_seconds=0):
        """Sweep, as if this much time had passed for all work."""
        with self.database.write() as session:
            passed = timedelta(seconds=after_seconds)
            for work in session.scalars(select(Work)):
                work.due_at = work.due_at and work.due_at - passed
                work.sent_at = work.sent_at and work.sent_at - passed
        sweep(self.database, self.broker)
