"""Whichever field a secret is sent in, no stored byte holds it."""

import json

import pytest

from tests.support.remains import holding, in_folder

SECRET = "Fake77Otter"
CALL = {"id": "c1", "type": "function", "function": {"name": "login", "arguments": json.dumps({"password": SECRET})}}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/messages", {"messages": [{"role": "user", "content": "Hi."}], "metadata": {"db": {"password": SECRET}}}),
        ("/messages", {"messages": [{"role": "user", "content": "Hi."}], "tags": [f"password={SECRET}"]}),
        ("/messages", {"messages": [{"role": "assistant", "tool_calls": [CALL]}]}),
        ("/messages", {"messages": [{"role": "tool", "content": json.dumps({"name": "PWD_PASS", "value": SECRET})}]}),
        ("/memories", {"text": "My city is Leeds.", "source": "form", "metadata": {"note": f"mysql -p{SECRET}"}}),
    ],
)
def test_a_secret_is_in_no_file_and_no_export(deployment, kim, tmp_path, path, body):
    kim.call("POST", path, body | ({"conversation_id": "a"} if path == "/messages" else {}))
    deployment.drain()
    assert "[redacted]" in json.dumps(kim.export())
    assert holding(in_folder(tmp_path), SECRET) == []


def test_metadata_that_redaction_makes_too_large_is_refused_by_name(kim):
    body = {
        "conversation_id": "a",
        "messages": [{"role": "user", "content": "Hi."}],
        "metadata": {"pin": [123] * 2_000},
    }
    reply = kim.send("POST", "/messages", body)
    assert (reply.status, "metadata" in reply.json["detail"]) == (400, True)


def test_a_message_stored_before_its_secret_was_known_can_still_be_sent_again(kim, monkeypatch):
    said = f"Mein Passwort ist {SECRET}"
    with monkeypatch.context() as earlier:
        earlier.setattr("steadfact_core.usecases.cleaning.redact_json", lambda value: value)
        kim.say(said, id="m1")
    assert kim.say(said, id="m1")["status"] == "completed"
    assert len(kim.export()["messages"]) == 1
