"""How time and memory grow at ten times the usual size: `python -m tests.benchmarks.scaling`.

It runs the real handlers on SQLite with the toy models, so it measures the service's own code. A ratio near 10 is
linear, and one near 100 is quadratic. Time is the processor's; memory is Python's peak, from a second, traced run.
"""

import argparse
import random
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from steadfact.local.stores import folder_store
from steadfact_core.schemas.fields import MAX_MESSAGES
from tests.support.api import Deployment

WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("ar", "el", "in", "or", "um") for c in ("a", "et", "o", "ish")]


def sentence(number):
    return f"{' '.join(random.Random(number).choices(WORDS, k=9)).capitalize()}."


def messages(numbers):
    return [{"role": ("user", "assistant")[number % 2], "content": sentence(number)} for number in numbers]


def with_history(store, count):
    """A container that has not seen the user, whose history is refined already."""
    writer = Deployment(store)
    for start in range(0, count, MAX_MESSAGES):
        batch = messages(range(start, min(count, start + MAX_MESSAGES)))
        writer.user().post("/messages", conversation_id=str(start), messages=batch, infer=False)
    writer.drain()
    return Deployment(store).user()


def long_message(store, characters):
    first = random.randrange(2**30)  # a text that no cache has seen
    kim, text = Deployment(store).user(), " ".join(map(sentence, range(first, first + characters // 40)))[:characters]
    return lambda: kim.say(text)


def batch(store, count):
    kim, sent = Deployment(store).user(), messages(range(count))
    return lambda: kim.post("/messages", conversation_id="a", messages=sent, mode="sync")


def bad_body(store, size):
    kim, body = Deployment(store).user(), b'{"messages":[%s0]}' % (b"{}," * (size // 3))
    return lambda: kim.send("POST", "/messages", body)


def first_search(store, count):
    kim = with_history(store, count)
    return lambda: kim.search(sentence(7))


def listing(store, count):
    kim = with_history(store, count)

    def read_all():
        page = kim.get("/messages?limit=1000")
        while page["cursor"]:
            page = kim.get(f"/messages?limit=1000&cursor={page['cursor']}")

    return read_all


def export(store, count):
    kim = with_history(store, count)
    return lambda: sum(1 for _ in kim.pages())


def imported(store, count):
    pages, lee = list(with_history(store, count).pages()), Deployment(store).user("lee")
    return lambda: [lee.call("POST", "/import", page) for page in pages]


def erasure(store, count):
    return with_history(store, count).delete


def edited_memory(store, count):
    kim = Deployment(store).user()
    kim.post("/memories", text="My note is empty.", source="app")
    page = kim.get("/export")
    [first] = page["memories"][0]["versions"]
    page["memories"][0]["versions"] += [first | {"version": n, "status": "superseded"} for n in range(2, count + 1)]
    Deployment(store).user("lee").call("POST", "/import", page)
    return Deployment(store).user("lee").memories


CASES = {
    "refine one message (characters)": (long_message, 10_000),
    "refine a batch (messages)": (batch, 50),
    "refuse a bad body (bytes)": (bad_body, 600_000),
    "load and search (messages)": (first_search, 1_000),
    "list all (messages)": (listing, 1_000),
    "export (messages)": (export, 1_000),
    "import (messages)": (imported, 1_000),
    "erase (messages)": (erasure, 1_000),
    "load one memory (versions)": (edited_memory, 100),
}


@contextmanager
def prepared(case, size):
    with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
        yield case(store, size)


def measure(case, size):
    with prepared(case, size) as run:
        started = time.process_time()
        run()
        seconds = time.process_time() - started
    with prepared(case, size) as run:
        tracemalloc.start()
        run()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    return seconds, peak / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the cases whose names hold this")
    only = parser.parse_args().only
    print("| work | usual size | seconds | at ten times | ratio | MB | at ten times | ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, (case, usual) in CASES.items():
        if only in name:
            with prepared(case, usual // 10) as warm_up:
                warm_up()
            (seconds, peak), (more_seconds, higher_peak) = measure(case, usual), measure(case, 10 * usual)
            print(
                f"| {name} | {usual:,} | {seconds:.3f} | {more_seconds:.3f} | {more_seconds / seconds:.1f} "
                f"| {peak:.1f} | {higher_peak:.1f} | {higher_peak / peak:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
