"""Times as MemOS's clients write them: `2025-03-01 09:00:00`, `3 May 2025`, `昨天下午`."""

from datetime import UTC, datetime, timedelta
from typing import Any

from steadfact_core.schemas.fields import FIRST_YEAR, LAST_YEAR

_LONGEST = 64
_FURTHEST_EAST = timedelta(hours=15)


def read_time(written: object, now: datetime) -> datetime | None:
    """None when it is no time. One without a zone is UTC."""
    if not isinstance(written, str | int) or len(text := str(written)) > _LONGEST:
        return None
    try:
        time: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        time = _from_words(text, now)
    if not time or not FIRST_YEAR < time.year < LAST_YEAR:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def said_at(written: object, now: datetime) -> datetime | None:
    """None stands for now. So does a time a few hours ahead, which is a local clock with its zone left out.

    Taken at its word, that message would outrank every correction made until our clock caught up with it.
    """
    time = read_time(written, now)
    return None if time and now < time < now + _FURTHEST_EAST else time


def _from_words(text: str, now: datetime) -> datetime | None:
    import dateparser  # half a second to import, and most times are ISO 8601

    settings: Any = {"RELATIVE_BASE": now.replace(tzinfo=None), "TIMEZONE": "UTC", "PREFER_DATES_FROM": "past"}
    return dateparser.parse(text, languages=["en", "zh"], settings=settings)
