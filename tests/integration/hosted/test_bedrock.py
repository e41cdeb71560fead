"""Stubber checks each request and reply against botocore's model of Converse."""

import json
import logging

import pytest
from botocore.stub import Stubber

from steadfact_judge import Fact, Gate
from steadfact_judge.choice import choose_judge
from steadfact_judge.hosted.bedrock import BedrockJudge
from tests.support.chat import found

TEA = Fact("I like tea.", "chat")
SETTINGS = {"temperature", "toolChoice", "maxTokens"}
READING = {"statements": [found(1, TEA.text)]}


@pytest.fixture
def judge(service):
    return BedrockJudge("a-model")


@pytest.fixture
def stub(judge):
    with Stubber(judge.client) as stubber:
        yield stubber
        stubber.assert_no_pending_responses()


def call(report, name="report"):
    return {"toolUse": {"toolUseId": "1", "name": name, "input": report}}


def reply(*blocks, stop="tool_use"):
    return {
        "output": {"message": {"role": "assistant", "content": list(blocks)}},
        "stopReason": stop,
        "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
        "metrics": {"latencyMs": 1},
    }


def invalid(message):
    return 400, {"__type": "ValidationException", "message": message}


def settings_of(request):
    return {*request["inferenceConfig"], *request["toolConfig"]} - {"tools"}


def test_words_around_the_tool_call_are_ignored(judge, stub):
    stub.add_response("converse", reply({"text": "Let me see."}, call(READING)))
    assert Gate(judge).assess("ann", TEA).status == "PASS"


@pytest.mark.parametrize(
    "response",
    [
        reply(call(READING), stop="max_tokens"),
        reply(call(READING), stop="guardrail_intervened"),
        reply({"text": json.dumps(READING)}, stop="end_turn"),
        reply(),
        reply(call(READING), call(READING)),
        reply(call(READING, name="another")),
        reply(call(json.dumps(READING))),
    ],
)
def test_only_one_finished_call_of_the_tool_is_an_answer(judge, stub, response):
    for _ in range(2):
        stub.add_response("converse", response)
    assert Gate(judge).assess("ann", TEA).error == "INVALID_RESPONSE"


@pytest.mark.parametrize(
    ("code", "status", "cause"),
    [
        ("ModelTimeoutException", 408, "TIMEOUT"),
        ("AccessDeniedException", 403, "BACKEND"),
        ("ThrottlingException", 429, "BACKEND"),
    ],
)
def test_a_service_error_gives_its_cause_and_logs_its_name(judge, stub, caplog, code, status, cause):
    stub.add_client_error("converse", code, TEA.text, status)
    assert Gate(judge).assess("ann", TEA).error == cause
    assert caplog.messages == [f"The judge bedrock:a-model failed with {code}"]


@pytest.mark.parametrize(
    ("complaint", "left"),
    [
        ("`temperature` is deprecated for this model.", {"toolChoice", "maxTokens"}),
        ("This model doesn't support the toolConfig.toolChoice.tool field.", {"temperature", "maxTokens"}),
        ("Thinking may not be enabled when tool_choice forces tool use.", {"temperature", "maxTokens"}),
        ("The maximum tokens you requested exceeds the model limit of 4096.", {"temperature", "toolChoice"}),
    ],
)
def test_a_setting_that_is_refused_by_name_is_left_out_from_then_on(judge, service, complaint, left):
    service.scripted = [invalid(complaint)]
    assert [Gate(judge).assess("ann", TEA).status for _ in range(2)] == ["PASS", "PASS"]
    assert list(map(settings_of, service.requests)) == [SETTINGS, left, left]


def test_a_model_that_must_think_has_room_to(judge, service):
    service.scripted = [invalid("tool_choice is not supported"), invalid("temperature is deprecated")]
    assert Gate(judge).assess("ann", TEA).status == "PASS"
    assert service.requests[-1]["inferenceConfig"] == {"maxTokens": 8192}


@pytest.mark.parametrize(
    "complaints", [["The provided model identifier is invalid."], ["temperature is wrong", "temperature is wrong"]]
)
def test_any_other_complaint_is_final_and_teaches_nothing(judge, service, complaints):
    service.scripted = list(map(invalid, complaints))
    assert [Gate(judge).assess("ann", TEA).error for _ in range(2)] == ["BACKEND", None]
    assert (len(service.requests), settings_of(service.requests[-1])) == (len(complaints) + 1, SETTINGS)


def test_other_callers_keep_their_debug_logs(judge, caplog):
    caplog.set_level(logging.DEBUG)
    logging.getLogger("botocore.endpoint").debug("another client's request")
    assert caplog.messages == ["another client's request"]


def test_missing_settings_are_reported_at_the_start(monkeypatch):
    with pytest.raises(ValueError, match="needs a model"):
        choose_judge("bedrock", model="", store=None)
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    with pytest.raises(ValueError, match="needs a region"):
        BedrockJudge("a-model")
