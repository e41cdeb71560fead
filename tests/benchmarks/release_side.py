"""Run by against_release.py in either tree: imports half of the users on standard input, and plays the others live."""

import json
import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from steadfact.local.stores import folder_store
from tests.benchmarks.workload import Containers, p95

users = json.load(sys.stdin)
with TemporaryDirectory() as folder, folder_store(Path(folder)) as store:
    containers = Containers(store)
    containers.add(
        "warm", [{"role": "user", "content": f"I live in {city}."} for city in ("Leeds", "York")], infer=True
    )
    containers.refine()

    imported = [
        (f"old-{user}", str(at), each) for user, talks in enumerate(users[::2]) for at, each in enumerate(talks)
    ]
    for user, conversation, messages in imported:
        containers.add(user, messages, conversation, infer=True)
    rate = sum(len(messages) for *_, messages in imported) / containers.refine()

    turns = []
    for user, talks in enumerate(users[1::2]):
        for conversation, message in ((str(at), message) for at, each in enumerate(talks) for message in each):
            seconds = containers.add(f"live-{user}", [message], conversation, infer=True) + containers.refine()
            if message["role"] == "user":
                turns.append(seconds)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"import": rate, "a turn's p95": 1000 * p95(turns), "peak memory": peak}))
