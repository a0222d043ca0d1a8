"""The key with which we sign LTI messages, and the key set in which we publish it."""

import json
from datetime import timedelta
from functools import cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from humaninv.database import Database, get_or_create
from humaninv.lms.vault import Vault
from humaninv.store import now
from humaninv.store.lms import ToolKey

LIFETIME = timedelta(minutes=5)
PUBLIC = ("kty", "n", "e", "kid", "alg", "use")


def key_set(database: Database, vault: Vault) -> dict[str, Any]:
    private = json.loads(_private_jwk(database, vault))
    return {"keys": [{name: private[name] for name in PUBLIC}]}


def sign(database: Database, vault: Vault, claims: dict[str, Any]) -> str:
    key = _loaded(_private_jwk(database, vault))
    dated = claims | {"iat": now(), "exp": now() + LIFETIME}
    return jwt.encode(dated, key, "RS256", headers={"kid": key.key_id})


def _private_jwk(database: Database, vault: Vault) -> str:
    """Made when it is first needed."""
    id = vault.key_for("LTI key id").hex()[:20]
    with database.read() as session:
        stored = session.get(ToolKey, id)
    if stored is None:
        made = RSAAlgorithm.to_jwk(rsa.generate_private_key(65537, 2048), as_dict=True)
        sealed = vault.seal(json.dumps(made | {"kid": id, "alg": "RS256", "use": "sig"}))
        with database.write() as session:
            stored = get_or_create(session, ToolKey, {"sealed_jwk": sealed}, id=id)
    return vault.unseal(stored.sealed_jwk)


@cache
def _loaded(jwk: str) -> jwt.PyJWK:
    """Loading checks the key, which is slow."""
    return jwt.PyJWK.from_json(jwk)
