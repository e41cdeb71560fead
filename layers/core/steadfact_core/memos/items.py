"""Memories, messages and tasks as MemOS's clients read them."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from steadfact_core.domain.records.memories import Memory, MemoryKind
from steadfact_core.domain.records.messages import Message
from steadfact_core.memos.requests import VIEWS
from steadfact_core.schemas.replies import Task

Data = dict[str, Any]


def created(memory: Memory) -> datetime:
    return min(version.recorded_at for version in memory.versions)


def updated(memory: Memory) -> datetime:
    return memory.current.recorded_at


def is_live(memory: Memory, now: datetime) -> bool:
    return memory.active is not None and not memory.expired(now)


def lists(items: Mapping[MemoryKind, Sequence[Data]]) -> Data:
    """The official client fails on a null list or note."""
    return {"memory_detail_list": items["fact"], "preference_detail_list": items["preference"], "preference_note": ""}


def listed(memory: Memory) -> Data:
    profile, version = memory.profile, memory.current
    if profile.kind == "fact":
        text = {"memory_value": version.text, "memory_key": profile.title or "", "memory_type": "LongTermMemory"}
    else:
        text = {"preference": version.text, "preference_type": "explicit_preference"}
    return {
        "id": memory.id,
        **text,
        "status": "activated",
        "tags": profile.labels.tags,
        "conversation_id": version.sources[0].conversation_id if version.sources else None,
        "create_time": created(memory),
        "update_time": updated(memory),
    }


def detail(memory: Memory, now: datetime) -> Data:
    profile = memory.profile
    return {
        "id": memory.id,
        "content": memory.current.text,
        "title": profile.title,
        "memory_view": VIEWS[profile.kind],
        "status": "activated" if is_live(memory, now) else "archived",
        "message_ids": memory.current.message_ids,
        "tags": profile.labels.tags,
        "info": json.loads(profile.labels.metadata),
        "created_at": created(memory),
        "updated_at": updated(memory),
    }


def message(stored: Message) -> Data:
    return {
        "role": stored.role,
        "content": stored.text,
        "create_time": stored.chat_time,
        "update_time": stored.recorded_at,
    }


def progress(task: Task) -> Data:
    status = "running" if task.status == "queued" else task.status
    return {"success": status != "failed", "task_id": task.task_id, "status": status, "error": task.error}
