"""A new world on any backend."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

from hypothesis import HealthCheck, Phase, given, seed, settings

from steadfact.local.moto_aws import create_stack
from steadfact.local.stores import folder_store, postgres_store
from tests.promises.simulation.schedules import schedules
from tests.promises.simulation.world import World, small_thresholds
from tests.support.postgres import in_database, sql
from tests.support.remains import InStack, in_folder

_IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


@contextmanager
def on_sqlite():
    with TemporaryDirectory(dir=_IN_MEMORY) as folder, folder_store(Path(folder)) as store, small_thresholds():
        yield World(store.backend, partial(in_folder, Path(folder)))


@contextmanager
def on_moto(endpoint):
    stack = create_stack(endpoint)
    try:
        with small_thresholds():
            yield World(stack.store().backend, InStack(stack))
    finally:
        build_opener(ProxyHandler({})).open(Request(f"{endpoint}/moto-api/reset", method="POST")).close()


@contextmanager
def on_postgres(url):
    with postgres_store(url) as store, small_thresholds():
        try:
            yield World(store.backend, partial(in_database, url))
        finally:
            sql(url, "TRUNCATE steadfact.commits, steadfact.blobs, steadfact.directory, steadfact.reminders")


def play(place, schedule):
    with place() as world:
        world.run(schedule)
        world.check()
        return world


def play_many(place, count, *, seeded_by=0, shrinks=True):
    """For each schedule, the faults that it injected."""
    injected = []
    phases = [Phase.generate, Phase.shrink] if shrinks else [Phase.generate]

    @seed(seeded_by)
    @settings(
        max_examples=count,
        phases=phases,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(schedules)
    def every_promise_holds(schedule):
        injected.append(play(place, schedule).injected)

    every_promise_holds()
    return injected
