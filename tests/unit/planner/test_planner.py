import copy
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_judge.judge import JudgeError
from steadfact_judge.planner import BadHistory, Exchange, Planner
from steadfact_judge.planner.exchange import MAX_EXCHANGES

TEXT = st.text(max_size=30) | st.sampled_from(
    ["cat a.py", "edit a.py", "Error: no such file", "a\nb\nc", "退款 AB1234"]
)
JSON = st.recursive(
    TEXT | st.integers() | st.booleans(), lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=3
)
HISTORIES = st.lists(st.tuples(JSON, JSON, st.sampled_from([False, False, True])), max_size=10).map(
    lambda rows: [Exchange(f"e{n}", *row) for n, row in enumerate(rows)]
)


class Says:
    def __init__(self, answer):
        self.answer, self.asked = answer, []

    def needed(self, task, exchanges):
        self.asked.append(exchanges)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


class ByLength:
    def needed(self, task, exchanges):
        return [len(text) % 10 / 10 for text in exchanges]


def lookups(count):
    """Exchanges of 100 characters, no two alike."""
    return [Exchange(f"e{n}", f"look({n:04})", f"found item_{n:04}".ljust(90, ".")) for n in range(count)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(HISTORIES, st.none() | st.integers(0, 200), st.sampled_from([None, ByLength()]))
def test_a_plan_keeps_order_pins_and_budget_and_alters_nothing(exchanges, budget, judge):
    before = copy.deepcopy(exchanges)
    plan = Planner(judge).plan("Refund a.py 退款", exchanges, budget=budget)
    ids = [exchange.id for exchange in exchanges]
    pinned = [exchange for exchange in exchanges if exchange.pinned]

    assert exchanges == before
    assert sorted(plan.retained + plan.archived) == sorted(ids)
    assert plan.retained == [id for id in ids if id in plan.retained]
    assert plan.archived == [id for id in ids if id in plan.archived]
    assert {exchange.id for exchange in pinned} <= set(plan.retained)
    assert all(plan.reasons[id].endswith(".") for id in plan.archived)
    assert plan.over_budget == (budget is not None and sum(exchange.size for exchange in pinned) > budget)
    if budget is not None and not plan.over_budget:
        assert sum(exchange.size for exchange in exchanges if exchange.id in plan.retained) <= budget


def test_what_fitted_once_fits_again():
    exchanges = lookups(20)
    retained = Planner().plan("look", exchanges, budget=500).retained
    assert len(retained) == 5
    assert Planner().plan("look", [each for each in exchanges if each.id in retained], budget=500).archived == []


def test_size_counts_characters_of_text_and_of_compact_json():
    assert Exchange("a", "你好", {"k": ["值", 1]}).size == 2 + len('{"k":["值",1]}')


def test_a_callers_costs_replace_characters():
    exchanges = [replace(exchange, cost=cost) for exchange, cost in zip(lookups(3), (2, 50, 3), strict=True)]
    assert Planner().plan("look", exchanges, budget=5).retained == ["e0", "e2"]


def test_off_asks_no_judge_and_retains_all():
    judge = Says([0.0] * 3)
    plan = Planner(judge).plan("look", lookups(3), mode="off", budget=100)
    assert (plan.archived, plan.over_budget, judge.asked) == ([], True, [])


def test_a_judge_archives_only_what_it_rejects_and_never_sees_the_pinned():
    judge = Says([0.2, 0.21, 0.9])
    plan = Planner(judge).plan("look", [*lookups(3), Exchange("p", "secret", "secret", pinned=True)])
    assert plan.archived == ["e0"]
    assert "secret" not in str(judge.asked)


def test_under_a_budget_what_the_judge_needs_least_goes_first():
    assert Planner(Says([0.9, 0.4, 0.7])).plan("look", lookups(3), budget=200).archived == ["e1"]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (JudgeError("TIMEOUT"), "TIMEOUT"),
        (TimeoutError(), "TIMEOUT"),
        (RuntimeError("quotes the user"), "BACKEND"),
        ([0.1], "INVALID_RESPONSE"),
        ([0.1, 1.7], "INVALID_RESPONSE"),
        ([0.1, float("nan")], "INVALID_RESPONSE"),
        (None, "INVALID_RESPONSE"),
    ],
)
def test_a_failing_judge_retains_all_and_says_why(answer, error):
    plan = Planner(Says(answer)).plan("look", lookups(2), budget=10)
    assert (plan.retained, plan.error, plan.over_budget) == (["e0", "e1"], error, True)


@pytest.mark.parametrize("mode", ["off", "enforce"])
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"exchanges": lookups(2) + lookups(1)}, r"exchanges\[2\].id is a duplicate"),
        ({"exchanges": [Exchange("", "c", "r")]}, r"exchanges\[0\].id"),
        ({"exchanges": [Exchange("a", "c", None)]}, "result is missing"),
        ({"exchanges": [Exchange("a", "c", "r", cost=1), *lookups(1)]}, "every exchange a cost"),
        ({"exchanges": [Exchange("a", "c", "r", cost=float("nan"))]}, "cost must be"),
        ({"exchanges": lookups(MAX_EXCHANGES + 1)}, f"at most {MAX_EXCHANGES}"),
        ({"budget": -1}, "budget"),
        ({"task": " "}, "task"),
        ({"mode": "loud"}, "mode"),
    ],
)
def test_bad_input_is_refused_by_name(given, message, mode):
    with pytest.raises(BadHistory, match=message):
        Planner().plan(**{"task": "look", "exchanges": lookups(1), "mode": mode, **given})


@pytest.mark.parametrize("resend_all", [True, False])
def test_replanning_mostly_appends_and_never_brings_back_the_archived(resend_all):
    exchanges, plan, rewrites = lookups(60), Planner().plan("look", []), 0
    for count in range(1, 61):
        sent = [each for each in exchanges[:count] if resend_all or each.id not in plan.archived]
        previous, plan = plan, Planner().plan("look", sent, budget=2000, previous=plan)
        assert set(previous.archived) <= set(plan.archived)
        assert len(plan.retained) <= 20
        rewrites += plan.retained[: len(previous.retained)] != previous.retained
    assert list(plan.ids) == [exchange.id for exchange in exchanges]
    assert rewrites == 8  # of the 40 calls that came after the budget was reached


def test_a_small_saving_is_not_worth_the_prompt_cache_and_a_large_one_is():
    exchanges = lookups(20)
    first = Planner().plan("look", exchanges)
    repeats = [replace(exchange, id=f"again-{exchange.id}") for exchange in exchanges]
    assert Planner().plan("look", exchanges + repeats[:1], previous=first).archived == []
    assert Planner().plan("look", exchanges + repeats[:3], previous=first).archived == ["e0", "e1", "e2"]


def test_pinning_brings_an_archived_exchange_back():
    exchanges = lookups(2)
    first = Planner().plan("look", exchanges, budget=0)
    again = Planner().plan("look", [replace(exchanges[0], pinned=True), exchanges[1]], previous=first)
    assert again.retained == ["e0"]
