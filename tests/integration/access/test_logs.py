"""Every request here holds the word "quince", in its text, its user's id and its token."""

import logging
import traceback

import pytest

from steadfact_core.observability import logger
from tests.support.routes import furnish

KEY = "sf_quince"


@pytest.fixture
def logs(caplog, capfd, recwarn):
    """Reads all that was logged, printed or warned of."""
    lines = []
    handler = logging.Handler()
    handler.emit = lambda record: lines.append(logger.registered_formatter.format(record))
    logging.getLogger(logger.name).addHandler(handler)
    caplog.set_level(logging.INFO)
    yield lambda: "\n".join([*lines, caplog.text, *capfd.readouterr(), *(str(each.message) for each in recwarn)])
    logging.getLogger(logger.name).removeHandler(handler)


@pytest.fixture
def user(deployment):
    return deployment.user("quince", deployment.add_key("known", KEY))


def fail(*_, **__):
    raise RuntimeError("quince")


def test_good_and_bad_requests_leave_no_text_or_token_in_the_log(deployment, user, logs):
    for method, path, body in furnish(deployment, user).values():
        assert user.send(method, path, b'{"quince').status == 400
        assert user.send(method, f"{path}?quince=quince", {"quince": "quince"}).status == 422
        assert user.send(method, path, body, {"Authorization": "Bearer quince.quince.quince"}).status == 401
        assert user.send(method, path, body, {"Idempotency-Key": f"quince {method} {path}"}).status < 500
        deployment.drain()

    logged = logs()
    assert "a task stumbled" in logged
    assert "a token was refused" in logged
    assert "quince" not in logged


@pytest.mark.parametrize("part", ["log", "blobs", "keys"])
def test_a_crash_is_logged_by_its_type_and_place_alone(deployment, user, logs, monkeypatch, part):
    requests = furnish(deployment, user)
    user.say("My jam is quince.", mode="async")
    broken = getattr(deployment.store.backend, part)
    for name in ("get", "put", "read", "append"):
        monkeypatch.setattr(broken, name, fail, raising=False)

    deployment.drain()
    failures = [reply for request in requests.values() if (reply := user.send(*request)).status >= 500]

    assert failures
    assert all(each.headers["Content-Type"] == "application/problem+json" for each in failures)
    assert not any("quince" in each.text for each in failures)
    logged = logs()
    assert "RuntimeError" in logged
    assert "quince" not in logged


@pytest.mark.parametrize(
    "event", [{"authorizationToken": f"Bearer {KEY}"}, {"authorizationToken": KEY, "methodArn": ""}]
)
def test_what_the_authorizer_raises_for_lambda_to_log_holds_no_token(deployment, event):
    with pytest.raises((ValueError, PermissionError)) as raised:
        deployment.functions.invoke("Authorize", event)

    assert "quince" not in "".join(traceback.format_exception(raised.value))
