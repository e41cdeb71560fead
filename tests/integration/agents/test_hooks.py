"""What the Strands plugin and the LangGraph middleware both promise."""

from functools import partial
from itertools import pairwise

import pytest

from steadfact import AsyncSteadfact
from steadfact.client import BadInput, Unavailable
from steadfact_judge.planner import FETCH_TOOL
from tests.support.agents import LangGraph, Strands, Use, read, recorded
from tests.support.clients import connect


@pytest.fixture(params=[Strands, LangGraph])
def framework(request):
    return request.param


@pytest.fixture(params=["sync", "async"])
def new_agent(request, framework, client):
    return partial(framework, client, awaits=request.param == "async")


def archived(agent, call=-1):
    return [id for id, text in agent.results(agent.script.sent[call]).items() if text.startswith("[Archived.")]


def test_what_is_said_in_one_conversation_reaches_the_model_in_the_next(new_agent, deployment):
    new_agent().ask("My city is Leeds.", "Noted.")
    deployment.drain()
    kims, lees = new_agent(), new_agent("lee")
    kims.ask("Which city?", "That one.")
    lees.ask("Which city?", "I do not know.")

    [question] = kims.questions(kims.script.sent[0])
    assert question.startswith("<steadfact-memory>")
    assert '"My city is Leeds."' in question
    assert question.endswith("</steadfact-memory>\n\nWhich city?")
    assert lees.questions(lees.script.sent[0]) == ["Which city?"]


def test_the_model_gets_one_block_in_every_call_and_none_is_saved(new_agent, kim, deployment):
    kim.say("My city is Leeds.")
    agent = new_agent()
    for _ in range(2):
        agent.ask("Which city?", ["a"], ["b"], "That one.")
        deployment.drain()

    assert [repr(sent).count("My city is Leeds.") for sent in agent.script.sent] == [1] * 6
    assert "Which city?" in agent.saved
    assert "Leeds" not in agent.saved


def test_a_forgotten_memory_is_gone_from_the_next_turn(new_agent, kim, deployment):
    kim.say("My city is Leeds.")
    agent = new_agent()
    agent.ask("Forget my city.", "I have forgotten Leeds.")
    deployment.drain()
    agent.ask("Which city?", "I do not know.")

    assert "Leeds" not in agent.questions(agent.script.sent[-1])[-1]
    assert "Leeds" not in repr(kim.export())


def test_a_turn_takes_two_requests_and_is_recorded_once_without_its_tools(new_agent, kim, line):
    agent = new_agent(agent_id="guide")
    agent.ask("Go on.", ["a", "b"], ["c"], "Done.")
    agent.ask("Go on.", "Done.")

    assert line.routes == ["context", "messages"] * 2
    assert recorded(kim) == [("user", "Go on."), ("assistant", "Done.")] * 2
    assert {(m["conversation_id"], m["agent_id"]) for m in kim.export()["messages"]} == {
        (agent.conversation_id, "guide")
    }


def test_the_users_words_survive_a_model_that_fails(new_agent, kim):
    agent = new_agent()
    with pytest.raises(Exception, match="overloaded"):
        agent.ask("My city is Leeds.", RuntimeError("overloaded"))
    with pytest.raises(Exception, match="overloaded"):
        agent.ask("My cat is Tom.", ["a"], RuntimeError("overloaded"))
    agent.ask("Hello?", "Hello.")

    assert [text for _, text in recorded(kim)] == ["My city is Leeds.", "My cat is Tom.", "Hello?", "Hello."]


@pytest.mark.parametrize("fault", ["down", "deaf"])
def test_an_outage_ends_no_turn_and_its_turns_are_recorded_afterwards(new_agent, kim, line, caplog, fault):
    agent = new_agent()
    setattr(line, fault, True)
    assert agent.ask("My city is Leeds.", ["a"], ["b"], "Noted.") == "Noted."
    assert agent.ask("My cat is Tom.", "Good.") == "Good."
    assert line.routes == ["context", "messages"] * 2
    setattr(line, fault, False)
    agent.ask("Thanks.", "Bye.")

    texts = ["My city is Leeds.", "Noted.", "My cat is Tom.", "Good.", "Thanks.", "Bye."]
    assert [text for _, text in recorded(kim)] == texts
    assert "nothing was recalled" in caplog.text
    assert "Leeds" not in caplog.text


