"""From a date phrase to the days that it names.

dateparser does the counting. Its own search takes "may", "second" and bare numbers for dates and lacks much everyday
Chinese, so it is given only phrases that date_phrases.py found, in a wording that it reads.
"""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import lru_cache

Days = tuple[date, date]
Reader = Callable[[re.Match[str], date, bool], Days]
"""From a phrase, the speaker's day and whether the sentence is about the past, to the first and last day named."""

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()  # noqa: SIM905
COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1, "twenty": 20, "thirty": 30}
_HAN_DIGITS = "零一二三四五六七八九"
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year", "季度": "quarter"}
_STEPS = {"上上": -2, "last": -1, "this past": -1, "上": -1, "next": 1, "下": 1, "下下": 2}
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


@lru_cache(maxsize=1024)
def _parsed(phrase: str, today: date, past: bool = False) -> date:
    from dateparser.date import DateDataParser  # half a second to import and warm, so only once a date is met

    parser = DateDataParser(
        languages=["en", "zh"],
        settings={
            "RELATIVE_BASE": datetime.combine(today, time()),
            "PREFER_DATES_FROM": "past" if past else "future",
            "TIMEZONE": "UTC",
        },
    )
    parsed = parser.get_date_data(phrase).date_obj
    if parsed is None:
        raise ValueError("no such day")
    return parsed.date()


def _shifted(day: date, count: float, unit: str) -> date:
    if count % 1:
        count, unit = {"year": (count * 12, "month"), "month": (count * 30, "day")}.get(unit, (count * 2, unit))
    if unit == "quarter":
        count, unit = count * 3, "month"
    return _parsed(f"in {count:.0f} {unit}s" if count >= 0 else f"{-count:.0f} {unit}s ago", day)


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
    return _whole("day", _parsed(found["day"].lower(), today))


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
        return _whole("day", _parsed(found["weekday"], _whole("week", today)[1]))
    if _step(found) < 0:
        return _whole("day", _parsed(found["weekday"], today - timedelta(1), past=True))
    return _whole("day", _parsed(found["weekday"], today + timedelta(1 if past else -1), past))


def weekday_of_week(found: re.Match[str], today: date, past: bool) -> Days:
    name = found["weekday"] if found["weekday"].isascii() else "星期" + found["weekday"].replace("天", "日")
    if found["which"]:
        return _whole("day", _parsed(name, _whole("week", _shifted(today, _step(found), "week"))[0] - timedelta(1)))
    return _whole("day", _parsed(name, today + timedelta(1 if past else -1), past))


def distance(found: re.Match[str], today: date, past: bool) -> Days:
    count, unit = count_of(found["count"]), _unit(found)
    day = _shifted(today, -count if found[0].lower().endswith(("ago", "前")) else count, unit)
    return _whole({"year": "month", "month": "week"}.get(unit, unit) if count % 1 else unit, day)


def stretch_ahead(found: re.Match[str], today: date, past: bool) -> Days:
    return today, _shifted(today, count_of(found["count"]), _unit(found))


def stretch_behind(found: re.Match[str], today: date, past: bool) -> Days:
    return _shifted(today, -count_of(found["count"]), _unit(found)), today


def named_month(found: re.Match[str], today: date, past: bool) -> Days:
    if found["year"]:
        first = _parsed(f"{found['month']} 1 {found['year']}", today)
    elif _step(found):
        first = _parsed(f"{found['month']} 1", today.replace(day=1) + timedelta(_step(found)), _step(found) < 0)
    else:
        first = _parsed(f"{found['month']} 1", today if past else today.replace(day=1) - timedelta(1), past)
    days = _whole("month", first)
    return (days[1], days[1]) if found["end"] else days


def named_date(found: re.Match[str], today: date, past: bool) -> Days:
    return _whole("day", _parsed(found[0].lower().removeprefix("the "), today + timedelta(1 if past else -1), past))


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
