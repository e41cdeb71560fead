"""Refinement's speed and memory as ratios to an earlier commit's, each in a process of its own on the same messages."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from steadfact.local import bundle
from tests.benchmarks.workload import Figure
from training.histories import read_histories

RELEASE = "c843b39"
HISTORIES = 8
_SIDE = Path(__file__).with_name("release_side.py")
_SOURCES = (".", "tools", "layers/core", "layers/judge", "layers/models")


def measure(store, options):
    histories = read_histories("test")
    users = [
        [
            [{"role": m.role, "name": m.name, "content": m.text, "chat_time": m.said_at.isoformat()} for m in each]
            for each in history.conversations
        ]
        for history in histories[:: len(histories) // HISTORIES][:HISTORIES]
    ]
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=bundle.ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        _python(Path(folder), "-m", "steadfact_models.prepare", "encoder", "judge")
        then, now = (json.loads(_python(root, _SIDE, given=json.dumps(users))) for root in (Path(folder), bundle.ROOT))
    for name, unit, goal in (
        ("import", "msg/s", {"at_least": 2}),
        ("a turn's p95", "ms", {"at_most": 0.7}),
        ("peak memory", "MB", {"at_most": 1}),
    ):
        label = f"{name}: {now[name]:,.0f} {unit}, over the {then[name]:,.0f} of {RELEASE}"
        yield Figure(label, now[name] / then[name], "x", **goal)


def _python(root, *arguments, given=""):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(str(root / each) for each in _SOURCES)}
    environment.pop("OPENBLAS_THREAD_TIMEOUT")  # set by today's code, in this process; each side must set its own
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, cwd=root, env=environment, input=given, text=True, check=True, stdout=subprocess.PIPE
    )
    return done.stdout.rstrip().rpartition("\n")[2]
