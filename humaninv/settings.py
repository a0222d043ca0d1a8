"""Settings, read from HUMANINV_* environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

ENV_PREFIX = "HUMANINV_"


class Settings(BaseSettings):
    # A rejected value may be a secret, so errors name the setting only.
    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX, env_ignore_empty=True, hide_input_in_errors=True
    )

    data_dir: Path = Path("humaninv-data")
    database_url: str | None = Field(default=None, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    model: str | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    metrics_token: SecretStr | None = Field(default=None, min_length=16)
    lease_seconds: float = Field(default=20, ge=1)
    poll_seconds: float = Field(default=300, ge=1)

    def private_dir(self, name: str = "") -> Path:
        """The data folder, or one inside it, created so that only this user can enter."""
        for folder in (self.data_dir, self.data_dir / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder.resolve()

    def secret(self) -> str:
        """The configured secret, or one generated once and kept in the data folder."""
        if self.secret_key:
            return self.secret_key.get_secret_value()
        path = self.private_dir() / "secret"
        if not path.exists():
            # Linking a finished file lets processes that start together agree on one secret.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text()

    def remember_url(self, url: str) -> None:
        """Note where the service listens, so that `invite` can write links to it."""
        (self.private_dir() / "url").write_text(url)

    def base_url(self) -> str:
        if self.public_url:
            return self.public_url.rstrip("/")
        path = self.data_dir / "url"
        return path.read_text() if path.exists() else "http://127.0.0.1:8000"
