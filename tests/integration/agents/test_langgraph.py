import asyncio
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, PIIMiddleware, SummarizationMiddleware
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.graph import START, StateGraph
from langgraph.store.base import InvalidNamespaceError, PutOp
from langgraph.types import Command

from steadfact.client import BadInput
from steadfact.langgraph import SteadfactMiddleware, SteadfactStore
from tests.support.agents import LangChainModel, LangGraph, Script, read, recorded

KIM = ("memories", "kim")


@dataclass
class Caller:
    user_id: str | None


@pytest.fixture
def memories(client):
    return SteadfactStore(client)


def test_one_agent_serves_each_caller_their_own_memory(client, kim, deployment):
    kim.say("My city is Leeds.")
    agent = LangGraph(client, lambda runtime: runtime.context.user_id)
    for user_id in ("kim", "lee"):
        agent.conversation_id = user_id
        agent.ask("Which city?", f"Hello, {user_id}.", context=Caller(user_id))

    assert ["Leeds" in repr(sent) for sent in agent.script.sent] == [True, False]
    assert recorded(deployment.user("lee")) == [("user", "Which city?"), ("assistant", "Hello, lee.")]
    with pytest.raises(BadInput, match="user_id"):
        agent.ask("Which city?", context=Caller(None))


def test_a_caller_who_keeps_the_history_has_each_turn_recorded_once(client, kim):
    script = Script()
    script.steps = ["Noted.", "Bye."]
    agent = create_agent(LangChainModel(script=script), middleware=[SteadfactMiddleware(client, "kim")])
    history = [("user", "My city is Leeds."), ("assistant", "Noted."), ("user", "Thanks.")]
    agent.invoke({"messages": history[:1]})
    result = agent.invoke({"messages": history})

    assert recorded(kim) == [*history, ("assistant", "Bye.")]
    assert list(result) == ["messages"]


def test_a_callers_message_id_may_recur_with_other_text(client, kim):
    agent = LangGraph(client, strict=True)
    for agent.conversation_id, text in (("a", "Hello."), ("b", "Hello."), ("c", "Good day.")):
        agent.run({"messages": [HumanMessage(text, id="1")]}, "Hello.")
    assert len(recorded(kim)) == 6


def test_an_interrupted_turn_is_recorded_once_and_keeps_its_memories(client, kim):
    kim.say("My city is Leeds.", conversation="earlier")
    agent = LangGraph(client, others=[HumanInTheLoopMiddleware({"read": True})])
    agent.ask("Which city?", ["a"])
    agent.run(Command(resume={"decisions": [{"type": "approve"}]}), "That one.")

    assert "Leeds" in agent.questions(agent.script.sent[-1])[0]
    assert recorded(kim)[1:] == [("user", "Which city?"), ("assistant", "That one.")]
    assert "Leeds" not in agent.saved


def test_a_summary_is_not_the_users_words_and_costs_the_question_nothing(client, kim):
    summarizer = FakeListChatModel(responses=["My city is Bath."])
    summaries = SummarizationMiddleware(summarizer, trigger=("messages", 3), keep=("messages", 1))
    agent = LangGraph(client, others=[summaries])
    agent.ask("My city is Leeds.", ["a"], ["b"], "Noted.")
    agent.ask("Thanks.", "Bye.")

    assert "Bath" in repr(agent.history)
    assert [text for _, text in recorded(kim)] == ["My city is Leeds.", "Noted.", "Thanks.", "Bye."]


def test_a_question_is_recorded_as_other_middleware_has_redacted_it(client, kim):
    LangGraph(client, others=[PIIMiddleware("email")]).ask("Write to kim@example.com.", "Done.")
    assert recorded(kim)[0] == ("user", "Write to [REDACTED_EMAIL].")


def test_pictures_and_unsigned_reasoning_reach_the_model_untouched(client, kim):
    kim.say("Always answer briefly.")
    reasoning = [{"type": "reasoning", "id": "rs_1", "summary": [], "extras": {"encrypted_content": "abc"}}]
    picture = {"type": "image", "base64": "aGk=", "mime_type": "image/png"}
    history = [HumanMessage("Read them.")]
    for id in "abc":
        call = AIMessage(reasoning, tool_calls=[{"id": id, "name": "read", "args": {"path": id}}])
        history += [call, ToolMessage([read(id), picture], tool_call_id=id)]
    agent = LangGraph(client, max_tool_chars=0, strict=True)
    agent.run({"messages": [*history, HumanMessage([picture])]}, "Done.")

    _, call, result, *kept, question = agent.script.sent[0]
    assert [call, *kept] == [agent.history[1], *agent.history[3:7]]
    assert result.content.startswith("[Archived.")
    assert "Always answer briefly." in question.content[0]["text"]
    assert question.content[1:] == [picture]


