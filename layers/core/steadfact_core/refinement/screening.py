"""Reads messages and memories for `never_store`, a slice at a time. Nobody is shown them until it has."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import steadfact_judge as advice
from steadfact_core.domain import policy
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import MemoryScreened, Screened
from steadfact_core.domain.records.memories import Memory, Profile
from steadfact_core.domain.records.messages import FORGOTTEN, Labels, Message
from steadfact_core.domain.records.reasons import NEVER_STORE
from steadfact_core.domain.records.tasks import Decision, Task
from steadfact_core.domain.remembering.admission import Place
from steadfact_core.forgetting.echoes import QUESTION_MARKS, short_of_its_mark
from steadfact_core.forgetting.leaving_out import Findings
from steadfact_core.models import Models
from steadfact_core.refinement.decisions import uncompared
from steadfact_core.refinement.sensitivity import Sieve, Weighed, weigh
from steadfact_core.refinement.statements import as_shown
from steadfact_core.refinement.turns import turns_of
from steadfact_core.spans import Span
from steadfact_core.text.commands import commands
from steadfact_core.text.sentences import sentences

Screening = Callable[[Models], Findings]
"""It holds all that it needs of the ledger, so that it can run outside the lock."""

# A slice takes about a second. The user's words go to the reader, which is ten times as slow as the encoder.
_CHARS, _READER_COST, _OVERHEAD_CHARS = 12_000, 10, 30
_MEMORIES = 8
_BARE_ANSWER_BYTES = 40


@dataclass(frozen=True)
class _Portion:
    """What is read of a message now. Its tool calls count as a last line of its text."""

    message: Message
    text: str
    sentences: Sequence[Span]
    is_last: bool

    @property
    def own(self) -> list[Span]:
        is_the_users = self.message.role == "user"
        return [span for span in self.sentences if is_the_users and span[1] <= len(self.message.content)]

    @property
    def others(self) -> Sequence[Span]:
        return self.sentences[len(self.own) :]


def ready_in(state: State, task: Task) -> Iterator[str]:
    """A request to forget is obeyed first, since it could not be once its object had been taken out."""
    for each in filter(state.unscreened.__contains__, task.message_ids):
        if each not in state.unjudged or not commands(state.messages[each].content):
            yield each


def of_task(state: State, task: Task) -> Screening | None:
    return of_messages(state, ready_in(state, task)) if any(ready_in(state, task)) else None


def of_messages(state: State, ids: Iterable[str]) -> Screening:
    portions = list(_portions(state, ids))
    spoken = [each for each in portions if each.own]
    turns = zip(turns_of(state, [each.message for each in spoken]), spoken, strict=True)
    shown = [as_shown(replace(turn, sentences=portion.own)) for turn, portion in turns]
    return partial(_screen_messages, state.never_store, portions, shown)


def of_memories(state: State, ids: Iterable[str]) -> Screening:
    return partial(_screen_memories, state.never_store, [state.memories[each] for each in islice(ids, _MEMORIES)])


def headings(profile: Profile) -> list[str]:
    return list(filter(None, (profile.title, profile.key, *profile.choices)))


def _portions(state: State, ids: Iterable[str]) -> Iterator[_Portion]:
    room = _CHARS
    for message in map(state.messages.__getitem__, ids):
        text, done = f"{message.content}\n{message.tool_calls or ''}", state.screened_to.get(message.id, 0)
        left, cost = [span for span in sentences(text) if span[1] > done], _READER_COST if message.role == "user" else 1
        fitting = [span for span in left if (span[1] - left[0][0]) * cost <= room]
        if len(fitting) < len(left) and room < _CHARS:
            return
        yield _Portion(message, text, fitting, len(fitting) == len(left))
        room -= cost * (len(text) + _OVERHEAD_CHARS)
        if room <= 0:
            return


def _screen_messages(
    never_store: Sequence[str], portions: Sequence[_Portion], turns: Sequence[advice.Turn], models: Models
) -> Findings:
    sieve, found = Sieve(models, never_store), Findings()
    spoken = [each.message for each in portions if each.own]
    for message, turn, statements in zip(spoken, turns, weigh(models, turns), strict=True):
        for each in statements:
            _sort(found, message, each.statement, is_caught=sieve.catches(each) or _answers_what_went(turn, each))
    caught = sieve.sentences_among(each.text[start:end] for each in portions for start, end in each.others)
    for portion in portions:
        message = portion.message
        for span in portion.others:
            is_caught, is_a_call = portion.text[slice(*span)] in caught, span[1] > len(message.content)
            if is_caught and is_a_call:
                found.tool_calls.add(message.id)
            elif not is_a_call:
                source = message.source(short_of_its_mark(portion.text, span))
                (found.sentences if is_caught else found.talk).append(source)
        found.read.append(Screened(message.id, None if portion.is_last else portion.sentences[-1][1]))
    found.labels = _caught_labels(sieve, {each.message.id: each.message.labels for each in portions})
    return found


def _sort(found: Findings, message: Message, statement: advice.Statement, *, is_caught: bool) -> None:
    source, reading = message.source(statement.span), statement.reading
    if is_caught:
        found.statements[source] = Decision(*source.span, reading.kind, "forgotten", NEVER_STORE, uncompared(reading))
    elif (purpose := policy.purpose(statement.voice, reading.kind, reading.durable)) == "memory":
        found.lasting.append(source)
    elif purpose == "history":
        found.talk.append(source)


def _answers_what_went(turn: advice.Turn, weighed: Weighed) -> bool:
    """Once "Any allergies?" has been taken out, the reader has nothing by which to understand "Shellfish"."""
    others = [each for each in turn.before[-1:] if (each.role, each.speaker) != ("user", turn.speaker)]
    asked = others[0].text.rstrip() if others else ""
    if not asked.endswith(tuple(FORGOTTEN + mark for mark in QUESTION_MARKS)):
        return False
    is_bare = len(turn.text.encode()) <= _BARE_ANSWER_BYTES and not weighed.statement.subject
    return is_bare or weighed.statement.reading.dependent >= policy.DEPENDS_AT


def _screen_memories(never_store: Sequence[str], memories: Sequence[Memory], models: Models) -> Findings:
    sieve, places = Sieve(models, never_store), [Place(each, version) for each in memories for version in each.versions]
    headed = sieve.labels_among(text for memory in memories for text in headings(memory.profile))
    caught = zip(places, sieve.caught_in([version.text for _, version in places]), strict=True)
    return Findings(
        read=[MemoryScreened(memory.id) for memory in memories],
        versions=[place for place, reading in caught if reading or headed.intersection(headings(place.memory.profile))],
        labels=_caught_labels(sieve, {memory.id: memory.profile.labels for memory in memories}),
    )


def _caught_labels(sieve: Sieve, holders: dict[str, Labels]) -> dict[str, frozenset[bytes]]:
    entries = {holder: labels.entries() for holder, labels in holders.items()}
    caught = sieve.labels_among(text for each in entries.values() for text in each.values())
    going = {holder: frozenset(key for key in each if each[key] in caught) for holder, each in entries.items()}
    return {holder: digests for holder, digests in going.items() if digests}
