"""Who is in a course and in which groups, as far as the token may ask."""

import logging
from dataclasses import dataclass
from typing import Any

from humaninv.lms.errors import Rejected
from humaninv.lms.link import Link
from humaninv.lms.moodle import web_services
from humaninv.lms.shapes import Id, Shape

log = logging.getLogger(__name__)

SEPARATE_GROUPS = 1


class Group(Shape):
    id: Id
    name: str


class User(Shape):
    id: Id
    fullname: str
    groups: tuple[Group, ...] = ()


class Holders(Shape):
    users: list[User]


class GroupMode(Shape):
    groupmode: int


class Groups(Shape):
    groups: list[Group]


@dataclass(frozen=True)
class Roster:
    students: dict[str, User]
    unrestricted: list[str]

    def name(self, user: str | None, team: str | None) -> str | None:
        if user is not None:
            return self.students[user].fullname if user in self.students else None
        groups = (group for student in self.students.values() for group in student.groups)
        return next((group.name for group in groups if group.id == team), None)

    def members(self, user: str | None, team: str | None) -> list[User]:
        if user is not None:
            return [self.students[user]] if user in self.students else []
        return [each for each in self.students.values() if team in _group_ids(each)]

    def groups(self, user: str | None, team: str | None) -> set[str]:
        return {id for member in self.members(user, team) for id in _group_ids(member)}


@dataclass(frozen=True)
class Grouping:
    separate: bool
    groups: set[str]


def roster(link: Link, course: str) -> Roster | None:
    """None if the token may not ask. Work then arrives without names, and no tutor sees it."""
    arguments: dict[str, Any] = {
        "coursecapabilities[0][courseid]": course,
        "coursecapabilities[0][capabilities][0]": "mod/assign:submit",
        "coursecapabilities[0][capabilities][1]": "moodle/site:accessallgroups",
        "options[0][name]": "userfields",
        "options[0][value]": "id,fullname,groups",
    }
    try:
        students, staff = web_services.call(link, web_services.ROSTER, list[Holders], **arguments)
    except Rejected as error:
        log.warning("Course %s's work will have no names or groups. %s", course, error)
        return None
    return Roster({each.id: each for each in students.users}, [each.id for each in staff.users])


def grouping(link: Link, cmid: str) -> Grouping | None:
    try:
        mode = web_services.call(link, web_services.GROUP_MODE, GroupMode, cmid=cmid)
        groups = web_services.call(link, web_services.GROUPS, Groups, cmid=cmid)
    except Rejected as error:
        log.warning("Assignment %s's work will have no groups. %s", cmid, error)
        return None
    return Grouping(mode.groupmode == SEPARATE_GROUPS, {each.id for each in groups.groups})


def _group_ids(user: User) -> set[str]:
    return {group.id for group in user.groups}
