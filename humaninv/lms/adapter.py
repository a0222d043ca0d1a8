"""What each LMS must provide. The commands and the LTI views know an LMS only through this."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from humaninv.lms.link import Link
from humaninv.lms.lti.messages import Launch
from humaninv.lms.transfer import Listed
from humaninv.lms.visits import Reach
from humaninv.store import Course

# A name, and a function that says what it found or raises a `UserError`.
Check = tuple[str, Callable[[], str]]


@dataclass(frozen=True)
class Batch:
    """One assignment's submissions. Listing them may fail while the other assignments' do not."""

    title: str
    # Returns those that we lack, and how many we hold already.
    missing: Callable[[], tuple[list[Listed], int]]


@dataclass(frozen=True)
class Adapter:
    # A course's assignments: those with these ids, or all if there are none.
    batches: Callable[[Link, str, Collection[str]], Iterator[Batch]]
    checks: Callable[[Link], Iterator[Check]]
    # The course that a launch is from, and how much of it the person may see.
    admit: Callable[[Link, Launch], tuple[Course, Reach | None]]
    # Its part of what we tell the platform when we register.
    tool: dict[str, Any]
