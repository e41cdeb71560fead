"""Transcripts come back valid for their provider: by its own types, and by the rules that types cannot state."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

import botocore.session
import pytest
from anthropic.types import MessageParam, ToolParam
from botocore.validate import validate_parameters
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam
from openai.types.responses import FunctionToolParam, ResponseInputItemParam
from pydantic import TypeAdapter

from steadfact_judge.planner import FETCH_TOOL, BadHistory, Diverged, Planner, fetch_tool


@dataclass
class Turn:
    results: dict
    """Each parallel call's result, by its id."""
    thinks: bool = False
    aside: str | None = None
    """What the user said along with the results."""


def exhaust(value):
    """The SDKs type lists as `Iterable`, which pydantic checks only as they are read."""
    if isinstance(value, dict | list | Iterator):
        for inner in value.values() if isinstance(value, dict) else value:
            exhaust(inner)


class Provider:
    alternates = binds_thinking = False

    def say(self, role, text):
        return {"role": role, "content": text}

    def validate(self, messages, tool):
        exhaust(self.messages.validate_python(messages))
        exhaust(self.tool.validate_python(tool))


class Chat(Provider):
    format = "openai-chat"
    messages, tool = TypeAdapter(list[ChatCompletionMessageParam]), TypeAdapter(ChatCompletionFunctionToolParam)

    def turn(self, turn):
        calls = [
            {"id": id, "type": "function", "function": {"name": "look", "arguments": json.dumps({"for": text[:8]})}}
            for id, text in turn.results.items()
        ]
        results = [{"role": "tool", "tool_call_id": id, "content": text} for id, text in turn.results.items()]
        return [{"role": "assistant", "content": None, "tool_calls": calls}, *results, *self.aside(turn)]

    def aside(self, turn):
        return [self.say("user", turn.aside)] if turn.aside else []

    def pairs(self, message):
        return [call["id"] for call in message.get("tool_calls", [])], find(message, "tool_call_id")


class Responses(Chat):
    format = "openai-responses"
    messages, tool = TypeAdapter(list[ResponseInputItemParam]), TypeAdapter(FunctionToolParam)

    def turn(self, turn):
        thought = {
            "type": "reasoning",
            "id": f"rs_{min(turn.results)}",
            "summary": [],
            "encrypted_content": signed(turn),
        }
        calls = [
            {"type": "function_call", "call_id": id, "name": "look", "arguments": json.dumps({"for": text[:8]})}
            for id, text in turn.results.items()
        ]
        results = [{"type": "function_call_output", "call_id": id, "output": text} for id, text in turn.results.items()]
        return [*[thought] * turn.thinks, *calls, *results, *self.aside(turn)]

    def pairs(self, message):
        ids = find(message, "call_id")
        return ([], ids) if "output" in message else (ids, [])


class Anthropic(Provider):
    format, alternates, binds_thinking = "anthropic", True, True
    messages, tool = TypeAdapter(list[MessageParam]), TypeAdapter(ToolParam)

    def turn(self, turn):
        thought = {"type": "thinking", "thinking": "", "signature": signed(turn)}
        calls = [
            {"type": "tool_use", "id": id, "name": "look", "input": {"for": text[:8]}}
            for id, text in turn.results.items()
        ]
        results = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, text in turn.results.items()]
        aside = [{"type": "text", "text": turn.aside}] if turn.aside else []
        return [self.say("assistant", [thought] * turn.thinks + calls), self.say("user", results + aside)]

    def pairs(self, message):
        return find(message, "id"), find(message, "tool_use_id")


class Converse(Provider):
    format, alternates, binds_thinking = "bedrock-converse", True, True
    shape = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("Converse").input_shape

    def say(self, role, text):
        return {"role": role, "content": [{"text": text}]}

    def turn(self, turn):
        thought = {"reasoningContent": {"reasoningText": {"text": "", "signature": signed(turn)}}}
        calls = [
            {"toolUse": {"toolUseId": id, "name": "look", "input": {"for": text[:8]}}}
            for id, text in turn.results.items()
        ]
        results = [
            {"toolResult": {"toolUseId": id, "content": [{"json": [text]}]}} for id, text in turn.results.items()
        ]
        return [
            {"role": "assistant", "content": [thought] * turn.thinks + calls},
            {"role": "user", "content": results + ([{"text": turn.aside}] if turn.aside else [])},
        ]

    def pairs(self, message):
        ids = find(message, "toolUseId")
        return ([], ids) if message["role"] == "user" else (ids, [])

    def validate(self, messages, tool):
        validate_parameters({"modelId": "m", "messages": messages, "toolConfig": {"tools": [tool]}}, self.shape)


def signed(turn):
    return f"signed {min(turn.results)} "


