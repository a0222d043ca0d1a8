"""Finding the place that a path names, and linking between pages."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from flask import request, url_for

from humaninv.store import Assignment, Connection, Course, Place
from humaninv.store.places import parent, place_label
from webhook.context import access, one_or_404
from webhook.viewer import manages, require

# The bound keeps an id within what the databases can compare.
ID = "int(max=2147483647)"
PLACE = f"/<any(connections, courses, assignments):kind>/<{ID}:id>"


def find_place(kind: str, id: int) -> Any:
    queries = {
        "connections": access().connections().where(Connection.id == id),
        "courses": access().courses().where(Course.id == id),
        "assignments": access().assignments().where(Assignment.id == id),
    }
    return one_or_404(queries[kind])


def managed_place(kind: str, id: int) -> Any:
    place = find_place(kind, id)
    require(manages(place))
    return place


def place_url(place: Place, endpoint: str | None = None, **query: Any) -> str:
    """The place's own page, or one of the routes under `PLACE`."""
    if endpoint:
        return url_for(f"pages.{endpoint}", kind=place.__tablename__, id=place.id, **query)
    if isinstance(place, Course):
        return url_for("pages.course", course_id=place.id)
    return url_for(f"pages.{type(place).__name__.lower()}", id=place.id)


def trail(place: Place | None) -> list[tuple[str, str]]:
    """The links from the top down to this place."""
    if place is None:
        return []
    above = trail(parent(place)) if isinstance(place, Assignment) else []
    return [*above, (place_label(place), place_url(place))]


def url_with(**changes: Any) -> str:
    """This page with other query arguments. None drops one."""
    kept: dict[str, Any] = {name: request.args.get(name) or None for name in ("q", "show", "sort")}
    return url_for(str(request.endpoint), **(kept | changes | (request.view_args or {})))


@dataclass(frozen=True)
class Pager:
    total: int
    size: int = 50
    argument: str = "page"

    @property
    def last(self) -> int:
        return max(ceil(self.total / self.size), 1)

    @property
    def number(self) -> int:
        return min(max(request.args.get(self.argument, 1, int), 1), self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size
