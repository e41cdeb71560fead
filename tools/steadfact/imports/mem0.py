"""Mem0's records. They are memories already, so they travel as a page of an export does, past the judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from steadfact.client.steps import as_json
from steadfact.imports.files import Entry
from steadfact.imports.times import When
from steadfact.imports.turns import REQUEST_BYTES, stable_id, whole_characters
from steadfact_core.schemas.exports import PAGE_ITEMS
from steadfact_core.schemas.fields import LongText, Metadata, Name, Tags


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    memory: LongText
    user_id: str | None = None
    agent_id: Name | None = None
    categories: Tags | None = None
    metadata: Metadata | None = None
    created_at: When = None
    updated_at: When = None
    expiration_date: When = None


@dataclass(frozen=True)
class Remembered:
    person: str | None
    is_dated: bool
    memory: dict[str, Any]


def is_record(value: object) -> bool:
    return isinstance(value, dict) and "memory" in value and "role" not in value


def records_in(entry: Entry) -> list[Entry]:
    """Those of a page of `results` or `memories`, or the entry itself if it is one."""
    for key in ("results", "memories"):
        listed = entry.value.get(key) if isinstance(entry.value, dict) else None
        if isinstance(listed, list) and any(map(is_record, listed)):
            return [entry.inner(f"{key}[{index}]", each) for index, each in enumerate(listed)]
    return [entry] if is_record(entry.value) else []


def remembered(entry: Entry, undated_at: datetime | None) -> Remembered:
    if is_record(entry.value) and isinstance(text := entry.value["memory"], str):
        entry = entry._replace(value={**entry.value, "memory": whole_characters(text)})
    record = entry.read(_Record)
    made_at = record.created_at or record.updated_at or undated_at
    since = made_at or datetime.now(UTC)
    version = {
        "version": 1,
        "text": record.memory.strip(),
        "status": "active",
        "reason": "It was imported from Mem0.",
        "valid_from": since,
        "recorded_at": record.updated_at or since,
        "source": "Mem0",
    }
    memory = {
        "id": f"mem0_{stable_id(record.id, version['text'])}",
        "kind": "preference" if "user_preferences" in (record.categories or ()) else "fact",
        "agent_id": record.agent_id,
        "tags": record.categories,
        "metadata": record.metadata,
        "expires_at": record.expiration_date,
        "versions": [version],
    }
    return Remembered(record.user_id or None, made_at is not None, memory)


def missing(entries: Sequence[Entry]) -> int:
    """How many records were not given. A page that has a `next` says how many there are in all."""
    counts = (entry.value.get("count") for entry in entries if entry.value.get("next"))
    in_all = max((count for count in counts if isinstance(count, int)), default=0)
    return max(0, in_all - sum(len(records_in(entry)) for entry in entries))


def as_pages(records: Sequence[Remembered]) -> Iterator[dict[str, Any]]:
    memories: list[dict[str, Any]] = []
    room = REQUEST_BYTES
    for memory in {each.memory["id"]: each.memory for each in records}.values():
        size = len(as_json(memory).encode())
        if size > room or len(memories) == PAGE_ITEMS:
            yield {"memories": memories}
            memories, room = [], REQUEST_BYTES
        memories.append(memory)
        room -= size
    if memories:
        yield {"memories": memories}
