"""A stand-in for Moodle's web services, in the shapes that 4.5 gives. Its people are invented."""

from itertools import count

from flask import Flask, request

from tests.lms.fake_canvas import DOCX
from tests.lms.serving import Served

TOKEN = "0123456789abcdef0123456789abcdef"
COURSE, ASSIGNMENT, CMID = 2, 1, 34


def failure(code):
    """With status 200, as Moodle sends it."""
    return {"exception": "moodle_exception", "errorcode": code, "message": "An error"}


class FakeMoodle(Served):
    """One course with one assignment. `answers` replaces a function's, and `downloads` a file's."""

    def __init__(self):
        self.rows, self.files, self.downloads, self.answers, self.fetched = [], {}, {}, {}, []
        self._ids = count(1)
        self.functions = {
            "core_webservice_get_site_info": self._site_info,
            "mod_assign_get_assignments": self._assignments,
            "mod_assign_get_submissions": self._submissions,
            "mod_assign_get_submission_status": self._status,
            "core_enrol_get_enrolled_users_with_capability": self._users,
            "core_group_get_activity_groupmode": lambda: {"groupmode": 1, "warnings": []},
            "core_group_get_activity_allowed_groups": lambda: {
                "groups": [{"id": 1, "name": "Red"}]
            },
        }
        app = Flask("moodle")
        app.add_url_rule("/webservice/rest/server.php", "call", self._call, methods=["POST"])
        app.add_url_rule(
            "/webservice/pluginfile.php/<path:_>", "file", self._file, methods=["POST"]
        )
        super().__init__(app)

    def submit(
        self, user, text="", files=(), status="submitted", attempt=0, modified=1_790_000_000
    ):
        id, listed = next(self._ids), []
        for name, data in files:
            path = (
                f"/webservice/pluginfile.php/19/assignsubmission_file/submission_files/{id}/{name}"
            )
            self.files[path] = name, data
            file = {"filename": name, "filepath": "/", "filesize": len(data), "mimetype": DOCX}
            listed.append(file | {"fileurl": self.url + path})
        plugins = [
            {
                "type": "onlinetext",
                "editorfields": [{"name": "onlinetext", "text": text, "format": 1}],
            },
            {"type": "file", "fileareas": [{"area": "submission_files", "files": listed}]},
            {"type": "comments"},
        ]
        row = {"id": id, "userid": user, "groupid": 0, "attemptnumber": attempt, "status": status}
        self.rows.append(row | {"timemodified": modified, "plugins": plugins})

    def _call(self):
        assert request.form["moodlewsrestformat"] == "json"
        function = request.form["wsfunction"]
        if request.form["wstoken"] != TOKEN:
            return failure("invalidtoken")
        if function not in self.functions:
            return failure("accessexception")
        return self.answers.get(function) or self.functions[function]()

    def _file(self, _):
        name, data = self.files[request.path]
        self.fetched.append(name)
        if request.form.get("token") != TOKEN:
            return {"error": "Invalid token - token not found", "errorcode": "invalidtoken"}
        headers = {"Content-Type": DOCX, "Content-Disposition": "attachment"}
        return self.downloads.get(name) or (data, headers)

    def _site_info(self):
        functions = [{"name": name} for name in self.functions]
        return {"siteurl": self.url, "release": "4.5", "functions": functions, "downloadfiles": 1}

    def _assignments(self):
        asked = request.form["courseids[0]"], request.form.get("includenotenrolledcourses")
        if asked != (str(COURSE), "1"):
            return {"courses": [], "warnings": [{"item": "course", "warningcode": "2"}]}
        flags = dict.fromkeys(["teamsubmission", "blindmarking", "revealidentities"], 0)
        assignment = {
            "id": ASSIGNMENT,
            "cmid": CMID,
            "name": "Essay",
            "intro": "<p>Why?</p>",
        } | flags
        course = {"id": COURSE, "fullname": "Writing", "assignments": [assignment]}
        return {"courses": [course], "warnings": []}

    def _submissions(self):
        """Only each user's latest attempt."""
        assert request.form["assignmentids[0]"] == str(ASSIGNMENT)
        latest = list({row["userid"]: row for row in self.rows}.values())
        warnings = [] if latest else [{"item": "module", "warningcode": "3"}]
        return {"assignments": [{"submissions": latest}], "warnings": warnings}

    def _status(self):
        theirs = [row for row in self.rows if str(row["userid"]) == request.form["userid"]]
        return {"previousattempts": [{"submission": row} for row in theirs[:-1]]}

    def _users(self):
        """Odd students are in the group Red, and user 3000 may see every group."""
        students = [
            {"id": id, "fullname": f"Student {id}", "groups": [{"id": 1, "name": "Red"}] * (id % 2)}
            for id in {row["userid"] for row in self.rows}
        ]
        return [{"users": students}, {"users": [{"id": 3000, "fullname": "Tess Invented"}]}]
