"""From a phrase that date_phrases.py found to the days that it names."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

Days = tuple[date, date]
Reader = Callable[[re.Match[str], date, bool], Days]
"""From a phrase, the speaker's day and whether the sentence is about the past, to the first and last day named."""

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()  # noqa: SIM905
COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1, "twenty": 20, "thirty": 30}
_HAN_DIGITS = "零一二三四五六七八九"
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year", "季度": "quarter"}
_STEPS = {"上上": -2, "last": -1, "this past": -1, "上": -1, "next": 1, "下": 1, "下下": 2}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = {
    name: n
    for names in (("mon", "tue", "wed", "thu", "fri", "sat", "sun"), "一二三四五六日")
    for n, name in enumerate(names)
} | {"天": 6}
_NAMED_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_HAN_DAYS = {"大前": -3, "前": -2, "昨": -1, "去": -1, "今": 0, "明": 1, "后": 2, "大后": 3}


def count_of(word: str | None) -> float:
    word = (word or "one").lower()
    if word.isdecimal():
        return int(word)
    if word in COUNTS:
        return COUNTS[word]
    if "couple" in word or "few" in word or word in "两几半":
        return 0.5 if word == "半" else 3 if word.endswith(("few", "几")) else 2
    tens, ten, ones = word.rpartition("十")
    return (10 * _HAN_DIGITS.index(tens or "一") if ten else 0) + _HAN_DIGITS.index(ones or "零")


def _month(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def _weekday(name: str, origin: date, past: bool = False) -> date:
    """The first such day from `origin` on, or back."""
    number = _WEEKDAYS[name[:3].lower()]
    return (
        origin - timedelta((origin.weekday() - number) % 7)
        if past
        else origin + timedelta((number - origin.weekday()) % 7)
    )


def _anniversary(month: int, day: int, origin: date, past: bool) -> date:
    """The first such day from `origin` on, or back. Eight years hold a 29 February."""
    for away in range(9):
        year = origin.year + (-away if past else away)
        if day <= monthrange(year, month)[1] and (
            (found := date(year, month, day)) == origin or (found < origin) == past
        ):
            return found
    raise ValueError("no such day")


def _shifted(day: date, count: float, unit: str) -> date:
    if count % 1:
        count, unit = {"year": (count * 12, "month"), "month": (count * 30, "day")}.get(unit, (count * 2, unit))
    days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1), "quarter": (0, 3), "year": (0, 12)}[unit]
    return day + relativedelta(days=days * round(count), months=months * round(count))


def _whole(unit: str, day: date) -> Days:
    """The day, week (from Monday), month, quarter or year that holds a day."""
    if unit == "day":
        return day, day
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    first = day.month - (day.month - 1) % months
    last = first + months - 1
    return date(day.year, first, 1), date(day.year, last, monthrange(day.year, last)[1])


def _unit(found: re.Match[str]) -> str:
    return _UNITS.get(found["unit"], found["unit"].lower())


def _step(found: re.Match[str]) -> int:
    return _STEPS.get((found["which"] or "").lower(), 0)


def named_day(found: re.Match[str], today: date, past: bool) -> Days:
    return _whole("day", today + timedelta(_NAMED_DAYS.get(found["day"].lower(), 0)))


def same_day(found: re.Match[str], today: date, past: bool) -> Days:
    return today, today


def han_day_or_year(found: re.Match[str], today: date, past: bool) -> Days:
    unit = "year" if found[0].endswith("年") else "day"
    return _whole(unit, _shifted(today, _HAN_DAYS[found["step"]], unit))


def calendar_unit(found: re.Match[str], today: date, past: bool) -> Days:
    return _whole(_unit(found), _shifted(today, _step(found), _unit(found)))


def end_of_unit(found: re.Match[str], today: date, past: bool) -> Days:
    return _whole("day", calendar_unit(found, today, past)[1])


def weekend(found: re.Match[str], today: date, past: bool) -> Days:
    step = _step(found) or (-1 if past and today.weekday() < 5 else 0)
    sunday = _whole("week", _shifted(today, step, "week"))[1]
    return sunday - timedelta(1), sunday


def weekday(found: re.Match[str], today: date, past: bool) -> Days:
    """The "last" Friday is the latest before yesterday, the "next" is next week's, and any other is the nearest."""
    if _step(found) > 0:
        return _whole("day", _weekday(found["weekday"], _whole("week", today)[1] + timedelta(1)))
    if _step(found) < 0:
        return _whole("day", _weekday(found["weekday"], today - timedelta(2), past=True))
    return _whole("day", _weekday(found["weekday"], today, past))


def weekday_of_week(found: re.Match[str], today: date, past: bool) -> Days:
    if found["which"]:
        return _whole("day", _weekday(found["weekday"], _whole("week", _shifted(today, _step(found), "week"))[0]))
    return _whole("day", _weekday(found["weekday"], today, past))


def distance(found: re.Match[str], today: date, past: bool) -> Days:
    count, unit = count_of(found["count"]), _unit(found)
    day = _shifted(today, -count if found[0].lower().endswith(("ago", "前")) else count, unit)
    return _whole({"year": "month", "month": "week"}.get(unit, unit) if count % 1 else unit, day)


def stretch_ahead(found: re.Match[str], today: date, past: bool) -> Days:
    return today, _shifted(today, count_of(found["count"]), _unit(found))


def stretch_behind(found: re.Match[str], today: date, past: bool) -> Days:
    return _shifted(today, -count_of(found["count"]), _unit(found)), today


def named_month(found: re.Match[str], today: date, past: bool) -> Days:
    month = _month(found["month"])
    if found["year"]:
        first = date(int(found["year"]), month, 1)
    elif _step(found):
        first = _anniversary(month, 1, today.replace(day=1) + timedelta(_step(found)), _step(found) < 0)
    else:
        first = _anniversary(month, 1, today.replace(day=1), past)
    days = _whole("month", first)
    return (days[1], days[1]) if found["end"] else days


def named_date(found: re.Match[str], today: date, past: bool) -> Days:
    words, numbers = re.findall("[a-z]{3,}", found[0].lower()), list(map(int, re.findall(r"\d+", found[0])))
    if not words:
        return _whole("day", date(*numbers))
    month, (day, *year) = _month(next(word for word in words if word != "the")), numbers
    return _whole("day", date(year[0], month, day) if year else _anniversary(month, day, today, past))


def numbered(found: re.Match[str], today: date, past: bool) -> Days:
    """2024, 2024-03 or 2024/3/9."""
    unit = next(unit for unit in ("day", "month", "year") if found[unit])
    return _whole(unit, date(int(found["year"]), int(found["month"] or 1), int(found["day"] or 1)))


def day_of_this_month(found: re.Match[str], today: date, past: bool) -> Days:
    """The nearest 20th."""
    day = int(count_of(found["day"]))
    months = -(day > today.day) if past else day < today.day
    return _whole("day", _shifted(today, int(months), "month").replace(day=day))


def han_date(found: re.Match[str], today: date, past: bool) -> Days:
    month, day = int(count_of(found["month"])), int(count_of(found["day"]))
    year = today.year + _HAN_DAYS[found["step"]] if found["step"] else int(found["year"] or 0)
    if not year:
        has_gone = (month, day) < (today.month, today.day if found["day"] else 1)
        year = today.year + (has_gone and not past) - (past and (month, day) > (today.month, today.day))
    days = _whole("day" if found["day"] else "month", date(year, month, day))
    return (days[1], days[1]) if found["end"] else days
