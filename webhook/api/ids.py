"""Senders' own ids, which may be any text, in forms and in paths (`<id:course>`)."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from apiflask import APIFlask
from apiflask.fields import String
from apiflask.validators import Length, Regexp
from marshmallow import ValidationError
from werkzeug import routing

from webhook.api.guard import PREFIX

# An id must fit in a PostgreSQL index entry.
MAX_LENGTH = 255


def id_field(**options: Any) -> String:
    no_nul = Regexp(r"[^\x00]*$", error="Must not contain a NUL character.")
    return String(validate=[Length(1, MAX_LENGTH), no_nul], **options)


class IdConverter(routing.BaseConverter):
    # Slashes too, for proxies that decode %2F on the way.
    regex = ".+?"
    part_isolating = False

    def to_python(self, value: str) -> str:
        try:
            return id_field().deserialize(unquote(value))
        except ValidationError as error:
            raise routing.ValidationError from error

    def to_url(self, value: str) -> str:
        return quote(value, safe="")


def install(app: APIFlask) -> None:
    app.url_map.converters["id"] = IdConverter
    app.url_map.merge_slashes = False
    inner = app.wsgi_app

    def route_before_decoding(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """WSGI decodes the path, after which a slash in an id looks like the end of it."""
        if environ["PATH_INFO"].startswith(f"{PREFIX}/courses/"):
            environ["PATH_INFO"] = environ["RAW_URI"].partition("?")[0]
        return inner(environ, start_response)

    app.wsgi_app = route_before_decoding  # type: ignore[method-assign]
