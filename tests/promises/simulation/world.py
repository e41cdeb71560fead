"""Several containers over one store, run through a schedule and then left to settle."""

from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random
from unittest.mock import patch

from steadfact_core.domain.errors import Conflict, NotFound, Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.observability import logger
from steadfact_core.refinement.worker import refine
from steadfact_core.service import Service
from steadfact_core.settings import Settings
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.forgetting import deleting
from steadfact_core.usecases.remembering import adding
from steadfact_core.usecases.sweeping import sweep
from tests.promises.simulation import invariants
from tests.promises.simulation.actions import Actions
from tests.promises.simulation.faults import Crash, Weather, faulty
from tests.promises.simulation.model import WORD, Model
from tests.promises.simulation.schedules import CONTAINERS
from tests.support.fakes import FakeClock, ToyModels
from tests.support.remains import decoded

_SMALL = {
    "steadfact_core.ledger.commits.MAX_INLINE_BYTES": 600,
    "steadfact_core.ledger.upkeep._LEAST_TAIL": 3,
    "steadfact_core.ledger.upkeep._BUSY_TAIL": 6,
}
_SWEEPS_TO_SETTLE = 3


@contextmanager
def small_thresholds():
    """So that a few messages make blobs and snapshots."""
    with ExitStack() as patches:
        for name, value in _SMALL.items():
            patches.enter_context(patch(name, value))
        patches.enter_context(patch.object(logger, "error"))
        yield


class UnrulyQueue:
    """Promises nothing: the schedule picks what is delivered, and how often."""

    def __init__(self):
        self.messages = []

    def wake(self, owner_key, mark=None, *, resuming=False):
        self.messages.append((owner_key, mark))


class Request:
    """Tells the model when a step's first commit lands."""

    def __init__(self, world):
        self._world, self.has_landed = world, False
        self.effect, self.afterwards = None, lambda: None

    def commit(self, store):
        before = self._world.witness() if self.effect and not self.has_landed else None
        if (is_stored := store()) and before:
            self.has_landed = True
            self.effect(before)
        return is_stored


class Container:
    def __init__(self, world, *, indexes):
        self.weather, self.request, self.is_busy = Weather(world), Request(world), False
        self.service = world.service(faulty(world.backend, world.queue, self), indexes=indexes)


class World:
    def __init__(self, backend, remains):
        self.queue, self.clock, self.model = UnrulyQueue(), FakeClock(), Model()
        self.clock.time = datetime(2030, 1, 1, tzinfo=UTC)
        self.backend, self._remains = replace(backend, queue=self.queue), remains
        self.owner = Owner.of("test", "kim")
        self.containers = [Container(self, indexes=number % 2 == 0) for number in range(CONTAINERS)]
        self._witness = self.service(self.backend, indexes=False)
        self.sent, self.exports, self._late = [], [], []
        self.planned, self.noted = set(), set()
        self.injected, self.has_raced = Counter(), False

    def service(self, backend, *, indexes):
        settings = Settings(indexes_messages=indexes, **self.model.policy)
        return Service(backend, settings, ToyModels(settings), self.clock)

    def adopt(self, **rules):
        """A deployment, which leaves every cache as it is."""
        self.model.policy |= rules
        for service in (self._witness, *(container.service for container in self.containers)):
            service.settings = service.settings.model_copy(update=rules)

    def work_undisturbed(self):
        with patch.object(self.clock, "meanwhile", lambda: None):
            refine(self._witness, self.owner, None, self.call(self._witness).deadline)

    def call(self, service, seconds=20):
        now = self.clock.now()
        return Call(service, self.owner, now, now + timedelta(seconds=seconds), user_id="kim")

    def witness(self):
        """The latest state, read where nothing fails."""
        with self._witness.ledger.open(self.owner) as ledger:
            return ledger.state

    def run(self, schedule):
        """Returns how many points each step passed."""
        points = []
        for step in schedule:
            late, self._late = self._late, []
            if step.action == "sweep":  # nothing is in flight for this long
                self._land(late)
                self.clock.advance(minutes=2)
            points.append(self._take(step, step.container))
            self._land(late)
        self._land(self._late)
        return points

    def interleave(self, step):
        self.has_raced = True
        idle = [number for number, container in enumerate(self.containers) if not container.is_busy]
        self._take(step, idle[step.container % len(idle)])

    def land_later(self, write):
        self.has_raced = True
        self._late.append(write)

    def check(self):
        """With the queue lost, the sweeper must finish everything. A failed task is then retried."""
        self.queue.messages.clear()
        self.clock.advance(minutes=15 * bool(self.model.policy))  # until the sweeper reminds again
        service = self.containers[0].service
        self._settle(service)
        invariants.all_work_has_ended(self)
        invariants.nobody_is_missing_from_a_listing(self)
        failed = [task for task in self.witness().ended_tasks.values() if task.status == "failed"]
        for task in failed:
            if task.kind != "memory":
                adding.retry(self.call(service), task.id)
        self._settle(service)
        invariants.check(self, any_failed=bool(failed))
        if "retain_messages" in self.model.policy:
            memories = dict(self.witness().memories)
            self.clock.advance(days=2)
            self._settle(service)
            invariants.all_has_expired_but(self, {} if "retain_memories" in self.model.policy else memories)
        deleting.erase_user(self.call(service))
        self.assert_nowhere(self.model.subjects)
        assert not invariants.listings_of(self), "an erased user is listed"

    def assert_nowhere(self, texts):
        remains = {name: decoded(name, data) for name, data in self._remains().items()}
        found = {(text, name) for name, data in remains.items() for text in WORD.findall(data.decode("latin-1"))}
        assert not (left := sorted(each for each in found if each[0] in texts)), f"deleted, and still stored: {left}"

    def _take(self, step, number):
        container = self.containers[number]
        weather, request = Weather(self, step.faults), Request(self)
        container.weather, container.request, container.is_busy = weather, request, True
        try:
            with suppress(Unavailable, NotFound, Conflict):
                getattr(Actions(self, container, Random(step.variant)), step.action)()
        except Crash:
            self.containers[number] = Container(self, indexes=number % 2 == 0)
        request.afterwards()
        container.weather, container.request, container.is_busy = Weather(self), Request(self), False
        return weather.points

    def _settle(self, service):
        for _ in range(_SWEEPS_TO_SETTLE):
            self.clock.advance(minutes=4)
            if not sweep(service):
                return
            while self.queue.messages:
                refine(service, self.owner, self.queue.messages.pop()[1], self.call(service).deadline)

    @staticmethod
    def _land(writes):
        while writes:
            writes.pop(0)()
