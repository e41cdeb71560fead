import sys
from importlib import import_module
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from steadfact import extras
from steadfact.mcp import create_server
from tests.support.serving import served

pytestmark = pytest.mark.anyio


@pytest.fixture
async def session(client):
    async with Client(create_server(client, "kim")) as session:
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


async def test_only_recall_claims_to_be_harmless_and_it_changes_nothing(session, kim):
    hints = {tool.name: tool.annotations for tool in (await session.list_tools()).tools}
    assert [name for name in hints if hints[name].read_only_hint] == ["recall"]
    assert [name for name in hints if hints[name].destructive_hint] == ["remember", "correct", "forget", "review"]

    kim.say("My city is Leeds.")
    before = kim.export()
    await call(session, "recall", query="My city is now York.", past_messages=True)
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
