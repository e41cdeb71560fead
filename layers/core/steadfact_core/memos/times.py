"""Times as MemOS's clients write them: `2025-03-01 09:00:00`, `3 May 2025`, `昨天下午`."""

from datetime import UTC, datetime
from typing import Any

from steadfact_core.domain.errors import BadInput
from steadfact_core.schemas.fields import FIRST_YEAR, LAST_YEAR
from steadfact_core.text.hours import on_a_24_hour_clock

_LONGEST = 64


def read_time(written: object, now: datetime) -> datetime | None:
    """None when it is no time. One without a zone is UTC."""
    if not isinstance(written, str | int | float) or len(text := str(written).strip()) > _LONGEST:
        return None
    try:
        time: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        time = _from_words(text, now)
    if not time or not FIRST_YEAR < time.year < LAST_YEAR:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def said_at(field: str, written: object, now: datetime) -> datetime | None:
    """None when no time is given. An unreadable one is refused: taken for now, old words would replace newer ones."""
    if not str(written or "").strip():
        return None
    if not (time := read_time(written, now)):
        raise BadInput(f"{field} cannot be read, so nothing was stored: write it like 2025-03-01 09:00:00+08:00")
    return time


def _from_words(text: str, now: datetime) -> datetime | None:
    import dateparser  # half a second to import, and most times are ISO 8601

    settings: Any = {"RELATIVE_BASE": now.replace(tzinfo=None), "TIMEZONE": "UTC", "PREFER_DATES_FROM": "past"}
    text, later = on_a_24_hour_clock(text)
    time = dateparser.parse(text, languages=["en", "zh"], settings=settings)
    return time + later if time and time.year < LAST_YEAR else None
