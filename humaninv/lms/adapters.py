"""The adapter for each kind of connection."""

from humaninv.lms.adapter import Adapter
from humaninv.lms.canvas import checks as canvas_checks
from humaninv.lms.canvas import launches as canvas_launches
from humaninv.lms.canvas import listing as canvas_listing
from humaninv.lms.moodle import checks as moodle_checks
from humaninv.lms.moodle import launches as moodle_launches
from humaninv.lms.moodle import listing as moodle_listing
from humaninv.store import ConnectionKind

ADAPTERS = {
    ConnectionKind.MOODLE: Adapter(
        moodle_listing.batches, moodle_checks.checks, moodle_launches.admit, moodle_launches.TOOL
    ),
    ConnectionKind.CANVAS: Adapter(
        canvas_listing.batches, canvas_checks.checks, canvas_launches.admit, canvas_launches.TOOL
    ),
}
