"""Explicit changes: `POST /memories`, edits and reviews."""

import pytest

from steadfact_core.domain.remembering.choices import stated_choice

CHANNEL = {"source": "settings", "key": "channel", "choices": ["email", "Slack"]}


def values(memory):
    return [(version["value"], version["status"]) for version in memory["versions"]]


@pytest.fixture
def disputed(kim):
    kim.say("My city is Leeds.")
    kim.say("My city is York.")
    return f"/memories/{kim.memories()[0]['id']}"


def test_a_memory_is_created_with_what_it_was_given(kim):
    given = {"title": "Home", "tags": ["place"], "metadata": {"n": 1.5}}
    reply = kim.send("POST", "/memories", {"text": "My city is Leeds.", "source": "form", **given})

    assert reply.status == 201
    assert {name: reply.json[name] for name in given} == given
    assert [(v["status"], v["source"]) for v in reply.json["versions"]] == [("active", "form")]
    assert kim.get(f"/memories/{reply.json['id']}") == reply.json


@pytest.mark.parametrize(("text", "criterion"), [("My city is York.", "conflict"), ("Is it raining?", "durable")])
def test_a_memory_that_fails_the_gate_gets_the_assessment_and_is_not_stored(kim, text, criterion):
    stored = kim.post("/memories", text="My city is Leeds.", source="form")
    reply = kim.send("POST", "/memories", {"text": text, "source": "form"})

    assert (reply.status, reply.json["status"], reply.json["findings"][criterion]["status"]) == (409, "FAIL", "FAIL")
    assert reply.json["existing"][0]["id"] == stored["id"]
    assert kim.memories() == [stored]


def test_a_memory_that_is_not_judged_in_time_is_a_task(deployment, kim):
    deployment.clock.meanwhile = lambda: None
    reply = kim.send("POST", "/memories", {"text": "My city is Leeds.", "source": "form"})
    deployment.drain()

    [decision] = kim.get(f"/tasks/{reply.json['task_id']}")["decisions"]
    assert (reply.status, decision["memory_id"]) == (202, kim.memories()[0]["id"])


def test_a_settings_page_and_the_chat_share_one_preference(kim):
    kim.say("My channel is email.")
    adopted = kim.post("/memories", text="My channel is Slack.", **CHANNEL)
    assert values(adopted) == [("email", "superseded"), ("Slack", "active")]

    kim.say("My channel is now fax.")
    kim.post("/memories", text="Anything, even a question?", value="email", **CHANNEL)
    [memory] = kim.get("/memories?key=channel")["memories"]
    assert (len(kim.memories()), values(memory)[2:]) == (1, [(None, "superseded"), ("email", "active")])


def test_a_new_key_adopts_the_memory_that_it_repeats_without_a_new_version(kim):
    kim.say("My channel is email.", id="m1")
    adopted = kim.post("/memories", text="My channel is still email.", **CHANNEL)
    assert [(v["text"], v["message_ids"]) for v in adopted["versions"]] == [("My channel is email.", ["m1"])]


def test_a_new_key_leaves_another_keys_memory_alone(kim):
    kim.post("/memories", text="My channel is email.", source="settings", key="work")
    kim.post("/memories", text="My channel is now Slack.", source="settings", key="home")
    assert kim.versions() == [[("My channel is email.", "active")], [("My channel is now Slack.", "active")]]


def test_two_queued_writes_of_a_new_key_make_one_memory(deployment, kim):
    deployment.clock.meanwhile = lambda: None
    kim.post("/memories", text="Always email.", **CHANNEL)
    kim.post("/memories", text="Always Slack.", **CHANNEL)
    deployment.drain()
    assert [values(memory) for memory in kim.memories()] == [[("email", "superseded"), ("Slack", "active")]]


def test_a_queued_write_does_not_beat_a_later_one_to_its_key(deployment, kim):
    deployment.clock.meanwhile = lambda: None
    kim.post("/memories", text="Always email.", **CHANNEL)
    kim.post("/memories", text="Always fax.", **CHANNEL)
    read = deployment.models.judge.read

    def write_between(statements):
        if statements == ["Always fax."] and len(kim.memories()[0]["versions"]) == 1:
            kim.post("/memories", text="Always Slack.", **CHANNEL)
        return read(statements)

    deployment.models.judge.read = write_between
    deployment.drain()
    assert values(kim.memories()[0])[-1] == ("Slack", "active")


