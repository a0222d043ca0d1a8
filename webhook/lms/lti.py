"""LTI 1.3: registration, login, launch, and our key set."""

from typing import Any

from flask import abort, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from humaninv.lms.adapters import ADAPTERS
from humaninv.lms.canvas import launches as canvas
from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.lti.login import LIFETIME, Initiation, begin_login, finish_login, read_state
from humaninv.lms.lti.messages import Launch
from humaninv.lms.lti.registration import register
from humaninv.lms.lti.tool_key import key_set
from humaninv.lms.origins import origin_of
from humaninv.lms.shapes import Malformed, checked
from humaninv.lms.vault import Vault
from humaninv.store import ConnectionKind
from humaninv.store.lms import Registration
from webhook.context import service
from webhook.lms.base import CONNECTION, blueprint, link_to, server_call
from webhook.lms.visits import enter

TARGET = "lti_storage_target"


@blueprint.get("/lti/jwks")
@server_call
def keys() -> dict[str, Any]:
    return key_set(service().database, Vault(service().settings))


@blueprint.get(f"/lti/{CONNECTION}/register")
def registration(connection: int) -> ResponseReturnValue:
    link, query = link_to(connection), request.args
    if request.method == "HEAD" or "openid_configuration" not in query:
        raise Malformed("Do not open this address yourself. Paste it into the LMS's tool settings.")
    register(
        link,
        query.get("secret", ""),
        query["openid_configuration"],
        query.get("registration_token"),
        ADAPTERS[link.kind].tool,
    )
    return _step("registered", "Registered", {})


@blueprint.route(f"/lti/{CONNECTION}/login", methods=["GET", "POST"])
def login(connection: int) -> ResponseReturnValue:
    """Leave a proof wherever the browser might keep it, and send it to be vouched for."""
    link = link_to(connection)
    begun = begin_login(link, checked(Initiation, request.values.to_dict()))
    name = _proof_name(begun.nonce)
    response = make_response(redirect(begun.url))
    if _in_frame() or request.values.get(TARGET):
        data = _storage(begun.registration, name) | {"proof": begun.proof, "next": begun.url}
        response = make_response(_step("login", "Opening the reports", data))
    # A cookie comes back with another site's POST only if it is marked so, which takes https.
    across_sites: dict[str, Any] = {"secure": True, "samesite": "None", "partitioned": True}
    options = across_sites if link.settings.base_url().startswith("https:") else {}
    path = url_for("lms.launch", connection=connection)
    response.set_cookie(name, begun.proof, LIFETIME, path=path, httponly=True, **options)
    return response


@blueprint.post(f"/lti/{CONNECTION}/launch")
def launch(connection: int) -> ResponseReturnValue:
    link, form = link_to(connection), request.form
    if "error" in form:
        raise Untrusted("The LMS did not vouch for you. Reload the course's page, and try again.")
    state, id_token = form.get("state", ""), form.get("id_token", "")
    registered, nonce = read_state(link, state)
    name = _proof_name(nonce)
    # In a frame even if the cookie came, for a visit without one must start from our own page.
    if "proof" not in form and (_in_frame() or name not in request.cookies):
        fields = {"state": state, "id_token": id_token, "proof": ""}
        return _step("launch", "Opening the reports", _storage(registered, name), "", fields)
    proof = form.get("proof") or request.cookies.get(name, "")
    return _open(link, *finish_login(link, state, id_token, proof))


def _open(link: Link, registered: Registration, launch: Launch) -> ResponseReturnValue:
    kind, is_canvas = launch.message_type, link.kind is ConnectionKind.CANVAS
    if is_canvas and kind == "LtiDeepLinkingRequest":
        url, answer = canvas.attach(link, registered, launch)
        return _step("post", "Adding the tool", {}, url, {"JWT": answer})
    course, reach = ADAPTERS[link.kind].admit(link, launch)
    if kind == "LtiResourceLinkRequest":
        page = url_for("pages.course", course_id=course.id)
    elif is_canvas and kind == "LtiAssetProcessorSettingsRequest":
        page = url_for("pages.assignment", id=canvas.configured(link, course, launch).id)
    elif is_canvas and kind == "LtiReportReviewRequest":
        document = canvas.reviewed(link, course, launch) or abort(404, "There is no such report.")
        page = url_for("pages.document", id=document.id)
    else:
        raise Malformed("The tool does not handle this kind of launch.")
    # An older browser does not say, and in a frame would be left without its cookie.
    framed = request.headers.get("Sec-Fetch-Dest") != "document"
    return enter(course, launch.user, launch.name, reach, page, framed=framed)


def _in_frame() -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "iframe"


def _proof_name(nonce: str) -> str:
    """Each login has its own, so that two can be under way at once."""
    return f"humaninv_login_{nonce[:16]}"


def _storage(registered: Registration, name: str) -> dict[str, str]:
    origin = origin_of(registered.authorization_url)
    return {"key": name, "target": request.values.get(TARGET, ""), "origin": origin}


def _step(
    step: str,
    title: str,
    data: dict[str, str],
    action: str = "",
    fields: dict[str, str] | None = None,
) -> str:
    return render_template(
        "lms/step.html", step=step, title=title, data=data, action=action, fields=fields
    )
