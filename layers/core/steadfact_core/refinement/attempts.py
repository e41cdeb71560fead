"""Counts the tries at each task, rests one that stumbles, and fails one that keeps stumbling."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta

from msgspec.structs import asdict

from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Attempted, Ended, Event, Forgotten, Spent
from steadfact_core.domain.records.tasks import Ruling, Task, Usage
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.observability import log_failure
from steadfact_core.refinement.batch import Batch, Outdated
from steadfact_core.refinement.chores import encoder_choice
from steadfact_core.service import Service
from steadfact_judge import JudgeError
from steadfact_judge.usage import metered
from steadfact_models import ModelUnavailable

MAX_ATTEMPTS = 4
FIRST_PAUSE = timedelta(seconds=0.25)


class Attempts:
    def __init__(self, service: Service, owner: Owner) -> None:
        self._service, self._owner = service, owner
        self._begun: set[str] = set()
        self._resting: dict[str, datetime] = {}

    def ready_at(self, task: Task, now: datetime) -> datetime:
        return self._resting.get(task.id, now)

    def make(self, task: Task, work: Callable[[Task], Batch | None]) -> None:
        """`work` leaves its last events unsaved, so that a task ends in one commit with what it spent."""
        if task.id not in self._begun:
            if task.attempts >= MAX_ATTEMPTS:
                return self._fail(task, "The worker was stopped, or lost its storage, each time that it tried.")
            # Counted before the work, so that a task that kills its worker runs out of attempts too.
            encoder, attempt = self._service.models.encoder, Attempted(task.id, task.attempts + 1)
            self._commit(lambda state: [*encoder_choice(state, encoder), attempt], task)
            self._begun.add(task.id)
        try:
            return self._metered(task, work)
        except (Outdated, Unavailable):
            raise
        except Exception as error:  # noqa: BLE001 - one poisoned task must not stop the user's others
            return self._stumble(task.id, error)

    def give_back(self) -> None:
        """A task that is only waiting for its next turn has not failed."""

        def decide(state: State) -> list[Event]:
            begun = (task for task in state.open_tasks.values() if task.id in self._begun and task.attempts)
            return [Attempted(task.id, task.attempts - 1) for task in begun]

        with self._service.ledger.open(self._owner, latest=False) as ledger:
            ledger.commit(decide)

    def _metered(self, task: Task, work: Callable[[Task], Batch | None]) -> None:
        with metered() as meter:
            try:
                if batch := work(task):
                    batch.add(_spent(task, meter))
                    batch.save()
            except Exception:
                if meter:
                    self._commit(lambda _: _spent(task, meter), task)
                raise

    def _stumble(self, task_id: str, error: Exception) -> None:
        log_failure("a task stumbled", error, owner=self._owner.key, task=task_id)
        if isinstance(error, JudgeError):
            self._service.count("JudgeErrors")
        self._begun.discard(task_id)
        with self._service.ledger.open(self._owner, latest=False) as ledger:
            task = ledger.state.open_tasks.get(task_id)
        if task and task.attempts >= MAX_ATTEMPTS:
            self._fail(task, _cause(error))
        elif task:
            self._resting[task_id] = self._service.clock.now() + FIRST_PAUSE * 2**task.attempts

    def _fail(self, task: Task, error: str) -> None:
        self._commit(lambda _: ending(task, error=error), task)
        self._service.count("FailedTasks")

    def _commit(self, decide: Callable[[State], list[Event]], task: Task) -> None:
        with self._service.ledger.open(self._owner, latest=False) as ledger:
            ledger.commit(lambda state: decide(state) if task.id in state.open_tasks else ())


def ending(task: Task, *, error: str | None = None, ruling: Ruling | None = None) -> list[Event]:
    ended = Ended(task.id, error, ruling)
    return [ended, Forgotten(task.id, Tombstone(draft=task.id), since=task.revision)] if task.draft else [ended]


def _spent(task: Task, meter: Counter[str]) -> list[Event]:
    return [Spent(task.id, Usage(**Counter(asdict(task.usage or Usage())) + meter))] if meter else []


def _cause(error: Exception) -> str:
    if isinstance(error, JudgeError):
        return f"The judge failed: {error.cause}."
    if isinstance(error, ModelUnavailable):
        return "A model's files are missing or damaged."
    return f"Refinement failed with {type(error).__name__}."