def test_a_blank_source_does_not_break_later_statements(kim):
    kim.post("/memories", text="My city is Leeds.", source=" ")
    assert kim.say("My city is now York.")["status"] == "completed"


def test_a_change_brings_its_own_end_and_title(kim):
    kim.post("/memories", text="My city is Leeds.", source="form", expires_at="2900-01-01T00:00:00Z", title="Home")
    kim.say("My city is now York.")
    assert [(memory["expires_at"], memory["title"]) for memory in kim.memories()] == [(None, "Home")]

    given = {"expires_at": "2800-01-01T00:00:00Z", "title": "Base", "metadata": {"n": 1}}
    changed = kim.post("/memories", text="My city is now Hull.", source="form", **given)
    assert {name: changed[name] for name in given} == given


def test_a_rejected_version_from_the_future_does_not_date_an_edit(kim):
    kim.say("My city is Leeds.")
    kim.say("My city is York.", at="2900-01-01T00:00:00Z")
    path = f"/memories/{kim.memories()[0]['id']}"
    kim.post(f"{path}/resolve", version=2, accept=False)
    kim.call("PATCH", path, {"text": "My city is Hull."})
    kim.say("My city is now Bath.")
    assert kim.context("city") == ["My city is now Bath."]


def test_a_value_must_be_one_of_the_choices(kim):
    reply = kim.send("POST", "/memories", {"text": "Always fax.", "value": "fax", **CHANNEL})
    assert (reply.status, "value" in reply.json["detail"], kim.memories()) == (400, True, [])


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("Send reports by e-mail or by email.", "email"),
        ("Use slack from now on.", "Slack"),
        ("Use Slack instead of email.", "Slack"),
        ("Switch from email to Slack.", "Slack"),
        ("From now on email them.", "email"),
        ("Don't use Slack, email me.", "email"),
        ("以后改用Slack，不用email了。", "Slack"),
        ("从现在起用email。", "email"),
        ("Never use email.", None),
        ("Never send reports to Slack.", None),
        ("I don't want to use email.", None),
        ("Slack doesn't work for me.", None),
        ("不要改用Slack。", None),
        ("Email or Slack are both fine.", None),
        ("No slacking: use fax.", None),
    ],
)
def test_a_version_has_a_value_only_when_it_states_exactly_one_choice(text, choice):
    assert stated_choice(text, ["email", "Slack"]) == choice


def test_an_edit_adds_a_version_that_is_found_at_once(kim, disputed):
    edited = kim.call("PATCH", disputed, {"text": "My harbour is Whitby.", "expected_version": 1})

    assert [version["status"] for version in edited["versions"]] == ["superseded", "rejected", "active"]
    assert kim.context("Whitby harbour") == ["My harbour is Whitby."]
    assert kim.send("PATCH", disputed, {"text": "My city is Hull.", "expected_version": 1}).status == 409


def test_a_title_alone_adds_no_version(kim, disputed):
    edited = kim.call("PATCH", disputed, {"title": "Home"})
    assert (edited["title"], [v["status"] for v in edited["versions"]]) == ("Home", ["active", "held"])


def test_an_edit_comes_after_a_statement_dated_in_the_future(kim):
    kim.say("My city is Leeds.", at="2900-01-01T00:00:00Z")
    edited = kim.call("PATCH", f"/memories/{kim.memories()[0]['id']}", {"text": "My city is York."})
    assert edited["versions"][-1]["text"] == "My city is York."


@pytest.mark.parametrize(("accept", "statuses"), [(True, ["superseded", "active"]), (False, ["active", "rejected"])])
def test_a_held_version_is_settled_once(kim, disputed, accept, statuses):
    settled = kim.post(f"{disputed}/resolve", version=2, accept=accept, expected_version=1)

    assert [version["status"] for version in settled["versions"]] == statuses
    assert kim.search("city", types=["memory"])[0]["contested_by"] is None
    assert kim.send("POST", f"{disputed}/resolve", {"version": 2, "accept": True}).status == 409
    assert kim.send("POST", f"{disputed}/resolve", {"version": 9, "accept": True}).status == 404
