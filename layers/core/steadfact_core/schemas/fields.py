"""The limits on input, and the field types that hold it to them."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_BODY_BYTES = 6 * 1024 * 1024
MAX_MESSAGES = 500
MAX_MESSAGE_CHARS = 100_000
MAX_MEMORY_CHARS = 4_000
MAX_NAME_CHARS = 256
MAX_IDS = 10_000
MAX_TAGS = 32
MAX_METADATA_BYTES = 8_192
MAX_METADATA_DEPTH = 10
FIRST_YEAR, LAST_YEAR = 1900, 2999


class Request(BaseModel):
    """Null means absent, and an unknown field is refused."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if value is not None or name not in cls.model_fields}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it must not be blank")
    return text


def _written_out(value: object) -> object:
    # pydantic would read 2025 or "20250301" as seconds since 1970.
    if isinstance(value, datetime) or (isinstance(value, str) and value[4:5] == "-"):
        return value
    raise ValueError("it must be an ISO 8601 time, such as 2025-03-01T09:00:00Z")


def _zoned(time: datetime) -> datetime:
    if not FIRST_YEAR <= time.year <= LAST_YEAR:
        raise ValueError(f"its year must be from {FIRST_YEAR} to {LAST_YEAR}")
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _small_json(metadata: dict[str, Any]) -> dict[str, Any]:
    if len(canonical_json(metadata).encode()) > MAX_METADATA_BYTES:
        raise ValueError(f"it must have at most {MAX_METADATA_BYTES:,} bytes of JSON")
    if _depth(metadata) > MAX_METADATA_DEPTH:
        raise ValueError(f"it must be nested at most {MAX_METADATA_DEPTH} deep")
    return metadata


def canonical_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_MEMORY_CHARS), AfterValidator(_not_blank)]
LongText = Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE_CHARS), AfterValidator(_not_blank)]
Time = Annotated[datetime, BeforeValidator(_written_out), AfterValidator(_zoned)]
Tags = Annotated[list[Name], Field(max_length=MAX_TAGS)]
Ids = Annotated[list[Name], Field(max_length=MAX_IDS)]
Metadata = Annotated[dict[str, Any], AfterValidator(_small_json)]
VersionNumber = Annotated[int, Field(ge=1, le=2**31, strict=True)]
