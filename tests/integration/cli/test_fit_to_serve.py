"""--host, --database, /health, /metrics and stopping."""

import errno
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from secrets import token_hex

import pytest
from prometheus_client.parser import text_string_to_metric_families

from steadfact.local.monitoring import Monitored
from steadfact_core.domain.errors import Unavailable
from steadfact_judge import JudgeError
from steadfact_models import ModelUnavailable
from tests.support.api import Deployment, Reply, User
from tests.support.issuer import issuing, signed
from tests.support.servers import KEY, serving

SYNC = {"conversation_id": "a", "mode": "sync"}


@pytest.fixture
def addresses(monkeypatch):
    """Where the command would have listened. No socket is opened."""
    asked = []

    def refuse(_gateway, _port, address):
        asked.append(str(address))
        raise OSError(errno.EADDRINUSE, "taken")

    monkeypatch.setattr("steadfact.local.server.http_server", refuse)
    return asked


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "0"])
@pytest.mark.parametrize("key", ["secret", token_hex(15), "a" * 40, "change-me-" * 4, "0123456789" * 4], ids=len)
def test_a_weak_key_is_refused_past_loopback_before_anything_is_opened(cli, addresses, monkeypatch, host, key):
    monkeypatch.setenv("STEADFACT_API_KEY", key)
    code, line = cli.failure("serve", "--host", host, "--data", cli.folder)
    assert (code, "too weak" in line, key in line) == (2, True, False)
    assert (addresses, cli.folder.exists()) == ([], False)


@pytest.mark.parametrize(
    ("host", "key", "address"),
    [
        ("localhost", "secret", "127.0.0.1"),
        ("::1", "secret", "::1"),
        ("0.0.0.0", "9f86d081884c7d659a2feaa0c55ad015", "0.0.0.0"),
        ("0.0.0.0", "", "0.0.0.0"),
    ],
)
def test_loopback_takes_any_key_and_other_addresses_a_strong_or_a_new_one(
    cli, addresses, monkeypatch, host, key, address
):
    monkeypatch.setenv("STEADFACT_API_KEY", key)
    assert "cannot listen" in cli.failure("serve", "--host", host, "--data", cli.folder)[1]
    assert addresses == [address]


@pytest.mark.parametrize(
    "options", [["--database", ""], ["--database", "mysql://a"], ["--database", "postgresql://", "--moto"]]
)
def test_a_database_that_is_not_meant_never_falls_back_on_the_folder(cli, addresses, options):
    assert (cli.failure("serve", *options)[0], addresses) == (2, [])


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("part", "method", "error", "detail"),
    [
        ("log", "read", Unavailable("it is down"), "the store cannot be read: it is down"),
        ("blobs", "put", Unavailable("it is full"), "the store cannot be written: it is full"),
        ("encoder", "encode", ModelUnavailable("/a/path"), "the encoder cannot be used: ModelUnavailable"),
        ("judge", "read", JudgeError("BACKEND"), "the judge cannot be used: JudgeError"),
        ("reranker", "score", MemoryError(), "the reranker cannot be used: MemoryError"),
    ],
)
def test_health_fails_while_the_store_or_a_model_is_unusable(deployment, monkeypatch, part, method, error, detail):
    front = Monitored(deployment)
    with monkeypatch.context() as patch:
        broken = getattr(deployment.store.backend, part, None) or getattr(deployment.models, part)
        patch.setattr(broken, method, raising(error))
        reply = Reply(front.send("GET", "/health", {}))
        assert (reply.status, reply.json["detail"]) == (503, detail)
        assert metrics(front, deployment.key)["steadfact_healthy"] == 0

    assert Reply(front.send("GET", "/health", {})).json == {"status": "ok"}
    assert list(deployment.store.backend.blobs.keys("health/")) == []


def scrape(front, key):
    return Reply(front.send("GET", "/metrics", {"Authorization": f"Bearer {key}"}))


def metrics(front, key):
    families = text_string_to_metric_families(scrape(front, key).text)
    return {" ".join([each.name, *each.labels.values()]): each.value for family in families for each in family.samples}


def test_metrics_count_by_route_and_hold_no_id_or_text(deployment):
    front = Monitored(deployment)
    quince = User(front, deployment.key, "quince")
    quince.say("My fruit is quince.")
    quince.send("GET", "/memories/quince?quince=1")
    quince.send("QUINCE", "/quince")
    deployment.models.judge.error = JudgeError("BACKEND")
    quince.say("My jam is quince.")
    quince.say("It waits.", mode="async")
    deployment.clock.advance(minutes=6)

    found = metrics(front, deployment.key)

    assert "quince" not in scrape(front, deployment.key).text.lower()
    assert found["steadfact_requests_total POST /v1/users/{user_id}/messages 200"] == 2
    assert found["steadfact_request_seconds_count POST /v1/users/{user_id}/messages"] == 3
    assert found["steadfact_requests_total  unknown 404"] == 1
    assert [found[f"steadfact_{each}"] for each in ("judge_errors_total", "failed_tasks_total", "overdue_users")] == [
        4,
        1,
        1,
    ]


def test_metrics_take_a_key_of_the_servers_own_project(local_store, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with issuing() as host:
        deployment = Deployment(local_store, jwt_issuer=f"{host}/metrics", jwt_audience="app")
        token = signed({"iss": f"{host}/metrics", "aud": "app", "sub": "kim", "exp": int(time.time()) + 600})
        keys = ["", "unknown", token, deployment.add_key("shop", project="shop"), deployment.key]
        assert [scrape(Monitored(deployment), key).status for key in keys] == [401, 401, 403, 403, 200]


def until_refused(port):
    with suppress(ConnectionError):
        while True:
            socket.create_connection(("127.0.0.1", port)).close()
            time.sleep(0.05)


def test_a_stop_takes_no_new_request_and_answers_one_that_had_begun(tmp_path):
    body = json.dumps({**SYNC, "messages": [{"role": "user", "content": "My city is Leeds."}]}).encode()
    with serving("--data", tmp_path) as server:
        port = int(server.url.rpartition(":")[2])
        with closing(HTTPConnection("127.0.0.1", port)) as slow:
            headers = {"Authorization": f"Bearer {KEY}", "Content-Length": len(body)}
            slow.request("POST", "/v1/users/kim/messages", body[:10], headers)
            assert server.send("GET", "/health").status_code == 200

            server.process.terminate()
            until_refused(port)
            slow.send(body[10:])

            assert json.load(slow.getresponse())["status"] == "completed"
            assert server.process.wait() == 0


def test_a_request_that_outlasts_a_stop_gets_its_task_and_a_second_signal_ends_the_server(tmp_path):
    said = {**SYNC, "messages": [{"role": "user", "content": "My city is Leeds. My city is now York."}]}
    with ThreadPoolExecutor(1) as pool, serving("--data", tmp_path, STALL_AT="York") as server:
        assert server.url
        reply = pool.submit(server.send, "POST", "/v1/users/kim/messages", said)
        assert "stalled\n" in server.process.stdout

        server.process.terminate()
        assert (reply.result().status_code, reply.result().json()["status"]) == (202, "running")
        server.process.terminate()
        assert server.process.wait() < 0