def test_what_is_erased_during_an_outage_does_not_come_back_with_the_late_turn(new_agent, kim, deployment, line):
    kim.say("My city is Leeds.")
    agent = new_agent()
    line.down = True
    agent.ask("My city is Leeds.", "Noted.")
    deployment.clock.advance(minutes=1)
    kim.delete(f"/memories/{kim.memories()[0]['id']}")
    line.down = False
    agent.ask("Thanks.", "Bye.")
    deployment.drain()

    assert ("user", "Thanks.") in recorded(kim)
    assert "Leeds" not in repr(kim.export())


def test_strict_lets_an_outage_end_the_turn(new_agent, line):
    agent = new_agent(strict=True)
    line.down = True
    with pytest.raises(Exception, match="no reply from") as failure:
        agent.ask("Hello.", "Hello.")
    assert Unavailable in (failure.type, type(failure.value.__cause__))
    assert agent.script.sent == []


def test_a_turn_that_is_too_long_to_record_holds_up_no_other(framework, client, kim, caplog):
    agent = framework(client)
    assert agent.ask("word " * 20_001, "Long.") == "Long."
    agent.ask("Thanks.", "Bye.")

    assert recorded(kim) == [("user", "Thanks."), ("assistant", "Bye.")]
    assert "a turn was refused" in caplog.text
    assert "nothing was recalled" not in caplog.text


def test_only_what_is_sent_is_shortened_and_parallel_calls_go_together(new_agent):
    agent = new_agent(max_tool_chars=4_000)
    agent.ask("Read them.", ["a", "b", "c"], ["d"], ["e"], "Done.")

    assert archived(agent) == ["call1", "call2", "call3"]
    assert list(agent.results(agent.script.sent[-1]).values())[3:] == [read("d"), read("e")]
    assert list(agent.results(agent.history).values()) == list(map(read, "abcde"))


def test_most_calls_only_append_to_the_last_and_nothing_archived_returns(new_agent):
    agent = new_agent(max_tool_chars=16_000)
    agent.ask("Read them.", *([f"file{number}"] for number in range(18)), "Done.")
    agent.ask("Thanks.", "Bye.")

    sent = agent.script.sent[:-1]
    assert 1 <= sum(after[: len(before)] != before for before, after in pairwise(sent)) <= 2
    gone = [set(archived(agent, call)) for call in range(len(agent.script.sent))]
    assert all(before <= after for before, after in pairwise(gone))


def test_the_model_can_fetch_a_whole_archived_exchange(new_agent):
    agent = new_agent(max_tool_chars=0)
    fetches = [Use(FETCH_TOOL, {"exchange_id": id}) for id in ("call1", "nothing")]
    agent.ask("Read them.", ["a", "b"], ["c"], ["d"], *fetches, "Done.")

    assert archived(agent, 3) == ["call1", "call2"]
    results = agent.results(agent.script.sent[-1])
    assert results["call5"] == f"Call call1 (success):{read('a')}Call call2 (success):{read('b')}"
    assert "no exchange with that exchange_id" in results["call6"]


@pytest.mark.parametrize(("shorten", "gone"), [(True, ["call1"]), (False, [])])
def test_without_a_budget_only_a_replaced_exchange_goes(framework, client, shorten, gone):
    agent = framework(client, shorten=shorten)
    agent.ask("Read them.", ["a"], ["b"], ["a"], ["c"], ["d"], "Done.")

    assert archived(agent) == gone
    assert (FETCH_TOOL in agent.script.tools) == shorten


def test_a_history_that_cannot_be_planned_is_sent_whole(framework, client, caplog):
    agent = framework(client, max_tool_chars=0)
    agent.script.ids = iter(["call1", "call2", "call1", "call3"])
    assert agent.ask("Read them.", ["a"], ["b"], ["c"], ["d"], "Done.") == "Done."

    assert archived(agent) == []
    assert "the tool history was sent whole" in caplog.text


def test_bad_settings_are_refused_at_once(framework, client, deployment):
    with pytest.raises(TypeError, match="not AsyncSteadfact"):
        framework(connect(deployment, AsyncSteadfact))
    with pytest.raises(BadInput, match="user_id"):
        framework(client, "")
    for settings in ({"max_tool_chars": -1}, {"max_tool_chars": 1, "shorten": False}):
        with pytest.raises(BadInput, match="max_tool_chars"):
            framework(client, **settings)
