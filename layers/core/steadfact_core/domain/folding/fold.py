"""Applies commits to a state.

An event whose subject is missing is passed over: a scrub has removed the subject, and its tombstone follows.
"""

from datetime import timedelta
from itertools import takewhile
from typing import assert_never

from msgspec.structs import replace

from steadfact_core.domain.folding.state import Purge, State, Withheld
from steadfact_core.domain.records import events as e
from steadfact_core.domain.records.memories import Memory, Profile, left_behind
from steadfact_core.domain.records.tasks import Task, UsedTicket
from steadfact_core.domain.records.tombstones import Tombstone

TICKET_LIFETIME = timedelta(days=1)
_LEAVE_JUDGEMENTS_ALONE = (e.Said, e.Accepted, e.Attempted, e.Spent, e.Ticketed, e.Scrubbed, e.Listed)


def apply(state: State, commit: e.Commit) -> None:
    state.revision = commit.number
    if commit.marked:
        state.last_mark = commit.number
    for event in commit.events:
        _apply(state, event, commit)
        if not isinstance(event, _LEAVE_JUDGEMENTS_ALONE):
            state.basis = commit.number


def _apply(state: State, event: e.Event, commit: e.Commit) -> None:
    match event:
        case e.Said() | e.Embedded() | e.Decided() | e.Judged():
            _apply_to_message(state, event)
        case e.Described(profile):
            _describe(state, profile, commit)
        case e.Restricted() | e.Suspected() | e.Screened() | e.MemoryScreened():
            _apply_screening(state, event)
        case e.Stated() | e.Repeated() | e.Moved() | e.VersionEmbedded():
            _apply_to_version(state, event)
        case e.Instructed() | e.ScopeEnded():
            _apply_to_instructions(state, event)
        case e.Accepted() | e.Attempted() | e.Spent() | e.Ended() | e.Retried():
            _apply_to_task(state, event)
        case e.Forgotten() | e.Barred() | e.Scrubbed() | e.Erased():
            _apply_deletion(state, event)
        case e.EncoderChosen() | e.Ticketed() | e.Listed():
            _apply_bookkeeping(state, event, commit)
        case _:
            assert_never(event)


def _describe(state: State, profile: Profile, commit: e.Commit) -> None:
    known = state.memories.get(profile.id)
    state.memories[profile.id] = replace(known, profile=profile) if known else Memory(profile, commit.number)
    if profile.categories is None:
        state.uncategorised.add(profile.id)
    else:
        state.uncategorised.discard(profile.id)


def _apply_screening(state: State, event: e.Restricted | e.Suspected | e.Screened | e.MemoryScreened) -> None:
    match event:
        case e.Restricted(never_store):
            if not set(never_store).issubset(state.never_store):
                _apply_screening(state, e.Suspected(tuple(state.messages), tuple(state.memories)))
            state.never_store = never_store
        case e.Suspected(message_ids, memory_ids):
            for message_id in filter(state.messages.__contains__, message_ids):
                state.unscreened[message_id] = state.messages[message_id].position
                state.screened_to.pop(message_id, None)
            state.unscreened_memories.update(filter(state.memories.__contains__, memory_ids))
        case e.Screened(message_id, through) if through and message_id in state.unscreened:
            state.screened_to[message_id] = through
        case e.Screened(message_id):
            state.unscreened.pop(message_id, None)
            state.screened_to.pop(message_id, None)
        case e.MemoryScreened(memory_id):
            state.unscreened_memories.discard(memory_id)


def _apply_bookkeeping(state: State, event: e.EncoderChosen | e.Ticketed | e.Listed, commit: e.Commit) -> None:
    match event:
        case e.EncoderChosen(name):
            _change_encoder(state, name)
        case e.Ticketed(ticket, subject_id):
            oldest = commit.at - TICKET_LIFETIME
            for key in list(takewhile(lambda key: state.used_tickets[key].issued_at <= oldest, state.used_tickets)):
                del state.used_tickets[key]
            state.used_tickets[ticket.key] = UsedTicket(ticket.request, subject_id, commit.at)
        case e.Listed():
            state.is_listed = True


