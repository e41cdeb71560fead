"""Works through one user's unfinished tasks. All its progress is in the ledger, so it may run twice, or die."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Attempted
from steadfact_core.domain.records.tasks import Task
from steadfact_core.forgetting.leaving_out import leave_out
from steadfact_core.forgetting.purging import purge
from steadfact_core.ledger.upkeep import release_marks, take_snapshot
from steadfact_core.observability import log_failure
from steadfact_core.refinement import screening
from steadfact_core.refinement.attempts import FIRST_PAUSE, Attempts, ending
from steadfact_core.refinement.batch import Batch, Outdated
from steadfact_core.refinement.chores import Chores
from steadfact_core.refinement.drafts import rule_on
from steadfact_core.refinement.duties import Duties
from steadfact_core.refinement.embedding import embed_further, is_long
from steadfact_core.refinement.messages import refine_slice
from steadfact_core.service import Service

_MAX_OUTAGES = 3
_PURGE_SLICE = timedelta(seconds=1)
_LAMBDAS_TURN_SECONDS = 30
"""Turns as long as this are Lambda's, where the next may begin in a new container."""
_LIVE_JUDGED_CHARS, _LIVE_EMBEDDED_CHARS = 2_400, 12_000
"""A live task with more than this left to do takes seconds, so it gives way to those that came after it."""


def refine(service: Service, owner: Owner, due_mark: int | None, deadline: datetime) -> None:
    """Takes at least one step. If work is left at the deadline, the user goes to the back of the queue."""
    worker = _Worker(service, owner)
    while worker.take_a_step():
        if service.clock.now() >= deadline and not worker.would_lose_work:
            worker.attempts.give_back()
            service.backend.queue.wake(owner.key, resuming=True)
            break
    take_snapshot(service.ledger, owner)
    worker.duties.set_reminder()  # first, since until then only a mark brings the user back
    release_marks(service.ledger, owner, due_mark)


class _Worker:
    def __init__(self, service: Service, owner: Owner) -> None:
        self._service, self._owner, self._clock = service, owner, service.clock
        self.attempts, self._chores = Attempts(service, owner), Chores(service, owner)
        self.duties = Duties(service, owner)
        self._outages = 0
        self._parts_before = 0

    @property
    def would_lose_work(self) -> bool:
        """Whether the last step left a long message half embedded, in a container that may not be asked again."""
        return self._service.settings.turn_seconds >= _LAMBDAS_TURN_SECONDS and self._parts() > self._parts_before

    def _parts(self) -> int:
        return sum(map(len, list(self._service.unfinished_vectors.values())))

    def take_a_step(self) -> bool:
        """False when there is none left."""
        self._parts_before = self._parts()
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
            self._clock.sleep(FIRST_PAUSE.total_seconds() * self._outages)
        return True

    def _next_step(self) -> Callable[[], None] | None:
        now = self._clock.now()
        with self._service.ledger.open(self._owner) as ledger:
            state = ledger.state
            if duty := self.duties.before_tasks(state):
                return duty
            ready = [task for task in state.open_tasks.values() if self.attempts.ready_at(task, now) <= now]
            ready.sort(key=lambda task: (not task.live, task.revision))
            urgent = next((task for task in ready if task.live and _is_short(state, task)), None)
            task = urgent or next(iter(ready), None)
            scrubbable = next(filter(state.may_scrub, state.purges), None)
            if scrubbable and not urgent and not self.duties.would_add_to(state, scrubbable):
                return partial(purge, self._service.ledger, self._owner, scrubbable, now + _PURGE_SLICE)
            if task:
                return partial(self.attempts.make, task, self._work_on)
            if state.open_tasks:
                wakes_at = min(self.attempts.ready_at(each, now) for each in state.open_tasks.values())
                return partial(self._clock.sleep, (wakes_at - now).total_seconds())
            if duty := self.duties.after_tasks(state, now):
                return duty
            return self._chores.do_some if self._chores.are_due(state) else None

    def _work_on(self, task: Task) -> Batch | None:
        batch = Batch(self._service, self._owner)
        with batch.look() as fold:
            state = fold.state
            if not (current := state.open_tasks.get(task.id)):
                return None
            unembedded = (state.messages[each] for each in task.message_ids if each in state.unembedded)
            long_message = next(filter(is_long, unembedded), None)
            screen = screening.of_task(state, task)
            # Judging may leave more to screen, which the next step finds.
            may_end = not (state.never_store and state.waiting(task))
        if screen:
            found = screen(self._service.models)
            progress = [Attempted(task.id, 1)] if current.attempts > 1 else []
            batch.save(lambda latest: [*leave_out(latest, found, task.id, self._clock.now()), *progress])
        elif long_message:
            batch.add(embed_further(self._service, self._owner, long_message))
        elif task.draft:
            batch.add(ending(task, ruling=rule_on(batch, task, task.draft)))
        elif refine_slice(batch, task) and may_end:
            batch.add(ending(task))
        elif current.attempts > 1:
            batch.add([Attempted(task.id, 1)])
        return batch


def _is_short(state: State, task: Task) -> bool:
    def characters(among: set[str]) -> int:
        return sum(len(state.messages[each].content) for each in task.message_ids if each in among)

    return characters(state.unjudged) <= _LIVE_JUDGED_CHARS and characters(state.unembedded) <= _LIVE_EMBEDDED_CHARS
