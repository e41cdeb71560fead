"""The requests that MemOS's SDK, MCP server, CLI and plugin put on the wire."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import Deployment, Reply


class Memos:
    def __init__(self, deployment, key=None):
        self.gateway, self.key = deployment.gateway, key or deployment.key

    def send(self, route, body=None):
        method, data = ("GET", b"") if body is None else ("POST", json.dumps(body).encode())
        return Reply(
            self.gateway.send(method, f"/api/openmem/v1/{route}", {"Authorization": f"Token {self.key}"}, data)
        )

    def data(self, route, **body):
        reply = self.send(route, body or None)
        assert (reply.status, reply.json["code"], reply.json["message"]) == (200, 0, "ok")
        return reply.json["data"]

    def refusal(self, route, **body):
        reply = self.send(route, body or None)
        assert reply.json["data"] is None
        return reply.status, reply.json["code"], reply.json["message"]

    def add(self, content, user_id="kim", chat_time=None, **more):
        message = {"role": "user", "content": content, "chat_time": chat_time}
        return self.data("add/message", **{"user_id": user_id, "messages": [message], "async_mode": False, **more})

    def facts(self, route="get/memory", user_id="kim", **more):
        return [item["memory_value"] for item in self.data(route, user_id=user_id, **more)["memory_detail_list"]]

    def ids(self, user_id="kim"):
        return [item["id"] for item in self.data("get/memory", user_id=user_id)["memory_detail_list"]]


@pytest.fixture
def memos(deployment):
    return Memos(deployment)


def test_queued_work_is_a_200_and_reads_as_running(memos, deployment):
    task = memos.add("My city is Leeds.", async_mode=None, source="mcp", allow_public=False, allow_knowledgebase_ids=[])
    assert (task["success"], task["status"]) == (True, "running")
    deployment.drain()
    assert memos.data("get/status", task_id=task["task_id"])["status"] == "completed"


def test_older_clients_ask_for_sync_mode_in_camel_case(memos):
    assert memos.add("My city is Leeds.", async_mode=None, asyncMode=False)["status"] == "completed"


def test_both_apis_share_one_memory(memos, kim):
    memos.add("My city is Leeds.", app_id="shop", info={"scene": "chat"}, tags=["home"], agent_id="a1")
    [memory] = kim.memories()
    assert (memory["metadata"], memory["tags"]) == ({"app_id": "shop", "scene": "chat"}, ["home"])
    kim.say("My city is now York.")
    assert memos.data(f"get/memory/{memory['id']}")["content"] == "My city is now York."


def test_an_unknown_user_has_empty_lists_and_no_nulls(memos):
    empty = {"memory_detail_list": [], "preference_detail_list": [], "preference_note": ""}
    assert memos.data("search/memory", user_id="nobody", query="city", include_tool_memory=True) == empty
    assert memos.data("get/memory", user_id="nobody") == empty | {"total": 0, "size": 10, "current": 1, "pages": 0}
    assert memos.data("get/message", user_id="nobody", conversation_id="a") == {"message_detail_list": []}
    assert memos.data("ping") == {}


def test_a_search_returns_what_is_relevant_and_scores_it_above_the_clients_cut(memos):
    memos.add("My city is Leeds. My dog is Rex. Always answer briefly. Always book window seats.")
    found = memos.data("search/memory", user_id="kim", query="city")
    assert [item["memory_value"] for item in found["memory_detail_list"]] == ["My city is Leeds."]
    assert [item["preference"] for item in found["preference_detail_list"]] == ["Always answer briefly."]
    assert all(item["relativity"] > 0.45 for item in found["memory_detail_list"] + found["preference_detail_list"])
    assert memos.facts("search/memory", query="dog", relativity=0) == ["My dog is Rex.", "My city is Leeds."]
    assert memos.facts("search/memory", query="dog", relativity=0, memory_limit_number=1) == ["My dog is Rex."]


@pytest.mark.parametrize(
    ("asked", "counts"),
    [
        ({"include_preference": False}, (1, 0)),
        ({"include_memory_view": ["preference"]}, (0, 1)),
        ({"include_memory_view": ["skill"]}, (0, 0)),
        ({"include_memory_view": []}, (1, 1)),
    ],
)
def test_views_choose_the_lists(memos, asked, counts):
    memos.add("My city is Leeds. Always answer briefly.")
    found = memos.data("get/memory", user_id="kim", **asked)
    assert (len(found["memory_detail_list"]), len(found["preference_detail_list"])) == counts


def test_only_active_versions_that_the_asker_may_see_are_shown(memos, kim):
    memos.add("My city is Leeds. My city is York. Maybe my job is nursing.")
    kim.say("My code is red.", agent_id="spy", visibility="agent")
    assert memos.facts() == memos.facts("search/memory", query="city", relativity=0) == ["My city is Leeds."]
    assert memos.facts("search/memory", query="code", agent_id="spy") == ["My code is red."]


@pytest.mark.parametrize("name", ["page", "current"])
def test_pages_run_from_the_newest(memos, name):
    for subject in ("city", "dog", "cat"):
        memos.add(f"My {subject} is Rex.")
    page = memos.data("get/memory", user_id="kim", size=2, **{name: 2})
    assert (page["total"], page["pages"], page["current"]) == (3, 2, 2)
    assert [item["memory_value"] for item in page["memory_detail_list"]] == ["My city is Rex."]


@pytest.mark.parametrize(
    ("condition", "subjects"),
    [
        ({"and": [{"agent_id": "a1"}]}, {"city"}),
        ({"or": [{"agent_id": "a1"}, {"app_id": "shop"}]}, {"city", "dog"}),
        ({"and": [{"agent_id": "a1"}, {"app_id": "shop"}]}, set()),
        ({"user": {"and": [{"or": [{"scene": "vet"}, {"tags": "home"}]}]}, "public": None}, {"city", "dog"}),
        ({"knowledgebase": {"and": [{"tags": "home"}]}}, {"city", "dog", "car"}),
        ({"and": [{"tags": {"contains": "home"}}]}, {"city"}),
        ({"and": [{"conversation_id": "garage"}]}, {"car"}),
        ({"and": [{"create_time": {"gte": "2031-01-02", "lt": "2031-01-03 00:00:00"}}]}, {"dog"}),
        ({"and": [{"update_time": {"gt": "2 January 2031"}}]}, {"dog", "car"}),
    ],
)
def test_a_filter_narrows_listings_and_searches_alike(memos, deployment, condition, subjects):
    labelled = {
        "city": {"agent_id": "a1", "tags": ["home"]},
        "dog": {"app_id": "shop", "info": {"scene": "vet"}},
        "car": {"conversation_id": "garage"},
    }
    for day, (subject, labels) in enumerate(labelled.items(), 1):
        deployment.clock.time = datetime(2031, 1, day, 12, tzinfo=UTC)
        memos.add(f"My {subject} is Rex.", **labels)
    expected = {f"My {subject} is Rex." for subject in subjects}
    assert set(memos.facts(filter=condition)) == expected
    assert set(memos.facts("search/memory", query="Rex", relativity=0, filter=condition)) == expected


def test_a_filter_applies_before_the_limit(memos):
    memos.add("My city is Leeds.")
    memos.add("My dog is Rex.", tags=["pet"])
    asked = {"query": "city", "relativity": 0, "memory_limit_number": 1, "filter": {"and": [{"tags": "pet"}]}}
    assert memos.facts("search/memory", **asked) == ["My dog is Rex."]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2025-03-01 09:00:00", "2025-03-01T09:00:00Z"),
        ("2025-03-01 09:00:00.123", "2025-03-01T09:00:00.123000Z"),
        ("2025-03-01T09:00:00+08:00", "2025-03-01T01:00:00Z"),
        ("2025-03-01", "2025-03-01T00:00:00Z"),
        ("3 May 2025", "2025-05-03T00:00:00Z"),
        ("1:56 pm on 8 May, 2023", "2023-05-08T13:56:00Z"),
        ("2025年5月3日", "2025-05-03T00:00:00Z"),
        ("2025年5月3日 晚上12:30", "2025-05-04T00:30:00Z"),
        ("2025年5月3日下午3点半", "2025-05-03T15:30:00Z"),
        (1740819600.0, "2025-03-01T09:00:00Z"),
        (1740819600000, "2025-03-01T09:00:00Z"),
    ],
)
def test_times_are_read_as_clients_write_them(memos, kim, written, read):
    memos.add("Hello.", chat_time=written)
    assert kim.get("/messages")["messages"][0]["chat_time"] == read


@pytest.mark.parametrize("written", ["whenever", "0001-01-01", "9" * 60, "1 " * 5_000, {"at": 9}, True])
def test_an_unreadable_time_is_refused_by_name_and_replaces_nothing(memos, written):
    memos.add("My city is Leeds.")
    old = {"role": "user", "content": "My city is now Hull.", "chat_time": written}
    status, code, cause = memos.refusal("add/message", user_id="kim", messages=[old], async_mode=False)
    assert (status, code, cause.split()[0]) == (400, 40000, "messages[0].chat_time")
    *_, cause = memos.refusal("add/feedback", user_id="kim", feedback_content=old["content"], feedback_time=written)
    assert (cause.split()[0], memos.facts()) == ("feedback_time", ["My city is Leeds."])


@pytest.mark.parametrize("written", [None, "", " ", 0])
def test_a_time_left_blank_means_now(memos, kim, written):
    memos.add("Hello.", chat_time=written)
    [message] = kim.get("/messages")["messages"]
    assert message["chat_time"] == message["recorded_at"]


def test_a_local_clock_that_runs_ahead_does_not_outrank_a_later_correction(memos, deployment):
    in_beijing = deployment.clock.now() + timedelta(hours=8)
    memos.add("My city is Leeds.", chat_time=f"{in_beijing:%Y-%m-%d %H:%M:%S}")
    memos.data("add/feedback", user_id="kim", feedback_content="My city is York.", feedback_time=None)
    deployment.drain()
    assert memos.facts() == ["My city is York."]


def test_recent_messages_come_in_the_order_said(memos, kim):
    calls = [{"id": "c1", "function": {"name": "weather"}}]
    messages = [
        {"role": "user", "content": "Hello."},
        {"role": "user", "content": [{"type": "text", "text": "Rain?", "cache_control": {}}], "role_name": "Kim"},
        {"role": "assistant", "tool_calls": calls, "timestamp": 1},
        {"role": "tool", "content": "Dry.", "tool_call_id": "c1"},
    ]
    memos.data("add/message", user_id="kim", conversation_id="a", messages=messages)
    recent = memos.data("get/message", user_id="kim", conversation_id="a", message_limit_number=3)
    shown = [(each["role"], each["content"]) for each in recent["message_detail_list"]]
    assert shown == [("user", "Rain?"), ("assistant", ""), ("tool", "Dry.")]
    _, named, calling, _ = kim.get("/messages")["messages"]
    assert (named["name"], calling["tool_calls"]) == ("Kim", calls)


SENTENCE = "Please find me another recipe."


@pytest.mark.parametrize(
    ("contents", "times", "seconds", "stored"),
    [
        *((["next"], (None, None), seconds, 2) for seconds in (0, 5, 30)),
        (["继续"], ("2025-03-01", "2025-03-01"), 0, 2),
        (["next"], ("2025-03-01 09:00:00", "2025-03-01 09:00:00"), 17, 1),
        (["next"], ("2025-03-01 09:00:00", "2025-03-01 09:00:00"), 120, 2),
        ([SENTENCE], ("2025-03-01 09:00:00", "2025-03-01 09:00:01"), 0, 2),
        ([SENTENCE], ("2099-03-01 09:00:00", "2099-03-01 09:00:01"), 0, 2),
        ([SENTENCE], ("2099-03-01 09:00:00", "2099-03-01 09:00:00"), 17, 1),
        *(([SENTENCE], (None, None), seconds, 1) for seconds in (0, 5, 30, 60)),
        *(([SENTENCE], (None, None), seconds, 2) for seconds in (3, 17, 45, 90)),
        (["next", "Here is the soup."], (None, None), 17, 2),
    ],
)
def test_a_retry_is_stored_once_and_a_repeat_again(memos, kim, deployment, contents, times, seconds, stored):
    for time in times:
        messages = [{"role": "user", "content": content, "chat_time": time} for content in contents]
        memos.data("add/message", user_id="kim", messages=messages)
        deployment.clock.advance(seconds=seconds)
    assert len(kim.get("/messages")["messages"]) == stored


def test_what_no_longer_ends_its_conversation_is_not_retried(memos, kim):
    for content in (SENTENCE, "No.", SENTENCE):
        assert memos.add(content)["status"] == "completed"
    assert len(kim.get("/messages")["messages"]) == 3


def test_feedback_counts_even_when_it_repeats_the_last_message(memos, deployment):
    memos.add("My city is Leeds.")
    memos.add("My city is York.")
    memos.data("add/feedback", user_id="kim", feedback_content="My city is York.")
    deployment.drain()
    assert memos.facts() == ["My city is York."]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"user_ids": ["kim"], "memory_ids": []}, 40002),
        ({"user_ids": ["kim"]}, 40002),
        ({"user_id": "kim", "memory_ids": []}, 40002),
        ({"user_id": "kim", "user_ids": []}, 40002),
        ({"user_id": ""}, 40002),
        ({"user_id": "kim", "memory_ids": ""}, 40000),
        ({"user_id": "kim", "memory_ids": [""]}, 40000),
        ({"user_id": "kim", "memory_id": "mem_1"}, 40006),
        ({"user_id": "kim", "memory_type": "WorkingMemory"}, 40006),
        ({"user_id": "kim", "filter": {}}, 40006),
        ({"user_id": "kim", "agent_id": "a1"}, 40006),
    ],
)
def test_a_deletion_that_is_not_plain_deletes_nothing(memos, body, code):
    memos.add("My city is Leeds.")
    assert memos.refusal("delete/memory", **body)[:2] == (400, code)
    assert memos.facts() == ["My city is Leeds."]


def test_a_user_id_alone_is_refused_and_both_ways_out_are_named(memos):
    memos.add("My city is Leeds.")
    status, code, message = memos.refusal("delete/memory", user_id="kim")
    assert (status, code, memos.facts()) == (403, 40306, ["My city is Leeds."])
    assert all(way in message for way in ("DELETE /v1/users/", "STEADFACT_MEMOS_ERASE=1"))


def test_a_user_id_alone_erases_that_user_where_it_is_allowed(local_store, monkeypatch):
    monkeypatch.setenv("STEADFACT_MEMOS_ERASE", "1")
    deployment = Deployment(local_store)
    memos, kim = Memos(deployment), deployment.user("kim")
    memos.add("My city is Leeds.")
    memos.add("My city is Oslo.", user_id="lee")
    assert memos.data("delete/memory", user_id="kim", memory_ids=None, filter=None, framework="cli")["success"]
    assert (kim.export()["messages"], memos.facts(), memos.facts(user_id="lee")) == ([], [], ["My city is Oslo."])


def test_beside_ids_a_user_only_checks_ownership(memos):
    memos.add("My city is Leeds.")
    memos.add("My dog is Rex.")
    memos.add("My city is Oslo.", user_id="lee")
    (dog, _), [oslo] = memos.ids(), memos.ids("lee")
    assert memos.refusal("delete/memory", user_ids=["kim"], memory_ids=[dog, oslo])[:2] == (404, 40307)
    assert memos.refusal("delete/memory", memory_ids=[dog, oslo[:-8] + "0" * 8])[:2] == (404, 40307)
    assert len(memos.facts()) == 2
    memos.data("delete/memory", user_id="kim", user_ids=["lee"], memory_ids=[dog, oslo])
    assert (memos.facts(), memos.facts(user_id="lee")) == (["My city is Leeds."], [])


def test_another_projects_ids_are_not_found(memos, deployment):
    task_id = memos.add("My city is Leeds.")["task_id"]
    [memory_id] = memos.ids()
    other = Memos(deployment, deployment.add_key("other", project="other"))
    assert other.refusal("get/status", task_id=task_id)[:2] == (404, 50131)
    assert other.refusal(f"get/memory/{memory_id}")[:2] == (404, 40001)
    assert other.refusal("update/memory", memory_id=memory_id, content="Mine.")[:2] == (404, 40307)
    assert other.refusal("delete/memory", memory_ids=[memory_id])[:2] == (404, 40307)
    assert Memos(deployment, "no-such-key").send("ping").status == 401
    assert memos.facts() == ["My city is Leeds."]


HELLO = {"user_id": "kim", "messages": [{"role": "user", "content": "Hello."}]}
QUERY = {"user_id": "kim", "query": "city"}


@pytest.mark.parametrize(
    ("route", "body", "name"),
    [
        ("chat", QUERY, "POST chat"),
        ("create/knowledgebase", {"knowledgebase_name": "a"}, "POST create/knowledgebase"),
        ("add/message", HELLO | {"allow_public": True}, "allow_public"),
        ("add/message", HELLO | {"custom_extract_prompt": "a"}, "custom_extract_prompt"),
        ("add/message", HELLO | {"allow_memory_view": ["skill"]}, "allow_memory_view"),
        ("add/message", HELLO | {"user_id": ["kim", "lee"]}, "a list as user_id"),
        ("add/message", HELLO | {"user_id": None, "agent_id": "a1"}, "agent_id without user_id"),
        (
            "add/message",
            HELLO | {"messages": [{"role": "user", "content": [{"type": "file"}]}]},
            "content of type file",
        ),
        ("search/memory", QUERY | {"knowledgebase_ids": ["k"]}, "knowledgebase_ids"),
        ("search/memory", QUERY | {"context_format": "mixed"}, "context_format mixed"),
        ("search/memory", QUERY | {"filter": {"or": [{"related_id": ["lee"]}]}}, "related_id"),
        ("search/memory", QUERY | {"filter": {"and": [{"scene": {"like": "a"}}]}}, "the operator like on scene"),
        ("update/memory", {"memory_id": "mem_1", "status": "archived"}, "status"),
    ],
)
def test_an_unsupported_feature_is_refused_by_name(memos, route, body, name):
    status, code, message = memos.refusal(route, **body)
    assert (status, code) == (400, 40006)
    assert message.startswith(f"not supported: {name}")


@pytest.mark.parametrize(
    ("route", "body", "code", "named"),
    [
        ("add/message", HELLO | {"messages": []}, 40002, "messages"),
        ("add/message", HELLO | {"messages": [{"role": "robot", "content": "Hi"}]}, 40000, "messages[0].role"),
        ("add/message", HELLO | {"info": {"a": "x" * 8_180}, "app_id": "shop"}, 40000, "info"),
        ("search/memory", QUERY | {"user_id": ""}, 40002, "user_id"),
        ("search/memory", QUERY | {"user_id": "k" * 129}, 40000, "user_id"),
        ("search/memory", QUERY | {"filter": {"and": "scene"}}, 40000, "filter"),
        ("get/memory", {"user_id": "kim", "filter": {"create_time": {"gt": "whenever"}}}, 40000, "create_time.gt"),
        ("update/memory", {"memory_id": "mem_1", "content": None}, 40002, "content or title"),
    ],
)
def test_bad_input_names_its_field(memos, route, body, code, named):
    status, given_code, message = memos.refusal(route, **body)
    assert (status, given_code) == (400, code)
    assert named in message
