"""The same 600 adds and 200 searches, for Mem0 and for the handlers."""

import json
import subprocess
import venv
from pathlib import Path

from steadfact.local import bundle
from steadfact_models.catalog import ENCODER
from tests.benchmarks.workload import Containers, Figure, message, p50, p95, queries, remember

HERE = Path(__file__).parent
ENVIRONMENT = bundle.ROOT / ".venv-mem0"
MESSAGES, MEMORIES = 600, 30
WARM_UP = 10


def mem0_python():
    if not (installed := ENVIRONMENT / "installed").exists():
        venv.create(ENVIRONMENT, with_pip=True)
        subprocess.run([ENVIRONMENT / "bin/pip", "install", "-q", "-r", HERE / "mem0-requirements.txt"], check=True)
        installed.touch()
    return ENVIRONMENT / "bin/python"


def measure(store, options):
    messages = [message(number) for number in range(MESSAGES)]
    work = json.dumps({"encoder": ENCODER.repository, "messages": messages, "queries": queries()})
    ran = subprocess.run([mem0_python(), "-I", HERE / "mem0_side.py"], input=work, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    theirs = json.loads(ran.stdout.splitlines()[-1])

    containers, ours = Containers(store), {"add": []}
    for number, each in enumerate(messages):
        ours["add"].append(containers.add("beside-mem0", [each], f"day-{number // 25}"))
        containers.refine()
    ours["search"] = [containers.search("beside-mem0", query) for query in queries()]
    remember(containers, "beside-mem0", range(MEMORIES))
    context = p50([containers.context("beside-mem0", query) for query in queries()][WARM_UP:])
    yield Figure("/context p50", 1000 * context, "ms")
    yield Figure("/context p50, as a share of Mem0's search", context / p50(theirs["search"][WARM_UP:]), "×", 1 / 2)

    for call, statistic, goal in (("search", p50, 1 / 3), ("search", p95, 1 / 3), ("add", p50, 1 / 4)):
        name = f"{call} {statistic.__name__}"
        our_time, their_time = (statistic(side[call][WARM_UP:]) for side in (ours, theirs))
        yield Figure(f"{name}, Mem0", 1000 * their_time, "ms")
        yield Figure(name, 1000 * our_time, "ms")
        yield Figure(f"{name}, as a share of Mem0's", our_time / their_time, "×", at_most=goal)
