"""The limits on input, and the field types that hold it to them."""

import json
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_BODY_BYTES = 6 * 1024 * 1024
MAX_MESSAGES = 500
MAX_MESSAGE_CHARS = 100_000
MAX_TEXT_PARTS = 256
MAX_TOOL_CALL_BYTES = 300_000
MAX_TOOL_CALL_DEPTH = 100
MAX_MEMORY_CHARS = 4_000
MAX_NAME_CHARS = 256
MAX_IDS = 10_000
MAX_TAGS = 32
MAX_METADATA_BYTES = 8_192
MAX_METADATA_DEPTH = 10
FIRST_YEAR, LAST_YEAR = 1900, 2999
FAULTS_SHOWN = 5

Item = TypeVar("Item")


class Record(BaseModel):
    """Something that callers both get and send back. Null means absent."""

    @model_validator(mode="before")
    @classmethod
    def _given(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = cls.model_fields
        # Each unknown field becomes an error, and a body can hold half a million.
        unknown = islice((name for name in data if name not in known), FAULTS_SHOWN)
        return {name: data[name] for name in known if data.get(name) is not None} | dict.fromkeys(unknown)


class Request(Record):
    """An unknown field is refused."""

    model_config = ConfigDict(extra="forbid")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be blank")
    return text


def _written_out(value: object) -> object:
    # pydantic would read 2025 or "20250301" as seconds since 1970.
    if isinstance(value, datetime) or (isinstance(value, str) and value[4:5] == "-"):
        return value
    raise ValueError("it must be an ISO 8601 time, such as 2025-03-01T09:00:00Z")


def _within_years(first: int, last: int) -> AfterValidator:
    earliest, too_late = datetime(first, 1, 1, tzinfo=UTC), datetime(last + 1, 1, 1, tzinfo=UTC)

    def zoned(time: datetime) -> datetime:
        time = time if time.tzinfo else time.replace(tzinfo=UTC)
        if not earliest <= time < too_late:
            raise ValueError(f"its year in UTC must be from {first} to {last}")
        return time

    return AfterValidator(zoned)


def json_within(*, size: int, depth: int) -> AfterValidator:
    """For a field that holds any JSON."""

    def checked(value: Any) -> Any:
        try:
            text = canonical_json(value)
        except ValueError:
            raise ValueError("it holds a number too large for a double") from None
        if len(text.encode()) > size:
            raise ValueError(f"it must have at most {size:,} bytes of JSON")
        if _depth(value) > depth:
            raise ValueError(f"it must be nested at most {depth} deep")
        return value

    return AfterValidator(checked)


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def canonical_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))


Many = Annotated[list[Item], Field(fail_fast=True)]
"""A list that is read no further than its first bad item."""
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_MEMORY_CHARS), AfterValidator(_not_blank)]
LongText = Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE_CHARS), AfterValidator(_not_blank)]
Time = Annotated[datetime, BeforeValidator(_written_out), _within_years(FIRST_YEAR, LAST_YEAR)]
DerivedTime = Annotated[datetime, BeforeValidator(_written_out), _within_years(2, 9998)]
"""A time that may have been worked out from a `Time`, and so lie outside its years."""
Tags = Annotated[Many[Name], Field(max_length=MAX_TAGS)]
Ids = Annotated[Many[Name], Field(max_length=MAX_IDS)]
Metadata = Annotated[dict[str, Any], json_within(size=MAX_METADATA_BYTES, depth=MAX_METADATA_DEPTH)]
VersionNumber = Annotated[int, Field(ge=1, le=2**31, strict=True)]
