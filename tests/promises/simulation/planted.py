"""Faults to plant in the product, to show that the simulation can fail."""

from unittest.mock import patch

from msgspec.structs import replace

from steadfact_core.backends.local.sqlite import SqliteLog
from steadfact_core.domain import admission, events, scrubbing
from steadfact_core.ledger.commits import Commits
from steadfact_core.ledger.ledger import Book
from steadfact_core.ledger.snapshots import Snapshots
from steadfact_core.recall.following import FollowingIndex
from steadfact_core.refinement.batch import Batch
from steadfact_core.usecases.call import Call
from tests.promises.simulation.places import on_sqlite, play, play_many
from tests.promises.simulation.story import QUEUED_REPEAT, retellings

_append, _rewrite, _rest, _foresee = SqliteLog.append, SqliteLog.rewrite, scrubbing._rest, FollowingIndex.foresee


def _always_wins(log, *given):
    return _append(log, *given) or True


def _rewrites_blindly(log, owner_key, record):
    return _rewrite(log, owner_key, record._replace(rewrites=log.get(owner_key, record.number).rewrites + 1))


def _spares_versions(event, tombstone):
    return event if isinstance(event, events.Stated) else _rest(event, tombstone)


def _misses_tombstones(index, state, commit):
    _foresee(index, state, replace(commit, events=[e for e in commit.events if not isinstance(e, events.Forgotten)]))


def _nothing(*_, **__):
    return None


FAULTS = {
    "the loser of a race thinks that it won": patch.object(SqliteLog, "append", _always_wins),
    "work is not marked for the sweeper": patch.object(Book, "_sweep_delay", _nothing),
    "a mark is never removed": patch.object(SqliteLog, "unmark", _nothing),
    "a replaced version stays active": patch.object(admission, "make_way", lambda *_, **__: []),
    "an outdated judgement is stored": patch.object(Batch, "_check", _nothing),
    "an Idempotency-Key is ignored": patch.object(Call, "answered", lambda *_: ""),
    "the scrub misses versions": patch.object(scrubbing, "_rest", _spares_versions),
    "the write-ahead log is kept": patch.object(SqliteLog, "shred", _nothing),
    "old blobs are kept": patch.object(Commits, "tidy", _nothing),
    "snapshots outlive a purge": patch.object(Snapshots, "discard", _nothing),
    "the index ignores a tombstone": patch.object(FollowingIndex, "foresee", _misses_tombstones),
    "echoes stay": patch("steadfact_core.domain.forgetting.find_echoes", lambda *_: ()),
    "a queued repeat is admitted": patch("steadfact_core.refinement.deciding.catching_purge", _nothing),
    "a rewrite is not conditional": patch.object(SqliteLog, "rewrite", _rewrites_blindly),
    "nobody looks again for late blobs": patch("steadfact_core.ledger.upkeep.recheck", _nothing),
}


def schedules_to_catch(name, limit):
    """How many schedules were played, the stories first and then random ones, and what the last found, if anything."""
    worlds, told = [], [QUEUED_REPEAT, *retellings("interleave"), *retellings("late")]

    def place():
        worlds.append(name)
        return on_sqlite()

    with FAULTS[name]:
        try:
            for schedule in told:
                play(place, schedule)
            play_many(place, limit, shrinks=False)
        except AssertionError as error:
            return len(worlds), str(error) or "an invariant failed"
    return len(worlds), None
