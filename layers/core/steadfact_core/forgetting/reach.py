"""Works out all that a deletion must reach, and nothing more."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.events import Accepted, Barred, Erased, Event, Forgotten, Stated
from steadfact_core.domain.records.memories import Memory, Version, left_behind
from steadfact_core.domain.records.messages import Source
from steadfact_core.domain.records.tasks import Receipt, Task
from steadfact_core.domain.records.tombstones import Tombstone
from steadfact_core.domain.remembering.admission import Place
from steadfact_core.forgetting.echoes import Echo, Facts, find_echoes
from steadfact_core.forgetting.fingerprints import fingerprint, fingerprint_of_message
from steadfact_core.forgetting.gists import Gists, Nearness
from steadfact_core.forgetting.labels import find_labels
from steadfact_core.forgetting.late_replies import hints
from steadfact_core.forgetting.rewording import heir, loses_its_subject, loses_words, quote, says_something
from steadfact_core.spans import Span
from steadfact_core.text.sentences import sentences


@dataclass(frozen=True)
class Selection:
    versions: Sequence[Place] = ()
    """Facts to forget, wherever they were said."""
    sentences: Sequence[Source] = ()
    """Words to forget, with the versions that only they stated."""
    messages: frozenset[str] = frozenset()
    """Messages to remove. What another message also stated stays."""
    request: Source | None = None
    """The words that asked, which go too, since they may spell out what they name."""
    names_what_waits: bool = False
    """Whether messages that the request has overtaken may hold more of it. After "forget that" they cannot."""
    echoes_among: Container[str] | None = None
    """The only messages that may lose echoes, if not all."""
    spared: Sequence[Source] = ()
    """Statements that are about to become memories, and so are no echoes."""
    besides: Tombstone = field(default_factory=Tombstone)
    """Words, tool calls and labels that go too, with no search for their echoes."""
    leaves_shells: bool = False
    """Whether a message stays when it has no word left, so that it can tell why."""


@dataclass(frozen=True)
class Deletion:
    forgotten: Forgotten
    barred: Barred
    restated: list[Event]
    receipt: Receipt
    telling: Collection[str]
    """The terms that would give away what went."""

    @property
    def events(self) -> list[Event]:
        return [self.forgotten, self.barred, *self.restated]


@dataclass(frozen=True)
class _Scope:
    """What goes and what stays, before any echo is looked for."""

    going: list[Version]
    kept: list[Version]
    statements: list[Source]
    """Those that go, with the questions that were asked only to get them."""

    @classmethod
    def of(cls, state: State, selection: Selection) -> "_Scope":
        named = {(memory.id, version.number) for memory, version in selection.versions}
        chosen = Tombstone(messages=selection.messages, cuts=by_message(selection.sentences))
        going: list[Version] = []
        kept: list[Version] = []
        copies = left_behind(state.memories.values())
        for memory, version in every_version(state.memories.values()):
            if (memory.id, version.number) in copies:
                continue
            is_unsaid = bool(version.worded_by and version.sources) and all(map(chosen.reaches, version.sources))
            (going if is_unsaid or (memory.id, version.number) in named else kept).append(version)
        in_use = {source for version in kept for source in (*version.sources, version.quoted)}
        prompts = [v.quoted for v in going if v.quoted and v.quoted not in in_use and _is_a_prompt(state, v.quoted)]
        return cls(going, kept, [*selection.sentences, *(each for v in going for each in v.sources), *prompts])

    def texts(self, state: State) -> Iterator[str]:
        """A bare "yes" is no reason to hunt down every other, and a statement that stays is no part of the fact."""
        statements = set(self.statements)
        yield from (version.text for version in self.going if not version.quoted or version.quoted in statements)
        prompts = {version.quoted for version in self.going}
        yield from filter(says_something, (quote(state, source) for source in statements - prompts))


def every_version(memories: Iterable[Memory]) -> list[Place]:
    return [Place(memory, version) for memory in memories for version in memory.versions]


def forget(state: State, selection: Selection, task_id: str, *, said_by: datetime, new_salt: bytes) -> Deletion:
    scope, request = _Scope.of(state, selection), selection.request
    facts = _facts(state, scope, request)
    tombstone, restated = _drop_versions(state, _cut(state, selection, scope, facts), selection, scope)
    is_about_a_subject = selection.names_what_waits if request else bool(selection.versions)
    forgotten = Forgotten(
        task_id,
        tombstone,
        since=_first_commit(state, tombstone),
        next_position=state.next_position,
        said_by=said_by if is_about_a_subject else None,
        request=request,
    )
    salt = next(iter(state.fingerprints), new_salt)
    digests: dict[bytes, datetime] = {}
    for digest, said_at in _fingerprints(state, scope, tombstone, salt):
        digests[digest] = max(said_by, said_at, digests.get(digest, said_at))
    hinted = {request.message_id: hints(request.message_id, facts.gists.telling)} if request and facts else {}
    barred = Barred(tombstone.messages, {salt: digests}, hinted)
    return Deletion(forgotten, barred, restated, _count(state, tombstone), facts.gists.telling if facts else ())


def forget_stranded(state: State, task_id: str, new_salt: bytes) -> list[Event]:
    """The messages of a failed task were never judged against what this purge withholds, and a retry would admit them.

    For want of a judge, they lose the sentences that share its telling words.
    """
    if not (purge := state.purges.get(task_id)) or not purge.withheld or not state.may_scrub(task_id):
        return []
    said_by = max(each.said_by for each in purge.withheld)
    unjudged = map(state.messages.__getitem__, state.unjudged)
    if not (stranded := [m for m in unjudged if state.overtaken(task_id, m.revision) and m.chat_time <= said_by]):
        return []
    kept = [version.text for _, version in every_version(state.memories.values())]
    gists = Gists([each.text for each in purge.withheld], kept)
    found = [
        message.source((start, end))
        for message in stranded
        for start, end in sentences(message.content)
        if gists.cuts(message.content[start:end], Nearness.PERSONAL)
    ]
    return (
        forget(state, Selection(sentences=found), task_id, said_by=said_by, new_salt=new_salt).events if found else []
    )


def erase(state: State, task_id: str, *, plans: int, now: datetime) -> list[Event]:
    receipt = Receipt(
        memories=len(state.memories),
        versions=len(every_version(state.memories.values())),
        messages=len(state.messages),
        instructions=len(state.instructions),
        plans=plans,
    )
    # Someone may be waiting on an earlier deletion, so its task outlives the erasure that finishes its work.
    unfinished = [task for task in map(state.task, state.purges) if task.kind == "deletion"]
    events: list[Event] = [Erased()]
    for task in (deletion_task(state, task_id, receipt, now), *unfinished):
        events += [Accepted(task), Forgotten(task.id, Tombstone(everything=True), since=1)]
    return events


def deletion_task(state: State, task_id: str, receipt: Receipt, now: datetime) -> Task:
    """It has no work but its purge, and reads as running while that is open."""
    return Task(task_id, "deletion", state.revision + 1, now, "completed", receipt=receipt)


def _is_a_prompt(state: State, quoted: Source) -> bool:
    """The assistant's turn, or anyone's question. What a user stated before "She has diabetes." is a fact apart."""
    message = state.messages.get(quoted.message_id)
    return not message or message.role != "user" or quote(state, quoted).endswith(("?", "？"))


def _facts(state: State, scope: _Scope, request: Source | None) -> Facts | None:
    if not (texts := list(scope.texts(state))):
        return None
    # A version that quotes what goes is about to lose the quotation, so only its own words stay.
    going = Tombstone(cuts=by_message(scope.statements))
    kept = [
        text
        for version in scope.kept
        for text in ([quote(state, s) for s in version.sources] if loses_words(version, going) else [version.text])
    ]
    spoken_in = [source.message_id for source in (*scope.statements, request) if source]
    since = min([version.valid_from for version in scope.going] + [source.said_at for source in scope.statements])
    return Facts.of(state, texts, kept, spoken_in, since)


def _cut(state: State, selection: Selection, scope: _Scope, facts: Facts | None) -> Tombstone:
    """The words that stated what is forgotten, and their echoes."""
    request, besides, among = selection.request, selection.besides, selection.echoes_among
    stated = [source for source in (*scope.statements, request) if source and source.message_id in state.messages]
    spared = [source for version in scope.kept for source in version.sources]
    echoes = list(find_echoes(state, facts, [*stated, *spared, *selection.spared], request)) if facts else []
    labels = find_labels(state, facts) if facts else {}
    if among is not None:
        echoes = [echo for echo in echoes if echo.message_id in among]
        labels = {holder: entries for holder, entries in labels.items() if holder in among or holder in state.memories}
    echoes += [Echo(each, list(spans), each in besides.tool_calls) for each, spans in besides.cuts.items()]
    labels |= {holder: entries.union(labels.get(holder, ())) for holder, entries in besides.labels.items()}

    cuts = by_message(stated, echoes)
    cuts |= {holder: () for holder in labels if holder in state.messages and holder not in cuts}
    tool_calls = {echo.message_id for echo in echoes if echo.in_tool_calls}
    staying = cuts.keys() if selection.leaves_shells else {request and request.message_id}
    messages = selection.messages | {
        message_id
        for message_id, spans in cuts.items()
        if message_id not in staying and _is_emptied(state, message_id, spans, message_id in tool_calls)
    }
    return Tombstone(
        messages=messages,
        cuts={message_id: spans for message_id, spans in cuts.items() if message_id not in messages},
        tool_calls=frozenset(tool_calls - messages),
        labels={holder: entries for holder, entries in labels.items() if holder not in messages},
    )


def by_message(sources: Iterable[Source], echoes: Iterable[Echo] = ()) -> dict[str, tuple[Span, ...]]:
    spans: defaultdict[str, set[Span]] = defaultdict(set)
    for source in sources:
        spans[source.message_id].add(source.span)
    for echo in echoes:
        spans[echo.message_id].update(echo.spans)
    return {message_id: tuple(sorted(each)) for message_id, each in spans.items()}


def _is_emptied(state: State, message_id: str, spans: Sequence[Span], loses_calls: bool) -> bool:
    rest = state.messages[message_id].without(spans)
    return bool(spans or loses_calls) and not (replace(rest, tool_calls=None) if loses_calls else rest).has_words


def _drop_versions(state: State, cut: Tombstone, selection: Selection, scope: _Scope) -> tuple[Tombstone, list[Event]]:
    named = {(memory.id, version.number) for memory, version in selection.versions}
    # A message that has expired has nothing to cut, but other versions may hold copies of its words.
    expired = (
        source for version in scope.going for source in version.sources if source.message_id not in state.messages
    )
    gone = replace(cut, cuts=by_message(expired) | cut.cuts)
    memories, versions = set(), {}
    restated: list[Event] = []
    for memory in state.memories.values():
        dropped = [v for v in memory.versions if (memory.id, v.number) in named or loses_words(v, gone)]
        if dropped:
            staying = [v for v in memory.versions if v not in dropped]
            dropped += [v for v in staying if loses_its_subject(v, staying, memory.profile.title)]
        heirs = [new for v in dropped if (memory.id, v.number) not in named and (new := heir(state, v, gone))]
        restated += [Stated(memory.id, replace(v, number=n)) for n, v in enumerate(heirs, start=memory.issued + 1)]
        if len(dropped) == len(memory.versions) and not heirs:
            memories.add(memory.id)
        elif dropped:
            versions[memory.id] = frozenset(version.number for version in dropped)
    return replace(cut, memories=frozenset(memories), versions=versions), restated


def _first_commit(state: State, tombstone: Tombstone) -> int:
    message_ids = tombstone.messages | tombstone.cuts.keys()
    memory_ids = tombstone.memories | tombstone.versions.keys() | (tombstone.labels.keys() & state.memories.keys())
    revisions = [state.messages[each].revision for each in message_ids]
    revisions += [state.memories[each].revision for each in memory_ids]
    return min([state.revision + 1, *revisions])


def _fingerprints(state: State, scope: _Scope, tombstone: Tombstone, salt: bytes) -> Iterator[tuple[bytes, datetime]]:
    """What must not be stored again, and when it was said. An echo is known by the whole message that held it."""
    yield from ((fingerprint(salt, version.text), version.last_said) for version in scope.going)
    for source in scope.statements:
        text = quote(state, source)
        statements = filter(says_something, (text[start:end] for start, end in sentences(text)))
        yield from ((fingerprint(salt, each), source.said_at) for each in statements)
    for message in map(state.messages.__getitem__, tombstone.messages | tombstone.cuts.keys()):
        if message.id in tombstone.messages or tombstone.cuts[message.id]:
            yield fingerprint_of_message(salt, message), message.chat_time
        if message.tool_calls and message.id in tombstone.tool_calls:
            yield fingerprint(salt, message.tool_calls), message.chat_time


def _count(state: State, tombstone: Tombstone) -> Receipt:
    return Receipt(
        memories=len(tombstone.memories),
        versions=sum(tombstone.drops(m.id, v.number) for m, v in every_version(state.memories.values())),
        messages=len(tombstone.messages),
        sentences=sum(_count_sentences(state.messages[each].content, cuts) for each, cuts in tombstone.cuts.items()),
        instructions=sum(map(tombstone.ends, state.instructions.values())),
    )


def _count_sentences(text: str, cuts: Sequence[Span]) -> int:
    return sum(any(first < end and start < last for first, last in cuts) for start, end in sentences(text))
