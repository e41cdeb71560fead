"""What the project's policy asks of one user's ledger, apart from any task."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from secrets import token_bytes

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Accepted, Event, Forgotten
from steadfact_core.domain.records.tasks import Receipt
from steadfact_core.domain.restrictions import tightening
from steadfact_core.domain.retention import Retention
from steadfact_core.forgetting.expiring import expire
from steadfact_core.forgetting.leaving_out import Findings, leave_out
from steadfact_core.forgetting.reach import deletion_task
from steadfact_core.ledger.ledger import Decide
from steadfact_core.observability import log_failure
from steadfact_core.refinement import screening
from steadfact_core.refinement.batch import Batch
from steadfact_core.service import Service

Step = Callable[[], None]

_MAX_FAILED = 3


class Duties:
    def __init__(self, service: Service, owner: Owner) -> None:
        self._service, self._owner, settings = service, owner, service.settings
        self._retention = Retention(settings.retain_messages, settings.retain_memories)
        # The same ids serve every time, so that a user's tasks do not grow by the day.
        self._expiry_id, self._screening_id = owner.id("task", "retention"), owner.id("task", "never_store")
        self._passed_over: set[str] = set()

    def before_tasks(self, state: State) -> Step | None:
        """A task would not see the memories that are yet to be screened, and would store them a second time."""
        if tightening(state, self._service.settings.never_store):
            return partial(self._commit, partial(tightening, never_store=self._service.settings.never_store))
        return self._screen if any(self._left(state.unscreened_memories)) else None

    def after_tasks(self, state: State, now: datetime) -> Step | None:
        """So a message that arrives too old to keep is refined first."""
        if (due := self._retention.due(state, self._owner)) and due <= now:
            salt = token_bytes(16)
            return partial(self._commit, lambda latest: expire(latest, self._retention, self._expiry_id, now, salt))
        return self._screen if any(self._left(state.unscreened)) else None

    def would_add_to(self, state: State, task_id: str) -> bool:
        """Whether a purge had better wait for more of the same screening, than rewrite the ledger for each slice."""
        if len(state.purges) > 1:
            return False
        if task := state.open_tasks.get(task_id):
            return any(screening.ready_in(state, task))
        return task_id == self._screening_id and any(self._left(state.unscreened))

    def set_reminder(self) -> None:
        settings = self._service.settings
        if not settings.rules:
            return
        with self._service.ledger.open(self._owner, latest=False) as ledger:
            state, revision = ledger.state, ledger.state.revision
            is_behind = tightening(state, settings.never_store)
            due = self._service.clock.now() if is_behind else self._retention.due(state, self._owner)
        self._service.backend.directory.remind(self._owner.key, due, revision)

    def _commit(self, decide: Decide) -> None:
        with self._service.ledger.open(self._owner, latest=False) as ledger:
            ledger.commit(decide)

    def _screen(self) -> None:
        batch = Batch(self._service, self._owner)
        with batch.look() as fold:
            state = fold.state
            memory_ids = sorted(self._left(state.unscreened_memories))
            ids = memory_ids or list(self._left(state.unscreened))
            job = screening.of_memories(state, ids) if memory_ids else screening.of_messages(state, ids)
        try:
            found = job(self._service.models)
        except Exception as error:  # noqa: BLE001 - they stay hidden, and the sweeper asks again
            log_failure("screening failed", error, owner=self._owner.key)
            self._passed_over.update(ids[:1])
            return
        batch.save(partial(self._leave_out, found))

    def _leave_out(self, found: Findings, state: State) -> list[Event]:
        now, task_id = self._service.clock.now(), self._screening_id
        events = leave_out(state, found, task_id, now)
        opens_a_purge = task_id not in state.purges and any(isinstance(each, Forgotten) for each in events)
        return [Accepted(deletion_task(state, task_id, Receipt(), now)), *events] if opens_a_purge else events

    def _left(self, ids: Iterable[str]) -> Iterator[str]:
        return (each for each in ids if each not in self._passed_over and len(self._passed_over) < _MAX_FAILED)
