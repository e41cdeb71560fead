"""How search bears a large user, a container that has not seen the user, and an add just before."""

import gc
import tracemalloc

from tests.benchmarks.workload import Containers, Figure, fill, message, p50, queries, setup_models

SMALL, MEDIUM, LARGE = 600, 6_000, 60_000
UNSEEN_SAMPLES = 25
USERS, CACHE_MB = 1_000, 16


def measure(store, options):
    writers = {size: fill(store, f"u{size}", size) for size in (SMALL, MEDIUM, LARGE)}
    containers = Containers(store)
    # The sizes take turns, so that a change in the machine's speed falls on all of them.
    rounds = [{size: containers.search(f"u{size}", query) for size in writers} for query in queries()]
    cached = {size: p50([each[size] for each in rounds]) for size in writers}
    yield Figure(f"cached search, {SMALL} messages", 1000 * cached[SMALL], "ms")
    for size, goal in ((MEDIUM, 1.5), (LARGE, 4)):
        yield Figure(f"cached search, {size:,} messages", cached[size] / cached[SMALL], "×", at_most=goal)

    yield Figure("search right after an add", _after_an_add(containers, writers[SMALL]), "×", at_most=1.3)
    for size, goal in ((SMALL, 3), (LARGE, 50)):
        unseen = _unseen(store, writers[size], size)
        yield Figure(f"search of an unseen user, {size:,} messages", unseen / cached[SMALL], "×", at_most=goal)
    for size in (SMALL, LARGE):
        held = allocated(Containers(store), [f"u{size}"])
        count = writers[size].count(f"u{size}")
        yield Figure(f"memory for each cached message, {size:,} messages", held / count, "bytes", at_most=2048)
    yield _many_users(store)


def _after_an_add(containers, writer):
    user, before, after = f"u{SMALL}", [], []
    for number, query in enumerate(queries()[:50]):
        containers.search(user, query)
        before.append(containers.search(user, query))
        writer.add(user, [message(SMALL + number)])
        after.append(containers.search(user, query))
    writer.refine()
    return p50(after) / p50(before)


def _unseen(store, writer, size):
    """The talk goes on between samples, so that they meet every length of tail behind the snapshot."""
    samples = []
    for query in queries()[:UNSEEN_SAMPLES]:
        for number in range(max(1, size // 6_000)):
            writer.add(f"u{size}", [message(number)])
            writer.refine()
        samples.append(Containers(store).search(f"u{size}", query))
    return p50(samples)


def allocated(containers, users):
    """The bytes that searching for these users leaves in a container."""
    containers.search("nobody", "warm")
    gc.collect()
    tracemalloc.start()
    for user in users:
        containers.search(user, "warm")
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held


def _many_users(store):
    users = [f"one-of-many-{number}" for number in range(USERS)]
    for user in users:
        fill(store, user, 50)
    held = allocated(Containers(store, setup_models(), cache_mb=CACHE_MB), users)
    return Figure(f"memory after {USERS:,} users, as a share of the cache's bound", held / (CACHE_MB * 2**20), "×", 1)
