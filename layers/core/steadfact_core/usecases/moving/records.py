"""Exported records as the ledger keeps them: the reverse of `views`."""

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.memories import NO_CHOICE, Instruction, Memory, Profile, Version
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.records.tasks import Decision, Finding
from steadfact_core.schemas import replies
from steadfact_core.spans import BLANK
from steadfact_core.usecases.cleaning import clean, labels, stored_calls, utc
from steadfact_core.usecases.views import BLOCK


def message(given: replies.Message) -> Message:
    pieces = given.content.split(BLOCK) if given.partly_forgotten else [given.content]
    return Message(
        id=given.id,
        position=0,
        conversation_id=given.conversation_id,
        role=given.role,
        content=BLANK.join(map(clean, pieces)),
        chat_time=utc(given.chat_time),
        recorded_at=utc(given.recorded_at),
        name=given.name,
        scope_id=given.scope_id,
        labels=labels(given),
        utc_offset=given.utc_offset,
        tool_call_id=given.tool_call_id,
        tool_calls=stored_calls(given.tool_calls),
    )


def decision(owner: Owner, given: replies.Decision) -> Decision:
    return Decision(
        given.start,
        given.end,
        given.kind,
        given.outcome,
        given.reason,
        tuple(Finding(name, each.status, each.probability) for name, each in given.findings.items()),
        given.memory_id and owner.adopt("mem", given.memory_id),
        given.version,
        tuple(owner.adopt("mem", each) for each in given.candidates),
    )


def memory(owner: Owner, index: int, given: replies.Memory) -> Memory:
    if sum(version.status == "active" for version in given.versions) > 1:
        raise BadInput(f"memories[{index}].versions has more than one active version")
    if given.continued and given.active:
        raise BadInput(f"memories[{index}].versions has an active version, which a continued memory cannot have")
    if len({version.version for version in given.versions}) < len(given.versions):
        raise BadInput(f"memories[{index}].versions repeats a version number")
    profile = Profile(
        owner.adopt("mem", given.id),
        given.kind,
        labels(given),
        given.speaker,
        given.standing,
        given.key,
        given.title and clean(given.title),
        tuple(given.choices),
        utc(given.expires_at),
        categories=tuple(given.categories) or None,
        pinned=given.pinned,
    )
    versions = tuple(_version(each, has_choices=bool(given.choices)) for each in given.versions)
    if not all(version.text.strip() and version.origin.strip() for version in versions):
        raise BadInput(f"memories[{index}].versions has a blank text or source")
    return Memory(profile, 0, versions)


def _version(given: replies.Version, *, has_choices: bool) -> Version:
    return Version(
        given.version,
        clean(given.text),
        given.status,
        given.reason,
        utc(given.valid_from),
        utc(given.valid_to),
        utc(given.recorded_at),
        clean(given.source),
        tuple(map(_source, given.sources)),
        _source(given.quoted) if given.quoted else None,
        given.worded_by,
        given.value or (NO_CHOICE if has_choices and given.worded_by else None),
        subject=given.subject and clean(given.subject),
    )


def instruction(owner: Owner, given: replies.Instruction) -> Instruction:
    return Instruction(
        owner.adopt("ins", given.id),
        clean(given.text),
        _source(given.source),
        utc(given.expires_at),
        given.scope_id,
        given.everywhere,
        labels(given),
        given.speaker,
        _source(given.quoted) if given.quoted else None,
    )


def _source(given: replies.Source) -> Source:
    return Source(given.message_id, given.start, given.end, utc(given.said_at), given.conversation_id)
