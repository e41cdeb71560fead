import pytest
from pydantic import BaseModel
from strands import Agent
from strands.agent.conversation_manager import SlidingWindowConversationManager
from strands.hooks import AfterModelCallEvent, BeforeToolCallEvent
from strands.memory import AddMessagesContext, MemoryManager
from strands.session import SnapshotSessionManager
from strands.storage import LocalFileStorage

from steadfact.client import NotAdmitted
from steadfact.strands import SteadfactPlugin, SteadfactStore
from tests.support.agents import Script, Strands, StrandsModel, Use, recorded


def test_a_restored_session_sends_the_same_history_and_records_what_was_left(client, kim, line, tmp_path):
    def restored():
        session = SnapshotSessionManager("trip", storage=LocalFileStorage(str(tmp_path / "sessions")))
        return Strands(client, max_tool_chars=8_000, agent={"session_manager": session})

    first = restored()
    line.down = True
    first.ask("Read them.", *([f"file{number}"] for number in range(9)), "Done.")
    line.down = False
    second = restored()
    second.ask("Thanks.", "Bye.")

    assert "[Archived." in repr(first.script.sent[-1])
    assert second.results(second.script.sent[0]) == first.results(first.script.sent[-1])
    assert [text for _, text in recorded(kim)] == ["Read them.", "Done.", "Thanks.", "Bye."]
    assert {message["conversation_id"] for message in kim.export()["messages"]} == {"trip"}


@pytest.mark.filterwarnings("ignore:The conversation_manager parameter")  # a window is still the default
def test_a_question_that_the_window_has_dropped_is_still_recorded(client, kim):
    window = SlidingWindowConversationManager(4, should_truncate_results=False)
    agent = Strands(client, agent={"conversation_manager": window})
    agent.ask("My city is Leeds.", ["a"], ["b"], ["c"], "Done.")
    assert "Leeds" not in repr(agent.history)
    agent.ask("Thanks.", "Bye.")

    assert recorded(kim)[:2] == [("user", "My city is Leeds."), ("assistant", "Done.")]
    assert "call1" not in agent.saved


def test_an_interrupted_turn_is_recorded_once_and_keeps_its_memories(client, kim):
    kim.say("My city is Leeds.", conversation="earlier")
    agent = Strands(client)
    agent.agent.add_hook(lambda event: event.interrupt("approval") and None, BeforeToolCallEvent)
    agent.script.steps = [["a"]]
    [interrupt] = agent.agent("Which city?").interrupts
    agent.ask([{"interruptResponse": {"interruptId": interrupt.id, "response": "yes"}}], "That one.")

    assert "Leeds" in agent.questions(agent.script.sent[-1])[0]
    assert recorded(kim)[1:] == [("user", "Which city?"), ("assistant", "That one.")]


def test_what_strands_writes_in_the_users_role_is_not_recorded(client, kim):
    class Count(BaseModel):
        number: int

    agent = Strands(client)
    agent.agent.tool.read(path="a")
    agent.script.steps = ["Three.", Use("Count", {"number": 3})]
    assert agent.agent("How many?", structured_output_model=Count).structured_output == Count(number=3)

    assert len(agent.questions(agent.history)) == 3
    assert recorded(kim) == [("user", "How many?")]


def test_a_question_is_recorded_as_another_hook_has_redacted_it(client, kim):
    def redact(event: AfterModelCallEvent):
        event.agent.messages[0] = {**event.agent.messages[0], "content": [{"text": "Redacted."}]}

    Strands(client, agent={"hooks": [redact]}).ask("My city is Leeds.", "Noted.")
    assert recorded(kim) == [("user", "Redacted."), ("assistant", "Noted.")]


def test_a_turn_that_a_guardrail_stopped_is_not_recorded(client, kim):
    class Guarded(StrandsModel):
        async def stream(self, *args, **kwargs):
            async for event in super().stream(*args, **kwargs):
                yield {"messageStop": {"stopReason": "guardrail_intervened"}} if "messageStop" in event else event

    script = Script()
    script.steps = ["Blocked."]
    Agent(Guarded(script), plugins=[SteadfactPlugin(client, "kim")], callback_handler=None)("My city is Leeds.")
    assert recorded(kim) == []


def test_a_bare_picture_gets_the_standing_preferences(client, kim):
    kim.say("Always answer briefly.")
    agent = Strands(client)
    picture = {"image": {"format": "png", "source": {"bytes": b"\x89PNG"}}}
    agent.ask([picture], "A cat.")

    prompt, rest = agent.script.sent[0][0]["content"]
    assert "Always answer briefly." in prompt["text"]
    assert rest == picture


def managed(client, **options):
    manager = MemoryManager([SteadfactStore(client, "kim", **options)], add_tool_config=True)
    return Strands(client, agent={"plugins": [], "memory_manager": manager})


def test_the_managers_tools_add_and_search_and_say_why_an_entry_was_refused(client, kim):
    agent = managed(client)
    adding = [Use("add_memory", {"entries": [text]}) for text in ("My city is Leeds.", "My city is York.")]
    agent.ask("Hello.", *adding, Use("search_memory", {"query": "city"}), "Done.")

    assert kim.versions() == [[("My city is Leeds.", "active")]]
    _, refused, found = agent.results(agent.history).values()
    assert "may contradict" in refused
    assert "My city is Leeds." in found


def test_the_manager_records_through_the_store_and_injects_from_it(client, deployment):
    managed(client, extraction=True).ask("My city is Leeds.", ["a"], "Noted.")
    deployment.drain()
    agent = managed(client)
    agent.ask("Which city?", "That one.")

    assert '<entry source="steadfact">My city is Leeds.</entry>' in agent.questions(agent.script.sent[0])[0]


@pytest.mark.anyio
async def test_an_entry_says_when_it_is_disputed_or_only_an_old_message(client, kim):
    for text in ("My city is Leeds.", "My city is now York.", "My city is Bath."):
        kim.say(text, at="2025-03-01T09:00:00Z")
    store = SteadfactStore(client, "kim")

    assert {entry.content for entry in await store.search("city")} >= {
        "My city is now York. (Since disputed, so confirm it.)",
        "On 2025-03-01, the user said: My city is Leeds. (This has since changed.)",
    }
    assert len(await store.search("city", {"max_search_results": 1})) == 1
    assert await SteadfactStore(client, "kim2").search("city") == []
    with pytest.raises(NotAdmitted):
        await store.add("Hello there.")


@pytest.mark.anyio
async def test_a_retried_batch_is_stored_once_and_equal_texts_are_kept_apart(client, kim):
    store, batch = SteadfactStore(client, "kim"), [{"role": "user", "content": [{"text": "Yes."}]}] * 501
    for _ in range(2):
        await store.add_messages(batch, AddMessagesContext(list(range(501))))
    assert len(recorded(kim)) == 501
