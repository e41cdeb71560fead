from datetime import date

import pytest

from steadfact_core.recall.messages.periods import periods

WEDNESDAY = date(2025, 3, 12)


def named(query):
    return ["/".join(date.fromordinal(day).isoformat() for day in period) for period in periods(query, WEDNESDAY)]


@pytest.mark.parametrize(
    ("period", "queries"),
    [
        ("2023-10-09/2023-10-09", ["on october 9, 2023", "the 9th of oct 2023", "2023-10-09", "2023年10月9日"]),
        ("2024-02-01/2024-02-29", ["in february 2024", "feb, 2024", "2024年二月"]),
        ("2024-01-01/2024-12-31", ["in 2024", "last year", "a year ago", "去年", "在2024年"]),
        ("2025-03-12/2025-03-12", ["what did i eat today", "我今天说了什么"]),
        ("2025-03-10/2025-03-10", ["two days ago", "the day before yesterday", "last monday", "前天", "两天前"]),
        ("2025-03-03/2025-03-09", ["last week", "上周"]),
        ("2024-12-01/2024-12-31", ["3 months ago", "三个月前"]),
    ],
)
def test_a_date_names_its_period(period, queries):
    assert {query: named(query) for query in queries} == {query: [period] for query in queries}


@pytest.mark.parametrize("query", ["in june", "6月", "六月"])
def test_a_month_without_a_year_is_that_month_of_any_recent_year(query):
    assert {"2023-06-01/2023-06-30", "2024-06-01/2024-06-30"} < set(named(query))


@pytest.mark.parametrize(
    "query",
    [
        "may i ask",
        "in two days",
        "next week",
        "june's dog",
        "30 february 2024",
        "order 120245",
        "what should i cook today",
        "以前年轻",
    ],
)
def test_what_only_looks_like_a_date_names_nothing(query):
    assert named(query) == []
