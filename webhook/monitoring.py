"""What a load balancer and Prometheus ask."""

import hmac

from apiflask import APIBlueprint
from flask import Response, abort, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select

from humaninv.metrics import Metrics
from humaninv.schema import is_current
from humaninv.store import Connection
from webhook.context import reader, service

blueprint = APIBlueprint("monitoring", __name__)


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    """Whether the service can reach its database."""
    reader().execute(select(Connection.id).limit(1))
    return {"status": "ok"}


@blueprint.get("/readyz")
@blueprint.doc(hide=True)
def ready() -> dict[str, str]:
    """Intake needs neither the broker nor a worker, so their absence must not turn an LMS away."""
    if not is_current(reader().connection()):
        abort(503, "The database has another version's tables.")
    return {"status": "ready"}


@blueprint.get("/metrics")
@blueprint.doc(hide=True)
def metrics() -> Response:
    token, given = service().settings.metrics_token, request.headers.get("Authorization", "")
    if not token or not hmac.compare_digest(
        given.encode(), f"Bearer {token.get_secret_value()}".encode()
    ):
        abort(401, "Set HUMANINV_METRICS_TOKEN, and send it as a bearer token.")
    return Response(generate_latest(Metrics(reader())), content_type=CONTENT_TYPE_PLAIN_0_0_4)
