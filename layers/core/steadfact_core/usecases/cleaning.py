"""What is done to a caller's text before it is stored."""

from datetime import UTC, datetime
from typing import Any, overload

from steadfact_core.domain.messages import BLANK, Labels
from steadfact_core.schemas import replies, requests
from steadfact_core.schemas.fields import canonical_json
from steadfact_core.text.prompt_block import without_blocks
from steadfact_core.text.secrets import redact


def clean(text: str) -> str:
    return redact(without_blocks(text.replace(BLANK, "\N{REPLACEMENT CHARACTER}")))


def clean_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: clean_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return [clean_json(each) for each in value]
    return redact(value) if isinstance(value, str) else value


def labels(given: requests.Labelled | replies.Labelled) -> Labels:
    return Labels(given.agent_id, given.visibility, tuple(dict.fromkeys(given.tags)), canonical_json(given.metadata))


@overload
def utc(time: datetime) -> datetime: ...
@overload
def utc(time: None) -> None: ...
def utc(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC)
