"""Commits as they are stored: packed into a record, or into a blob when too large for one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import takewhile
from uuid import uuid4

from msgspec import DecodeError, Raw, Struct, msgpack

from steadfact_core.backends import Blobs, Log, Record
from steadfact_core.domain.errors import Damaged, Unavailable
from steadfact_core.domain.folding.arrival import no_later_than
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Commit, Event

FORMAT = 2
MAX_INLINE_BYTES = 350_000
"""A DynamoDB item holds 400 KB."""


class UnknownFormat(Unavailable):
    """The data was written by a later release."""


class _Body(Struct, array_like=True):
    format: int
    at: datetime
    marked: bool
    blob: str | None
    events: Raw


class _Versioned(Struct, array_like=True):
    format: int


_NO_EVENTS = Raw(msgpack.encode(()))
_decode_format = msgpack.Decoder(_Versioned).decode
_decode_body = msgpack.Decoder(_Body).decode
_decode_events: Callable[[bytes | Raw], tuple[Event, ...]] = msgpack.Decoder(tuple[Event, ...]).decode


class Commits:
    def __init__(self, log: Log, blobs: Blobs) -> None:
        self._log, self._blobs = log, blobs

    def read(self, owner: Owner, after: int) -> Iterator[Commit]:
        return (self._open(owner, record)[1] for record in self._log.read(owner.key, after))

    def append(self, owner: Owner, commit: Commit, due: datetime | None) -> bool:
        record, blob = self._pack(owner, commit, uuid4().hex, rewrites=0)
        if self._log.append(owner.key, record, due):
            return True
        if blob:
            self._blobs.delete([blob])
        return False

    def rewrite(self, owner: Owner, after: int, change: Callable[[Commit], Commit]) -> Iterator[int]:
        """Passes each commit through `change`, yielding its number once it is stored. `tidy` removes old blobs."""
        for listed in self._log.read(owner.key, after):
            record, commit = self._open(owner, listed)
            while (changed := change(commit)) != commit:
                if self._log.rewrite(owner.key, self._pack(owner, changed, record.id, record.rewrites + 1)[0]):
                    break
                # Another scrub was first. Starting from its result keeps either from restoring what the other removed.
                record, commit = self._open(owner, self._log.get(owner.key, record.number))
            yield record.number

    def blank(self, owner: Owner, now: datetime, *, before: int | None = None) -> None:
        """Empties commits without opening them, which is how a damaged ledger is erased."""
        self._log.mend(owner.key)
        records = takewhile(lambda record: before is None or record.number < before, self._log.read(owner.key, 0))
        # The damaged go last, so that a ledger which is left half empty does not pass for whole.
        for number in [record.number for record in sorted(records, key=partial(self._is_damaged, owner))]:
            record = self._log.get(owner.key, number)
            while not self._log.rewrite(
                owner.key, self._pack(owner, Commit(number, now, ()), record.id, record.rewrites + 1)[0]
            ):
                record = self._log.get(owner.key, number)

    def tidy(self, owner: Owner, through: int) -> None:
        """Deletes the blobs that no commit up to this one names, nor ever can."""
        for key in list(self._blobs.keys(f"commits/{owner.key}/")):
            number, commit_id, rewrites, _ = key.rpartition("/")[2].split("-")
            if int(number) > through:
                continue
            record = self._log.get(owner.key, int(number))
            is_on_its_way = commit_id == record.id and int(rewrites) > record.rewrites
            if not is_on_its_way and key != _body(record).blob:
                self._blobs.delete([key])

    def _pack(self, owner: Owner, commit: Commit, commit_id: str, rewrites: int) -> tuple[Record, str | None]:
        events, blob = Raw(msgpack.encode(commit.events)), None
        if len(events) > MAX_INLINE_BYTES:
            blob = f"commits/{owner.key}/{commit.number}-{commit_id}-{rewrites}-{uuid4().hex[:8]}"
            self._blobs.put(blob, bytes(events))
        body = _Body(FORMAT, commit.at, commit.marked, blob, _NO_EVENTS if blob else events)
        return Record(commit.number, commit_id, msgpack.encode(body), rewrites), blob

    def _is_damaged(self, owner: Owner, record: Record) -> bool:
        try:
            self._open(owner, record)
        except Damaged:
            return True
        return False

    def _open(self, owner: Owner, record: Record) -> tuple[Record, Commit]:
        body = _body(record)
        events = self._blobs.get(body.blob) if body.blob else body.events
        if events is not None:
            with _decoding(record):
                return record, Commit(record.number, body.at, _upgraded(body, _decode_events(events)), body.marked)
        # A scrub has replaced the blob since the record was read.
        newer = self._log.get(owner.key, record.number)
        if newer.rewrites == record.rewrites:
            raise Damaged(f"the body of commit {record.number} is missing from the bucket")
        return self._open(owner, newer)


def _body(record: Record) -> _Body:
    with _decoding(record):
        if (found := _decode_format(record.body).format) > FORMAT:
            raise UnknownFormat(f"commit {record.number} has format {found}; this release reads formats 1 to {FORMAT}")
        return _decode_body(record.body)


@contextmanager
def _decoding(record: Record) -> Iterator[None]:
    try:
        yield
    except (DecodeError, UnicodeDecodeError):
        raise Damaged(f"commit {record.number} of this user's ledger is damaged") from None


def _upgraded(body: _Body, events: tuple[Event, ...]) -> tuple[Event, ...]:
    return tuple(no_later_than(body.at, event) for event in events) if body.format == 1 else events
