"""The stand-in Canvas as an LTI 1.3 platform, with the Asset Processor and its notices."""

import json
import re
import time
from datetime import UTC, datetime
from uuid import uuid4

import jwt
from flask import abort, redirect, render_template_string, request

from tests.lms.fake_canvas import COURSES, FakeCanvas, checksum, context_id, key_set, lti_id, signed

LTI = "https://purl.imsglobal.org/spec/lti/"
DL = "https://purl.imsglobal.org/spec/lti-dl/claim/"
LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ISSUER, CLIENT, DEPLOYMENT = "https://canvas.instructure.com", "10000000000001", "106:8865aa"
TEACHER, STUDENT = [f"{LIS}membership#Instructor"], [f"{LIS}membership#Learner"]
PROGRESS = {"Processed", "Processing", "Pending", "PendingManual", "Failed", "NotProcessed"}

POSTING = """<form method="post" action="{{ url }}" target="{{ target }}">
{% for name, value in fields.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">
{% endfor %}</form><script>addEventListener("load", () => document.forms[0].submit())</script>"""
FRAMES = """<iframe name="post_message_forwarding" src="/forwarding"></iframe>
<iframe id="tool" name="tool" width="1200" height="700"></iframe>"""
FORWARDING = """<script>const kept = {};
addEventListener("message", ({ data, origin, source }) => {
  if (data.subject === "lti.put_data") kept[data.key] = data.value;
  const answer = { ...data, subject: data.subject + ".response", value: kept[data.key] };
  source.postMessage(answer, origin);
})</script>"""


def claims_of(**named):
    return {f"{LTI}claim/{name}": value for name, value in named.items()}


def require(condition, status=400):
    if not condition:
        abort(status)


