"""A queue with one row for each user, so that locking the row keeps every other worker off that user."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread
from uuid import uuid4

from steadfact_core.backends.postgres.database import Database
from steadfact_core.domain.errors import Unavailable
from steadfact_core.schemas.events import Wake

LEASE = timedelta(seconds=10)
"""How long a dead server's users wait for another. A living one renews its leases."""
_RENEWALS_PER_LEASE = 4
_GIVES_WAY_FOR = timedelta(seconds=10)
"""Work that has had a turn lets messages go first that come this much later, and no others, so it cannot starve."""
_NO_MARK = 0

_WAKE = """
    INSERT INTO steadfact.queue AS q VALUES (%s, ARRAY[%s::bigint], now() + %s) ON CONFLICT (owner) DO UPDATE SET
        marks = CASE WHEN q.marks @> excluded.marks THEN q.marks ELSE q.marks || excluded.marks END,
        place = least(q.place, excluded.place)
"""
_TAKE = """
    WITH next AS (
        SELECT owner, marks[1] AS mark FROM steadfact.queue WHERE receipt IS NULL OR leased_until <= now()
        ORDER BY place LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    UPDATE steadfact.queue AS q SET marks = marks[2:], place = now() + %s, receipt = %s, leased_until = now() + %s
    FROM next WHERE q.owner = next.owner RETURNING q.owner, next.mark
"""


class PostgresQueue:
    """Like a FIFO queue, it hands out one message of a user at a time, to one of all the servers."""

    def __init__(self, database: Database, lease: timedelta = LEASE) -> None:
        self._run, self._lease = database.run, lease
        self._held: set[str] = set()
        self._woken = Event()

    def wake(self, owner_key: str, mark: int | None = None, *, resuming: bool = False) -> None:
        self._run(_WAKE, owner_key, mark or _NO_MARK, _GIVES_WAY_FOR if resuming or mark else timedelta())
        self._woken.set()

    def receive(self, wait: float) -> tuple[str, str] | None:
        """A receipt and the message's body. This server's messages end the wait; another's are found after it."""
        self._woken.clear()
        return self._take() or (self._take() if self._woken.wait(wait) else None)

    def acknowledge(self, receipt: str) -> None:
        self._held.discard(receipt)
        if not self._run("DELETE FROM steadfact.queue WHERE receipt = %s AND marks = '{}' RETURNING 1", receipt):
            self._run("UPDATE steadfact.queue SET receipt = NULL WHERE receipt = %s", receipt)

    @contextmanager
    def renewing(self) -> Iterator[None]:
        stopping = Event()
        thread = Thread(target=self._renew, args=(stopping,), name="steadfact", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _take(self) -> tuple[str, str] | None:
        receipt = uuid4().hex
        for owner_key, mark in self._run(_TAKE, _GIVES_WAY_FOR, receipt, self._lease):
            self._held.add(receipt)
            return receipt, Wake(owner=owner_key, mark=mark or None).model_dump_json()
        return None

    def _renew(self, stopping: Event) -> None:
        renew = "UPDATE steadfact.queue SET leased_until = now() + %s WHERE receipt = ANY(%s)"
        while not stopping.wait(self._lease.total_seconds() / _RENEWALS_PER_LEASE):
            if held := list(self._held):
                with suppress(Unavailable):  # two workers on one user waste time, and break nothing
                    self._run(renew, self._lease, held)
