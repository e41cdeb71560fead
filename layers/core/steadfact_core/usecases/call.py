"""One request, on behalf of one user or of a whole project."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from secrets import token_hex

from steadfact_core.domain.errors import Conflict, Unavailable
from steadfact_core.domain.folding.fold import TICKET_LIFETIME
from steadfact_core.domain.folding.listings import stores_something
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Event, Ticketed
from steadfact_core.domain.records.tasks import Ticket
from steadfact_core.domain.restrictions import adoption
from steadfact_core.ledger.ledger import OpenLedger
from steadfact_core.service import Service

Write = Callable[[State], tuple[str, Sequence[Event]]]
"""Decides on a write: the id of the task or memory that the reply is about, and the events."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.25


@dataclass(frozen=True)
class Project:
    service: Service
    name: str


@dataclass(frozen=True)
class Call:
    service: Service
    owner: Owner
    now: datetime
    deadline: datetime
    ticket: Ticket | None = None
    user_id: str | None = None
    """None when the user was found from one of their ids."""
    spaces: frozenset[str] | None = None
    """The other owners whose memories it may read; None for any of the project's."""

    @contextmanager
    def open(self, *, latest: bool = True) -> Iterator[OpenLedger]:
        with self.service.ledger.open(self.owner, latest=latest) as ledger:
            if latest and (user_id := self._owners_id()):
                with suppress(Unavailable):  # the next request tries again
                    self.service.ledger.roster.learn(self.owner, user_id, ledger.fold)
            yield ledger

    def new_id(self, prefix: str) -> str:
        return self.owner.id(prefix, token_hex(16))

    def write(self, decide: Write) -> str:
        """Commits once for each Idempotency-Key, queues any work, and returns the id that the first commit chose."""
        subject_id = ""

        def once(state: State) -> Sequence[Event]:
            nonlocal subject_id
            if subject_id := self.answered(state):
                return ()
            subject_id, events = decide(state)
            if any(map(stores_something, events)):
                events = [*adoption(state, self.service.settings.never_store), *events]
            return [*events, Ticketed(self.ticket, subject_id)] if self.ticket else events

        with self.open() as ledger:
            ledger.commit(once, self._owners_id())
            has_work = ledger.state.has_work
        if has_work:
            self.service.wake(self.owner)
        return subject_id

    def answered(self, state: State) -> str:
        """The id that an earlier request with this Idempotency-Key was about; empty when there was none."""
        if not self.ticket or not (used := state.used_tickets.get(self.ticket.key)):
            return ""
        if used.issued_at + TICKET_LIFETIME <= self.service.clock.now():
            return ""
        if used.request != self.ticket.request:
            raise Conflict("this Idempotency-Key was already used for a different request")
        return used.subject_id

    def wait_for(self, task_id: str) -> None:
        """Returns when the task has ended, or when the request's time is up. The task is stored, so nothing fails."""
        clock, pause = self.service.clock, _FIRST_PAUSE
        while True:
            with suppress(Unavailable), self.open() as ledger:
                if task_id not in ledger.state.open_tasks and task_id not in ledger.state.purges:
                    return
            if self.service.is_stopping or (self.deadline - clock.now()).total_seconds() <= pause:
                return
            clock.sleep(pause)
            pause = min(_LONGEST_PAUSE, pause * 1.3)

    def _owners_id(self) -> str | None:
        """None, too, when the call reads another owner's ledger on the user's behalf."""
        return self.user_id if self.user_id and Owner.of(self.owner.project, self.user_id) == self.owner else None