def find(value, key):
    if isinstance(value, dict):
        return [value[key]] if key in value else find(list(value.values()), key)
    return [found for inner in value for found in find(inner, key)] if isinstance(value, list) else []


def transcript(provider, script):
    """A script holds turns of calls, and texts: each is the user's next words, after an answer from the model."""
    messages = [provider.say("user", "Find my order.")]
    for item in script:
        is_turn = isinstance(item, Turn)
        messages += provider.turn(item) if is_turn else [provider.say("assistant", "So."), provider.say("user", item)]
    return messages


def assert_valid(provider, messages):
    provider.validate(messages, fetch_tool(provider.format))
    waiting = set()
    for message in messages:
        calls, results = provider.pairs(message)
        assert calls or results or not waiting
        assert set(results) <= waiting
        waiting = (waiting | set(calls)) - set(results)
    assert not waiting
    if provider.alternates:
        assert [message["role"] for message in messages] == [("user", "assistant")[n % 2] for n in range(len(messages))]


def turns(count, **options):
    return [Turn({f"c{n}": f"item_{n:03} " * 60}, **options) for n in range(count)]


@st.composite
def scripts(draw):
    script = []
    for n in range(draw(st.integers(0, 8))):
        sizes = draw(st.lists(st.sampled_from([0, 3, 60]), max_size=3))
        results = {f"c{n}-{k}": f"item_{n}{k} " * size for k, size in enumerate(sizes)}
        aside = draw(st.sampled_from([None, None, f"Aside {n}."]))
        script.append(Turn(results, draw(st.booleans()), aside) if results else f"Request {n}.")
    return script


@pytest.fixture(params=[Chat(), Responses(), Anthropic(), Converse()], ids=lambda each: each.format, scope="module")
def provider(request):
    return request.param


def test_the_checks_refuse_an_invalid_transcript(provider):
    messages = transcript(provider, turns(1))
    with pytest.raises(AssertionError):
        assert_valid(provider, messages[:-1])
    with pytest.raises(Exception, match=r"validation"):
        assert_valid(provider, [{"role": "user", "content": [{"type": "text", "text": 7}]}])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(script=scripts(), budget=st.integers(0, 4000), placeholders=st.booleans())
def test_a_shortened_transcript_is_valid_and_loses_nothing(provider, script, budget, placeholders):
    messages = transcript(provider, script)
    before = copy.deepcopy(messages)
    short = Planner().shorten(messages, provider.format, budget=budget, placeholders=placeholders)
    text = json.dumps(short.messages)
    made = [item for item in script if isinstance(item, Turn)]

    assert_valid(provider, short.messages)
    assert messages == before == short.restore()
    assert all(words in text for words in [getattr(item, "aside", item) for item in script] if words)
    assert not {min(turn.results) for turn in made[-2:]} & set(short.plan.archived)
    for at, turn in enumerate(made):
        present = {f'"{id}"' in text for id in turn.results}
        if provider.binds_thinking and any(min(each.results) in short.plan.archived for each in made[:at]):
            assert signed(turn) not in text
            turn = replace(turn, thinks=False)
        elif signed(turn) in json.dumps(messages):
            present.add(signed(turn) in text)
        assert len(present) == 1
        if min(turn.results) in short.plan.retained:
            assert json.dumps(provider.turn(turn))[1:-1] in text
    if not short.plan.over_budget:
        paired = [message for message in short.messages if any(provider.pairs(message))]
        assert sum(len(json.dumps(message, separators=(",", ":"))) for message in paired) <= budget


@settings(derandomize=True, max_examples=30, deadline=None)
@given(script=scripts(), budget=st.integers(0, 3000), placeholders=st.booleans(), resend_all=st.booleans())
def test_replanning_after_each_turn_still_restores_the_whole(provider, script, budget, placeholders, resend_all):
    short, length = None, 0
    for count in range(len(script) + 1):
        whole = transcript(provider, script[:count])
        sent = whole if resend_all or not short else short.messages + whole[length:]
        short = Planner().shorten(sent, provider.format, budget=budget, placeholders=placeholders, previous=short)
        length = len(whole)
        assert short.restore() == whole
        assert_valid(provider, short.messages)


def test_a_placeholder_is_one_line_and_leads_to_the_original(provider):
    script = turns(3)
    short = Planner().shorten(transcript(provider, script), provider.format, budget=0, placeholders=True)
    assert f'[Archived. To read it, call {FETCH_TOOL} with exchange_id \\"c0\\".]' in json.dumps(short.messages)
    assert "item_000 item_000" not in json.dumps(short.messages)
    fetched = short.fetch("c0")
    assert fetched.call + fetched.result == provider.turn(script[0])
    assert short.fetch("c9") is None


