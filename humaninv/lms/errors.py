"""What can go wrong with an LMS. The messages name no student, file or secret."""

from humaninv.errors import UserError


class LmsError(UserError):
    """A call to an LMS did not give what it should."""


class Unavailable(LmsError):
    """The fault is not with what we asked for, so other calls would fail too."""


class Throttled(Unavailable):
    """The LMS asks us to slow down."""


class Rejected(LmsError):
    """The LMS refused this one request."""

    def __init__(self, message: str, code: int | str, challenged: bool = False) -> None:
        super().__init__(message)
        # An HTTP status or Moodle's error code, and whether it asked us to authenticate.
        self.code, self.challenged = code, challenged


class Untrusted(UserError):
    """A message that came to us is not from whom it should be, or may not be acted on."""
