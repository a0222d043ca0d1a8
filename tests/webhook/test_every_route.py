"""Walks the URL map, so that a route added without its checks fails here."""

from io import BytesIO

import pytest
from sqlalchemy import select

from humaninv.lms.visits import begin_visit
from humaninv.store import Action, ApiKey, AuditEvent, Base, Course, Document, Role
from humaninv.store.lms import Site
from tests.classroom import failed, page, scored
from tests.configurations import embedded_only

SECRET = "Zelda"
# Each may do all that those before it may.
RANKS = ["stranger", "tutor", "instructor", "admin", "operator"]
LEAST_RANK = {
    "stranger": "home jobs",
    "tutor": "course assignment assignment_csv document document_pdf review",
    "instructor": "add_assignment upload assignment_details threshold rescore job cancel_job"
    " retry_job data export erase",
    "admin": "add_course admin audit_log retry retry_calls connection add_key revoke_key"
    " set_retention",
    "operator": "add_connection rescore_everything",
}
NEEDS = {name: rank for rank, names in LEAST_RANK.items() for name in names.split()}
# These have tests of their own. The `lms` blueprint checks signatures, not people.
ELSEWHERE = {"pages.sign_out", "pages.canvas_assignments"}
OPEN = {"static", "openapi.spec", "public.sign_in"}
OPEN |= {"monitoring.health", "monitoring.ready", "monitoring.metrics"}


class School:
    """One assignment of connection "school", made on the pages, and a path for every route."""

    def __init__(self, service):
        self.service = service
        ids = {"assignment": "upload-1", "assignment_title": SECRET, "course_title": SECRET}
        self.document = scored(service, student_name=SECRET, group="red", **ids)
        self.failure = failed(service, student="f", student_name=SECRET, group="red", **ids)
        self.job = service.api.post("/api/v1/rescore-jobs", json={"course": "c"}).json["id"]
        service.client_of("school")
        self.spare_key = service.rows(ApiKey)[-1].prefix
        self.other = service.client_of("other")

    def requests(self, blueprint):
        urls = self.service.app.url_map.bind("localhost")
        for rule in self.service.app.url_map.iter_rules():
            if rule.endpoint.startswith(f"{blueprint}.") and rule.endpoint not in ELSEWHERE:
                kinds = (
                    ["assignments", "courses", "connections"] if "kind" in rule.arguments else [""]
                )
                for kind in kinds:
                    values = {name: self._value(rule, name, kind) for name in rule.arguments}
                    for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                        path = urls.build(rule.endpoint, values, method=method)
                        yield rule.endpoint.partition(".")[2], kind, method, path

    def _value(self, rule, name, kind):
        if name != "id":
            known = {"course": "c", "assignment": "upload-1", "prefix": self.spare_key}
            return (known | {"kind": kind, "course_id": 1})[name]
        submission = self.service.rows(Document, id=self.document)[0].submission_id
        ids = {"rescore-jobs": self.job, "documents": self.document, "submissions": submission}
        ids["retry"] = self.failure
        return next((id for word, id in ids.items() if word in rule.rule), 1)

    def state(self):
        """Every row, but for the log of views and exports, and the sessions of visits."""
        with self.service.database.read() as session:
            queries = {name: select(table) for name, table in Base.metadata.tables.items()}
            queries["audit_events"] = queries["audit_events"].where(
                AuditEvent.action.not_in([Action.VIEW, Action.EXPORT])
            )
            del queries["visits"]
            return {
                (n, repr(row)) for n, query in queries.items() for row in session.execute(query)
            }

    def form(self, **more):
        fields = {"title": "T", "name": "N", "bst": "0.3", "state": "cleared", "student": "s"}
        more |= {"days": "9", "key": self.spare_key, "connection": "1"}
        return fields | more | {"file": (BytesIO(b"Words."), "new.txt")}

    def person(self, *role, **teaching):
        return Viewer(self.service.browser(*role, **teaching))

    def visitor(self, course, reach=None):
        """Someone who has come from the LMS."""
        with self.service.database.write() as session:
            site = {"url": "https://lms.test", "origins": [], "sealed_secret": ""}
            session.merge(Site(connection_id=1, **site))
            found = session.scalar(select(Course).filter_by(connection_id=1, external_id=course))
            token = begin_visit(session, found, "7", None, reach, None, "{}")
        with_form = f"/documents/{self.document}" if reach else f"/courses/{found.id}"
        return Viewer(self.service.app.test_client(), f"/visit/{token}", with_form)


class Viewer:
    def __init__(self, client, prefix="", with_form="/"):
        self.client, self.prefix = client, prefix
        self.token = page(client, prefix + with_form).xpath("//*[@name='csrf_token']/@value")[0]

    def send(self, method, path, form=None):
        data = (form or {}) | {"csrf_token": self.token} if method == "POST" else None
        return self.client.open(self.prefix + path, method=method, data=data)


@pytest.fixture
def school(service):
    return School(service)


def needed(endpoint, kind):
    if kind == "connections" or (kind == "courses" and endpoint in ("data", "export", "erase")):
        return "admin"
    return NEEDS[endpoint]


@embedded_only
def test_every_route_belongs_to_a_guarded_group(service):
    for rule in service.app.url_map.iter_rules():
        assert rule.endpoint in OPEN or rule.endpoint.startswith(("api.", "pages.", "lms."))


