"""The key with which we sign LTI messages, and the key set in which we publish it."""

from datetime import timedelta
from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from humaninv.database import Database, get_or_create
from humaninv.lms.vault import Vault
from humaninv.store import now
from humaninv.store.lms import ToolKey

LIFETIME = timedelta(minutes=5)


def key_set(database: Database, vault: Vault) -> dict[str, Any]:
    id, key = _key(database, vault)
    public = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
    return {
        "keys": [{name: public[name] for name in ("kty", "n", "e")} | _described(id)],
    }


def sign(database: Database, vault: Vault, claims: dict[str, Any]) -> str:
    id, key = _key(database, vault)
    dated = claims | {"iat": now(), "exp": now() + LIFETIME}
    return jwt.encode(dated, key, "RS256", headers={"kid": id})


def _described(id: str) -> dict[str, str]:
    return {"kid": id, "alg": "RS256", "use": "sig"}


def _key(database: Database, vault: Vault) -> tuple[str, rsa.RSAPrivateKey]:
    """Made when it is first needed."""
    id = vault.key_for("LTI key id").hex()[:20]
    with database.read() as session:
        stored = session.get(ToolKey, id)
    if stored is None:
        pem = rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        with database.write() as session:
            stored = get_or_create(
                session, ToolKey, {"sealed_pem": vault.seal(pem.decode())}, id=id
            )
    return id, _loaded(vault.unseal(stored.sealed_pem))


@cache
def _loaded(pem: str) -> Any:
    return serialization.load_pem_private_key(pem.encode(), None)
