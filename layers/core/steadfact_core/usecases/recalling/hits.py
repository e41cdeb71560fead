"""Search results as callers see them."""

from datetime import datetime
from typing import Literal

from steadfact_core.domain.records.memories import Instruction, Memory, Version
from steadfact_core.domain.records.messages import Message
from steadfact_core.schemas.replies import Hit
from steadfact_core.usecases import views


def memory_hit(
    memory: Memory, version: Version, score: float, as_of: datetime | None = None, owner: str | None = None
) -> Hit:
    profile = memory.profile
    rivals = [held.number for held in memory.held if as_of is None or held.valid_from <= as_of]
    return Hit(
        type="memory",
        id=memory.id,
        version=version.number,
        text=version.text,
        score=score,
        message_ids=version.message_ids,
        said_at=version.valid_from,
        conversation_id=version.sources[0].conversation_id if version.sources else None,
        speaker=profile.speaker,
        owner=owner,
        kind=profile.kind,
        categories=list(profile.categories or ()),
        pinned=profile.pinned,
        key=profile.key,
        title=profile.title,
        value=views.value(memory, version),
        tags=list(profile.labels.tags),
        expires_at=profile.expires_at,
        contested_by=rivals or None,
    )


def instruction_hit(instruction: Instruction, score: float) -> Hit:
    return Hit(
        type="instruction",
        id=instruction.id,
        text=instruction.text,
        score=score,
        message_ids=[instruction.source.message_id],
        said_at=instruction.source.said_at,
        conversation_id=instruction.source.conversation_id,
        speaker=instruction.speaker,
        tags=list(instruction.labels.tags),
        expires_at=instruction.expires_at,
    )


def message_hit(message: Message, score: float, kind: Literal["message", "pending"] = "message") -> Hit:
    return Hit(
        type=kind,
        id=message.id,
        text=message.text,
        score=score,
        message_ids=[message.id],
        said_at=message.chat_time,
        conversation_id=message.conversation_id,
        speaker=message.name,
        role=message.role,
        tags=list(message.labels.tags),
    )
