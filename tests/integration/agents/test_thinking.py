"""Hooks and plans, before a model that refuses a history which was edited ahead of its thinking."""

import json
import random

import pytest

from steadfact_judge.planner import Planner
from tests.support.agents import LangGraph, Strands, read
from tests.support.thinking import Claude, Refused


@pytest.fixture(params=[Strands, LangGraph])
def framework(request):
    return request.param


class Anthropic:
    format = "anthropic"

    def text(self, text):
        return {"type": "text", "text": text}

    def thinking(self, signature):
        return {"type": "thinking", "thinking": "Hm.", "signature": signature}

    def exchange(self, id, path):
        call = {"type": "tool_use", "id": id, "name": "read", "input": {"path": path}}
        return call, {"type": "tool_result", "tool_use_id": id, "content": read(path)}

    def marked(self, blocks):
        return [*blocks[:-1], {**blocks[-1], "cache_control": {"type": "ephemeral"}}]


class Converse:
    format = "bedrock-converse"

    def text(self, text):
        return {"text": text}

    def thinking(self, signature):
        return {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": signature}}}

    def exchange(self, id, path):
        call = {"toolUse": {"toolUseId": id, "name": "read", "input": {"path": path}}}
        return call, {"toolResult": {"toolUseId": id, "content": [{"text": read(path)}]}}

    def marked(self, blocks):
        return [*blocks, {"cachePoint": {"type": "default"}}]


@pytest.fixture(params=[Anthropic(), Converse()], ids=lambda each: each.format)
def provider(request):
    return request.param


def opening(provider):
    return [{"role": "user", "content": [provider.text("Read them.")]}]


def step(provider, claude, sent, path):
    """The model's reply and what follows it: a file's text, or without a path the user's next words."""
    signature = claude.answer(sent)
    reply, then = provider.exchange(f"c{signature}", path) if path else (provider.text("So."), provider.text("Go on."))
    return [
        {"role": "assistant", "content": [provider.thinking(signature), reply]},
        {"role": "user", "content": [then]},
    ]


def run(provider, claude, paths):
    history = opening(provider)
    for path in paths:
        history += step(provider, claude, history, path)
    return history


def test_the_stand_in_refuses_an_edit_and_a_gap_in_the_thinking(provider):
    claude = Claude()
    history = run(provider, claude, "abc")
    for at, content in ((0, [provider.text("Other words.")]), (3, history[3]["content"][1:])):
        with pytest.raises(Refused):
            claude.answer([*history[:at], {**history[at], "content": content}, *history[at + 1 :]])


def test_turns_with_differing_memories_are_accepted_and_only_the_last_is_sent_anew(framework, client, kim):
    kim.say("My city is Leeds.")
    agent = framework(client, shorten=False)
    claude = agent.script.thinks()
    for city in ("York", "Bath", "Hull"):
        agent.ask("Which city?", ["a"], ["b"], "That one.")
        kim.say(f"My city is now {city}.")

    assert claude.replayed == [[], [1], [1, 2], [], [4], [4, 5], [], [7], [7, 8]]
    assert agent.script.sent[-1][:6] == agent.script.sent[3][:6]
    assert repr(agent.history).count("Hm.") == 9


@pytest.mark.parametrize("known", [[], ["Always answer briefly."]])
def test_while_the_memories_stay_the_same_each_request_only_adds_to_the_last(framework, client, kim, deployment, known):
    for text in known:
        kim.say(text)
    agent = framework(client)
    claude = agent.script.thinks()
    for question, path in (("Open it.", "a"), ("Next please.", "b"), ("Continue.", "c")):
        agent.ask(question, [path], "Done.")
        deployment.drain()

    last = agent.script.sent[-1]
    assert all(sent == last[: len(sent)] for sent in agent.script.sent)
    assert claude.replayed[-1] == [1, 2, 3, 4, 5]
    assert repr(last).count("briefly") == len(known)


def test_archiving_in_mid_turn_costs_only_the_thinking_that_followed_the_result(framework, client):
    agent = framework(client)
    claude = agent.script.thinks()
    agent.ask("Read them.", ["z"], ["a"], ["b"], ["a"], ["c"], "Done.")

    assert "[Archived." in agent.results(agent.script.sent[-1])["call2"]
    assert claude.replayed[-3:] == [[1, 2, 3], [1, 2], [1, 2, 5]]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("resend_all", [True, False])
def test_a_planned_run_is_never_refused_and_restores_with_all_its_thinking(provider, resend_all, seed):
    chance, claude = random.Random(seed), Claude()
    options = {"budget": chance.choice([None, 0, 3_000, 6_000]), "placeholders": chance.random() < 0.5}
    whole, sent, short = opening(provider), opening(provider), None
    for _ in range(16):
        if chance.random() < 0.8:
            short = Planner().shorten(whole if resend_all else sent, provider.format, previous=short, **options)
            sent = short.messages
            assert short.restore() == whole
        added = step(provider, claude, sent, chance.choice(["a", "b", "c", "d", "e", None]))
        whole, sent = whole + added, sent + added

    assert short.plan.archived
    assert any(claude.replayed)


def test_between_two_cuts_a_planned_run_keeps_its_new_thinking_as_the_cache_mark_moves(provider):
    claude = Claude()
    history, short = run(provider, claude, "aabc"), None
    for path in "def":
        marked = [*history[:-1], {**history[-1], "content": provider.marked(history[-1]["content"])}]
        short = Planner().shorten(marked, provider.format, previous=short)
        history += step(provider, claude, short.messages, path)

    assert claude.replayed[-3:] == [[1], [1, 5], [1, 5, 6]]


def test_a_reply_of_thinking_alone_is_not_left_empty_and_an_edit_of_it_is_kept(provider):
    history = run(provider, Claude(), ["a", "a", "b", "c", None, None])
    del history[-2]["content"][1]
    short = Planner().shorten(history, provider.format)
    assert short.messages[-2]["content"] == [provider.text("[Thinking omitted.]")]

    short.messages[-4] = history[-4] = {"role": "assistant", "content": [provider.text("Edited.")]}
    assert Planner().shorten(short.messages, provider.format, previous=short).restore() == history


@pytest.mark.parametrize("resend_all", [True, False])
def test_enforced_plans_over_http_are_accepted_and_lose_nothing(provider, client, resend_all):
    claude, plan_id = Claude(), None
    whole = sent = opening(provider)
    for path in "abcdefghijklmnopqrst":
        given = whole if resend_all else sent
        plan = client.plan("kim", messages=given, format=provider.format, max_chars=10_000, previous_plan_id=plan_id)
        plan_id = plan.plan_id
        assert client.restore_plan("kim", plan_id).messages == whole
        added = step(provider, claude, plan.messages, path)
        whole, sent = whole + added, plan.messages + added

    assert len(json.dumps(sent)) < len(json.dumps(whole)) * 0.6
    assert any(number in claude.replayed[number] for number in range(15, 20))
