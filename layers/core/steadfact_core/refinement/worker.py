"""Works through one user's unfinished tasks. All its progress is in the ledger, so it may run twice, or die."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import islice

from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.events import Attempted, EncoderChosen, Ended, Event, Forgotten
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Ruling, Task
from steadfact_core.domain.tombstones import Tombstone
from steadfact_core.ledger.purge import purge
from steadfact_core.ledger.upkeep import release_marks, take_snapshot
from steadfact_core.observability import log_failure
from steadfact_core.refinement.batch import Batch, Outdated
from steadfact_core.refinement.drafts import rule_on
from steadfact_core.refinement.embedding import embed_memories, embed_messages
from steadfact_core.refinement.messages import refine_slice, take
from steadfact_core.service import Service
from steadfact_judge import JudgeError
from steadfact_models import ModelUnavailable

MAX_ATTEMPTS = 4
_FIRST_PAUSE = timedelta(seconds=0.25)
_MAX_OUTAGES = 3
_MAX_CHORES_FAILED = 3
_PURGE_SLICE = timedelta(seconds=2)
_CHORE_ITEMS, _CHORE_CHARS = 64, 12_000


def refine(service: Service, owner: Owner, due_mark: int | None, deadline: datetime) -> None:
    """Takes at least one step. If work is left at the deadline, the user goes to the back of the queue."""
    worker = _Worker(service, owner)
    while worker.take_a_step():
        if service.clock.now() >= deadline:
            worker.give_back_attempts()
            service.backend.queue.wake(owner.key)
            break
    take_snapshot(service.ledger, owner)
    release_marks(service.ledger, owner, due_mark)


class _Worker:
    def __init__(self, service: Service, owner: Owner) -> None:
        self._service, self._owner, self._clock = service, owner, service.clock
        self._begun: set[str] = set()
        self._resting: dict[str, datetime] = {}
        self._outages = 0
        self._chore_items = _CHORE_ITEMS
        self._passed_over: set[str] = set()

    def take_a_step(self) -> bool:
        """False when there is none left."""
        try:
            if not (step := self._next_step()):
                return False
            with suppress(Outdated):
                step()
            self._outages = 0
        except Unavailable as error:
            # A failed invocation holds up the user's queue until its message is visible again, which takes minutes.
            self._outages += 1
            if self._outages > _MAX_OUTAGES:
                raise
            log_failure("storage failed during refinement", error, owner=self._owner.key)
            self._clock.sleep(_FIRST_PAUSE.total_seconds() * self._outages)
        return True

    def give_back_attempts(self) -> None:
        """A task that is only waiting for its next turn has not failed."""

        def decide(state: State) -> list[Event]:
            begun = (task for task in state.open_tasks.values() if task.id in self._begun and task.attempts)
            return [Attempted(task.id, task.attempts - 1) for task in begun]

        with self._service.ledger.open(self._owner, latest=False) as book:
            book.commit(decide)

    def _next_step(self) -> Callable[[], None] | None:
        now = self._clock.now()
        with self._service.ledger.open(self._owner) as book:
            state = book.state
            ready = [task for task in state.open_tasks.values() if self._resting.get(task.id, now) <= now]
            task = min(ready, key=lambda task: (not task.live, task.revision), default=None)
            scrubbable = next(filter(state.may_scrub, state.purges), None)
            if scrubbable and not (task and task.live):
                return partial(purge, self._service.ledger, self._owner, scrubbable, now + _PURGE_SLICE)
            if task:
                return partial(self._advance, task)
            if state.open_tasks:
                wakes_at = min(self._resting[task_id] for task_id in state.open_tasks)
                return partial(self._clock.sleep, (wakes_at - now).total_seconds())
            return self._embed_the_rest if self._has_chores(state) else None

    def _has_chores(self, state: State) -> bool:
        if len(self._passed_over) >= _MAX_CHORES_FAILED:
            return False
        is_outdated = (state.messages or state.memories) and self._encoder_choice(state)
        return bool(is_outdated) or bool(self._to_embed(state.unembedded) or self._to_embed(state.unembedded_memories))

    def _advance(self, task: Task) -> None:
        if task.id not in self._begun:
            if task.attempts >= MAX_ATTEMPTS:
                return self._fail(task, "The worker was stopped, or lost its storage, each time that it tried.")
            # Counted before the work, so that a task that kills its worker runs out of attempts too.
            self._commit(lambda state: [*self._encoder_choice(state), Attempted(task.id, task.attempts + 1)], task)
            self._begun.add(task.id)
        try:
            return self._work_on(task)
        except (Outdated, Unavailable):
            raise
        except Exception as error:  # noqa: BLE001 - one poisoned task must not stop the user's others
            return self._stumble(task.id, error)

    def _work_on(self, task: Task) -> None:
        batch = Batch(self._service, self._owner)
        with batch.look() as fold:
            if not (current := fold.state.open_tasks.get(task.id)):
                return
        if task.draft:
            batch.add(_ending(task, ruling=rule_on(batch, task, task.draft)))
        elif refine_slice(batch, task):
            batch.add(_ending(task))
        elif current.attempts > 1:
            batch.add([Attempted(task.id, 1)])
        batch.save()

    def _stumble(self, task_id: str, error: Exception) -> None:
        log_failure("a task stumbled", error, owner=self._owner.key, task=task_id)
        if isinstance(error, JudgeError):
            self._service.count("JudgeErrors")
        self._begun.discard(task_id)
        with self._service.ledger.open(self._owner, latest=False) as book:
            task = book.state.open_tasks.get(task_id)
        if task and task.attempts >= MAX_ATTEMPTS:
            self._fail(task, _cause(error))
        elif task:
            self._resting[task_id] = self._clock.now() + _FIRST_PAUSE * 2**task.attempts

    def _fail(self, task: Task, error: str) -> None:
        self._commit(lambda _: _ending(task, error=error), task)
        self._service.count("FailedTasks")

    def _commit(self, decide: Callable[[State], list[Event]], task: Task) -> None:
        with self._service.ledger.open(self._owner, latest=False) as book:
            book.commit(lambda state: decide(state) if task.id in state.open_tasks else ())

    def _encoder_choice(self, state: State) -> list[Event]:
        name = self._service.models.encoder.name
        return [] if state.encoder == name else [EncoderChosen(name)]

    def _embed_the_rest(self) -> None:
        """What no task covers: edits, imported memories, messages that were cut, and all after a change of encoder."""
        batch, encoder = Batch(self._service, self._owner), self._service.models.encoder
        with batch.look() as fold:
            state = fold.state
            choice = self._encoder_choice(state)
            memories = [state.memories[each] for each in self._to_embed(state.unembedded_memories)]
            waiting = [] if memories else self._to_embed(state.unembedded)
            messages = take([state.messages[each] for each in waiting], _CHORE_CHARS)
        try:
            batch.add(choice or embed_messages(messages, encoder) + embed_memories(memories, encoder))
        except Exception as error:  # noqa: BLE001 - they are found by their words, and the sweeper asks again
            log_failure("embedding failed", error, owner=self._owner.key)
            if self._chore_items == 1:
                self._passed_over.update(waiting, (each.id for each in memories))
            self._chore_items = 1  # to find the one at fault
        batch.save()

    def _to_embed(self, ids: set[str]) -> list[str]:
        return list(islice((each for each in ids if each not in self._passed_over), self._chore_items))


def _ending(task: Task, *, error: str | None = None, ruling: Ruling | None = None) -> list[Event]:
    ended = Ended(task.id, error, ruling)
    return [ended, Forgotten(task.id, Tombstone(draft=task.id), since=task.revision)] if task.draft else [ended]


def _cause(error: Exception) -> str:
    if isinstance(error, JudgeError):
        return f"The judge failed: {error.cause}."
    if isinstance(error, ModelUnavailable):
        return "A model's files are missing or damaged."
    return f"Refinement failed with {type(error).__name__}."
