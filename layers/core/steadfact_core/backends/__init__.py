"""What the service needs of its storage and its queue. Each has an AWS and a local form, behind one contract test.

A call that fails for a passing reason raises `Unavailable`; a write may have landed all the same.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol


class Record(NamedTuple):
    number: int
    id: str
    body: bytes
    rewrites: int = 0


class Mark(NamedTuple):
    """An entry in the sweeper's index: this commit left work behind."""

    owner_key: str
    number: int


class StoredKey(NamedTuple):
    digest: str
    project: str
    name: str
    created_at: datetime


class Log(Protocol):
    """Each user's records, numbered from 1 without gaps."""

    def append(self, owner_key: str, record: Record, due: datetime | None) -> bool:
        """False when another record has the number. With `due`, the record is marked for the sweeper from that time."""

    def read(self, owner_key: str, after: int) -> Iterator[Record]:
        """Consistently, in order."""

    def get(self, owner_key: str, number: int) -> Record:
        """One that is known to exist, read consistently."""

    def rewrite(self, owner_key: str, record: Record) -> bool:
        """False unless the stored record has been rewritten exactly `record.rewrites - 1` times. Its mark stays."""

    def marks(self, due_by: datetime) -> Iterator[Mark]: ...

    def unmark(self, mark: Mark) -> None: ...

    def shred(self) -> None:
        """Leaves no copy of a rewritten body in the store's own files."""


class Blobs(Protocol):
    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def keys(self, folder: str) -> Iterator[str]:
        """Every key under a prefix that ends with a slash, sorted."""

    def delete(self, keys: Iterable[str]) -> None: ...


class Queue(Protocol):
    def wake(self, owner_key: str, mark: int | None = None) -> None:
        """Asks for a look at this user. `mark` is a due mark, to be removed after that."""


class Keys(Protocol):
    def put(self, key: StoredKey) -> None: ...

    def get(self, digest: str) -> StoredKey | None: ...

    def all(self) -> list[StoredKey]: ...

    def delete(self, digest: str) -> None: ...


@dataclass(frozen=True)
class Backend:
    log: Log
    blobs: Blobs
    queue: Queue
    keys: Keys
