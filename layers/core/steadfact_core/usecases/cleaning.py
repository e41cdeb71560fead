"""What is done to a caller's text before it is stored."""

import json
from datetime import UTC, datetime
from typing import overload

from msgspec.structs import replace

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.records.messages import Labels, Message
from steadfact_core.schemas import replies, requests
from steadfact_core.schemas.fields import MAX_METADATA_BYTES, MAX_NAME_CHARS, canonical_json
from steadfact_core.spans import BLANK
from steadfact_core.text.json_secrets import redact_json
from steadfact_core.text.prompt_block import without_blocks
from steadfact_core.text.secrets import redact


def clean(text: str) -> str:
    return str(redact_json(without_blocks(text.replace(BLANK, "\N{REPLACEMENT CHARACTER}"))))


def stored_calls(tool_calls: object) -> str | None:
    return canonical_json(redact_json(tool_calls)) if tool_calls else None


def cleaned_again(stored: Message) -> Message:
    """As it would be stored today, since an earlier release knew fewer secrets."""
    tool_calls = stored.tool_calls and stored_calls(json.loads(stored.tool_calls))
    return replace(stored, content=redact_json(stored.content), tool_calls=tool_calls)


def labels(given: requests.Labelled | replies.Labelled) -> Labels:
    tags, metadata = tuple(dict.fromkeys(map(redact, given.tags))), canonical_json(redact_json(given.metadata))
    if any(len(tag) > MAX_NAME_CHARS for tag in tags):
        raise BadInput(f"tags must each have at most {MAX_NAME_CHARS} characters once their secrets are redacted")
    if len(metadata.encode()) > MAX_METADATA_BYTES:
        raise BadInput(f"metadata must have at most {MAX_METADATA_BYTES:,} bytes once its secrets are redacted")
    return Labels(given.agent_id, given.visibility, tags, metadata)


@overload
def utc(time: datetime) -> datetime: ...
@overload
def utc(time: None) -> None: ...
def utc(time: datetime | None) -> datetime | None:
    return time and time.astimezone(UTC)


def memory_text(text: str) -> str:
    if not (cleaned := clean(text).strip()):
        raise BadInput("text holds nothing but a block of recalled memories")
    return cleaned
