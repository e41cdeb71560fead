import math
from typing import get_args

import pytest

from steadfact_judge import (
    Assessment,
    Criterion,
    Fact,
    Finding,
    ForeignOwner,
    Gate,
    JudgeError,
    Kind,
    Reading,
    Relation,
)

NEW = Fact("Use Slack from now on.", "chat")
OLD = Fact("Send my report by email.", "chat")
WORK = Criterion("work", "Is it about work?")
HEALTH = Criterion("health", "Is it about health?", expected=False)


def kinds(**odds):
    return Reading({**dict.fromkeys(get_args(Kind), 0.0), **odds})


def relation(**odds):
    return {**dict.fromkeys(get_args(Relation), 0.0), **odds}


class Scripted:
    """Gives each method's scripted reply, or raises it, and notes what it was asked."""

    name = "scripted"

    def __init__(self, **replies):
        self.replies = {"read": [kinds(preference=1.0)], "relate": [relation(compatible=1.0)], "answer": [1.0]}
        self.replies.update(replies)
        self.asked = {}

    def __getattr__(self, method):
        def reply(*arguments):
            self.asked[method] = arguments
            if isinstance(self.replies[method], BaseException):
                raise self.replies[method]
            return self.replies[method]

        return reply


def against(*relations):
    return Gate(Scripted(relate=relations)).assess("ann", NEW, [OLD] * len(relations))


def test_a_lasting_statement_with_nothing_against_it_passes():
    judge = Scripted()
    findings = {"durable": Finding("PASS", 1.0), "conflict": Finding("PASS", 0.0)}
    assert Gate(judge).assess("ann", NEW) == Assessment("PASS", findings, kind="preference", judge="scripted")
    assert judge.asked == {"read": ([NEW.text],)}


@pytest.mark.parametrize(
    ("reading", "status", "kind"),
    [
        (kinds(preference=0.1, fact=0.7, passing=0.2), "PASS", "fact"),  # in binary, 0.1 + 0.7 < 0.8
        (kinds(preference=0.79, once=0.21), "INCONCLUSIVE", "preference"),
        (kinds(preference=0.2, once=0.8), "FAIL", "once"),
        (kinds(forget=1.0), "FAIL", "forget"),
    ],
)
def test_preferences_and_facts_together_make_a_statement_durable(reading, status, kind):
    assessment = Gate(Scripted(read=[reading])).assess("ann", NEW)
    assert (assessment.status, assessment.findings["durable"].status, assessment.kind) == (status, status, kind)


def test_rounding_in_a_reply_never_gives_a_probability_above_one():
    assessment = Gate(Scripted(read=[kinds(preference=0.51, fact=0.5)])).assess("ann", NEW)
    assert assessment.findings["durable"].probability == 1.0


@pytest.mark.parametrize(
    ("conflict", "status", "disputes"), [(0.2, "PASS", ()), (0.21, "INCONCLUSIVE", (1,)), (0.8, "FAIL", (1,))]
)
def test_the_likeliest_conflict_decides_however_durable_the_statement(conflict, status, disputes):
    assessment = against(relation(compatible=1.0), relation(conflict=conflict, compatible=1 - conflict))
    assert (assessment.status, assessment.disputes) == (status, disputes)
    assert assessment.findings == {"durable": Finding("PASS", 1.0), "conflict": Finding(status, conflict)}


def test_clear_updates_and_repeats_are_listed_likeliest_first():
    assessment = against(
        relation(update=0.6, compatible=0.4),
        relation(update=0.59, compatible=0.41),
        relation(update=0.9, compatible=0.1),
        relation(same=0.5, compatible=0.4, update=0.1),
        relation(same=0.49, compatible=0.41, update=0.1),
        relation(same=1.0),
    )
    assert (assessment.status, assessment.supersedes, assessment.duplicates) == ("PASS", (2, 0), (5, 3))


def test_a_pair_that_probably_cannot_both_hold_never_becomes_two_memories():
    for update in range(81):
        assessment = against(relation(update=update / 100, conflict=(80 - update) / 100, compatible=0.2))
        assert assessment.supersedes or assessment.status != "PASS"


def test_the_stored_fact_is_the_old_side_of_each_pair():
    judge = Scripted()
    Gate(judge).assess("ann", NEW, [OLD])
    assert judge.asked["relate"] == ([(OLD.text, NEW.text)],)


