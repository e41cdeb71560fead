"""Times as people and programs write them. One that could mean two things is refused, never guessed."""

import re
from contextlib import suppress
from datetime import MAXYEAR, UTC, datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator

from steadfact_core.schemas.fields import Time
from steadfact_core.text.hours import on_a_24_hour_clock

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

Order = Literal["YMD", "DMY", "MDY"]

_EARLIEST_EPOCH = 1e8
"""A smaller number is more likely a date such as 20250301, or a spreadsheet's count of days."""
_MILLISECONDS_FROM = 1e11
_LONGEST = 100
_ISO = re.compile(r"[\d-]+(?:[T ]\d\d(?!\.).*)?")
"""Left to itself, `fromisoformat` reads 09.30 as a fraction of a second past nine."""
_TWITTER = "%a %b %d %H:%M:%S %z %Y"
_LANGUAGES = ["en", "zh", "ja", "ko", "de", "fr", "es", "pt", "it", "nl", "ru"]
_PLAIN_ZONES = re.compile(r".*\d|Z|UTC?|GMT|[PME][SD]T|CDT|[CEW]ES?T|[JKH]ST|HKT|SGT|MSK|(?:AE|AK|NZ)[SD]T")
"""An offset, or letters with one common meaning. CST, IST and BST each stand for several zones."""


def read_time(value: object, day_first: bool | None = None) -> datetime:
    """One without a zone is UTC. Raises `ValueError` with the cause."""
    text = str(value).strip()
    if len(text) > _LONGEST or not isinstance(value, str | int | float):
        raise ValueError("the time must be text such as 2025-03-01T09:00:00Z, or seconds since 1970")
    if not (readings := _readings(text, day_first)):
        raise ValueError(f"cannot read the time {text!r}: write it like 2025-03-01T09:00:00+01:00")
    if len(readings) > 1:
        raise ValueError(f"the time {text!r} could be day first or month first: give --day-first or --month-first")
    [time] = readings
    if time.tzinfo and not _PLAIN_ZONES.fullmatch(time.tzname() or ""):
        raise ValueError(f"the zone in {text!r} could be one of several: write it like 2025-03-01T09:00:00+01:00")
    return time if time.tzinfo else time.replace(tzinfo=UTC)


@lru_cache(maxsize=1)  # a message's time is read again for its id
def _readings(text: str, day_first: bool | None) -> set[datetime]:
    with suppress(ValueError, ArithmeticError, OSError):
        if re.fullmatch(r"\d+(\.\d+)?", text) and (number := float(text)) >= _EARLIEST_EPOCH:
            return {datetime.fromtimestamp(number / 1000 if number >= _MILLISECONDS_FROM else number, UTC)}
        if _ISO.fullmatch(text):
            return {datetime.fromisoformat(text)}
    with suppress(ValueError):
        return {datetime.strptime(text, _TWITTER)}  # noqa: DTZ007 - the format has %z
    text, later = on_a_24_hour_clock(text.replace("号", "日"))
    times = (_parser(order).get_date_data(text).date_obj for order in _orders(text, day_first))
    # Two digits do not say which part is the year.
    return {time + later for time in times if time and str(time.year) in text and time.year < MAXYEAR}


def _orders(text: str, day_first: bool | None) -> list[Order]:
    if year_first := re.match(r"\d{4}\D(\d*)", text):
        return ["YMD"] if int(year_first[1] or 1) <= 12 else []  # dateparser would swap the month and the day
    return ["DMY", "MDY"] if day_first is None else ["DMY" if day_first else "MDY"]


@cache
def _parser(order: Order) -> "DateDataParser":
    from dateparser.date import DateDataParser  # half a second to import, and most times are ISO 8601

    return DateDataParser(
        _LANGUAGES, settings={"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )


When = Annotated[Time | None, BeforeValidator(lambda value: read_time(value) if value else None)]
"""A time in another product's export."""
