"""What all hosted judges promise, over real HTTP."""

import json
import logging
import math
import threading

import pytest

from steadfact_judge import Assessment, Criterion, Fact, Gate, JudgeError
from steadfact_judge.choice import choose_exchange_judge, choose_judge
from steadfact_judge.hosted.batches import REQUEST_BYTES
from steadfact_judge.usage import metered

PRIVATE = "my-private-words"
NEW = Fact(f"Use Slack from now on, {PRIVATE}.", "chat", "owner-4711")
OLD = Fact("Send my report by email.", "chat", "owner-4711")
MEMORIES = [f"memory {number}" for number in range(3)]

each_judge = pytest.mark.parametrize("name", ["systemone", "bedrock", "openai"])


def failure_of(call, *arguments):
    with pytest.raises(JudgeError) as raised:
        call(*arguments)
    assert raised.value.args == (raised.value.cause,)
    assert (raised.value.__cause__, raised.value.__context__) == (None, None)
    return raised.value.cause


def wait_for_abandoned_requests():
    for thread in threading.enumerate():
        if thread.name.startswith("judge"):
            thread.join()


def test_the_gate_works_on_a_hosted_judge(judge, service):
    def opinion(outcomes, _):
        return {label: float(label in ("preference", "update")) for label in outcomes} or 0.1

    service.opinion = opinion
    policy = [Criterion("health", "Is it about health?", expected=False)]
    assessment = Gate(judge, policy).assess(NEW.owner, NEW, [OLD])
    assert (assessment.status, assessment.kind, assessment.supersedes) == ("PASS", "preference", (0,))
    assert assessment.findings["health"].probability == 0.1
    custom = json.dumps(service.requests[0])
    assert all(text in custom for text in ("Is it about health?", NEW.text, OLD.text))
    assert NEW.owner not in json.dumps(service.requests)


def test_nothing_to_judge_costs_no_request(judge, service):
    assert judge.read([]) == judge.relate([]) == judge.names("Forget it.", []) == judge.needed("task", []) == []
    assert service.requests == []


def test_answers_keep_the_order_asked_across_batches(judge, service):
    service.opinion = lambda _, data: int(data["exchange"]) / 1000
    service.tamper = lambda answers: dict(reversed(answers.items()))
    assert judge.needed("task", [str(number) for number in range(200)]) == [number / 1000 for number in range(200)]
    assert len(service.requests) == math.ceil(200 / judge.batch_size)


def test_batches_are_bounded_in_bytes_too(judge, service):
    assert judge.needed("任务" * 1500, ["结果" * 1500] * 20) == [1.0] * 20
    sizes = [len(json.dumps(request, ensure_ascii=False).encode()) for request in service.requests]
    assert len(sizes) == 4
    assert max(sizes) <= REQUEST_BYTES


def test_a_huge_exchange_is_judged_by_its_two_ends(judge, service):
    assert judge.needed("t" * 100_000, [f"the-call {'页' * 1_000_000} the-outcome"]) == [1.0]
    sent = json.dumps(service.requests, ensure_ascii=False)
    assert "the-call" in sent
    assert "the-outcome" in sent
    assert len(sent.encode()) < 32_000


def test_a_huge_statement_is_sent_whole_and_alone(judge, service):
    huge = "x" * REQUEST_BYTES
    assert len(judge.relate([("a", "b"), ("a", huge), ("c", "d")])) == 3
    assert sorted(huge in json.dumps(request) for request in service.requests) == [False, False, True]


@pytest.mark.parametrize("answer", [1.7, -0.1, math.nan, "0.9", True, None, {"true": 1.0}])
def test_an_answer_that_is_no_probability_is_refused(judge, service, answer):
    service.opinion = lambda *_: answer
    assert failure_of(judge.names, PRIVATE, MEMORIES) == "INVALID_RESPONSE"


@pytest.mark.parametrize("body", [b"", b"{}", f"<html>{PRIVATE}</html>".encode()])
def test_a_reply_that_is_no_answer_admits_nothing(judge, service, body):
    service.scripted = [(200, body)] * 2
    assert Gate(judge).assess(NEW.owner, NEW) == Assessment("ERROR", error="INVALID_RESPONSE", judge=judge.name)


def test_one_failed_batch_fails_the_call(judge, service):
    service.scripted = [(403, {})]
    assert failure_of(judge.needed, "task", ["exchange"] * 200) == "BACKEND"


def test_an_overloaded_service_is_asked_again(judge, service):
    service.scripted = [(503, {})]
    assert judge.names(PRIVATE, MEMORIES) == [1.0] * 3
    assert len(service.requests) == 2


def test_a_refusal_is_final(judge, service):
    service.scripted = [(403, {"message": PRIVATE})]
    assert failure_of(judge.names, PRIVATE, MEMORIES) == "BACKEND"
    assert len(service.requests) == 1


def test_the_budget_ends_a_reply_that_drips_too_fast_for_any_read_timeout(judge, service):
    judge.budget, service.drips = 0.3, True
    assert Gate(judge).assess(NEW.owner, NEW) == Assessment("ERROR", error="TIMEOUT", judge=judge.name)


def test_no_retry_and_no_further_batch_is_sent_once_the_budget_is_spent(judge, service):
    judge.read(["Connect first."])
    judge.budget, service.drips, service.scripted = 0.3, True, [(503, b" " * 1000)] * 100
    assert failure_of(judge.needed, "task", ["exchange"] * 1000) == "TIMEOUT"
    service.released.set()
    wait_for_abandoned_requests()
    assert len(service.requests) <= 1 + 8


def test_users_text_stays_out_of_logs_even_at_debug(judge, service, caplog):
    caplog.set_level(logging.DEBUG)
    service.scripted = [(403, {"message": PRIVATE})]
    assert [Gate(judge).assess(NEW.owner, NEW).status for _ in range(2)] == ["ERROR", "PASS"]
    assert f"The judge {judge.name} failed with" in caplog.text
    assert PRIVATE not in caplog.text


@pytest.mark.parametrize("budget", [0, -1, math.nan, math.inf])
@each_judge
def test_a_budget_must_be_positive_and_finite(hosting, name, budget):
    with pytest.raises(ValueError, match="budget"):
        choose_judge(name, store=None, budget=budget, **hosting(name))


def test_tokens_are_counted_across_batches(judge, service):
    with metered() as meter:
        judge.needed("task", ["exchange"] * 200)
    assert meter == {"input_tokens": 100 * len(service.requests), "output_tokens": 10 * len(service.requests)}


@each_judge
def test_settings_choose_a_working_judge(hosting, name):
    judge = choose_judge(name, secret_arn="", store=None, **hosting(name))
    assert (judge.name, judge.read(["I like tea."])[0].kind) == (f"{name}:a-model", "preference")
    assert choose_exchange_judge(name, secret_arn="", **hosting(name)).needed("task", ["exchange"]) == [1.0]
