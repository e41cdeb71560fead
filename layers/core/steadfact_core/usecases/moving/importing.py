"""Taking in one page of an export, this user's or another's. Importing a page twice changes nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from pydantic import ValidationError

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.folding.arrival import no_later_than, on_arrival
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import (
    Accepted,
    Barred,
    Described,
    Event,
    Fingerprints,
    Instructed,
    Said,
    Stated,
    Suspected,
)
from steadfact_core.domain.records.memories import Memory
from steadfact_core.domain.records.tasks import Task
from steadfact_core.plans.resealing import reseal
from steadfact_core.schemas.exports import ExportPage, Imported
from steadfact_core.usecases import views
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import utc
from steadfact_core.usecases.moving import records, restoring
from steadfact_core.usecases.planning.stored import archive_of, import_plans

Item = TypeVar("Item")


def import_page(call: Call, page: ExportPage) -> Imported:
    owner, task_id = call.owner, call.new_id("task")
    messages = [on_arrival(call.now, records.message(each)) for each in page.messages]
    decisions = {each.id: [records.decision(owner, made) for made in each.decisions] for each in page.messages}
    unjudged = {each.id for each in page.messages if not each.refined and each.role == "user"}
    parts = [records.memory(owner, index, each) for index, each in enumerate(page.memories)]
    memories = [part for part, given in zip(parts, page.memories, strict=True) if not given.continued]
    continuations = [part for part, given in zip(parts, page.memories, strict=True) if given.continued]
    instructions = [records.instruction(owner, each) for each in page.instructions]
    _check_showable("messages", messages, partial(views.message, State()))
    _check_showable("memories", parts, lambda memory: list(views.memory_parts(memory, call.now)))
    _check_showable("instructions", instructions, views.instruction)
    stored: Counter[type] = Counter()
    is_screened = bool(call.service.settings.never_store)

    def decide(state: State) -> tuple[str, list[Event]]:
        events = restoring.restore_messages(state, messages, decisions, unjudged)
        if said := tuple(event.message.id for event in events if isinstance(event, Said)):
            task = Task(task_id, "messages", state.revision + 1, call.now, message_ids=said, live=False)
            events.append(Accepted(task))
        # An instruction is screened through its message.
        sourced = (each for each in instructions if (m := each.source.message_id) in said or m in state.messages)
        events += restoring.restore_memories(state, memories)
        events += restoring.restore_instructions(state, sourced if is_screened else instructions)
        events += [*_older_versions(state, continuations, events), *_bars(state, page)]
        if is_screened and (stated := dict.fromkeys(each.memory_id for each in events if isinstance(each, Stated))):
            events.append(Suspected(memory_ids=tuple(stated)))
        stored.clear()
        stored.update(map(type, events))
        return task_id, [no_later_than(call.now, event) for event in events]

    if page.plans:  # they are stored apart, so whatever would refuse the rest of the page must do so first
        with call.open() as ledger:
            if not call.answered(ledger.state):
                decide(ledger.state)
    plans, known_plans = import_plans(call, page.plans)
    if page.format == 1 and not page.cursor:  # a later page could still need the packs that this removes
        reseal(archive_of(call))
    first_id = call.write(decide)
    with call.open(latest=False) as ledger:
        has_task = first_id in ledger.state.open_tasks or first_id in ledger.state.ended_tasks
    counts = {"messages": stored[Said], "memories": stored[Described], "instructions": stored[Instructed]}
    skipped = len(messages) + len(memories) + len(instructions) - sum(counts.values()) + known_plans
    return Imported(plans=plans, skipped=skipped, task_id=first_id if has_task else None, **counts)


def _check_showable(part: str, items: Iterable[Item], view: Callable[[Item], object]) -> None:
    """Redaction can lengthen a text past its limit, and what could not be shown would break every later export."""
    for index, item in enumerate(items):
        try:
            view(item)
        except ValidationError:
            raise BadInput(f"{part}[{index}] is too long once its secrets are redacted") from None


def _older_versions(state: State, continuations: Sequence[Memory], earlier: Sequence[Event]) -> list[Event]:
    """The rest of each memory that was too long for one entry, if its first entry is here."""
    known = (state.memories[each] for each in state.memories.keys() & {part.id for part in continuations})
    here = {memory.id: {version.number for version in memory.versions} for memory in known}
    for event in earlier:
        if isinstance(event, Stated):
            here.setdefault(event.memory_id, set()).add(event.version.number)
    events: list[Event] = []
    for part in continuations:
        for event in restoring.restore_memories(replace(state, memories={}), [part] if part.id in here else []):
            if isinstance(event, Stated) and event.version.number not in here[part.id]:
                here[part.id].add(event.version.number)
                events.append(event)
    return events


def _bars(state: State, page: ExportPage) -> Iterator[Barred]:
    ids = frozenset(each for each in page.forgotten_ids if each not in state.messages and each not in state.barred_ids)
    fingerprints: Fingerprints = {}
    for each in page.fingerprints:
        salt, digest = bytes.fromhex(each.salt), bytes.fromhex(each.digest)
        if not (known := state.fingerprints.get(salt, {}).get(digest)) or known < each.until:
            fingerprints.setdefault(salt, {})[digest] = utc(each.until)
    if ids or fingerprints:
        yield Barred(ids, fingerprints)