@pytest.mark.parametrize(
    "thinking",
    [
        {"type": "thinking", "thinking": "", "signature": "abc"},
        {"type": "redacted_thinking", "data": "abc"},
        {"type": "reasoning_content", "reasoning_content": {"text": "", "signature": "abc"}},
        {"type": "reasoning", "reasoning": "", "extras": {"signature": "abc"}},
        {"type": "non_standard", "value": {"type": "redacted_thinking", "data": "abc"}},
    ],
    ids=lambda block: block["type"],
)
def test_thinking_of_unknown_origin_is_left_out_in_each_of_its_forms(client, thinking):
    answer = {"type": "text", "text": "Hello."}
    agent = LangGraph(client)
    agent.run({"messages": [HumanMessage("Hello."), AIMessage([thinking, answer]), HumanMessage("Bye.")]}, "Bye.")

    assert agent.script.sent[0][1].content == [answer]
    assert agent.history[1].content == [thinking, answer]


def test_a_caller_who_keeps_the_history_can_use_a_model_that_thinks(client, kim):
    kim.say("My city is Leeds.")
    agent, history = LangGraph(client, saves=False), []
    claude = agent.script.thinks()
    for question in ("Which city?", "Thanks."):
        history = agent.run({"messages": [*history, HumanMessage(question)]}, ["a"], "Done.")["messages"]

    assert claude.replayed == [[], [1], [], [3]]


def test_a_turn_resumed_with_other_memories_is_not_refused(client, kim):
    kim.say("My city is Leeds.", conversation="earlier")
    agent = LangGraph(client, others=[HumanInTheLoopMiddleware({"read": True})])
    agent.script.thinks()
    agent.ask("Which city?", ["a"])
    kim.say("My city is now York.", conversation="earlier")
    agent.run(Command(resume={"decisions": [{"type": "approve"}]}), "That one.")

    assert "York" in agent.questions(agent.script.sent[-1])[0]


def test_without_a_checkpointer_no_failure_loses_a_turn(client, kim, line):
    agent = LangGraph(client, saves=False)
    line.down = True
    agent.ask("My city is Leeds.", "Noted.")
    with pytest.raises(RuntimeError, match="overloaded"):
        agent.ask("My cat is Tom.", ["a"], RuntimeError("overloaded"))
    line.down = False
    agent.ask("Thanks.", "Bye.")

    assert [text for _, text in recorded(kim)] == ["My city is Leeds.", "Noted.", "My cat is Tom.", "Thanks.", "Bye."]


def test_a_put_replaces_the_whole_value_and_keeps_the_old_text_as_history(memories, kim):
    memories.put(KIM, "city", {"text": "My city is Leeds.", "sure": True, "more": {"a": [1, None]}})
    first = memories.get(KIM, "city")
    assert first.value == {"text": "My city is Leeds.", "sure": True, "more": {"a": [1, None]}}
    memories.put(KIM, "city", {"text": "My city is York."})

    item = memories.get(KIM, "city")
    assert (item.namespace, item.key, item.value) == (KIM, "city", {"text": "My city is York."})
    assert item.updated_at > item.created_at == first.created_at
    assert kim.versions() == [[("My city is Leeds.", "superseded"), ("My city is York.", "active")]]


def test_an_item_follows_what_the_user_says_later(memories, kim):
    memories.put(KIM, "city", {"text": "My city is Leeds."})
    kim.say("My city is now York.")
    assert memories.get(KIM, "city").value == {"text": "My city is now York."}
    kim.say("Forget my city.")
    assert memories.get(KIM, "city") is None


def test_a_memory_from_conversation_is_an_item_under_its_id(memories, kim):
    kim.say("My city is Leeds.")
    [item] = memories.search(KIM, query="city")
    memories.put(KIM, item.key, {"text": "My city is York."})
    assert memories.get(KIM, item.key).value == {"text": "My city is York."}
    with pytest.raises(NotImplementedError, match="has no key"):
        memories.put(KIM, item.key, {"text": "My city is York.", "sure": True})
    for _ in range(2):
        memories.delete(KIM, item.key)
    assert kim.memories() == []


