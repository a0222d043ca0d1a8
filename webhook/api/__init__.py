"""The JSON API. A module adds its routes to `blueprint`, and is imported here."""

from typing import Any

from apiflask import APIFlask

from webhook.api import administration, assignments, documents, ids, policy, rescoring, submissions
from webhook.api.guard import SPEC_PATH, blueprint, is_api_request, require_key

__all__ = [
    "SPEC_PATH",
    "administration",
    "assignments",
    "blueprint",
    "documents",
    "install",
    "is_api_request",
    "policy",
    "rescoring",
    "submissions",
]


def install(app: APIFlask) -> None:
    ids.install(app)
    app.security_schemes = {"ApiKey": {"type": "http", "scheme": "bearer"}}
    app.spec_processor(_secured)
    # On the application, not the blueprint, so that unknown paths are guarded too.
    app.before_request(require_key)
    app.register_blueprint(blueprint)


def _secured(spec: Any) -> Any:
    spec["paths"]["/healthz"]["get"]["security"] = []
    return spec | {"security": [{"ApiKey": []}]}
