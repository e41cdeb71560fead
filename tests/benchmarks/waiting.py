"""How long a live turn waits while the local server works through two users' messages of 100,000 characters."""

import time

from steadfact.local.runtime import Runtime, local_settings
from steadfact.local.stores import postgres_store
from steadfact_core.schemas.fields import MAX_MESSAGE_CHARS
from tests.benchmarks.workload import Figure, p50, real_models, texts
from tests.support.api import User
from tests.support.postgres import postgres_cluster

TURNS = 10


def measure(store, _options):
    yield from _on("SQLite", store)
    with postgres_cluster() as cluster, postgres_store(cluster.url()) as shared:
        yield from _on("PostgreSQL", shared)


def _on(backend, store):
    runtime = Runtime(store, local_settings(judge="embedded", policy=""), real_models())
    key = runtime.add_key("benchmark")
    kim, lee, ann = (User(runtime.gateway, key, name) for name in ("kim", "lee", "ann"))

    def turn(user, number):
        started = time.perf_counter()
        assert user.say(f"I have {number + 2} beehives.", conversation="live")["status"] == "completed"
        return time.perf_counter() - started

    with runtime.working():
        turn(ann, 0)
        alone = p50([turn(ann, number) for number in range(TURNS)])
        long = " ".join(texts())[:MAX_MESSAGE_CHARS]
        tasks = {user: user.say(long, mode="async")["task_id"] for user in (kim, lee)}
        waits = {kim: [], ann: []}
        for number in range(TURNS):
            for user, taken in waits.items():
                time.sleep(0.5)
                taken.append(turn(user, number))
        unfinished = sum(user.get(f"/tasks/{task}")["status"] == "running" for user, task in tasks.items())
        stopped_at = time.perf_counter()
    stopping = time.perf_counter() - stopped_at
    yield Figure(f"{backend}: a live turn on an idle server, p50", alone, "s")
    yield Figure(f"{backend}: the slowest live turn of a user with a long message", max(waits[kim]), "s", at_most=2)
    yield Figure(f"{backend}: the slowest live turn of another user", max(waits[ann]), "s", at_most=2)
    yield Figure(f"{backend}: long messages still being refined after those turns", unfinished)
    yield Figure(f"{backend}: stopping the workers then", stopping, "s", at_most=2)
