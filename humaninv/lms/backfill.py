"""Bringing in earlier work. It can be run again at any time, and fetches only what is lacking."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from humaninv.errors import UserError
from humaninv.lms.adapters import ADAPTERS
from humaninv.lms.errors import Unavailable
from humaninv.lms.link import Link
from humaninv.lms.transfer import Listed, take
from humaninv.store import Lane

# Shows progress: given an assignment's submissions, it yields them.
Track = Callable[[list[Listed]], Iterable[Listed]]


@dataclass
class Outcome:
    title: str
    new: int = 0
    held: int = 0
    problems: list[str] = field(default_factory=list)


def backfill(
    link: Link, course: str, assignments: Collection[str], track: Track
) -> Iterator[Outcome]:
    """It goes in the bulk lane, behind the work that students are handing in now."""
    for batch in ADAPTERS[link.kind].batches(link, course, assignments):
        outcome = Outcome(batch.title)
        try:
            missing, outcome.held = batch.missing()
            for listed in track(missing):
                problems = take(link, listed, Lane.BULK).problems
                outcome.new += not problems
                outcome.problems += [f"A file was not downloaded. {each}" for each in problems]
        except Unavailable:
            raise
        except UserError as error:
            outcome.problems.append(str(error))
        yield outcome