def _apply_to_message(state: State, event: e.Said | e.Embedded | e.Decided | e.Judged) -> None:
    match event:
        case e.Said(message, infer):
            state.messages[message.id] = message
            state.conversations.setdefault(message.conversation_id, []).append(message.id)
            state.next_position = max(state.next_position, message.position + 1)
            state.unembedded.add(message.id)
            state.oldest_message = min(message.chat_time, state.oldest_message or message.chat_time)
            if state.never_store:
                state.unscreened[message.id] = message.position
            if infer:
                state.unjudged.add(message.id)
        case e.Embedded(message_id):
            state.unembedded.discard(message_id)
        case e.Decided(message_id, decision) if message_id in state.messages:
            state.decisions.add(message_id, decision)
        case e.Judged(message_id):
            state.unjudged.discard(message_id)


def _apply_to_version(state: State, event: e.Stated | e.Repeated | e.Moved | e.VersionEmbedded) -> None:
    memory = state.memories.get(event.memory_id)
    version = event.version if isinstance(event, e.Stated) else memory and memory.version(event.number)
    if not memory or not version:
        return
    match event:
        case e.Repeated(source=source):
            version = replace(version, sources=(*version.sources, source))
        case e.Moved(_, _, status, reason, valid_from, valid_to):
            version = replace(version, status=status, reason=reason, valid_from=valid_from, valid_to=valid_to)
        case e.VersionEmbedded(vector=vector):
            version = replace(version, vector=vector)
    _keep(state, memory.with_version(version))


def _keep(state: State, memory: Memory) -> None:
    state.memories[memory.id] = memory
    if all(version.vector and version.vector.encoder == state.encoder for version in memory.versions):
        state.unembedded_memories.discard(memory.id)
    else:
        state.unembedded_memories.add(memory.id)


def _change_encoder(state: State, name: str) -> None:
    state.encoder, state.unembedded = name, set(state.messages)
    for memory in state.memories.values():  # after a change back, some have the right vectors already
        _keep(state, memory)


def _apply_to_instructions(state: State, event: e.Instructed | e.ScopeEnded) -> None:
    if isinstance(event, e.Instructed):
        state.instructions[event.instruction.id] = event.instruction
    else:
        state.ended_scopes[event.scope_id] = state.revision
        state.instructions = {key: each for key, each in state.instructions.items() if each.scope_id != event.scope_id}


def _apply_to_task(state: State, event: e.Accepted | e.Attempted | e.Spent | e.Ended | e.Retried) -> None:
    match event:
        case e.Accepted(task):
            _file(state, task)
        case e.Attempted(task_id, attempts) if task_id in state.open_tasks:
            _file(state, replace(state.open_tasks[task_id], status="running", attempts=attempts))
        case e.Spent(task_id, usage) if task_id in state.open_tasks or task_id in state.ended_tasks:
            _file(state, replace(state.task(task_id), usage=usage))
        case e.Ended(task_id, error, ruling) if task_id in state.open_tasks:
            status = "failed" if error else "completed"
            _file(state, replace(state.open_tasks.pop(task_id), status=status, error=error, ruling=ruling, draft=None))
        case e.Retried(task_id) if task_id in state.ended_tasks:
            _file(state, replace(state.ended_tasks.pop(task_id), status="queued", attempts=0, error=None))


def _file(state: State, task: Task) -> None:
    (state.open_tasks if task.status in ("queued", "running") else state.ended_tasks)[task.id] = task


