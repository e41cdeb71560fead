"""What the service needs of its storage and its queue. Every backend passes one contract test.

A call that fails for a passing reason raises `Unavailable`; a write may have landed all the same.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

Listing = Literal["users", "failed", "held"]
"""A project's users; those who may have a failed task; those who may have a held version."""


class Record(NamedTuple):
    number: int
    id: str
    body: bytes
    rewrites: int = 0


class Mark(NamedTuple):
    """An entry in the sweeper's index: this commit left work behind."""

    owner_key: str
    number: int


class Entry(NamedTuple):
    """A user in a listing, as of a commit that may be yet to land."""

    owner_key: str
    revision: int
    user_id: str | None = None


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

    def owners(self) -> Iterator[str]:
        """Everyone who has a record. It scans the table, so it is for migrations and never for a request."""

    def mend(self, owner_key: str) -> None:
        """Before an erasure, makes the records readable and rewritable again. A lost body becomes an empty one."""

    def shred(self) -> None:
        """Removes the store's own copies of rewritten bodies and removed entries, as far as the store allows."""


class Blobs(Protocol):
    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def keys(self, folder: str) -> Iterator[str]:
        """Every key under a prefix that ends with a slash, sorted."""

    def delete(self, keys: Iterable[str]) -> None: ...


class Queue(Protocol):
    def wake(self, owner_key: str, mark: int | None = None, *, resuming: bool = False) -> None:
        """Asks for a look at this user. `mark` is a due mark, to be removed after that.

        Work that is `resuming` has had a turn, so where workers are few it should give way to work that has not.
        """


class Keys(Protocol):
    def put(self, key: StoredKey) -> None: ...

    def get(self, digest: str) -> StoredKey | None: ...

    def all(self) -> list[StoredKey]: ...

    def delete(self, digest: str) -> None: ...


class Directory(Protocol):
    """Each project's listings, in the order of the users' hashes; and when the policy next concerns each user."""

    def put(self, listing: Listing, entry: Entry) -> None:
        """Does nothing when the stored entry has a later revision. An id that is known stays known."""

    def get(self, listing: Listing, owner_key: str) -> Entry | None: ...

    def page(self, listing: Listing, project: str, after: str, limit: int) -> list[Entry]:
        """`after` is a user's hash, or empty."""

    def remove(self, listing: Listing, owner_key: str, through: int) -> None:
        """Does nothing when the stored entry has a later revision."""

    def is_complete(self) -> bool:
        """Whether the users who were stored before there was a directory have been entered."""

    def set_complete(self) -> None: ...

    def projects(self) -> list[str]:
        """Sorted. Every project that has a user is among them."""

    def remind(self, owner_key: str, due: datetime | None, revision: int | None = None) -> None:
        """Replaces or ends the user's one reminder. Given a revision, it yields to one that was set at a later one."""

    def reminded(self, due_by: datetime, limit: int) -> list[str]:
        """The owners whose reminders are due, longest overdue first."""


@dataclass(frozen=True)
class Backend:
    log: Log
    blobs: Blobs
    queue: Queue
    keys: Keys
    directory: Directory
