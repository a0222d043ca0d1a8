"""Bearer secrets: API keys and sign-in links. Only their digests are stored."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_hex(24)


def digest(text: str) -> str:
    """A fast hash is enough for a token, whose 192 random bits cannot be guessed."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
