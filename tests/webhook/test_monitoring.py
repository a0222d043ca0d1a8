from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr
from sqlalchemy import text

from tests.classroom import failed
from tests.configurations import embedded_only
from tests.service import HUMAN

TOKEN = "a-token-of-sufficient-length"


def scrape(service, token=TOKEN):
    return service.app.test_client().get("/metrics", headers={"Authorization": f"Bearer {token}"})


def test_metrics_show_queues_stage_times_and_failures(service):
    service.settings.metrics_token = SecretStr(TOKEN)
    assert scrape(service).status_code == 200
    service.submit(text=HUMAN)
    service.work()
    failed(service, student="unlucky")
    service.submit(text="Still waiting.", student="late")
    figures = {
        (each.name.removeprefix("humaninv_"), *sorted(each.labels.values())): each.value
        for family in text_string_to_metric_families(scrape(service).text)
        for each in family.samples
    }
    assert figures["queue_waiting", "extract", "live"] == figures["failures", "documents"] == 1
    assert figures["queue_waiting", "live", "score"] == figures["failures", "lms_calls"] == 0
    assert figures["queue_oldest_seconds", "extract", "live"] < 60
    assert figures["stage_seconds", "extract", "median"] > 0
    assert figures["stage_seconds", "max", "score"] > 0


@embedded_only
def test_metrics_are_closed_without_the_token(service):
    assert scrape(service, "").status_code == service.api.get("/metrics").status_code == 401
    service.settings.metrics_token = SecretStr(TOKEN)
    assert scrape(service, "é" + TOKEN).status_code == 401


def test_a_process_of_another_version_is_not_ready(service):
    assert service.api.get("/readyz").json == {"status": "ready"}
    with service.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    assert service.api.get("/readyz").status_code == 503
