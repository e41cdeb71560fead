"""What the Strands plugin and the LangGraph middleware both promise."""

import subprocess
import sys
import time
from functools import partial
from itertools import pairwise

import pytest

from steadfact import AsyncSteadfact
from steadfact.client import BadInput, Unavailable
from steadfact.outbox import outbox_of
from steadfact.turns import Notes
from steadfact_judge.planner import FETCH_TOOL
from tests.support.agents import LangGraph, Strands, Use, read, recorded
from tests.support.clients import connect
from tests.support.serving import served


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


def test_a_question_too_long_for_one_message_is_recorded_in_pieces(framework, client, kim, caplog):
    question = "word " * 15_000 + "\n\n" + "word " * 15_000
    assert framework(client).ask(question, "Long.") == "Long."

    assert [(role, len(text.split())) for role, text in recorded(kim)] == [
        ("user", 15_000),
        ("user", 15_000),
        ("assistant", 1),
    ]
    assert caplog.text == ""


def test_a_turn_that_is_refused_holds_up_no_other(framework, client, kim, caplog):
    agent = framework(client)
    assert agent.ask("word " * 1_300_000, "Long.") == "Long."
    agent.ask("Thanks.", "Bye.")

    assert recorded(kim) == [("user", "Thanks."), ("assistant", "Bye.")]
    assert "a turn was refused" in caplog.text


def test_a_turn_outlasts_its_agent_and_is_recorded_after_anyones_next(framework, client, kim, line):
    line.down = True
    framework(client, agent_id="guide").ask("My city is Leeds.", "Noted.")
    line.down = False
    framework(client, "lee").ask("Hello.", "Hello.")

    assert recorded(kim) == [("user", "My city is Leeds."), ("assistant", "Noted.")]
    assert {message["agent_id"] for message in kim.export()["messages"]} == {"guide"}


@pytest.mark.parametrize("is_still_down", [False, True])
def test_closing_the_client_records_what_waits_or_reports_it(framework, client, kim, line, caplog, is_still_down):
    line.down = True
    framework(client).ask("My city is Leeds.", "Noted.")
    line.down = is_still_down
    client.close()

    assert len(recorded(kim)) == (0 if is_still_down else 2)
    assert ("1 turns were never recorded" in caplog.text) == is_still_down


def test_what_waits_is_recorded_when_the_outage_ends_with_no_further_turn(client, kim, line, monkeypatch):
    monkeypatch.setattr("steadfact.outbox.RETRY_SECONDS", 0.01)
    line.down = True
    Strands(client).ask("My city is Leeds.", "Noted.")
    wait_until(lambda: line.routes.count("messages") > 2)
    line.down = False

    wait_until(lambda: recorded(kim))
    assert recorded(kim) == [("user", "My city is Leeds."), ("assistant", "Noted.")]


def test_one_users_failure_costs_no_other_their_turn_when_the_client_closes(client, kim, monkeypatch, caplog):
    add = client.add

    def fail_for_lee(user_id, *said, **labels):
        if user_id == "lee":
            raise Unavailable("this user's ledger is damaged")
        return add(user_id, *said, **labels)

    monkeypatch.setattr(client, "add", fail_for_lee)
    notes = Notes()
    for user_id in ("lee", "kim"):
        notes.hear(user_id, "a", 1, "user", "My city is Leeds.")
    outbox_of(client).put(notes.unrecorded)
    client.close()

    assert recorded(kim) == [("user", "My city is Leeds.")]
    assert "1 turns were never recorded" in caplog.text


def wait_until(condition):
    assert any(condition() or time.sleep(0.01) for _ in range(3_000))


def test_a_process_that_just_ends_records_what_waits(deployment, kim):
    program = """if True:
        import sys, httpx
        from steadfact import Steadfact
        from steadfact.turns import Hook, Notes

        class DownOnce(httpx.HTTPTransport):
            def handle_request(self, request):
                self.handle_request = super().handle_request
                raise httpx.ConnectError("refused")

        notes = Notes()
        notes.hear("kim", "a", 1, "user", "My city is Leeds.")
        Hook(Steadfact(*sys.argv[1:], transport=DownOnce(), retries=0), None, False, None, False).record(notes)
        assert notes.unrecorded
    """
    with served(deployment.gateway) as url:
        subprocess.run([sys.executable, "-c", program, url, deployment.key], check=True)

    assert recorded(kim) == [("user", "My city is Leeds.")]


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


def test_a_hook_reads_the_owners_and_the_parts_that_it_is_given(framework, client, deployment, kim):
    deployment.user("team").say("My deploy day is Tuesday.")
    kim.say("My city is Leeds.")
    agent = framework(client, also=["team"], include=["items"], max_chars=500)
    agent.ask("Which deploy day?", "That one.")

    [question] = agent.questions(agent.script.sent[0])
    assert ("Tuesday" in question, "Leeds" in question) == (True, False)
