"""`steadfact serve`, in a process of its own, killed in the middle of a task."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from steadfact import Steadfact

KEY = "a-key-for-this-test-alone-0123456789"


@contextmanager
def server_until_killed(data, stall_at=""):
    """Yields a client and the server's output, and ends with SIGKILL."""
    command = [sys.executable, "-m", "tests.promises.toy_server", "serve", "--port", "0", "--data", str(data)]
    environment = os.environ | {"STEADFACT_API_KEY": KEY, "STALL_AT": stall_at, "PYTHONUNBUFFERED": "1"}
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            with Steadfact(url, KEY) as client:
                yield client, process.stdout
        finally:
            process.kill()


def test_the_server_resumes_queued_work_after_kill_9_and_stores_each_statement_once(tmp_path):
    with server_until_killed(tmp_path, stall_at="York") as (client, output):
        begun = client.add("kim", "My city is Leeds. My pet is Rex. My city is now York.", conversation_id="a")
        assert "stalled\n" in output
        waiting = client.add("kim", "My car is a van.", conversation_id="a")
        assert [client.get_task("kim", task.task_id).status for task in (begun, waiting)] == ["running", "queued"]
        assert list(client.list_memories("kim"))

    with server_until_killed(tmp_path) as (client, _):
        assert [client.wait("kim", task.task_id).status for task in (begun, waiting)] == ["completed"] * 2
        client.add("kim", "My tea is green.", conversation_id="a", wait=True)
        memories = list(client.list_memories("kim"))

    assert [[(each.text, each.status, len(each.sources)) for each in memory.versions] for memory in memories] == [
        [("My city is Leeds.", "superseded", 1), ("My city is now York.", "active", 1)],
        [("My pet is Rex.", "active", 1)],
        [("My car is a van.", "active", 1)],
        [("My tea is green.", "active", 1)],
    ]
