"""The client against a scripted server."""

import json
import subprocess
import sys

import httpx
import pytest

from steadfact import Steadfact, SteadfactError, extras
from steadfact.client import BadInput, StillRunning, Unavailable

TASK = {"task_id": "t", "status": "queued", "created_at": "2025-01-01T00:00:00Z"}


class Server:
    """Gives each reply in turn, and then repeats the last."""

    def __init__(self, *replies, **options):
        self.replies, self.requests = list(replies), []
        self.client = Steadfact("https://memory.test/live", "key", transport=httpx.MockTransport(self), **options)

    def __call__(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, httpx.Response) else httpx.Response(200, json=reply)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("time.sleep", taken.append)
    monkeypatch.setattr("time.monotonic", lambda: sum(taken))
    return taken


def test_retries_share_a_key_that_no_other_write_has(pauses):
    server = Server(httpx.Response(503), httpx.ConnectError("refused"), TASK)
    server.client.add("kim", "Hello")
    server.client.add("kim", "Hello")
    first, second, third, other = (request.headers["Idempotency-Key"] for request in server.requests)
    assert first == second == third != other
    assert 0 < pauses[0] <= pauses[1]


def test_retry_after_is_obeyed_unless_it_is_too_long(pauses):
    Server(httpx.Response(429, headers={"Retry-After": "30"}), TASK).client.add("kim", "Hello")
    with pytest.raises(Unavailable):
        Server(httpx.Response(429, headers={"Retry-After": "3600"}), TASK).client.add("kim", "Hello")
    assert [int(pause) for pause in pauses] == [30]


def test_retries_end_and_a_refusal_has_none(pauses):
    down, refusing = Server(httpx.ReadTimeout(""), retries=2), Server(httpx.Response(400))
    with pytest.raises(Unavailable, match=r"no reply from memory\.test: ReadTimeout"):
        down.client.ping()
    with pytest.raises(BadInput):
        refusing.client.ping()
    assert (len(down.requests), len(refusing.requests)) == (3, 1)


def test_a_wait_ends_at_its_timeout_with_the_task(pauses):
    with pytest.raises(StillRunning) as waited:
        Server(TASK).client.wait("kim", "t", timeout=10)
    assert waited.value.task.status == "queued"
    assert sum(pauses) == pytest.approx(10)


def test_a_request_keeps_the_stage_and_the_timeout_and_hides_dots_from_proxies():
    server = Server(TASK, timeout=3)
    server.client.get_task("..", "a/b")
    assert str(server.requests[0].url) == "https://memory.test/live/v1/users/%2E%2E/tasks/a%2Fb"
    assert server.requests[0].extensions["timeout"]["read"] == 3


def test_a_history_that_comes_in_pages_is_restored_whole():
    page = {"messages": [], "format": None, "expires_at": "2025-01-01T00:00:00Z"}
    server = Server(
        page | {"exchanges": [{"id": "a"}], "cursor": "1"}, page | {"exchanges": [{"id": "b"}], "cursor": None}
    )
    assert server.client.restore_plan("kim", "p").exchanges == [{"id": "a"}, {"id": "b"}]
    assert server.requests[1].url.params["cursor"] == "1"


def test_fields_from_a_newer_service_are_tolerated():
    server = Server({"id": "e", "call": 1, "result": 2, "newer": 3}, {**TASK, "receipt": {"newer": 1, "plans": 2}})
    assert server.client.get_exchange("kim", "p", "e").result == 2
    assert server.client.get_task("kim", "t").receipt.plans == 2


def test_fields_from_a_newer_service_survive_an_export_and_import():
    fingerprint = {"salt": "0" * 32, "digest": "1" * 32, "until": "2025-01-01T00:00:00Z", "newer": 1}
    server = Server({"fingerprints": [fingerprint], "notes": ["newer"]}, {"notes": 1})
    [page] = server.client.export("kim")
    server.client.import_page("lee", page)
    sent = json.loads(server.requests[1].content)
    assert (sent["notes"], sent["fingerprints"]) == (["newer"], [fingerprint])


@pytest.mark.parametrize("status", [200, 301, 404, 500])
def test_another_servers_page_is_an_error_that_does_not_quote_it(status):
    with pytest.raises(SteadfactError) as failed:
        Server(httpx.Response(status, text="<html>private</html>")).client.search("kim", "city")
    assert "private" not in str(failed.value)


@pytest.mark.parametrize("value", [object(), float("nan"), "\ud800", "x" * 7_000_000], ids=type)
def test_what_cannot_be_sent_is_refused_before_any_request(value):
    server = Server(TASK)
    with pytest.raises(BadInput):
        server.client.add("kim", "Hello", metadata={"value": value})
    assert not server.requests


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        (None, "key", "STEADFACT_URL"),
        ("memory.test:8000", "key", "http://"),
        ("https://memory.test:port", "key", "not valid"),
        ("https://memory.test", "", "no API key"),
        ("https://memory.test", "two\nlines", "one line"),
    ],
)
def test_bad_settings_are_named_and_an_empty_token_is_not_the_project_key(monkeypatch, url, key, cause):
    monkeypatch.delenv("STEADFACT_URL", raising=False)
    monkeypatch.setenv("STEADFACT_API_KEY", "the project's")
    with pytest.raises(BadInput, match=cause):
        Steadfact(url, key)


def test_running_in_process_names_its_missing_extra(monkeypatch, tmp_path):
    monkeypatch.setattr(extras, "find_spec", lambda name: name != "onnxruntime")
    with pytest.raises(ImportError, match=r"steadfact\[local\]"):
        Steadfact.local(tmp_path)


def loaded_by(code):
    script = f"import sys; {code}; print(*{{name.split('.')[0] for name in sys.modules}})"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_client_and_the_file_readers_load_no_model_or_aws_package():
    loaded = loaded_by("import steadfact.imports.sending; steadfact.Steadfact('https://memory.test', 'key')")
    assert "httpx" in loaded
    assert not loaded & {"aws_lambda_powertools", "botocore", "msgspec", "numpy", "onnxruntime", "steadfact_models"}


def test_the_command_line_starts_without_the_client():
    assert not loaded_by("import steadfact.cli") & {"httpx", "pydantic", "steadfact_core"}
