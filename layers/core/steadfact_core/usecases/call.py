"""One request on behalf of one user."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from secrets import token_hex

from steadfact_core.domain.errors import Conflict, Unavailable
from steadfact_core.domain.events import Event, Ticketed
from steadfact_core.domain.fold import TICKET_LIFETIME
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Ticket
from steadfact_core.ledger.ledger import Book
from steadfact_core.service import Service

Write = Callable[[State], tuple[str, Sequence[Event]]]
"""Decides on a write: the id of the task or memory that the reply is about, and the events."""

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.25


@dataclass(frozen=True)
class Call:
    service: Service
    owner: Owner
    now: datetime
    deadline: datetime
    ticket: Ticket | None = None
    user_id: str | None = None
    """None when the user was found from one of their ids."""

    def open(self, *, latest: bool = True) -> AbstractContextManager[Book]:
        return self.service.ledger.open(self.owner, latest=latest)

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
            return [*events, Ticketed(self.ticket, subject_id)] if self.ticket else events

        with self.open() as book:
            book.commit(once)
            has_work = book.state.has_work
        if has_work:
            self.service.wake(self.owner)
        return subject_id

    def answered(self, state: State) -> str:
        """The id that an earlier request with this Idempotency-Key was about; empty when there was none."""
        if not self.ticket or not (stub := state.stubs.get(self.ticket.key)):
            return ""
        if stub.issued_at + TICKET_LIFETIME <= self.service.clock.now():
            return ""
        if stub.request != self.ticket.request:
            raise Conflict("this Idempotency-Key was already used for a different request")
        return stub.subject_id

    def wait_for(self, task_id: str) -> None:
        """Returns when the task has ended, or when the request's time is up. The task is stored, so nothing fails."""
        clock, pause = self.service.clock, _FIRST_PAUSE
        while True:
            with suppress(Unavailable), self.open() as book:
                if task_id not in book.state.open_tasks and task_id not in book.state.purges:
                    return
            if (self.deadline - clock.now()).total_seconds() <= pause:
                return
            clock.sleep(pause)
            pause = min(_LONGEST_PAUSE, pause * 1.3)