def test_a_waiting_call_stays_and_is_planned_once_answered(provider):
    messages = transcript(provider, [*turns(2), Turn({"a": "x", "b": "y"}, thinks=True)])
    waiting = provider.turn(Turn({"a": "x", "b": "y"}, thinks=not provider.binds_thinking))[:-1]
    short = Planner().shorten(messages[:-1], provider.format, budget=0, keep_last=0)
    assert short.messages == [messages[0], *waiting]
    again = Planner().shorten([*short.messages, messages[-1]], provider.format, previous=short)
    assert (again.restore(), again.plan.retained) == (messages, ["a"])


@pytest.mark.parametrize("provider", [Responses(), Anthropic(), Converse()])
def test_the_thinking_that_opens_a_run_of_calls_is_never_removed(provider):
    script = turns(4, thinks=True)
    short = Planner().shorten(transcript(provider, script), provider.format, budget=0)
    later = not provider.binds_thinking
    assert short.plan.archived == ["c0", "c1"]
    assert [signed(turn) in json.dumps(short.messages) for turn in script] == [True, False, later, later]


def test_shadow_proposes_and_leaves_the_messages_alone(provider):
    messages = transcript(provider, turns(3))
    short = Planner().shorten(messages, provider.format, budget=0, mode="shadow")
    assert (short.messages, short.plan.archived) == (messages, ["c0"])


def test_costs_and_pins_go_by_the_first_calls_id(provider):
    messages, costs = transcript(provider, turns(3)), {"c0": 90, "c1": 90, "c2": 5}
    short = Planner().shorten(messages, provider.format, budget=100, costs=costs, pinned=["c0"], keep_last=0)
    assert short.plan.retained == ["c0", "c2"]
    with pytest.raises(BadHistory, match="costs has no entry"):
        Planner().shorten(messages, provider.format, costs={"c0": 1})
    with pytest.raises(BadHistory, match=r"pinned\[0\]"):
        Planner().shorten(messages, provider.format, pinned=["c7"])


def test_a_repeated_call_is_seen_through_its_differing_ids(provider):
    messages = transcript(provider, [Turn({id: "item_001"}) for id in "abc"])
    assert Planner().shorten(messages, provider.format).plan.archived == ["a"]


def test_a_broken_transcript_is_refused_by_position(provider):
    hello, call, result = transcript(provider, turns(1))
    for messages, message in [
        ([hello, call, result, call, result], r"messages\[3\] has a duplicate call id"),
        ([hello, call, hello], r"messages\[1\] has a call whose result is missing"),
        ([hello, result], r"messages\[1\] .* without its call"),
        ([hello, {}], r"messages\[1\] lacks '"),
        (["hello"], r"messages\[0\] is not a message"),
    ]:
        with pytest.raises(BadHistory, match=message):
            Planner().shorten(messages, provider.format)


@pytest.mark.parametrize("other", [Chat(), Responses(), Anthropic(), Converse()], ids=lambda each: each.format)
def test_a_transcript_under_another_formats_name_is_refused(provider, other):
    if other.format != provider.format:
        with pytest.raises(BadHistory):
            Planner().shorten(transcript(provider, turns(3)), other.format)


def test_a_history_that_does_not_continue_the_previous_one_is_refused(provider):
    first = Planner().shorten(transcript(provider, turns(3)), provider.format)
    with pytest.raises(Diverged, match=r"messages\[1\]"):
        Planner().shorten(transcript(provider, turns(3)[1:]), provider.format, previous=first)


def test_a_cache_mark_may_move_between_plans():
    messages = transcript(Anthropic(), turns(3))
    marked = copy.deepcopy(messages)
    marked[-1]["content"][0]["cache_control"] = {"type": "ephemeral"}
    first = Planner().shorten(marked, "anthropic", budget=0)
    assert Planner().shorten(messages, "anthropic", previous=first).restore() == messages


def test_a_screenshot_cannot_become_a_placeholder_so_it_stays():
    call = {"type": "computer_call", "call_id": "s", "action": {"type": "screenshot"}}
    shot = {"type": "computer_call_output", "call_id": "s", "output": {"type": "computer_screenshot", "file_id": "f"}}
    short = Planner().shorten([call, shot], "openai-responses", budget=0, keep_last=0, placeholders=True)
    assert (short.messages, short.plan.over_budget) == ([call, shot], True)


def test_binary_content_is_planned_in_process():
    messages = transcript(Converse(), turns(3))
    messages[2]["content"][0]["toolResult"]["content"] = [
        {"image": {"format": "png", "source": {"bytes": b"\x89" * 900}}}
    ]
    short = Planner().shorten(messages, "bedrock-converse", budget=0)
    assert (short.plan.archived, short.restore()) == (["c0"], messages)
