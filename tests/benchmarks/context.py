"""How the default `/context` bears a large user, and how search bears a memory that has just been added."""

from tests.benchmarks.workload import Containers, Figure, fill, p50, queries, remember

SMALL, LARGE = (600, 30), (60_000, 3_000)
SAMPLES_AFTER_AN_ADD = 50


def measure(store, options, sizes=(SMALL, LARGE)):
    names, writers = {}, {}
    for messages, memories in sizes:
        names[user := f"u{messages}"] = f"{messages:,} messages and {memories:,} memories"
        writers[user] = fill(store, user, messages)
        remember(writers[user], user, range(memories))
    containers = Containers(store)
    # The sizes take turns, so that a change in the machine's speed falls on both.
    rounds = [{user: containers.context(user, query) for user in names} for query in queries()]
    (small, first), (large, second) = ((user, p50([each[user] for each in rounds])) for user in names)
    yield Figure(f"/context, {names[small]}", 1000 * first, "ms")
    yield Figure(f"/context, {names[large]}", second / first, "×", at_most=2)
    for (user, name), (_, memories) in zip(names.items(), sizes, strict=True):
        ratio = _after_a_memory(containers, writers[user], user, memories)
        yield Figure(f"search after a new memory, {name}", ratio, "×", at_most=1.3)


def _after_a_memory(containers, writer, user, first):
    before, after = [], []
    for number, query in enumerate(queries()[:SAMPLES_AFTER_AN_ADD], first):
        containers.search(user, query)
        before.append(containers.search(user, query))
        remember(writer, user, [number])
        after.append(containers.search(user, query))
    return p50(after) / p50(before)