class FakePlatform(FakeCanvas):
    """`tool_keys` gives the tool's key set, which Canvas would fetch from its `jwks_uri`."""

    def __init__(self, tool_keys):
        self.tool_keys, self.tool, self.handler, self.keys = tool_keys, None, None, ["lti"]
        self.launches, self.tokens, self.assets, self.reports, self.items = {}, {}, {}, {}, []
        self.renames_frames = False
        super().__init__()

    def add_routes(self, app):
        for (method, path), view in {
            ("GET", "/api/lti/security/openid-configuration"): self._configuration,
            ("POST", "/api/lti/registrations"): self._register,
            ("GET", "/api/lti/security/jwks"): lambda: key_set(*self.keys),
            ("GET", "/api/lti/authorize_redirect"): self._authorize,
            ("POST", "/login/oauth2/token"): self._token,
            ("PUT", "/api/lti/notice-handlers/1"): self._subscribe,
            ("POST", "/deep_linking_response"): self._deep_link,
            ("GET", "/api/lti/asset_processors/1/assets/<id>"): self._asset,
            ("POST", "/api/lti/asset_processors/1/reports"): self._report,
            ("GET", "/page"): self._course_page,
            ("GET", "/forwarding"): lambda: FORWARDING,
        }.items():
            app.add_url_rule(path, path, view, methods=[method])

    def registration_query(self):
        configuration = f"{self.url}/api/lti/security/openid-configuration"
        return {"openid_configuration": configuration, "registration_token": "registration-token"}

    def login(self, kind="LtiResourceLinkRequest", course=7, roles=TEACHER, variables=(), **more):
        """The form that begins a launch. `more` are LTI claims; `jwt` changes any claim."""
        hint, changes = str(uuid4()), more.pop("jwt", {})
        own = claims_of(message_type=kind, roles=roles, **more) | {"name": "Tess Invented"}
        self.launches[hint] = self._base(course, 50, dict(variables)) | own | changes
        return {
            "iss": ISSUER,
            "client_id": CLIENT,
            "deployment_id": DEPLOYMENT,
            "login_hint": "opaque",
            "lti_message_hint": hint,
            "target_link_uri": self.tool[TOOL]["target_link_uri"],
        }

    def attaching(self, assignment):
        """What `login` takes when a teacher adds the Document Processor."""
        settings = {
            "deep_link_return_url": f"{self.url}/deep_linking_response",
            "accept_types": ["ltiAssetProcessor"],
            "data": "keep me",
        }
        service = {"platform_notification_service_url": f"{self.url}/api/lti/notice-handlers/1"}
        return {
            "kind": "LtiDeepLinkingRequest",
            "activity": {"id": self.assignments[assignment]["lti_context_id"]},
            "platformnotificationservice": service,
            "jwt": {f"{DL}deep_linking_settings": settings},
        }

    def notice(self, assignment, user, key="lti", jwt=(), **more):
        row, details = self.submissions[assignment, user], self.assignments[assignment]
        latest = row["versions"][-1]
        if files := latest.get("attachments"):
            assets = [self._offer(each["id"], each["display_name"]) for each in files]
        else:
            self.files[id := row["id"] * 1000 + latest["attempt"]] = (
                latest["body"].encode(),
                "text/html",
            )
            assets = [self._offer(id, None)]
        kind = {"type": "LtiAssetProcessorSubmissionNotice", "timestamp": latest["submitted_at"]}
        claims = self._base(details["course_id"], user, {}) | claims_of(
            notice=kind | {"id": str(uuid4())},
            roles=STUDENT,
            activity={"id": details["lti_context_id"]},
            submission={"id": f"{lti_id(row['id'])}:{latest['attempt']}"},
            for_user={"user_id": lti_id(user)},
            assetreport={"report_url": f"{self.url}/api/lti/asset_processors/1/reports"},
            assetservice={"assets": [each | {"title": details["name"]} for each in assets]},
        )
        claims |= {"nonce": str(uuid4())} | claims_of(**more) | dict(jwt)
        return {"jwt": signed(claims, key, self.keys[-1])}

    def _base(self, course, user, variables):
        known = {
            "$Canvas.user.id": str(user),
            "$Person.name.full": f"Student {user}",
            "$Canvas.course.sectionIds": str(2 - user % 2),
            "$Canvas.course.sectionRestricted": False,
        } | variables
        asked = self.tool[TOOL]["custom_parameters"]
        now = int(time.time())
        standard = {"iss": ISSUER, "aud": CLIENT, "azp": CLIENT, "iat": now, "exp": now + 3600}
        return (
            standard
            | {"sub": lti_id(user)}
            | claims_of(
                version="1.3.0",
                deployment_id=DEPLOYMENT,
                context={"id": context_id(course), "title": COURSES[course]},
                custom={name: known.get(variable, variable) for name, variable in asked.items()},
            )
        )

    def _offer(self, file, name):
        id, (data, kind) = lti_id(file), self.files[file]
        self.assets[id] = file
        return {
            "asset_id": id,
            "url": f"{self.url}/api/lti/asset_processors/1/assets/{id}",
            "sha256_checksum": checksum(data),
            "size": len(data),
            "content_type": kind,
            "timestamp": datetime.now(UTC).isoformat(),
        } | ({"filename": name} if name else {})

    def _bearer(self):
        return request.headers.get("Authorization", "").removeprefix("Bearer ")

    def _require_scope(self, name):
        require(f"{LTI}scope/{name}" in self.tokens.get(self._bearer(), ()), 401)

    def _from_tool(self, token, **checks):
        key = jwt.PyJWKSet.from_dict(self.tool_keys())[jwt.get_unverified_header(token)["kid"]]
        try:
            return jwt.decode(token, key, ["RS256"], issuer=CLIENT, **checks)
        except jwt.PyJWTError:
            return abort(400)

    def _configuration(self):
        require(self._bearer() == "registration-token", 401)
        return {
            "issuer": ISSUER,
            "authorization_endpoint": f"{self.url}/api/lti/authorize_redirect",
            "token_endpoint": f"{self.url}/login/oauth2/token",
            "jwks_uri": f"{self.url}/api/lti/security/jwks",
            "registration_endpoint": f"{self.url}/api/lti/registrations",
        }

    def _register(self):
        require(self._bearer() == "registration-token", 401)
        tool = request.json
        fixed = {
            "application_type": "web",
            "grant_types": ["client_credentials", "implicit"],
            "response_types": ["id_token"],
            "token_endpoint_auth_method": "private_key_jwt",
        }
        require(tool | fixed == tool)
        require(
            {"initiate_login_uri", "redirect_uris", "client_name", "jwks_uri", "scope"} < set(tool)
        )
        require({"domain", "target_link_uri", "claims", "messages"} < set(tool[TOOL]))
        self.tool = tool
        return tool | {"client_id": CLIENT}

    def answer(self, query):
        """The form with which the authorisation endpoint answers. A launch can be used once."""
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post"}
        fixed |= {"prompt": "none", "client_id": CLIENT, "login_hint": "opaque"}
        assert query | fixed == query
        assert query["redirect_uri"] in self.tool["redirect_uris"]
        claims = {"nonce": query["nonce"]} | self.launches.pop(query["lti_message_hint"])
        key = claims.pop("signed_by", self.keys[-1])
        return {"id_token": signed(claims, key, self.keys[-1]), "state": query["state"]}

    def _authorize(self):
        fields = self.answer(request.args.to_dict()) | {
            "lti_storage_target": "post_message_forwarding"
        }
        page = '<script>window.name = "other"</script>' * self.renames_frames + POSTING
        return render_template_string(
            page, url=request.args["redirect_uri"], fields=fields, target=""
        )

    def _course_page(self):
        fields = json.loads(request.args["login"]) | {
            "lti_storage_target": "post_message_forwarding"
        }
        url = self.tool["initiate_login_uri"]
        return render_template_string(FRAMES + POSTING, url=url, fields=fields, target="tool")

    def _token(self):
        form, kind = request.form, "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        require((form["grant_type"], form["client_assertion_type"]) == ("client_credentials", kind))
        options = {"require": ["iat", "exp", "jti"]}
        self._from_tool(
            form["client_assertion"], subject=CLIENT, audience=request.url, options=options
        )
        require(set(form["scope"].split()) <= set(self.tool["scope"].split()))
        self.tokens[token := str(uuid4())] = form["scope"].split()
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def _subscribe(self):
        self._require_scope("noticehandlers")
        require(request.json["notice_type"] == "LtiAssetProcessorSubmissionNotice")
        require(request.json["handler"].split("/")[2] == self.tool[TOOL]["domain"])
        self.handler = request.json["handler"]
        return request.json

    def _deep_link(self):
        options = {"require": ["iat", "exp", "nonce"]}
        claims = self._from_tool(request.form["JWT"], audience=ISSUER, options=options)
        fixed = claims_of(
            message_type="LtiDeepLinkingResponse", version="1.3.0", deployment_id=DEPLOYMENT
        )
        require(self.handler and claims | fixed | {f"{DL}data": "keep me"} == claims)
        self.items += claims[f"{DL}content_items"]
        return "Attached"

    def _asset(self, id):
        self._require_scope("asset.readonly")
        return redirect(f"{self.file_host.url}/{self.assets[id]}?signature=s")

    def _report(self):
        self._require_scope("report")
        report = request.json
        progress, when = report["processingProgress"], datetime.fromisoformat(report["timestamp"])
        require(report["assetId"] in self.assets and report["type"] and when.tzinfo)
        require(progress in PROGRESS and report["priority"] in range(6))
        require(
            ("result" in report) <= (progress == "Processed")
            and len(report.get("result", "")) <= 16
        )
        require(("errorCode" in report) == (progress == "Failed") and "" not in report.values())
        require(re.fullmatch("#[0-9A-Fa-f]{6}", report.get("indicationColor", "#000000")))
        require(isinstance(report["visibleToOwner"], bool))
        history = self.reports.setdefault(report["assetId"], [])
        require(not history or datetime.fromisoformat(history[-1]["timestamp"]) <= when, 409)
        history.append(report)
        return report, 201
