"""Stored records as callers see them."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import NO_CHOICE, Instruction, Memory, Version
from steadfact_core.domain.records.messages import Labels, Message, Source
from steadfact_core.domain.records.reasons import explain
from steadfact_core.domain.records.tasks import Decision, Receipt, Task
from steadfact_core.domain.remembering.choices import stated_choice
from steadfact_core.schemas import replies
from steadfact_core.spans import BLANK
from steadfact_core.usecases.paging import runs

BLOCK = "█"
_TASK_BYTES = 4_000_000
_INNER_BYTES = 2_000_000
"""What one message's decisions, or one memory's versions, may take of a reply."""


def task(state: State, stored: Task) -> replies.Task:
    shown = (each for each in stored.message_ids if each in state.decisions and each not in state.unscreened)
    decided = [(state.messages[each], state.decisions[each]) for each in shown]
    decisions = next(runs((decision(each, about) for about, made in decided for each in made), _TASK_BYTES))
    is_purging = stored.status == "completed" and stored.id in state.purges
    return replies.Task(
        task_id=stored.id,
        status="running" if is_purging else stored.status,
        error=stored.error,
        created_at=stored.created_at,
        message_ids=list(stored.message_ids),
        decisions=[decision(stored.ruling.decision, None)] if stored.ruling else decisions,
        more_decisions=sum(len(made) for _, made in decided) - len(decisions),
        receipt=stored.receipt and receipt(stored.receipt, stored.id),
        usage=stored.usage and replies.Usage.model_validate(stored.usage, from_attributes=True),
    )


def receipt(stored: Receipt, task_id: str | None = None) -> replies.Receipt:
    return replies.Receipt(task_id=task_id, **{name: getattr(stored, name) for name in Receipt.__struct_fields__})


def decision(stored: Decision, about: Message | None) -> replies.Decision:
    return replies.Decision(
        message_id=about and about.id,
        start=stored.start,
        end=stored.end,
        text=about and about.content[stored.start : stored.end].replace(BLANK, BLOCK),
        kind=stored.kind,
        findings=findings(stored),
        outcome=stored.outcome,
        reason=explain(stored.reason),
        memory_id=stored.memory_id,
        version=stored.version,
        candidates=list(stored.candidates),
    )


def findings(stored: Decision) -> dict[str, replies.Finding]:
    return {f.criterion: replies.Finding(status=f.status, probability=f.probability) for f in stored.findings}


def message(state: State, stored: Message) -> replies.Message:
    made = state.decisions.get(stored.id, ())
    decisions = next(runs((decision(each, stored) for each in made), _INNER_BYTES))
    return replies.Message(
        id=stored.id,
        conversation_id=stored.conversation_id,
        role=stored.role,
        content=stored.content.replace(BLANK, BLOCK),
        partly_forgotten=BLANK in stored.content,
        name=stored.name,
        chat_time=stored.chat_time,
        utc_offset=stored.utc_offset,
        recorded_at=stored.recorded_at,
        scope_id=stored.scope_id,
        tool_call_id=stored.tool_call_id,
        tool_calls=json.loads(stored.tool_calls) if stored.tool_calls else None,
        refined=stored.id not in state.unjudged,
        decisions=decisions,
        more_decisions=len(made) - len(decisions),
        **_labels(stored.labels),
    )


def memory(stored: Memory, now: datetime) -> replies.Memory:
    return next(memory_parts(stored, now))


def memory_parts(stored: Memory, now: datetime) -> Iterator[replies.Memory]:
    """The memory with its active version and the newest that fit; then, if any are left, with the next newest."""
    profile, left = stored.profile, len(stored.versions)
    newest_first = sorted(stored.versions, key=lambda v: (v.status == "active", v.valid_from, v.number), reverse=True)
    for number, versions in enumerate(runs((_version(stored, each) for each in newest_first), _INNER_BYTES)):
        left -= len(versions)
        yield replies.Memory(
            id=profile.id,
            kind=profile.kind,
            key=profile.key,
            title=profile.title,
            speaker=profile.speaker,
            standing=profile.standing,
            categories=list(profile.categories or ()),
            choices=list(profile.choices),
            expires_at=profile.expires_at,
            expired=stored.expired(now),
            pinned=profile.pinned,
            versions=sorted(versions, key=lambda version: (version.valid_from, version.version)),
            more_versions=left,
            continued=number > 0,
            **_labels(profile.labels),
        )


def value(of: Memory, version: Version) -> str | None:
    if version.value == NO_CHOICE:
        return None
    choices = of.profile.choices
    return version.value if version.value in choices else stated_choice(version.text, choices)


def instruction(stored: Instruction) -> replies.Instruction:
    return replies.Instruction(
        id=stored.id,
        text=stored.text,
        source=_source(stored.source),
        quoted=stored.quoted and _source(stored.quoted),
        speaker=stored.speaker,
        scope_id=stored.scope_id,
        everywhere=stored.everywhere,
        expires_at=stored.expires_at,
        **_labels(stored.labels),
    )


def _version(of: Memory, stored: Version) -> replies.Version:
    return replies.Version(
        version=stored.number,
        text=stored.text,
        value=value(of, stored),
        status=stored.status,
        reason=explain(stored.reason),
        valid_from=stored.valid_from,
        valid_to=stored.valid_to,
        recorded_at=stored.recorded_at,
        source=stored.origin,
        message_ids=stored.message_ids,
        sources=[_source(each) for each in stored.sources],
        worded_by=stored.worded_by,
        subject=stored.subject,
        quoted=stored.quoted and _source(stored.quoted),
    )


def _source(stored: Source) -> replies.Source:
    return replies.Source.model_validate(stored, from_attributes=True)


def _labels(stored: Labels) -> dict[str, Any]:
    return {
        "agent_id": stored.agent_id,
        "visibility": stored.visibility,
        "tags": list(stored.tags),
        "metadata": json.loads(stored.metadata),
    }
