"""Project keys. Only a hash is stored, so a key is shown once, when it is made."""

from datetime import datetime
from hashlib import sha256
from secrets import token_urlsafe

from steadfact_core.backends import Keys, StoredKey
from steadfact_core.domain.errors import NotFound
from steadfact_core.domain.owners import checked_project


def create_key(keys: Keys, project: str, name: str, now: datetime, secret: str | None = None) -> str:
    secret = secret or f"sf_{token_urlsafe(32)}"
    keys.put(StoredKey(digest(secret), checked_project(project), name, now))
    return secret


def revoke_key(keys: Keys, id_or_secret: str) -> StoredKey:
    for key in keys.all():
        if id_or_secret == key_id(key) or digest(id_or_secret) == key.digest:
            keys.delete(key.digest)
            return key
    raise NotFound("there is no such key")


def key_id(key: StoredKey) -> str:
    return key.digest[:12]


def digest(secret: str) -> str:
    # A key holds 256 random bits, so a fast hash protects it as well as a slow one would.
    return sha256(secret.encode()).hexdigest()
