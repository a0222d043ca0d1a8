"""The claims of launches and notices, and the checks that every one must pass."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from humaninv.lms.errors import Untrusted
from humaninv.lms.link import Link
from humaninv.lms.shapes import Id, Shape, checked
from humaninv.lms.signatures import Claims, verify_published
from humaninv.store.lms import Registration

LTI = "https://purl.imsglobal.org/spec/lti/"
CLAIM = f"{LTI}claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
DEEP_LINKING_SETTINGS = f"{DEEP_LINKING}deep_linking_settings"
LIS = "http://purl.imsglobal.org/vocab/lis/v2/"

# Whole names, and roles in this course only: a student here may teach or administer elsewhere.
STAFF = {f"{LIS}membership#Instructor", f"{LIS}membership/Instructor#TeachingAssistant"}


class Named(Shape):
    id: Id
    title: str | None = None


class Message(Shape):
    """A field is the LTI claim of that name, unless it has an alias."""

    model_config = ConfigDict(alias_generator=lambda name: CLAIM + name)

    version: Literal["1.3.0"]
    deployment_id: Id
    nonce: str = Field(alias="nonce")
    custom: dict[str, Any] | None = None

    def variable(self, name: str) -> str | None:
        """A custom variable. One that the platform cannot fill in comes as its own $name."""
        value = (self.custom or {}).get(name)
        if value is None or str(value).startswith("$"):
            return None
        return str(value).lower() if isinstance(value, bool) else str(value)

    def ids(self, name: str) -> list[str] | None:
        listed = self.variable(name)
        return None if listed is None else listed.replace(",", " ").split()


class DeepLinking(Shape):
    deep_link_return_url: str
    accept_types: list[str]
    data: Any = None


class NoticeService(Shape):
    platform_notification_service_url: str


class Launch(Message):
    message_type: str
    user: Id = Field(alias="sub")
    name: str | None = Field(default=None, alias="name")
    roles: list[str]
    context: Named
    activity: Named | None = None
    asset: Named | None = None
    deep_linking: Annotated[DeepLinking | None, Field(alias=DEEP_LINKING_SETTINGS)] = None
    platformnotificationservice: NoticeService | None = None


def verified(link: Link, registration: Registration, token: str) -> Claims:
    claims = verify_published(
        link.http,
        registration.keys_url,
        token,
        ("exp", "iat", "nonce"),
        issuer=registration.issuer,
        audience=registration.client_id,
    )
    several = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
    if claims.get("azp", None if several else registration.client_id) != registration.client_id:
        raise Untrusted("The message was refused. It is meant for another tool.")
    return claims


def check_deployment(link: Link, registration: Registration, message: Message) -> None:
    if message.deployment_id not in registration.deployments:
        options = f"--client-id {registration.client_id} --deployment {message.deployment_id}"
        raise Untrusted(
            "This installation of the tool is not one that the service knows. If it should be, ask"
            f" the service's administrator: {link.advice(options)}"
        )


def checked_launch(link: Link, registration: Registration, token: str, nonce: str) -> Launch:
    claims = verified(link, registration, token)
    if claims["nonce"] != nonce:
        raise Untrusted("The launch was refused. It answers another login.")
    roles = claims.get(f"{CLAIM}roles")
    if not isinstance(roles, list) or STAFF.isdisjoint(map(str, roles)):
        raise Untrusted("These reports are for the teachers of this course only.")
    launch = checked(Launch, claims)
    if registration.deployments:
        check_deployment(link, registration, launch)
    return launch
