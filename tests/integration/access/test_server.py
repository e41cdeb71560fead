"""What only real HTTP can show."""

import json
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit

import pytest

from steadfact_core.schemas.fields import MAX_BODY_BYTES
from tests.support.routes import BODIES
from tests.support.serving import served

BODY = json.dumps(BODIES["POST /messages"]).encode()


@pytest.fixture
def send(deployment):
    with served(deployment.gateway) as url, closing(HTTPConnection(urlsplit(url).netloc, timeout=30)) as connection:

        def request(method, target, body=None):
            connection.request(method, target, body, {"Authorization": f"Bearer {deployment.key}"})
            reply = connection.getresponse()
            return reply.status, json.load(reply)

        yield request


@pytest.mark.parametrize(
    ("encoded", "user_id"), [("kim%2F", "kim/"), ("a%2523", "a%23"), ("%2E%2E", ".."), ("a+b", "a+b")]
)
def test_a_path_is_decoded_once(deployment, send, encoded, user_id):
    assert send("POST", f"/v1/users/{encoded}/messages", BODY)[0] == 202
    assert len(deployment.user(user_id).export()["messages"]) == 1


@pytest.mark.parametrize("form", [bytes, lambda body: iter([body])], ids=["sized", "chunked"])
def test_a_body_past_the_limit_is_refused_and_no_body_reaches_a_temporary_file(send, monkeypatch, form):
    spills = []
    monkeypatch.setattr("waitress.buffers.TempfileBasedBuffer.newfile", lambda _: spills.append(1) or BytesIO())

    status, problem = send("POST", "/v1/users/kim/messages", form(BODY.ljust(2 * MAX_BODY_BYTES)))

    assert (status, "6 MB" in problem["detail"]) == (413, True)
    assert send("POST", "/v1/users/kim/messages", form(BODY.ljust(MAX_BODY_BYTES)))[0] == 202
    assert spills == []
