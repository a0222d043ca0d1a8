"""Calling Moodle's web services, whose errors come as HTTP 200."""

from contextlib import suppress
from typing import Any, TypeVar

from humaninv.lms.errors import LmsError, Rejected, Unavailable
from humaninv.lms.link import Link
from humaninv.lms.origins import origin_of
from humaninv.lms.outbound import Answer
from humaninv.lms.shapes import Shape

Result = TypeVar("Result")

SITE_INFO = "core_webservice_get_site_info"
ASSIGNMENTS = "mod_assign_get_assignments"
SUBMISSIONS = "mod_assign_get_submissions"
STATUS = "mod_assign_get_submission_status"
ROSTER = "core_enrol_get_enrolled_users_with_capability"
GROUP_MODE = "core_group_get_activity_groupmode"
GROUPS = "core_group_get_activity_allowed_groups"

NO_DOWNLOADS = "Moodle's external service needs “Can download files” ticked."
BAD_TOKEN = (
    "Moodle does not know the token. Create one under Server > Web services > Manage tokens."
)


class Failure(Shape):
    errorcode: str


def call(link: Link, function: str, shape: type[Result], **arguments: Any) -> Result:
    """Arrays are spelled out by the caller, as in `courseids[0]`."""
    form = arguments | {
        "wstoken": link.token,
        "wsfunction": function,
        "moodlewsrestformat": "json",
        # Text as it is stored, which is what the plugin sends.
        "moodlewssettingraw": "true",
    }
    try:
        answer = link.http.call("POST", f"{link.site.url}/webservice/rest/server.php", data=form)
    except Rejected as error:
        raise Unavailable(
            f"{error} Check the connection's address, and that web services and the REST protocol"
            " are switched on."
        ) from None
    match _error_code(answer):
        case None:
            return answer.parse(shape)
        case "invalidtoken":
            raise Unavailable(f"{BAD_TOKEN} {link.advice('--token')}")
        case "sitemaintenance":
            raise Unavailable("Moodle is in maintenance mode.")
        case "accessexception":
            raise Rejected(
                f"Moodle does not let the token call {function}. The external service must be"
                " enabled and list that function, the token must not have expired, and its user"
                " must be authorised and have webservice/rest:use.",
                "accessexception",
            )
        case code:
            raise Rejected(f"Moodle answered {function} with the error {code[:60]}.", code)


def download(link: Link, url: str) -> Answer:
    if origin_of(link.http.listed(url)) != origin_of(link.site.url):
        raise LmsError("Moodle named a file on another site, which must not get its token.")
    # In the body, which keeps it out of the web server's log.
    answer = link.http.download("POST", url, data={"token": link.token})
    # A student's own JSON file comes as an attachment.
    is_file = "Content-Disposition" in answer.response.headers
    if not is_file and (code := _error_code(answer)):
        advice = {"invalidtoken": BAD_TOKEN, "accessexception": NO_DOWNLOADS}
        if code in advice:
            raise Unavailable(advice[code])
        raise Rejected(f"Moodle answered with the error {code[:60]}.", code)
    return answer


def _error_code(answer: Answer) -> str | None:
    if b'"errorcode"' in answer.body[:4096]:
        with suppress(LmsError):
            return answer.parse(Failure).errorcode
    return None
