"""One connection: its keys and its retention period."""

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from humaninv import keys, retention
from humaninv.errors import UserError
from humaninv.roles import is_operator
from humaninv.store import Connection
from humaninv.thresholds import applying
from webhook.context import access, reader, service
from webhook.pages.fields import text_field
from webhook.pages.navigation import ID, managed_place, place_url
from webhook.pages.sign_in import blueprint
from webhook.viewer import actor, require

PATH = f"/connections/<{ID}:id>"


@blueprint.get(PATH)
def connection(id: int) -> str:
    found = managed_place("connections", id)
    return render_template(
        "connection.html",
        connection=found,
        bst=applying(found),
        keys=[(key, keys.key_state(key)) for key in keys.keys_of(reader(), found)],
        days=retention.retention_days(reader(), found),
    )


@blueprint.post("/connections")
def add_connection() -> str:
    require(is_operator(access()))
    name = text_field("name", required=True)
    if reader().scalar(access().connections().where(Connection.name == name)):
        raise UserError("A connection has that name already. Make its keys on its own page.")
    return _new_key(name)


@blueprint.post(f"{PATH}/keys")
def add_key(id: int) -> str:
    return _new_key(managed_place("connections", id).name)


def _new_key(name: str) -> str:
    """Shown in the answer itself, because a redirect would have to keep the key somewhere."""
    with service().database.write() as session:
        key = keys.create_key(session, name, actor())
        owner = keys.connection_named(session, name)
    return render_template("key.html", connection=owner, key=key)


@blueprint.post(f"{PATH}/keys/revoke")
def revoke_key(id: int) -> ResponseReturnValue:
    found = managed_place("connections", id)
    prefix = text_field("key", required=True)
    if "confirmed" not in request.form:
        message = f"Whatever sends submissions with the key {prefix}… will be refused from now on."
        return _confirm(found, "Revoke this key?", message, "Revoke the key", key=prefix)
    with service().database.write() as session:
        count = keys.revoke_keys(session, found.name, prefix, actor=actor())
    flash("The key is revoked." if count else "That key had ended already.")
    return redirect(place_url(found), 303)


@blueprint.post(f"{PATH}/retention")
def set_retention(id: int) -> ResponseReturnValue:
    found = managed_place("connections", id)
    days = request.form.get("days", type=int)
    if text_field("days") and not 1 <= (days or 0) <= retention.MAX_DAYS:
        raise UserError(f"Give a whole number of days from 1 to {retention.MAX_DAYS:,}, or none.")
    if days and "confirmed" not in request.form:
        message = (
            f"Work will be erased {days:,} days after it arrived, files included. Submissions that"
            f" are that old now, and will go within minutes:"
            f" {retention.count_expired(reader(), found, days):,}. This cannot be undone."
        )
        return _confirm(found, "Set the retention period?", message, "Set the period", days=days)
    with service().database.write() as session:
        retention.set_retention(session, found, days, actor())
    flash(f"Work is now kept for {days:,} days." if days else "Work is now kept until erased.")
    return redirect(place_url(found), 303)


def _confirm(place: Connection, title: str, message: str, button: str, **fields: object) -> str:
    return render_template(
        "confirm.html", place=place, title=title, message=message, button=button, fields=fields
    )
