"""A user's ledger is read with one consistent query for its tail, and written with one conditional put."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import chain, islice

from steadfact_core.backends import Backend
from steadfact_core.clock import Clock
from steadfact_core.domain.errors import BadInput, Unavailable
from steadfact_core.domain.folding import fold
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Commit, Erased, Event, Forgotten, deletes, makes_work
from steadfact_core.ledger.cache import Cache, Slot
from steadfact_core.ledger.commits import Commits
from steadfact_core.ledger.folds import Fold, FollowerLoader
from steadfact_core.ledger.roster import Roster
from steadfact_core.ledger.snapshots import Snapshots

Decide = Callable[[State], Sequence[Event]]

SWEEP_AFTER = timedelta(minutes=1)
RECHECK_AFTER = timedelta(minutes=3)
"""Longer than any function runs, so that whatever was being written at the time of a deletion has landed."""
_MAX_RACES = 20
_MAX_BACKOFF = 0.5


class Ledger:
    def __init__(self, backend: Backend, clock: Clock, cache_bytes: int, load_follower: FollowerLoader | None) -> None:
        self.clock, self.log, self.blobs = clock, backend.log, backend.blobs
        self.commits = Commits(backend.log, backend.blobs)
        self.snapshots = Snapshots(backend.blobs, load_follower)
        self.roster = Roster(backend.directory)
        self.cache = Cache(cache_bytes)

    @contextmanager
    def open(self, owner: Owner, *, latest: bool = True) -> Iterator["OpenLedger"]:
        """The user's ledger. Other threads wait until it is closed, so keep slow work outside.

        Without `latest` a cached fold is taken as it is, which is safe before a write: a stale writer loses its race.
        """
        with self.cache.hold(owner) as slot:
            opened = OpenLedger(self, owner, slot)
            if latest or not slot.fold:
                opened.catch_up()
            yield opened

    def replay(self, owner: Owner, revision: int) -> tuple[State, datetime]:
        """The state just after a commit, less all that has been deleted since; and the time of that commit."""
        state, at = State(), self.clock.now()
        for commit in self.commits.read(owner, after=0):
            if commit.number <= revision:
                fold.apply(state, commit)
                at = commit.at
                continue
            for event in commit.events:
                if isinstance(event, Erased):
                    state = State(revision=revision)
                elif isinstance(event, Forgotten):
                    fold.bury(state, event.tombstone)
        if state.revision != revision:
            raise BadInput(f"at_revision is past this user's latest revision, {state.revision}")
        return state, at


class OpenLedger:
    def __init__(self, ledger: Ledger, owner: Owner, slot: Slot) -> None:
        self._ledger, self._owner, self._slot = ledger, owner, slot
        self.fold: Fold = slot.fold or ledger.snapshots.load(owner)

    @property
    def state(self) -> State:
        return self.fold.state

    def catch_up(self) -> None:
        tail = self._ledger.commits.read(self._owner, after=self.state.revision)
        # Fetched before the fold is touched, so that a throttled query does not cost a reload on top.
        first = list(islice(tail, 1))
        self._apply(chain(first, tail))

    def commit(self, decide: Decide, user_id: str | None = None) -> None:
        """Stores the events that `decide` returns. The loser of a race reads the winner's commit and decides again."""
        for lost in range(_MAX_RACES):
            if not (events := tuple(decide(self.state))):
                return
            events = self._ledger.roster.enter(self._owner, user_id, self.state, events)
            now = self._ledger.clock.now()
            delay = self._sweep_delay(events)
            commit = Commit(self.state.revision + 1, now, events, marked=delay is not None)
            if self._ledger.commits.append(self._owner, commit, due=now + delay if delay else None):
                self._apply([commit])
                return
            self._ledger.clock.sleep(random.uniform(0, min(_MAX_BACKOFF, 0.005 * 2**lost)))
            self.catch_up()
        raise Unavailable("too many writes for this user at once")

    def _sweep_delay(self, events: Sequence[Event]) -> timedelta | None:
        """One mark covers a whole spell of work, however many commits add to it."""
        if any(map(deletes, events)):
            return RECHECK_AFTER
        return SWEEP_AFTER if not self.state.has_work and any(map(makes_work, events)) else None

    def _apply(self, commits: Iterable[Commit]) -> None:
        # If this is interrupted, the half-updated fold is not kept.
        self._slot.fold = None
        self.fold.apply(commits)
        self._slot.fold = self.fold
