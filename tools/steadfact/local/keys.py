"""The key that a server is started with. It is stored nowhere, so it ends with that server and touches no other."""

from contextlib import suppress
from datetime import UTC, datetime

from steadfact_core.backends import Keys, StoredKey
from steadfact_core.domain.errors import Unavailable
from steadfact_core.usecases.access.keys import digest

_STORED_BY_THE_FIRST_RELEASE = ("STEADFACT_API_KEY", "made by serve")
STRONG_KEY_CHARS = 32
_DISTINCT_TRIPLES = 24


class ServerKeys:
    """The stored keys, and the server's own."""

    def __init__(self, stored: Keys, secret: str, project: str) -> None:
        self._stored = stored
        self._own = StoredKey(digest(secret), project, "this server's", datetime.now(UTC))

    def put(self, key: StoredKey) -> None:
        self._stored.put(key)

    def all(self) -> list[StoredKey]:
        return self._stored.all()

    def delete(self, digest: str) -> None:
        self._stored.delete(digest)

    def get(self, digest: str) -> StoredKey | None:
        if digest != self._own.digest:
            return self._stored.get(digest)
        with suppress(Unavailable):  # /metrics must still answer when the store does not
            return self._stored.get(digest) or self._own
        return self._own


def revoke_leftovers(stored: Keys) -> int:
    """Revokes the keys that earlier starts left in the store, and counts them."""
    leftovers = [key for key in stored.all() if key.name in _STORED_BY_THE_FIRST_RELEASE]
    for key in leftovers:
        stored.delete(key.digest)
    return len(leftovers)


def is_weak(secret: str) -> bool:
    """Whether it is short, or repeats itself. A random key of that length has some thirty different runs of three."""
    triples = {secret[start : start + 3] for start in range(len(secret) - 2)}
    return len(secret) < STRONG_KEY_CHARS or len(triples) < _DISTINCT_TRIPLES
