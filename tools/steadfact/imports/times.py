"""Times as people and programs write them. One that could mean two things is refused, never guessed."""

import re
from datetime import UTC, datetime

from dateutil import parser

_EARLIEST_EPOCH = 1e8
"""A smaller number is more likely a date such as 20250301, or a spreadsheet's count of days."""
_MILLISECONDS_FROM = 1e11
_LONGEST = 100
_CHINESE_DATE = re.compile(r"(\d{4})\s*年\s*(\d\d?)\s*月\s*(\d\d?)\s*[日号]")
# dateutil reads GMT+2 as POSIX does, as two hours behind. JavaScript and people mean ahead.
_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\([^()]*\)$")
_FILLERS = datetime(2000, 1, 1), datetime(2004, 3, 2)  # noqa: DTZ001


def read_time(value: object, day_first: bool | None = None) -> datetime:
    """One without a zone is UTC. Raises `ValueError` with the cause."""
    text = str(value).strip()
    if len(text) > _LONGEST or not isinstance(value, str | int | float):
        raise ValueError("the time must be text such as 2025-03-01T09:00:00Z, or seconds since 1970")
    try:
        if re.fullmatch(r"\d+(\.\d+)?", text) and (number := float(text)) >= _EARLIEST_EPOCH:
            return datetime.fromtimestamp(number / 1000 if number >= _MILLISECONDS_FROM else number, UTC)
        readings = _readings(_NOISE.sub("", _CHINESE_DATE.sub(r"\1-\2-\3 ", text)), day_first)
    except (ValueError, ArithmeticError, OSError):
        raise ValueError(f"cannot read the time {text!r}: write it like 2025-03-01T09:00:00+01:00") from None
    if len(readings) > 1:
        raise ValueError(f"the time {text!r} could be day first or month first: give --day-first or --month-first")
    time = readings.pop()
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _readings(text: str, day_first: bool | None) -> set[datetime]:
    orders = [False] if re.match(r"\d{4}", text) else [False, True] if day_first is None else [day_first]
    return {_parse(text, order) for order in orders}


def _parse(text: str, day_first: bool) -> datetime:
    time, again = (parser.parse(text, dayfirst=day_first, default=each, tzinfos=_zone) for each in _FILLERS)
    if time != again or str(time.year) not in text:
        raise ValueError("it lacks a day, a month or a whole year")
    return time


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("a zone's letters, such as CST, stand for several zones")
    return offset
