"""Commits as they are stored: packed into a record, or into a blob when too large for one."""

from collections.abc import Callable, Iterator
from datetime import datetime
from uuid import uuid4

from msgspec import Raw, Struct, msgpack

from steadfact_core.backends import Blobs, Log, Record
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.events import Commit, Event
from steadfact_core.domain.owners import Owner

FORMAT = 1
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

    def _open(self, owner: Owner, record: Record) -> tuple[Record, Commit]:
        body = _body(record)
        events = self._blobs.get(body.blob) if body.blob else body.events
        if events is not None:
            return record, Commit(record.number, body.at, _decode_events(events), body.marked)
        # A scrub has replaced the blob since the record was read.
        newer = self._log.get(owner.key, record.number)
        if newer.rewrites == record.rewrites:
            raise Unavailable(f"the body of commit {record.number} is missing from the bucket")
        return self._open(owner, newer)


def _body(record: Record) -> _Body:
    if (found := _decode_format(record.body).format) != FORMAT:
        raise UnknownFormat(f"commit {record.number} has format {found}; this release reads format {FORMAT}")
    return _decode_body(record.body)
