from io import BytesIO
from urllib.parse import quote

import pytest
from sqlalchemy import update

from humaninv.broker import Broker
from humaninv.result import document_result
from humaninv.store import Assignment, Connection, Course, Lane, Score, Stage, Submission
from tests.configurations import embedded_only, scaled_only
from tests.service import HUMAN
from worker.sweeper import sweep


def policy_url(course="c", assignment="a"):
    course, assignment = quote(course, safe=""), quote(assignment, safe="")
    return f"/api/v1/courses/{course}/assignments/{assignment}/policy"


@embedded_only
def test_without_a_valid_key_every_path_answers_401(service):
    client = service.app.test_client()
    paths = ["/api/v1", "/api/v1/", "/api/v1/nothing", "/api/v1/submissions", policy_url()]
    for header in ["", "Bearer", "Bearer wrong", "Bearer a=b", "Bearer é", "Basic YTpi"]:
        for path in paths:
            for method in ["GET", "POST", "PUT", "DELETE", "OPTIONS"]:
                response = client.open(path, method=method, headers={"Authorization": header})
                assert response.status_code == 401, (header, method, path)
    assert service.browser().get(policy_url()).status_code == 401
    assert service.api.get("/api/v1/nothing").json["message"]
    assert service.api.delete("/api/v1/submissions").status_code == 405


@embedded_only
def test_health_and_the_description_need_no_key(service):
    client = service.app.test_client()
    assert client.get("/healthz").json == {"status": "ok"}
    paths = client.get("/api/v1/openapi.json").json["paths"]
    assert "multipart/form-data" in paths["/api/v1/submissions"]["post"]["requestBody"]["content"]
    assert "put" in paths["/api/v1/courses/{course}/assignments/{assignment}/policy"]


@embedded_only
def test_a_queued_document_has_every_field_of_a_result(service):
    id = service.submit(("essay.txt", b"words"), ("", b""), text="")
    nothing = dict.fromkeys(["extraction", "estimate", "refusal", "model"])
    queued = document_result("essay.txt", status="queued", bst=0.5, **nothing)
    ids = {"id": id, "document_ids": [str(service.document_id(id))]}
    assert service.result(id) == ids | {"status": "queued", "documents": [queued]}


@embedded_only
def test_a_bad_request_names_its_field_and_stores_nothing(service):
    for fields in [{"student": ""}, {"course": "x" * 256}, {"course": "\0"}, {"attempt": "-1"}]:
        response = service.post(text="x", **fields)
        assert response.status_code == 422
        assert next(iter(fields)) in response.text
    assert (
        "files"
        in service.post(text="x", files=(BytesIO(b"x"), "misnamed.txt")).json["detail"][
            "form_and_files"
        ]
    )
    assert "`text`" in service.post().json["message"]
    assert service.count(Submission) == 0


@embedded_only
def test_a_long_text_entry_is_taken_but_a_request_over_the_cap_is_not(service):
    assert service.post(text="word " * 200_000).status_code == 202
    service.app.config["MAX_CONTENT_LENGTH"] = 1000
    response = service.post(("big.pdf", b"x" * 1001))
    assert response.status_code == 413
    assert "MB" in response.json["message"]


def test_one_connection_sees_nothing_of_another(service):
    id, other = service.submit(text="x"), service.client_of("other")
    assert other.get(f"/api/v1/submissions/{id}").status_code == 404
    other.put(policy_url(), json={"bst": 0.1})
    assert service.api.get(policy_url()).json == {"bst": 0.5}


def test_ids_may_be_any_text(service):
    ids = ["a/b", "x/assignments/y", "/", "50%", "%2F", "?#", " 数学 ", "'; --", "a\nb", "😀" * 255]
    for number, id in enumerate(ids):
        service.submit(text="x", course=id, assignment=id, student=id)
        assert service.api.put(policy_url(id, id), json={"bst": number / 10}).status_code == 200
    assert {each.external_id: each.bst for each in service.rows(Assignment)} == {
        id: number / 10 for number, id in enumerate(ids)
    }


@embedded_only
def test_the_policy_is_inherited_until_it_is_set(service):
    service.submit(text="x")
    for table, bst in [(Connection, 0.2), (Course, 0.3)]:
        with service.database.write() as session:
            session.execute(update(table).values(bst=bst))
        for assignment in ("a", "not yet seen"):
            assert service.api.get(policy_url("c", assignment)).json == {"bst": bst}
    assert service.api.put(policy_url(), json={"bst": 0}).json == {"bst": 0}
    for bad in [1, -0.1, "high", None, True, float("nan")]:
        assert service.api.put(policy_url(), json={"bst": bad}).status_code == 422
    assert service.api.get(policy_url()).json == {"bst": 0}


@embedded_only
def test_a_new_threshold_changes_the_verdict_at_once(service):
    id = service.submit(text=HUMAN)
    service.work()
    with service.database.write() as session:
        session.execute(update(Score).values(involvement=0.4, low=0.3, high=0.6))
    for bst, verdict in [(0.2, "meets"), (0.5, "inconclusive"), (0.7, "review")]:
        service.api.put(policy_url(), json={"bst": bst})
        assert service.result(id)["documents"][0]["verdict"] == verdict


@scaled_only
def test_intake_accepts_while_the_broker_is_down(service, redis):
    service.submit(text="x", student="before")
    redis.stop()
    try:
        service.submit(text="x", student="during")
        with pytest.raises(Exception, match=r"(?i)connect"):
            service.sweep(after_seconds=10)
    finally:
        redis.start()
    sweep(service.database, Broker(service.settings))
    assert service.broker.depth(Stage.EXTRACT, Lane.LIVE) == 2


@scaled_only
def test_intake_answers_503_while_the_database_is_down(service, postgres):
    postgres.stop()
    try:
        assert service.post(text="x").status_code == 503
        assert service.api.get("/healthz").status_code == 503
    finally:
        postgres.start()
    assert service.post(text="x").status_code == 202


@embedded_only
def test_intake_answers_503_when_the_database_is_full(service):
    with service.database.write() as session:
        session.connection().exec_driver_sql("PRAGMA max_page_count = 1")
    assert service.post(text="word " * 100_000).status_code == 503
    assert service.count(Submission) == 0
