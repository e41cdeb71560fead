"""The days that a query names, in English or Chinese. Days are numbered as by `date.toordinal`."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_ENGLISH_COUNTS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CHINESE_DIGITS = "一二三四五六七八九"
_NUMBERS = {
    **{word: number for number, word in enumerate(_ENGLISH_COUNTS, 1)},
    **{
        tens + unit: 10 * ten + one
        for ten, tens in enumerate(["", "十", "二十", "三十"])
        for one, unit in enumerate(["", *_CHINESE_DIGITS])
    },
    **{name: number for number, month in enumerate(_MONTHS, 1) for name in (month, month[:3])},
    "sept": 9,
    "a": 1,
    "两": 2,
}
_UNITS = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
# How many of which unit ago.
_RELATIVE = {
    phrase: ago
    for phrases, ago in {
        "today|this morning|tonight|今天|今早|今晚": (0, "day"),
        "yesterday|last night|昨天|昨晚": (1, "day"),
        "day before yesterday|前天": (2, "day"),
        "this week|this weekend|本周|这周|这个星期": (0, "week"),
        "last week|last weekend|上周|上星期|上个星期": (1, "week"),
        "this month|本月|这个月": (0, "month"),
        "last month|上月|上个月": (1, "month"),
        "this year|今年": (0, "year"),
        "last year|去年": (1, "year"),
        "前年": (2, "year"),
    }.items()
    for phrase in phrases.split("|")
}

_MONTH = f"(?P<month>{'|'.join([*_MONTHS, 'sept', *(month[:3] for month in _MONTHS)])})\\b"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = f"(?:\\d{{1,3}}|[{_CHINESE_DIGITS}十两]{{1,3}})"
# From the most precise to the least. Each takes its text away from those after it.
_ABSOLUTE = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"\b{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?(?!\d)",
        rf"(?:{_YEAR} ?年的? ?)?(?P<month>{_COUNT}) ?月(?: ?(?P<day>{_COUNT}) ?[日号])?",
        rf"\b{_DAY} (?:of )?{_MONTH}(?:[, ]{{1,3}}{_YEAR}\b)?",
        rf"\b{_MONTH}\.? {_DAY}(?:[, ]{{1,3}}{_YEAR}\b)?",
        rf"\b{_MONTH}(?:[, ]{{1,3}}| of ){_YEAR}\b",
        # Alone, "May" and "June" may as well be a verb and a person.
        rf"\b(?:in|during|of|last|this|since|early|late|mid)[ -]{_MONTH}(?!')",
        rf"\b{_YEAR}\b",
    )
]
_AGO = re.compile(
    rf"\b(\d{{1,3}}|a|{'|'.join(_ENGLISH_COUNTS)}) (day|week|month|year)s? ago|({_COUNT})个?({'|'.join(_UNITS)})以?前"
)
_WEEKDAY = re.compile(f"\\b(?:last|on) ({'|'.join(_WEEKDAYS)})\\b")
# "以前年轻" and "之前天气" hold "前年" and "前天" by accident.
_PHRASE = re.compile(f"(?<![以之目从提])(?:{'|'.join(sorted(_RELATIVE, key=len, reverse=True))})")
_PAST_TENSE = re.compile(r"\b(?:did|was|were|had|said|told|earlier|\w{3,20}ed)\b|[了过说聊]")
_MOST_PERIODS = 32


class Period(NamedTuple):
    first: int
    last: int


def periods(query: str, today: date) -> list[Period]:
    """What a lower-case query names. A date with no year stands for that date in each of the last few years."""
    found = list(_relative(query, today))
    for pattern in _ABSOLUTE:
        for match in islice(pattern.finditer(query), _MOST_PERIODS):
            found += _absolute({name: _number(text) for name, text in match.groupdict().items() if text}, today)
        query = pattern.sub(" ", query)
    return sorted(set(found))[:_MOST_PERIODS]


def _absolute(parts: dict[str, int], today: date) -> Iterator[Period]:
    for year in [parts["year"]] if "year" in parts else range(today.year - 7, today.year + 1):
        with suppress(ValueError):  # "30 February" names no day
            unit = next(unit for unit in ("day", "month", "year") if unit in parts)
            yield _around(date(year, parts.get("month", 1), parts.get("day", 1)), unit)


def _relative(query: str, today: date) -> Iterator[Period]:
    for phrase in set(_PHRASE.findall(query)):
        count, unit = _RELATIVE[phrase]
        # "What should I cook today?" does not ask for what was said today.
        if count or _PAST_TENSE.search(query):
            yield _ago(count, unit, today)
    for count, unit, chinese_count, chinese_unit in _AGO.findall(query):
        yield _ago(_number(count or chinese_count), unit or _UNITS[chinese_unit], today)
    for weekday in _WEEKDAY.findall(query):
        yield _ago((today.weekday() - _WEEKDAYS.index(weekday) - 1) % 7 + 1, "day", today)


def _ago(count: int, unit: str, today: date) -> Period:
    if unit in ("day", "week"):
        return _around(date.fromordinal(today.toordinal() - count * (7 if unit == "week" else 1)), unit)
    year, month = divmod(today.year * 12 + today.month - 1 - count * (12 if unit == "year" else 1), 12)
    return _around(date(year, month + 1, 1), unit)


def _around(day: date, unit: str) -> Period:
    """The whole day, week, month or year that holds this day."""
    if unit == "year":
        return Period(date(day.year, 1, 1).toordinal(), date(day.year, 12, 31).toordinal())
    before, length = {
        "day": (0, 1),
        "week": (day.weekday(), 7),
        "month": (day.day - 1, monthrange(day.year, day.month)[1]),
    }[unit]
    return Period(day.toordinal() - before, day.toordinal() - before + length - 1)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else _NUMBERS.get(text, 0)
