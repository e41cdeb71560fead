"""Takes out what `never_store` forbids, as a deletion would."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Barred, Decided, Event, MemoryScreened, Screened
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.records.reasons import NEVER_STORE
from steadfact_core.domain.records.tasks import Decision
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.domain.remembering.admission import Place
from steadfact_core.forgetting.late_replies import hinted_words, hinting, hints
from steadfact_core.forgetting.reach import Selection, by_message, forget
from steadfact_core.text.commands import commands
from steadfact_core.text.words import Word


@dataclass
class Findings:
    """What was read, and what in it is forbidden."""

    read: list[Screened | MemoryScreened] = field(default_factory=list)
    statements: dict[Source, Decision] = field(default_factory=dict)
    """The user's own, whose echoes go too."""
    versions: list[Place] = field(default_factory=list)
    sentences: list[Source] = field(default_factory=list)
    """Anybody else's."""
    tool_calls: set[str] = field(default_factory=set)
    labels: dict[str, frozenset[bytes]] = field(default_factory=dict)
    lasting: list[Source] = field(default_factory=list)
    """The user's statements that may be kept, and will make memories."""
    talk: list[Source] = field(default_factory=list)
    """The rest, which may yet name something that was taken out a moment ago."""


def leave_out(state: State, found: Findings, task_id: str, now: datetime) -> list[Event]:
    statements = found.statements | _turned_down(state, found)
    besides = _besides(state, found, [*found.sentences, *_mentions(state, found.talk)], list(statements))
    if not (statements or found.versions or besides.cuts or besides.labels):
        return [*found.read]
    is_a_fact = found.versions or any(each.kind in ("preference", "fact") for each in statements.values())
    # A question's words are too slight a reason to go through other conversations.
    nearby = {each for source in statements for each in state.conversations[source.conversation_id]}
    selection = Selection(
        found.versions,
        [*statements, *_unread_echoes(state, found.versions, now)],
        echoes_among=None if is_a_fact else nearby,
        spared=() if found.versions else [*found.lasting, *_unread(state, found)],  # a memory leaves no hints
        besides=besides,
        leaves_shells=True,
    )
    # No fingerprint is kept, since whatever is sent again is read again.
    deletion = forget(state, selection, task_id, said_by=now, new_salt=b"")
    return [
        replace(deletion.forgotten, stated=tuple(statements)),
        Barred(frozenset(), {}, {each: hints(each, deletion.telling) for each in by_message(statements)}),
        *deletion.restated,
        *(Decided(source.message_id, decision) for source, decision in statements.items()),
        *found.read,
    ]


def _turned_down(state: State, found: Findings) -> dict[Source, Decision]:
    """What refinement would not make a memory of, and has left here to be taken out."""
    is_found = Tombstone(cuts=by_message(found.statements)).covers
    return {
        state.messages[each.message_id].source((made.start, made.end)): replace(made, outcome="forgotten")
        for each in found.read
        if isinstance(each, Screened)
        for made in state.decisions.get(each.message_id, ())
        if (made.outcome, made.reason) == ("history", NEVER_STORE)
        if not is_found(each.message_id, (made.start, made.end))
    }


def _unread(state: State, found: Findings) -> Iterator[Source]:
    """The user's words wait for their own turn, since one that goes as an echo would leave its own echoes behind."""
    read_to = state.screened_to | {each.message_id: each.through for each in found.read if isinstance(each, Screened)}
    for message in map(state.message, state.unscreened):
        if message.role == "user" and (start := read_to.get(message.id, 0)) is not None:
            yield message.source((start, len(message.content)))


def _unread_echoes(state: State, versions: list[Place], now: datetime) -> Iterator[Source]:
    """A sentence that goes unread, as the echo of a memory, may state more. So its own echoes are looked for too."""
    if versions:
        trial = forget(state, Selection(versions, leaves_shells=True), "", said_by=now, new_salt=b"")
        cuts = trial.forgotten.tombstone.cuts
        unread = (state.messages[each] for each in cuts if each in state.unscreened)
        yield from (message.source(span) for message in unread if message.role == "user" for span in cuts[message.id])


def _mentions(state: State, talk: list[Source]) -> Iterator[Source]:
    for message_id, spans in by_message(talk).items():
        message = state.messages[message_id]
        for word in _taken_out_before(state, message, message.content):
            if any(start <= word.start < end for start, end in spans):
                yield message.source((word.start, word.end))


def _calls_that_mention(state: State, found: Findings) -> set[str]:
    read = (state.messages[each.message_id] for each in found.read if isinstance(each, Screened))
    return {each.id for each in read if each.tool_calls and _taken_out_before(state, each, each.tool_calls)}


def _taken_out_before(state: State, message: Message, text: str) -> list[Word]:
    screened = (
        each
        for each in hinting(state, message)
        if any(made.reason == NEVER_STORE for made in state.decisions.get(each.id, ()))
    )
    return [word for earlier in screened for word in hinted_words(state, earlier.id, text)]


def _besides(state: State, found: Findings, words: list[Source], statements: list[Source]) -> Tombstone:
    cuts = by_message([*words, *_commands_laid_bare(state, [*words, *statements])])
    labels = dict(found.labels)
    for memory in state.memories.values():  # it took its labels from its messages
        inherited = (found.labels.get(each, ()) for version in memory.versions for each in version.message_ids)
        if entries := labels.get(memory.id, frozenset()).union(*inherited):
            labels[memory.id] = entries
    calls = frozenset(found.tool_calls | _calls_that_mention(state, found))
    return Tombstone(cuts=dict.fromkeys(calls, ()) | cuts, tool_calls=calls, labels=labels)


def _commands_laid_bare(state: State, going: list[Source]) -> Iterator[Source]:
    """Without its condition, "If the tumour comes back, forget my address" would be obeyed."""
    for message_id, spans in by_message(going).items():
        if message_id in state.unjudged and not commands((message := state.messages[message_id]).content):
            yield from (message.source(command.span) for command in commands(message.without(spans).content))