@embedded_only
def test_every_page_refuses_whoever_is_below_its_role_or_outside_its_course(service, school):
    viewers = [
        ("stranger", school.person(Role.INSTRUCTOR, course="d")),
        ("stranger", school.person(Role.INSTRUCTOR, "other", course="c")),
        ("stranger", school.visitor("d")),
        ("tutor", school.person(Role.INSTRUCTOR, course="c", groups=["red"])),
        ("tutor", school.visitor("c", {1: ["red"]})),
        ("instructor", school.person(Role.INSTRUCTOR, course="c")),
        ("admin", school.person(Role.ADMIN)),
    ]
    before = school.state()
    for endpoint, kind, method, path in school.requests("pages"):
        anonymous = service.app.test_client().open(path, method=method)
        assert anonymous.status_code in (400, 401), path
        for rank, viewer in viewers:
            if RANKS.index(rank) < RANKS.index(needed(endpoint, kind)):
                response = viewer.send(method, path, school.form(confirmed="yes"))
                assert response.status_code in (403, 404), (rank, method, path)
                assert SECRET not in response.text
            elif rank == "stranger":
                assert SECRET not in viewer.send("GET", path).text
    assert school.state() == before


@embedded_only
def test_no_page_shows_or_changes_another_connection_or_group(service, school):
    foreign_admin = school.person(Role.ADMIN, "other")
    other_tutor = school.person(Role.INSTRUCTOR, course="c", groups=["blue"])
    before = school.state()
    for _, _, method, path in school.requests("pages"):
        response = foreign_admin.send(method, path, school.form(confirmed="yes"))
        assert SECRET.encode() not in response.data, path
        assert response.status_code == 404 or not any(map(str.isdigit, path)), path
        response = other_tutor.send(method, path, school.form(confirmed="yes"))
        assert str(school.document).encode() not in response.data, path
        assert response.status_code == 404 or "/documents/" not in path
    assert school.state() == before


def test_every_page_works_for_the_least_role_that_may_use_it_but_not_without_a_token(
    service, school
):
    viewers = {
        "stranger": school.person(Role.INSTRUCTOR, course="d"),
        "tutor": school.person(Role.INSTRUCTOR, course="c", groups=["red"]),
        "instructor": school.person(Role.INSTRUCTOR, course="c"),
        "admin": school.person(Role.ADMIN),
        "operator": school.person(),
    }
    for endpoint, kind, method, path in school.requests("pages"):
        viewer = viewers[needed(endpoint, kind)]
        if method == "POST":
            assert "CSRF" in viewer.client.post(path, data=school.form()).text, path
        assert viewer.send(method, path, school.form()).status_code in (200, 303), (method, path)


@embedded_only
def test_a_visit_to_one_whole_assignment_manages_that_and_not_its_course(school):
    viewer = school.visitor("c", {1: None})
    assert viewer.send("POST", "/assignments/1/threshold", {"bst": "0.3"}).status_code == 303
    job = viewer.send("POST", "/assignments/1/rescore").location
    assert viewer.client.get(job).status_code == 200
    assert viewer.send("POST", "/courses/1/threshold", {"bst": "0.3"}).status_code == 403
    assert viewer.send("GET", f"/rescore-jobs/{school.job}").status_code == 404


def api_request(school, client, endpoint, method, path):
    bodies = {
        "put_policy": {"bst": 0.3},
        "put_retention": {"days": 9},
        "patch_settings": {"blind": False},
        "post_review": {"state": "cleared"},
        "post_job": {"course": "c"},
        "post_export": {"student": "s"},
        "post_erasure": {"student": "s"},
    }
    if endpoint in ("post_upload", "post_submission"):
        ids = {"course": "c", "assignment": "upload-1"} if endpoint == "post_submission" else {}
        return client.post(path, data=ids | {"student": "n", "file": school.form()["file"]})
    query = {"bst": 0.3} if endpoint == "preview_policy" else {}
    return client.open(path, method=method, json=bodies.get(endpoint), query_string=query)


def test_every_api_route_needs_a_key_and_keeps_to_its_connection(service, school):
    # Erasure comes last, so that the other routes have something to show.
    requests = sorted(school.requests("api"), key=lambda each: each[0] == "post_erasure")
    signed_in, before = service.browser(), school.state()
    for endpoint, _, method, path in requests:
        assert api_request(school, signed_in, endpoint, method, path).status_code == 401, path
        response = api_request(school, school.other, endpoint, method, path)
        assert response.status_code < 500
        for secret in (SECRET, str(school.document), str(school.failure), school.spare_key):
            assert secret.encode() not in response.data, path
        assert response.status_code == 404 or not any(map(str.isdigit, path[7:].replace("-1", "")))
    assert school.state() >= before
    assert len(service.rows(AuditEvent, connection_id=1)) == 3  # two keys and the job
    for endpoint, _, method, path in requests:
        response = api_request(school, service.api, endpoint, method, path)
        assert response.status_code in (200, 201, 202), (method, path, response.text)


@embedded_only
def test_the_openapi_description_has_every_api_route(service):
    paths = service.app.test_client().get("/api/v1/openapi.json").json["paths"]
    operations = [each for path in paths if path != "/healthz" for each in paths[path].values()]
    rules = [each for each in service.app.url_map.iter_rules() if each.endpoint.startswith("api.")]
    assert len(operations) == len(rules)
    for operation in operations:
        assert operation["summary"]
        [success] = [answer for code, answer in operation["responses"].items() if code < "300"]
        assert any(each["schema"] for each in success["content"].values()), operation["summary"]