def _apply_deletion(state: State, event: e.Forgotten | e.Barred | e.Scrubbed | e.Erased) -> None:
    match event:
        case e.Forgotten():
            _open_purge(state, event)
            state.next_position = max(state.next_position, event.next_position)
            if e.deletes(event):
                bury(state, event.tombstone)
                state.last_deletion = state.revision
        case e.Barred(message_ids, fingerprints, hints):
            state.barred_ids |= message_ids
            state.hints |= {each: known | state.hints.get(each, frozenset()) for each, known in hints.items()}
            for salt, digests in fingerprints.items():
                known = state.fingerprints.setdefault(salt, {})
                known.update({digest: max(until, known.get(digest, until)) for digest, until in digests.items()})
        case e.Scrubbed(task_id, through, pack) if task_id in state.purges:
            state.purges[task_id].scrubbed, state.purges[task_id].plans_scrubbed = through, pack
            if through >= state.purges[task_id].last:
                del state.purges[task_id]
        case e.Erased():
            blank = State(revision=state.revision, last_mark=state.last_mark)
            for name in State.__struct_fields__:
                setattr(state, name, getattr(blank, name))


def _open_purge(state: State, event: e.Forgotten) -> None:
    purge = state.purges.setdefault(event.task_id, Purge(opened=state.revision, since=event.since))
    purge.tombstones.append((state.revision, event.tombstone))
    purge.since = min(purge.since, event.since)
    purge.scrubbed, purge.plans_scrubbed = purge.since - 1, ""
    copies = left_behind(state.memories.values()) if event.tombstone.memories or event.tombstone.versions else set()
    facts = [
        version.text
        for memory in state.memories.values()
        for version in memory.versions
        if event.tombstone.drops(memory.id, version.number) and (memory.id, version.number) not in copies
    ]
    stated = [(state.messages.get(source.message_id), source) for source in event.stated]
    purge.facts += facts + [message.content[source.start : source.end] for message, source in stated if message]
    if not event.said_by:
        return
    purge.withheld += [Withheld(text, event.said_by) for text in facts]
    if event.request and (message := state.messages.get(event.request.message_id)):
        words = message.content[event.request.start : event.request.end]
        purge.withheld.append(Withheld(words, event.said_by, is_request=True))


def bury(state: State, tombstone: Tombstone) -> None:
    """Takes out of the state all that the tombstone names."""
    going = (state.messages[each] for each in tombstone.messages if each in state.messages)
    loses_its_oldest = any(message.chat_time == state.oldest_message for message in going)
    thinned = {_bury_message(state, tombstone, each) for each in tombstone.messages | tombstone.cuts.keys()}
    for conversation_id in filter(None, thinned):
        if left := [each for each in state.conversations[conversation_id] if each in state.messages]:
            state.conversations[conversation_id] = left
        else:
            del state.conversations[conversation_id]
    if loses_its_oldest:
        state.oldest_message = min((message.chat_time for message in state.messages.values()), default=None)
    for memory in list(state.memories.values()):
        if rest := tombstone.rest_of_memory(memory):
            _keep(state, rest)
        else:
            del state.memories[memory.id]
            for waiting in (state.unembedded_memories, state.uncategorised, state.unscreened_memories):
                waiting.discard(memory.id)
    state.instructions = {
        key: tombstone.relabelled(each) for key, each in state.instructions.items() if not tombstone.ends(each)
    }


def _bury_message(state: State, tombstone: Tombstone, message_id: str) -> str | None:
    """Returns the conversation that lost the message, if it went whole."""
    if not (message := state.messages.get(message_id)):
        return None
    if kept := tuple(each for each in state.decisions.pop(message_id, ()) if not tombstone.hides(message_id, each)):
        state.decisions[message_id] = kept
    if rest := tombstone.rest_of_message(message):
        state.messages[message_id] = rest
        state.unembedded.add(message_id)
        return None
    del state.messages[message_id]
    state.unembedded.discard(message_id)
    state.unjudged.discard(message_id)
    _apply_screening(state, e.Screened(message_id))
    return message.conversation_id