def test_a_reading_at_hand_is_used_and_still_checked():
    judge = Scripted()
    assert Gate(judge).assess("ann", NEW, reading=kinds(once=1.0)).kind == "once"
    assert Gate(judge).assess("ann", NEW, reading=kinds(fact=7.0)).error == "INVALID_RESPONSE"
    assert judge.asked == {}


@pytest.mark.parametrize(("health", "status"), [(0.1, "PASS"), (0.5, "INCONCLUSIVE"), (0.9, "FAIL")])
def test_the_policy_and_the_callers_criteria_must_all_pass(health, status):
    judge = Scripted(answer=[health, 0.9])
    assessment = Gate(judge, policy=[HEALTH]).assess("ann", NEW, [OLD], [WORK])
    assert judge.asked["answer"] == ([HEALTH.question, WORK.question], NEW, [OLD])
    assert assessment.status == status
    assert list(assessment.findings) == ["durable", "conflict", "health", "work"]
    assert assessment.findings["health"] == Finding(status, health)


def test_a_caller_cannot_replace_a_criterion_of_the_policy():
    with pytest.raises(ValueError, match="'health' is used more than once"):
        Gate(Scripted(), [HEALTH]).assess("ann", NEW, criteria=[Criterion("health", "Is it text?")])


@pytest.mark.parametrize("method", ["read", "relate", "answer"])
@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (JudgeError("UNSUPPORTED_CRITERION"), "UNSUPPORTED_CRITERION"),
        (JudgeError("TIMEOUT"), "TIMEOUT"),
        (TimeoutError(NEW.text), "TIMEOUT"),
        (ValueError(NEW.text), "BACKEND"),
    ],
)
def test_a_failed_judge_gives_a_cause_and_nothing_else(method, failure, cause):
    assessment = Gate(Scripted(**{method: failure})).assess("ann", NEW, [OLD], [WORK])
    assert assessment == Assessment("ERROR", error=cause, judge="scripted")


@pytest.mark.parametrize(
    ("method", "reply"),
    [
        *[(method, reply) for method in ("read", "relate", "answer") for reply in (None, [], [None], ["yes"])],
        *[("answer", [value]) for value in (1.7, -0.1, math.nan, math.inf, True)],
        ("answer", [1.0, 1.0]),
        ("read", [Reading({"preference": 1.0})]),
        ("read", [kinds(preference=1.0, joke=0.0)]),
        ("read", [kinds(preference=0.9, passing=0.9)]),
        ("relate", [relation()]),
        ("relate", [relation(compatible=0.97)]),
        ("relate", [relation(compatible=1.0, conflict=math.nan)]),
    ],
)
def test_a_malformed_reply_is_an_error(method, reply):
    assessment = Gate(Scripted(**{method: reply})).assess("ann", NEW, [OLD], [WORK])
    assert assessment == Assessment("ERROR", error="INVALID_RESPONSE", judge="scripted")


def test_two_decimal_rounding_is_not_malformed():
    assert against(relation(compatible=0.98)).status == "PASS"


def test_cancellation_is_not_turned_into_a_verdict():
    with pytest.raises(KeyboardInterrupt):
        Gate(Scripted(read=KeyboardInterrupt())).assess("ann", NEW)


@pytest.mark.parametrize(
    ("owner", "candidate", "existing", "error", "complaint"),
    [
        *[
            ("ann", Fact("x", "chat", other), [], ForeignOwner, "candidate belongs")
            for other in ("bo", "Ann", "ann ", "")
        ],
        ("ann", NEW, [Fact("x", "chat", "ann"), Fact("x", "chat", "bo")], ForeignOwner, r"existing\[1\] belongs"),
        ("", NEW, [], ValueError, "owner must be"),
        ("ann", Fact(" ", "chat"), [], ValueError, "candidate.text"),
        ("ann", NEW, [Fact("x", "")], ValueError, r"existing\[0\].source"),
    ],
)
def test_bad_arguments_raise_before_the_judge_is_asked(owner, candidate, existing, error, complaint):
    judge = Scripted()
    with pytest.raises(error, match=complaint):
        Gate(judge, [WORK]).assess(owner, candidate, existing)
    assert judge.asked == {}
