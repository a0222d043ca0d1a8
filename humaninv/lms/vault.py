"""Encrypting LMS secrets, so that a copy of the database opens no LMS."""

import base64
import hmac

from cryptography.fernet import Fernet, InvalidToken

from humaninv.lms.errors import Unavailable
from humaninv.settings import Settings


class Vault:
    def __init__(self, settings: Settings) -> None:
        self._secret = settings.secret().encode()
        self._fernet = Fernet(base64.urlsafe_b64encode(self.key_for("LMS secrets")))

    def key_for(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, purpose.encode(), "sha256")

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str:
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            raise Unavailable(
                "The connection's secrets were stored under another secret key. Give every process"
                " the same HUMANINV_SECRET_KEY. If it is lost, run `humaninv connect` again with"
                " --new-secret, and --token if the connection has one."
            ) from None
