"""A stand-in for Canvas's REST API and Live Events, as strict as Canvas's documents and source.

Every course and person in it is invented. `fake_platform.py` adds LTI.
"""

import base64
import hashlib
from datetime import UTC, datetime
from functools import cache
from itertools import count
from urllib.parse import urlencode
from uuid import uuid4

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, jsonify, redirect, request
from jwt.algorithms import RSAAlgorithm

from tests.lms.serving import Served

TOKEN, ACCOUNT = "2107~rest-token", "account-uuid-1"
SHARD = 2107 * 10**13
COURSES = {7: "Writing", 8: "History"}
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@cache
def private_key(name):
    return jwt.PyJWK(RSAAlgorithm.to_jwk(rsa.generate_private_key(65537, 2048), as_dict=True))


def key_set(*names):
    jwk = RSAAlgorithm.to_jwk
    return {
        "keys": [jwk(private_key(n).key.public_key(), as_dict=True) | {"kid": n} for n in names]
    }


def signed(claims, key, kid=None):
    return jwt.encode(claims, private_key(key), "RS256", headers={"kid": kid or key})


def context_id(course):
    return hashlib.sha1(f"course {course}".encode()).hexdigest()


def lti_id(user):
    return f"00000000-0000-4000-8000-{user:012}"


class FakeCanvas(Served):
    """`faults` are answers to give, in turn, in place of the next ones under a path."""

    def __init__(self):
        self.assignments, self.submissions, self.files = {}, {}, {}
        self.requests, self.faults, self.page_size = [], {}, 100
        self._ids = count(100)
        self.file_host = Served(self._file_host())
        app = Flask("canvas")
        app.before_request(self._admit)
        courses = "/api/v1/courses"
        one = f"{courses}/<course>/assignments/<assignment>"
        for path, view in {
            courses: lambda: self._page([]),
            f"{courses}/<course>": self._get_course,
            f"{courses}/<course>/enrollments": self._list_enrollments,
            f"{courses}/<course>/assignments": self._list_assignments,
            f"{courses}/<course>/students/submissions": self._list_for_students,
            one: self._assignment,
            f"{one}/submissions": self._list_submissions,
            f"{one}/submissions/<user>": self._get_submission,
            "/files/<int:id>/download": self._download,
            "/events/jwks": lambda: key_set("events"),
        }.items():
            app.add_url_rule(path, path, view)
        self.add_routes(app)
        super().__init__(app)

    def add_routes(self, app):
        pass

    def close(self):
        self.stop()
        self.file_host.stop()

    def add_assignment(self, course=7, **fields):
        id = next(self._ids)
        self.assignments[id] = {
            "id": id,
            "course_id": course,
            "lti_context_id": str(uuid4()),
            "name": f"Essay {id}",
            "description": "<p>Describe how you learned something.</p>",
            "published": True,
            "submission_types": ["online_upload", "online_text_entry"],
            "anonymous_grading": False,
            "anonymize_students": False,
        } | fields
        return id

    def submit(self, assignment, *users, text=None, files=(), group=None, at=None, kind=None):
        """Each of a group's members gets a row of their own, with the same attachments."""
        version = {
            "submission_type": kind or ("online_upload" if files else "online_text_entry"),
            "submitted_at": f"{at or datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "workflow_state": "submitted",
            "body": text,
        }
        if files:
            version["attachments"] = [self._attach(*each) for each in files]
        for user in users:
            fresh = {"id": next(self._ids), "group": group, "versions": []}
            versions = self.submissions.setdefault((assignment, user), fresh)["versions"]
            versions.append(version | {"attempt": len(versions) + 1})

    def event(self, assignment, user, name="submission_created", key="events", **metadata):
        row = self.submissions[assignment, user]
        latest = row["versions"][-1]
        body = {
            "submission_id": str(SHARD + row["id"]),
            "assignment_id": str(SHARD + assignment),
            "user_id": str(SHARD + user),
            "lti_assignment_id": self.assignments[assignment]["lti_context_id"],
            "body": latest["body"] and latest["body"][:8192],
        } | {field: latest[field] for field in ("attempt", "submission_type", "submitted_at")}
        metadata = {
            "event_name": name,
            "event_time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "producer": "canvas",
            "root_account_id": str(SHARD + 1),
            "root_account_uuid": ACCOUNT,
        } | metadata
        return signed({"metadata": metadata, "body": body}, key, "events")

    def asked_for(self, part):
        return [path for path in self.requests if part in path]

    def _attach(self, name, data, kind=DOCX):
        id = next(self._ids)
        self.files[id] = data, kind
        url = f"{self.url}/files/{id}/download?download_frd=1"
        return {"id": id, "display_name": name, "content-type": kind, "size": len(data), "url": url}

    def _admit(self):
        self.requests.append(request.full_path)
        if not request.headers.get("User-Agent", "").startswith(("humaninv/", "Mozilla/")):
            abort(403)
        for part, answers in self.faults.items():
            if part in request.path and answers:
                return answers.pop(0)
        if request.path.startswith("/api/v1") and not self._has_token():
            errors = {"errors": [{"message": "Invalid access token."}]}
            return errors, 401, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        return None

    def _has_token(self):
        return request.headers.get("Authorization") == f"Bearer {TOKEN}"

    def _page(self, rows):
        size = min(request.args.get("per_page", 10, int), self.page_size)
        start = int(request.args.get("page", "bookmark:0").removeprefix("bookmark:"))
        response = jsonify(rows[start : start + size])
        if start + size < len(rows):
            query = request.args.to_dict(flat=False) | {"page": f"bookmark:{start + size}"}
            response.headers["link"] = f'<{request.base_url}?{urlencode(query, True)}>; rel="next"'
        return response

    def _get_course(self, course):
        for id, name in COURSES.items():
            if course in (str(id), str(SHARD + id), f"lti_context_id:{context_id(id)}"):
                return {"id": id, "name": name}
        return abort(404)

    def _in_course(self, course):
        id = self._get_course(course)["id"]
        return [each for each in self.assignments.values() if each["course_id"] == id]

    def _list_assignments(self, course):
        return self._page(self._in_course(course))

    def _assignment(self, course, assignment):
        for each in self._in_course(course):
            if assignment in (str(each["id"]), f"lti_context_id:{each['lti_context_id']}"):
                return each
        return abort(404)

    def _list_enrollments(self, course):
        """Odd students are in section 1, and even ones in section 2."""
        users = sorted({user for _, user in self.submissions})
        wanted = [each for each in users if request.args.get("user_id") in (None, str(each))]
        return self._page([{"user_id": id, "course_section_id": 2 - id % 2} for id in wanted])

    def _row(self, assignment, user):
        ids, include = (
            {"assignment_id": assignment, "user_id": user},
            request.args.getlist("include[]"),
        )
        blank = {"attempt": None, "submitted_at": None, "workflow_state": "unsubmitted"}
        stored = self.submissions.get(
            (assignment, user), {"id": 1, "group": None, "versions": [blank]}
        )
        versions = [each | ids | {"id": stored["id"]} for each in stored["versions"]]
        group = stored["group"]
        extras = {
            "submission_history": versions,
            "group": {"id": group, "name": group and f"Group {group}"},
            "user": {"id": user, "name": f"Student {user}"},
        }
        return versions[-1] | {name: extras[name] for name in include}

    def _rows(self, assignment):
        """Student 99 never hands anything in, and is listed all the same."""
        users = [user for id, user in self.submissions if id == assignment]
        return [self._row(assignment, user) for user in [*users, 99]]

    def _list_submissions(self, course, assignment):
        return self._page(self._rows(self._assignment(course, assignment)["id"]))

    def _get_submission(self, course, assignment, user):
        id = self._assignment(course, assignment)["id"]
        for _, each in self.submissions:
            if user in (str(each), f"lti_1_3_id:{lti_id(each)}"):
                return self._row(id, each)
        return abort(404)

    def _list_for_students(self, course):
        published = [each["id"] for each in self._in_course(course) if each["published"]]
        wanted = request.args.getlist("assignment_ids[]", int) or published
        if set(wanted) - set(published):
            abort(403)
        if request.args.get("student_ids[]") != "all":
            return self._page([])
        since = request.args.get("submitted_since")
        rows = [row for id in wanted for row in self._rows(id)]
        return self._page(
            [each for each in rows if not since or (each["submitted_at"] or "") > since]
        )

    def _download(self, id):
        if not self._has_token():
            return "<!DOCTYPE html><title>Log in to Canvas</title>"
        return redirect(f"{self.file_host.url}/{id}?signature=s")

    def _file_host(self):
        app = Flask("files")

        @app.get("/<int:id>")
        def file(id):
            # As object stores do, when a request has a signature too.
            if "Authorization" in request.headers:
                abort(400)
            data, kind = self.files[id]
            return data, {"Content-Type": kind}

        return app


def checksum(data):
    return base64.b64encode(hashlib.sha256(data).digest()).decode()
