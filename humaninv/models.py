"""What the service knows of models without loading one: versions and measured error rates."""

from contextlib import suppress
from functools import cache

from sqlalchemy.orm import Session

from humaninv.database import get_or_create
from humaninv.errors import UserError
from humaninv.settings import Settings
from humaninv.store import KnownModel
from humaninv_core.manifest import ErrorRates, Manifest, ModelError, model_folder

# Finding a hub model's folder goes to the network. The manifest in it is read afresh each time.
_folder = cache(model_folder)


def current_model(settings: Settings) -> Manifest:
    try:
        return Manifest.load(_folder(settings.model))
    except ModelError as error:
        raise UserError(str(error)) from error


def current_version(settings: Settings) -> str | None:
    """For pages, which are of use even while the model is missing."""
    with suppress(UserError):
        return current_model(settings).version
    return None


def remember_model(session: Session, manifest: Manifest) -> None:
    known = get_or_create(session, KnownModel, version=manifest.version)
    known.error_rates = manifest.error_rates.model_dump() if manifest.error_rates else None


def error_rates(session: Session, settings: Settings, version: str | None) -> ErrorRates | None:
    """One model's rates never stand in for another's."""
    with suppress(UserError):
        if (manifest := current_model(settings)).version == version:
            return manifest.error_rates
    known = session.get(KnownModel, version) if version else None
    return ErrorRates.model_validate(known.error_rates) if known and known.error_rates else None
