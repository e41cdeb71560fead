"""Taking in one page of an export, this user's or another's. Importing a page twice changes nothing."""

from collections import Counter

from steadfact_core.domain import restoring
from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.events import Accepted, Barred, Described, Event, Fingerprints, Instructed, Said
from steadfact_core.domain.memories import Instruction, Memory, Profile, Version
from steadfact_core.domain.messages import BLANK, Message, Source
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Decision, Finding, Task
from steadfact_core.schemas import replies
from steadfact_core.schemas.exports import ExportPage, Imported
from steadfact_core.schemas.fields import canonical_json
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean, clean_json, labels, utc
from steadfact_core.usecases.views import BLOCK


def import_page(call: Call, page: ExportPage) -> Imported:
    owner, task_id = call.owner, call.new_id("task")
    messages = [_message(each) for each in page.messages]
    decisions = {each.id: [_decision(owner, decision) for decision in each.decisions] for each in page.messages}
    unjudged = {each.id for each in page.messages if not each.refined and each.role == "user"}
    memories = [_memory(owner, index, each) for index, each in enumerate(page.memories)]
    instructions = [_instruction(owner, each) for each in page.instructions]
    stored: Counter[type] = Counter()

    def decide(state: State) -> tuple[str, list[Event]]:
        events = restoring.restore_messages(state, messages, decisions, unjudged)
        if said := tuple(event.message.id for event in events if isinstance(event, Said)):
            task = Task(task_id, "messages", state.revision + 1, call.now, message_ids=said, live=False)
            events.append(Accepted(task))
        events += restoring.restore_memories(state, memories) + restoring.restore_instructions(state, instructions)
        if page.forgotten_ids or page.fingerprints:
            events.append(Barred(frozenset(page.forgotten_ids).difference(state.messages), _fingerprints(page)))
        stored.clear()
        stored.update(map(type, events))
        return task_id, events

    call.write(decide)
    counts = {"messages": stored[Said], "memories": stored[Described], "instructions": stored[Instructed]}
    skipped = len(messages) + len(memories) + len(instructions) - sum(counts.values())
    return Imported(skipped=skipped, task_id=task_id if stored[Accepted] else None, **counts)


def _fingerprints(page: ExportPage) -> Fingerprints:
    salted: Fingerprints = {}
    for each in page.fingerprints:
        salted.setdefault(bytes.fromhex(each.salt), {})[bytes.fromhex(each.digest)] = utc(each.until)
    return salted


def _message(given: replies.Message) -> Message:
    return Message(
        id=given.id,
        position=0,
        conversation_id=given.conversation_id,
        role=given.role,
        content=BLANK.join(map(clean, given.content.split(BLOCK))),
        chat_time=utc(given.chat_time),
        recorded_at=utc(given.recorded_at),
        name=given.name,
        scope_id=given.scope_id,
        labels=labels(given),
        utc_offset=given.utc_offset,
        tool_call_id=given.tool_call_id,
        tool_calls=canonical_json(clean_json(given.tool_calls)) if given.tool_calls else None,
    )


def _decision(owner: Owner, given: replies.Decision) -> Decision:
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


def _memory(owner: Owner, index: int, given: replies.Memory) -> Memory:
    if sum(version.status == "active" for version in given.versions) > 1:
        raise BadInput(f"memories[{index}].versions has more than one active version")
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
    )
    versions = tuple(map(_version, given.versions))
    if not all(version.text.strip() and version.origin.strip() for version in versions):
        raise BadInput(f"memories[{index}].versions has a blank text or source")
    return Memory(profile, 0, versions)


def _version(given: replies.Version) -> Version:
    return Version(
        given.version,
        clean(given.text),
        given.status,
        given.reason,
        utc(given.valid_from),
        utc(given.valid_to),
        utc(given.recorded_at),
        given.source,
        tuple(map(_source, given.sources)),
        _source(given.quoted) if given.quoted else None,
        given.worded_by,
        given.value,
    )


def _instruction(owner: Owner, given: replies.Instruction) -> Instruction:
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