def test_held_and_private_memories_are_not_items(memories, kim):
    kim.say("Maybe my city is Leeds.")
    kim.post("/memories", text="My cat is Tom.", source="test", key="cat", agent_id="vet", visibility="agent")
    memories.delete(KIM, "cat")

    assert memories.search(KIM) == memories.search(KIM, query="city cat") == []
    assert [memories.get(KIM, memory["id"]) for memory in kim.memories()] == [None, None]


def test_look_alike_namespaces_share_nothing(memories):
    others = ["kim2", "k_m", "k%m", "kim#2", "kim/2", "Kim", "kim ", "*", "{user_id}", "张三"]
    for user_id in ("kim", *others):
        memories.put(("memories", user_id), "name", {"text": f"My name is <{user_id}>."})
    memories.delete(KIM, "name")

    assert memories.search(KIM) == []
    for user_id in others:
        for query in (None, "name"):
            found = memories.search(("memories", user_id), query=query)
            assert [item.value["text"] for item in found] == [f"My name is <{user_id}>."]


@pytest.mark.parametrize("query", [None, "tea"])
def test_a_filter_applies_before_the_offset_and_the_limit(memories, query):
    for number in range(6):
        memories.put(KIM, f"tea{number}", {"text": f"Always brew tea {number}.", "shelf": number // 3})

    def keys(**options):
        return [item.key for item in memories.search(KIM, query=query, **options)]

    assert sorted(whole := keys(filter={"shelf": 1})) == ["tea3", "tea4", "tea5"]
    assert keys(filter={"shelf": {"$eq": 1}}, offset=1, limit=1) == whole[1:2]
    assert keys(filter={"colour": "red"}) == keys(limit=0) == []


@pytest.mark.parametrize(
    ("attempt", "error", "named"),
    [
        (lambda store: store.search(("memories",)), InvalidNamespaceError, "shape"),
        (lambda store: store.search(()), InvalidNamespaceError, "shape"),
        (lambda store: store.get(("kim", "memories"), "a"), InvalidNamespaceError, "shape"),
        (lambda store: store.put((*KIM, "work"), "a", {"text": "A."}), InvalidNamespaceError, "shape"),
        (lambda store: store.list_namespaces(), NotImplementedError, "list_namespaces"),
        (lambda store: store.put(KIM, "a", {"data": "A."}), BadInput, "text_field"),
        (lambda store: store.put(KIM, "a", {}), BadInput, "text_field"),
        (lambda store: store.put(KIM, "a", {"text": "A.", "langgraph_format": 2}), BadInput, "langgraph_format"),
        (lambda store: store.put(KIM, "a", {"text": "A."}, index=False), NotImplementedError, "index"),
        (lambda store: store.put(KIM, "a", {"text": "A."}, ttl=5), NotImplementedError, "TTL"),
        (lambda store: store.batch([PutOp(KIM, "a", {"text": "A."}, ttl=5)]), NotImplementedError, "ttl"),
        (lambda store: store.search(KIM, filter={"n": {"$gt": 1}}), NotImplementedError, r"\$gt"),
        (lambda store: store.search(KIM, filter={"n": {"a": 1}}), NotImplementedError, "nesting"),
        (lambda store: store.search(KIM, filter={"text": "A."}), NotImplementedError, "give a query"),
    ],
)
def test_what_cannot_be_mapped_is_refused_by_name(memories, line, attempt, error, named):
    with pytest.raises(error, match=named):
        attempt(memories)
    assert line.routes == []


def test_a_graph_reaches_the_store_in_its_own_shape_and_asynchronously(client, kim):
    async def node(state, runtime):
        await runtime.store.aput(("kim", "notes"), "city", {"content": "My city is Leeds."})
        [item] = await runtime.store.asearch(("kim", "notes"), query="city")
        return item.value

    store = SteadfactStore(client, ("{user_id}", "notes"), text_field="content")
    graph = StateGraph(dict).add_node(node).add_edge(START, "node").compile(store=store)

    assert asyncio.run(graph.ainvoke({})) == {"content": "My city is Leeds."}
    assert kim.context("Which city?") == ["My city is Leeds."]
    with pytest.raises(InvalidNamespaceError, match="user_id"):
        SteadfactStore(client, ("memories",))
