"""Faults to plant in the product, to show that the simulation can fail."""

from unittest.mock import patch

from msgspec.structs import replace

from steadfact_core.backends.local.sqlite import SqliteLog
from steadfact_core.domain.folding import scrubbing
from steadfact_core.domain.records import events
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.domain.remembering import admission
from steadfact_core.ledger.commits import Commits
from steadfact_core.ledger.ledger import OpenLedger
from steadfact_core.ledger.snapshots import Snapshots
from steadfact_core.recall.following import FollowingIndex
from steadfact_core.refinement.batch import Batch
from steadfact_core.refinement.duties import Duties
from steadfact_core.text.commands import Command
from steadfact_core.usecases.call import Call
from tests.promises.simulation.places import on_sqlite, play, play_many
from tests.promises.simulation.story import POLICY, QUEUED_REPEAT, retellings

_append, _rewrite, _rest, _foresee = SqliteLog.append, SqliteLog.rewrite, scrubbing._rest, FollowingIndex.foresee


def _always_wins(log, *given):
    return _append(log, *given) or True


def _rewrites_blindly(log, owner_key, record):
    return _rewrite(log, owner_key, record._replace(rewrites=log.get(owner_key, record.number).rewrites + 1))


def _spares_versions(event, tombstone):
    return event if isinstance(event, events.Stated) else _rest(event, tombstone)


def _misses_tombstones(index, state, commit):
    _foresee(index, state, replace(commit, events=[e for e in commit.events if not isinstance(e, events.Forgotten)]))


def _hears_a_command(_, within):
    return [Command(within, naming=within)]


def _clears_the_reminder(duties):
    duties._service.backend.directory.remind(duties._owner.key, None)


def _only_reads(_, found, *__):
    return found.read


def _unchanged(given, **_):
    return given


def _nothing(*_, **__):
    return None


FAULTS = {
    "the loser of a race thinks that it won": patch.object(SqliteLog, "append", _always_wins),
    "work is not marked for the sweeper": patch.object(OpenLedger, "_sweep_delay", _nothing),
    "a mark is never removed": patch.object(SqliteLog, "unmark", _nothing),
    "a replaced version stays active": patch.object(admission, "make_way", lambda *_, **__: []),
    "an outdated judgement is stored": patch.object(Batch, "_check", _nothing),
    "an Idempotency-Key is ignored": patch.object(Call, "answered", lambda *_: ""),
    "the scrub misses versions": patch.object(scrubbing, "_rest", _spares_versions),
    "the write-ahead log is kept": patch.object(SqliteLog, "shred", _nothing),
    "old blobs are kept": patch.object(Commits, "tidy", _nothing),
    "snapshots outlive a purge": patch.object(Snapshots, "discard", _nothing),
    "the index ignores a tombstone": patch.object(FollowingIndex, "foresee", _misses_tombstones),
    "echoes stay": patch("steadfact_core.forgetting.reach.find_echoes", lambda *_: ()),
    "metadata stays": patch("steadfact_core.forgetting.reach.find_labels", lambda *_: {}),
    "plans keep their echoes": patch("steadfact_core.forgetting.plans._without_echoes", lambda _, body: body),
    "a late reply is stored whole": patch(
        "steadfact_core.usecases.remembering.intake.hushed", lambda _, reply, __: reply
    ),
    "a score alone deletes": patch("steadfact_core.refinement.spoken_deletion.commands", _hears_a_command),
    "a queued repeat is admitted": patch("steadfact_core.refinement.deciding.catching_purge", _nothing),
    "a rewrite is not conditional": patch.object(SqliteLog, "rewrite", _rewrites_blindly),
    "screening takes nothing out": patch("steadfact_core.refinement.worker.leave_out", _only_reads),
    "an unread message is shown": patch("steadfact_core.usecases.recalling.searching.replace", _unchanged),
    "a reminder is lost": patch.object(Duties, "set_reminder", _clears_the_reminder),
    "a memory forgets its expired source": patch.object(Tombstone, "unsays", Tombstone.reaches),
    "nobody looks again for late blobs": patch("steadfact_core.ledger.upkeep.recheck", _nothing),
}


def schedules_to_catch(name, limit):
    """How many schedules were played, the stories first and then random ones, and what the last found, if anything."""
    worlds, told = [], [POLICY, QUEUED_REPEAT, *retellings("interleave"), *retellings("late")]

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
