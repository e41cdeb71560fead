"""Taking exported records into a ledger. What is here stays as it is, and what was deleted here stays deleted."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Decided, Described, Event, Instructed, Said, Stated
from steadfact_core.domain.records.memories import Instruction, Memory, Version
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.records.tasks import Decision
from steadfact_core.forgetting.fingerprints import Bars
from steadfact_core.spans import BLANK
from steadfact_core.usecases.remembering.intake import unseen


def restore_messages(
    state: State, messages: Sequence[Message], decisions: Mapping[str, Sequence[Decision]], unjudged: set[str]
) -> list[Event]:
    events: list[Event] = []
    for message in unseen(state, messages):
        events.append(Said(message, message.id in unjudged))
        events += [
            Decided(message.id, each)
            for each in decisions[message.id]
            if each.outcome == "forgotten" or BLANK not in message.content[each.start : each.end]
        ]
    return events


def restore_memories(state: State, memories: Iterable[Memory]) -> list[Event]:
    events: list[Event] = []
    bars = Bars(state.fingerprints)
    keys = {(memory.profile.key, memory.profile.labels.audience) for memory in state.memories.values()}
    for memory in {memory.id: memory for memory in memories if memory.id not in state.memories}.values():
        if not (versions := [rest for each in memory.versions if (rest := _rest_of(state, bars, each))]):
            continue
        profile = memory.profile
        if (slot := (profile.key, profile.labels.audience)) in keys:
            # The key stays with the memory that has it, which an import must not overwrite.
            profile = replace(profile, key=None)
        keys.add(slot)
        events += [Described(profile), *(Stated(memory.id, each) for each in versions)]
    return events


def restore_instructions(state: State, instructions: Iterable[Instruction]) -> list[Event]:
    bars = Bars(state.fingerprints)
    return [
        Instructed(each)
        for each in instructions
        if each.id not in state.instructions
        and each.scope_id not in state.ended_scopes
        and not _is_gone(state, each.source)
        and not _is_gone(state, each.quoted)
        and not bars.bar(each.text, each.source.said_at)
    ]


def _rest_of(state: State, bars: Bars, version: Version) -> Version | None:
    gone = {source for source in version.sources if _is_gone(state, source)}
    lost_its_words = _is_gone(state, version.quoted) or any(each.message_id == version.worded_by for each in gone)
    if lost_its_words or bars.bar(version.text, version.valid_from):
        return None
    return replace(version, sources=tuple(source for source in version.sources if source not in gone))


def _is_gone(state: State, source: Source | None) -> bool:
    if source is None:
        return False
    message = state.messages.get(source.message_id)
    return BLANK in message.content[source.start : source.end] if message else source.message_id in state.barred_ids
