"""One assignment: how the class is spread, and who is worth a conversation."""

from collections import Counter

from flask import Response, render_template, request

from humaninv import listing
from humaninv.distribution import figures, histogram
from humaninv.models import current_version, error_rates
from humaninv.roles import may_erase
from webhook.context import access, reader, service
from webhook.downloads import csv_download
from webhook.pages.navigation import ID, Pager, find_place
from webhook.pages.sign_in import blueprint
from webhook.viewer import manages, note_view


@blueprint.get(f"/assignments/<{ID}:id>")
def assignment(id: int) -> str:
    found, settings = find_place("assignments", id), service().settings
    note_view(found)
    everyone = listing.entries(reader(), access(), found)
    sort, show = request.args.get("sort", ""), request.args.get("show", "")
    sort = sort if sort.removeprefix("-") in listing.SORT_KEYS else "verdict"
    show = show if show in listing.OUTCOMES else ""
    search = request.args.get("q", "")[:200]
    matches = listing.ordered(listing.matching(everyone, search, show), sort)
    pager = Pager(len(matches))
    models = Counter(entry.model for entry in everyone if entry.verdict)
    current = current_version(settings)
    # A class that two models have scored gets the rates of the one that scored more of it.
    model = max(models, key=models.__getitem__, default=current)
    return render_template(
        "assignment.html",
        assignment=found,
        bst=found.effective_bst,
        counts=listing.tally(everyone),
        bins=histogram(figures(everyone), found.effective_bst),
        entries=matches[pager.offset : pager.offset + pager.size],
        pager=pager,
        query={"sort": sort, "show": show, "q": search},
        rates=error_rates(reader(), settings, model),
        outdated=models.total() - models[current] if current else 0,
        manages=manages(found),
        erases=may_erase(reader(), access(), found),
    )


@blueprint.get(f"/assignments/<{ID}:id>/report.csv")
def assignment_csv(id: int) -> Response:
    # Without the byte order mark, Excel garbles every accented name.
    return csv_download(find_place("assignments", id), "utf-8-sig")
