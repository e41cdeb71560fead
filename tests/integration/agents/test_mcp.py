import sys
from importlib import import_module
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from steadfact import extras
from steadfact.client import BadInput
from steadfact.mcp import create_server
from tests.support.serving import served

pytestmark = pytest.mark.anyio


@pytest.fixture
async def session(client):
    async with Client(create_server(client, "kim", "shop")) as session:
        yield session


async def call(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def remember(session, text):
    [decision] = (await call(session, "remember", text=text))["decisions"]
    return decision


async def recall(session, query):
    return [hit["text"] for hit in (await call(session, "recall", query=query))["applies"]]


async def test_only_the_reading_tools_claim_to_be_harmless_and_they_change_nothing(session, kim):
    hints = {tool.name: tool.annotations for tool in (await session.list_tools()).tools}
    assert [name for name in hints if hints[name].read_only_hint] == ["recall", "profile", "list_memories"]
    assert all(each.destructive_hint for each in hints.values() if not each.read_only_hint)

    kim.say("My city is Leeds.")
    before = kim.export()
    await call(session, "recall", query="My city is now York.", past_messages=True)
    await call(session, "list_memories")
    await call(session, "profile")
    assert kim.export() == before


async def test_a_model_cannot_choose_the_user(session, deployment):
    lee = deployment.user("lee")
    memory_id = lee.say("My city is Bath.")["decisions"][0]["memory_id"]
    assert not any(
        "user" in name for tool in (await session.list_tools()).tools for name in tool.input_schema["properties"]
    )

    assert (await call(session, "recall", query="Which city?", user_id="lee"))["applies"] == []
    assert "memory" in await refusal(session, "correct", memory_id=memory_id, text="My city is York.")
    assert "memory" in await refusal(session, "forget", memory_ids=[memory_id])
    assert lee.versions() == [[("My city is Bath.", "active")]]


async def test_recall_gives_what_holds_now_and_marks_old_messages(session):
    assert (await remember(session, "My city is Leeds."))["outcome"] == "added"
    assert (await remember(session, "My city is now York."))["outcome"] == "updated"
    await remember(session, "Always answer briefly.")

    found = await call(session, "recall", query="Which city?", past_messages=True)
    assert [hit["text"] for hit in found["applies"] + found["always"]] == [
        "My city is now York.",
        "Always answer briefly.",
    ]
    assert [hit["text"] for hit in found["past_messages"] if hit.get("superseded")] == ["My city is Leeds."]
    assert await recall(session, "Renew a passport") == []


async def test_a_correction_keeps_the_old_text_and_can_be_repeated(session, kim):
    memory_id = (await remember(session, "My city is Leeds."))["memory_id"]
    for _ in range(2):
        await call(session, "correct", memory_id=memory_id, text="My city is York.")
    assert kim.versions() == [[("My city is Leeds.", "superseded"), ("My city is York.", "active")]]


@pytest.mark.parametrize(("accept", "text"), [(True, "My city is York."), (False, "My city is Leeds.")])
async def test_a_contradiction_waits_for_review(session, accept, text):
    await remember(session, "My city is Leeds.")
    assert (await remember(session, "My city is York."))["outcome"] == "held"
    assert (await call(session, "recall", query="Which city?"))["applies"][0]["disputed"]

    [memory] = (await call(session, "review"))["memories"]
    choice = {"memory_id": memory["memory_id"], "version": memory["held"][0]["version"]}
    assert "all of memory_id, version and accept" in await refusal(session, "review", **choice)
    await call(session, "review", **choice, accept=accept)
    assert await recall(session, "Which city?") == [text]
    assert await call(session, "review") == {"memories": [], "more": 0}


async def test_a_query_only_previews_and_ids_delete(session, kim):
    await remember(session, "My city is Leeds.")
    [memory] = (await call(session, "forget", query="Forget my city."))["would_delete"]
    ids = [memory["memory_id"]]
    for vague in ({}, {"memory_ids": []}, {"query": "Forget my city.", "memory_ids": ids}):
        assert "either query" in await refusal(session, "forget", **vague)
    assert await recall(session, "Which city?") == ["My city is Leeds."]

    assert (await call(session, "forget", memory_ids=ids))["deleted"]["memories"] == 1
    assert "Leeds" not in repr(kim.export())


async def test_a_preview_does_not_show_what_is_private_to_another_agent(session, client, kim):
    kim.post("/memories", text="My city is Leeds.", source="test", agent_id="vet", visibility="agent")
    assert client.preview_forget("kim", "Forget my city.").memories
    assert (await call(session, "forget", query="Forget my city."))["would_delete"] == []


async def listed(session, **arguments):
    return [each["text"] for each in (await call(session, "list_memories", **arguments))["memories"]]


async def test_a_lesson_is_saved_as_written_though_the_judge_would_pass_it_over(session):
    lesson = "Run the migrations before the tests."
    assert (await remember(session, lesson))["outcome"] != "added"
    for _ in range(2):
        await call(session, "save", text=lesson)
    assert await listed(session) == await recall(session, "Run the tests") == [lesson]


async def test_saving_under_a_key_replaces_the_text_and_keeps_the_old(session, kim):
    for text in ("Test with tox.", "Test with make test."):
        saved = await call(session, "save", text=text, key="test-command")
    assert (await call(session, "list_memories"))["memories"] == [saved]
    assert saved["key"] == "test-command"
    assert kim.versions() == [[("Test with tox.", "superseded"), ("Test with make test.", "active")]]


async def test_a_listing_pages_and_leaves_out_what_is_not_in_use(session, kim):
    kim.say("Maybe my city is Leeds.")
    kim.post("/memories", text="My cat is Tom.", source="test", agent_id="vet", visibility="agent")
    lessons = [f"Lesson {number}." for number in range(51)]
    for text in lessons:
        kim.post("/memories", text=text, source="test", key=text)

    assert (await call(session, "list_memories"))["next_offset"] == 50
    assert await listed(session) + await listed(session, offset=50) == lessons
    assert (await call(session, "list_memories", offset=1))["next_offset"] is None


async def test_a_projects_space_is_shared_by_its_users_and_theirs_are_not(session, client, kim):
    memory_id = (await call(session, "save", text="Deploy on Fridays.", space="project"))["memory_id"]
    await call(session, "save", text="Deploy from my laptop.")
    async with Client(create_server(client, "lee", "shop")) as lees:
        found = repr(await call(lees, "recall", query="Deploy it"))
        assert ("Fridays" in found, "laptop" in found) == (True, False)
        await call(lees, "correct", memory_id=memory_id, text="Deploy on Mondays.", space="project")

    assert await listed(session, space="project") == ["Deploy on Mondays."]
    assert "memory" in await refusal(session, "forget", memory_ids=[memory_id])
    await call(session, "forget", memory_ids=[memory_id], space="project")
    assert (await listed(session, space="project"), await listed(session)) == ([], ["Deploy from my laptop."])


async def test_the_profile_needs_no_task_and_keeps_the_user_and_the_project_apart(session, client):
    await remember(session, "My city is Leeds.")
    await call(session, "save", text="Deploy on Fridays.", space="project")

    found = {name: [hit["text"] for hit in hits] for name, hits in (await call(session, "profile")).items()}
    assert found == {"user": ["My city is Leeds."], "project": ["Deploy on Fridays."]}
    async with Client(create_server(client, "lee")) as lees:
        assert await call(lees, "profile") == {"user": []}


async def test_a_model_cannot_choose_the_space(session, client, deployment):
    assert "'user' or 'project'" in await refusal(session, "save", text="Deploy on Fridays.", space="lee")
    async with Client(create_server(client, "kim")) as alone:
        assert "without --space" in await refusal(alone, "save", text="Deploy on Fridays.", space="project")
    assert deployment.user("lee").memories() == deployment.user("kim").memories() == []
    with pytest.raises(BadInput, match="same as the user"):
        create_server(client, "kim", "kim")


async def test_a_failure_tells_the_model_its_cause(session, line):
    assert "blank" in await refusal(session, "remember", text=" ")
    line.down = True
    assert "no reply from" in await refusal(session, "recall", query="Which city?")


async def test_the_command_speaks_nothing_but_the_protocol_over_stdio(deployment, kim):
    strays = []

    async def note(message):
        strays.append(message)

    with served(deployment.gateway) as url:
        command = StdioServerParameters(
            command=str(Path(sys.executable).with_name("steadfact")),
            args=["mcp", "--user", "kim"],
            env={"STEADFACT_URL": url, "STEADFACT_API_KEY": deployment.key, "OTEL_SDK_DISABLED": "true"},
        )
        async with Client(command, message_handler=note) as session:
            await remember(session, "My city is 北京.")
            assert "blank" in await refusal(session, "remember", text=" ")
            assert await recall(session, "Which city?") == ["My city is 北京."]
    assert kim.versions() == [[("My city is 北京.", "active")]]
    assert strays == []


@pytest.mark.parametrize("extra", ["mcp", "strands", "langgraph"])
async def test_an_integration_names_its_extra_when_the_library_is_missing(extra, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda package: None)
    monkeypatch.delitem(sys.modules, f"steadfact.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf"steadfact\[{extra}\]"):
        import_module(f"steadfact.{extra}")


async def test_recall_gives_the_profile_past_advice_and_notices(session, kim):
    kim.say("My badge is 7. My city is Leeds.")
    kim.say("The ferry leaves at six.", role="assistant", conversation="b")
    await remember(session, "My city is York.")

    found = await call(session, "recall", query="What did you say about the ferry?")
    assert {hit["text"] for hit in found["profile"]} == {"My badge is 7.", "My city is Leeds."}
    assert [(hit["role"], hit["text"]) for hit in found["history"]] == [("assistant", "The ferry leaves at six.")]
    assert [notice["type"] for notice in found["notices"]] == ["confirm_memory"]
