"""Errors whose message is written for the person who runs the service."""


class UserError(Exception):
    """Says what is wrong and what to do. Commands print it without a traceback."""
