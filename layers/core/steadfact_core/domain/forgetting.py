"""Works out all that a deletion must reach, and nothing more."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from steadfact_core.domain.admission import Place
from steadfact_core.domain.echoes import Echo, Echoes, find_echoes
from steadfact_core.domain.events import Accepted, Barred, Erased, Event, Forgotten, Stated
from steadfact_core.domain.fingerprints import dated, fingerprint
from steadfact_core.domain.memories import Memory, Version
from steadfact_core.domain.messages import BLANK, Source, Span
from steadfact_core.domain.state import State
from steadfact_core.domain.tasks import Receipt, Task
from steadfact_core.domain.tombstones import Tombstone
from steadfact_core.text.sentences import sentences


@dataclass(frozen=True)
class Selection:
    versions: Sequence[Place] = ()
    """Facts to forget, wherever they were said."""
    sentences: Sequence[Source] = ()
    """Statements to forget that made no memory."""
    messages: frozenset[str] = frozenset()
    """Messages to remove. What another message also stated stays."""
    request: Source | None = None
    """The sentence that asked, which goes too, since it may spell out what it names."""


@dataclass(frozen=True)
class Deletion:
    events: list[Event]
    receipt: Receipt


def every_version(memories: Iterable[Memory]) -> list[Place]:
    return [Place(memory, version) for memory in memories for version in memory.versions]


def forget(state: State, selection: Selection, task_id: str, *, said_by: datetime, new_salt: bytes) -> Deletion:
    tombstone = _cut(state, selection)
    tombstone, restated = _drop_versions(state, tombstone, selection)
    is_about_facts = selection.versions or selection.request
    forgotten = Forgotten(
        task_id,
        tombstone,
        since=_first_commit(state, tombstone),
        next_position=state.next_position,
        said_by=said_by if is_about_facts else None,
        request=selection.request,
    )
    salt = next(iter(state.fingerprints), new_salt)
    digests: dict[bytes, datetime] = {}
    for text, said_at in _words(state, tombstone):
        digest = fingerprint(salt, text)
        digests[digest] = max(said_by, said_at, digests.get(digest, said_at))
    return Deletion([forgotten, Barred(tombstone.messages, {salt: digests}), *restated], _count(state, tombstone))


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
    echoes = Echoes([each.text for each in purge.withheld], kept, said_elsewhere=(m.content for m in stranded))
    found = [message.source(span) for message in stranded for span in echoes.within(message, is_reply=False)]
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


def _cut(state: State, selection: Selection) -> Tombstone:
    """The sentences that stated what is forgotten, and their echoes."""
    stated = [*selection.sentences, *filter(None, [selection.request])]
    stated += [s for _, version in selection.versions for s in (*version.sources, version.quoted) if s]
    cuts: defaultdict[str, set[Span]] = defaultdict(set)
    for source in stated:
        if source.message_id in state.messages:
            cuts[source.message_id].add(source.span)

    tool_calls = set()
    for echo in _echoes(state, selection, stated):
        cuts[echo.message_id].update(echo.spans)
        if echo.in_tool_calls:
            tool_calls.add(echo.message_id)
    asking = selection.request.message_id if selection.request else None
    emptied = {
        message_id
        for message_id, spans in cuts.items()
        if message_id != asking and not _has_words_left(state, message_id, spans, message_id in tool_calls)
    }
    messages = selection.messages | emptied
    kept = {message_id: tuple(sorted(spans)) for message_id, spans in cuts.items() if message_id not in messages}
    return Tombstone(messages=messages, cuts=kept, tool_calls=frozenset(tool_calls - messages))


def _has_words_left(state: State, message_id: str, spans: set[Span], loses_calls: bool) -> bool:
    rest = state.messages[message_id].without(spans)
    return (replace(rest, tool_calls=None) if loses_calls else rest).has_words


def _echoes(state: State, selection: Selection, stated: list[Source]) -> Iterable[Echo]:
    going = [*selection.versions, *_stated_only_in(state, selection.messages)]
    sources = [*selection.sentences, *(source for _, version in going for source in _telling_sources(version))]
    if not (forgotten := [version.text for _, version in going] + [_quote(state, source) for source in sources]):
        return ()
    gone = {(memory.id, version.number) for memory, version in going}
    kept = [v for m, v in every_version(state.memories.values()) if (m.id, v.number) not in gone]
    spoken_in = {source.message_id for source in stated}.union(*(version.message_ids for _, version in going))
    since = min([version.valid_from for _, version in going] + [source.said_at for source in sources])
    until = selection.request.said_at if selection.request else None
    return find_echoes(state, forgotten, kept, spoken_in, since, until)


def _telling_sources(version: Version) -> list[Source]:
    """A bare "yes" tells nothing without the turn that it answered, and is no reason to hunt down every other."""
    return [source for source in version.sources if not (version.quoted and source.message_id == version.worded_by)]


def _stated_only_in(state: State, message_ids: frozenset[str]) -> list[Place]:
    places = every_version(state.memories.values())
    return [place for place in places if place.version.worded_by and message_ids >= set(place.version.message_ids)]


def _drop_versions(state: State, cut: Tombstone, selection: Selection) -> tuple[Tombstone, list[Event]]:
    """A version goes with the words that it is made of. If another message stated it, it lives on in those words."""
    named = {(memory.id, version.number) for memory, version in selection.versions}
    memories, versions = set(), {}
    restated: list[Event] = []
    for memory in state.memories.values():
        dropped = [v for v in memory.versions if (memory.id, v.number) in named or _loses_its_words(v, cut)]
        heirs = [heir for v in dropped if (memory.id, v.number) not in named and (heir := _reword(state, v, cut))]
        restated += [Stated(memory.id, replace(v, number=n)) for n, v in enumerate(heirs, start=memory.issued + 1)]
        if len(dropped) == len(memory.versions) and not heirs:
            memories.add(memory.id)
        elif dropped:
            versions[memory.id] = frozenset(version.number for version in dropped)
    return replace(cut, memories=frozenset(memories), versions=versions), restated


def _loses_its_words(version: Version, cut: Tombstone) -> bool:
    wording = (source for source in version.sources if source.message_id == version.worded_by)
    return cut.reaches(version.quoted) or any(map(cut.reaches, wording))


def _reword(state: State, version: Version, cut: Tombstone) -> Version | None:
    sources = tuple(s for s in version.sources if not cut.reaches(s) and s.message_id != version.worded_by)
    if not sources or not (text := _quote(state, sources[0])):
        return None
    worded_by = sources[0].message_id
    return replace(version, text=text, sources=sources, worded_by=worded_by, quoted=None, vector=None)


def _quote(state: State, source: Source) -> str:
    message = state.messages.get(source.message_id)
    return message.content[source.start : source.end].replace(BLANK, "") if message else ""


def _first_commit(state: State, tombstone: Tombstone) -> int:
    messages = (state.messages[each] for each in tombstone.messages | tombstone.cuts.keys())
    memories = (state.memories[each] for each in tombstone.memories | tombstone.versions.keys())
    return min([state.revision + 1, *(each.revision for each in messages), *(each.revision for each in memories)])


def _words(state: State, tombstone: Tombstone) -> Iterator[tuple[str, datetime]]:
    """What must not be stored again, and when it was said."""
    for memory, version in every_version(state.memories.values()):
        if tombstone.drops(memory.id, version.number):
            yield version.text, version.last_said
            for source in filter(tombstone.reaches, _telling_sources(version)):
                yield from _sentences(_quote(state, source), source.said_at)
    for message_id, spans in tombstone.cuts.items():
        message = state.messages[message_id]
        for start, end in spans:
            yield from _sentences(message.content[start:end], message.chat_time)
        if message.tool_calls and message_id in tombstone.tool_calls:
            yield message.tool_calls, message.chat_time
    for message in map(state.messages.__getitem__, tombstone.messages):
        yield dated(message), message.chat_time


def _sentences(text: str, said_at: datetime) -> list[tuple[str, datetime]]:
    return [(text[start:end], said_at) for start, end in sentences(text)]


def _count(state: State, tombstone: Tombstone) -> Receipt:
    return Receipt(
        memories=len(tombstone.memories),
        versions=sum(tombstone.drops(m.id, v.number) for m, v in every_version(state.memories.values())),
        messages=len(tombstone.messages),
        sentences=sum(map(len, tombstone.cuts.values())),
        instructions=sum(map(tombstone.ends, state.instructions.values())),
    )
