"""`/context`: what applies to this task, now."""

from datetime import datetime
from heapq import nlargest
from itertools import islice

from steadfact_core.domain.fingerprints import essence
from steadfact_core.domain.memories import Instruction, Memory
from steadfact_core.domain.messages import Labels, Message, in_order_said
from steadfact_core.domain.state import State
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall import prompt
from steadfact_core.recall.memories import MemoryIndex, Probe, Probes, memory_index
from steadfact_core.recall.relevance import INSTRUCTION_CONCERNS_AT, concerns_at
from steadfact_core.recall.subjects import subject
from steadfact_core.recall.vectors import Encoder
from steadfact_core.schemas.replies import Context, Hit
from steadfact_core.schemas.requests import AskContext
from steadfact_core.text.sentences import sentences
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.cleaning import clean
from steadfact_core.usecases.hits import instruction_hit, memory_hit, message_hit
from steadfact_core.usecases.searching import QUERY_CHARS

_SENTENCES_READ = 3
_MAX_PENDING = 6
_MAX_INSTRUCTIONS = 20
_MAX_MEMORIES = 12
_MAX_STANDING = 20


def context(call: Call, request: AskContext) -> Context:
    encoder = call.service.models.encoder
    probes = Probe.of(_readings(request.query[:QUERY_CHARS]), encoder)
    if request.at_revision is not None:
        state, then = call.service.ledger.replay(call.owner, request.at_revision)
        return _answer(Fold(state, None), request, probes, encoder, then)
    with call.open() as book:
        return _answer(book.fold, request, probes, encoder, call.now)


def _readings(query: str) -> list[str]:
    """The whole request, and its last few sentences alone, since the rest would drown out any one of them."""
    spans = sentences(query)
    return [query, *(query[start:end] for start, end in spans[-_SENTENCES_READ:] if len(spans) > 1)]


def _answer(fold: Fold, request: AskContext, probes: list[Probe], encoder: Encoder, now: datetime) -> Context:
    state, index = fold.state, memory_index(fold, encoder)
    items = _pending(state, request) + _instructions(state, request, probes[0], encoder, now)
    items += _memories(index, request, probes, now)
    shown = {hit.id for hit in items}
    always = [
        m for m in state.memories.values() if m.profile.standing and m.id not in shown and _is_live(m, request, now)
    ]
    always.sort(key=lambda memory: memory.current.last_said, reverse=True)
    standing = [memory_hit(memory, memory.current, 1.0) for memory in always[:_MAX_STANDING]]
    items, standing = prompt.fit(items, standing, request.max_chars)
    return Context(
        items=items,
        standing=standing,
        prompt=prompt.render(items, standing),
        unrefined=len(state.unjudged),
        revision=state.revision,
    )


def _pending(state: State, request: AskContext) -> list[Hit]:
    """Newest first, since the last word has precedence."""
    if not (waiting := state.unjudged.intersection(state.conversations.get(request.conversation_id or "", ()))):
        return []
    # Those of a failed task would head the context for ever.
    waiting.intersection_update(each for task in state.open_tasks.values() for each in task.message_ids)
    asked = essence(clean(request.query))

    def is_shown(message: Message) -> bool:
        may_repeat_a_deletion = state.withheld_from(message.revision, min(message.chat_time, message.recorded_at))
        is_news = message.has_words and essence(message.content) != asked
        return is_news and _may_see(message.labels, request) and not may_repeat_a_deletion

    shown = filter(is_shown, reversed(in_order_said(state.messages[each] for each in waiting)))
    return [message_hit(message, 1.0, "pending") for message in islice(shown, _MAX_PENDING)]


def _instructions(state: State, request: AskContext, probe: Probe, encoder: Encoder, now: datetime) -> list[Hit]:
    def applies(each: Instruction) -> bool:
        return each.applies(request.conversation_id, request.scope_id, now) and _may_see(each.labels, request)

    live = sorted(
        filter(applies, state.instructions.values()), key=lambda each: (bool(each.scope_id), each.source.said_at)
    )[::-1]
    if not (live := live[:_MAX_INSTRUCTIONS]):
        return []
    scores, *_ = Probes(Probe.of([each.text for each in live], encoder), encoder).compare(probe)
    return [
        instruction_hit(each, score)
        for each, score in zip(live, scores.tolist(), strict=True)
        # The application itself has said which task a scoped instruction concerns.
        if each.scope_id or score >= INSTRUCTION_CONCERNS_AT
    ]


def _memories(index: MemoryIndex, request: AskContext, probes: list[Probe], now: datetime) -> list[Hit]:
    floor = concerns_at(len(index.memories))
    scores: dict[str, float] = {}
    for probe in probes:
        for memory, likeness in index.rank(probe, lambda each: _is_live(each, request, now), _MAX_MEMORIES, floor):
            scores[memory.id] = max(likeness.score, scores.get(memory.id, 0.0))
    best = [index.memories[each] for each in nlargest(_MAX_MEMORIES, scores, key=scores.__getitem__)]
    hits = [memory_hit(memory, memory.current, scores[memory.id]) for memory in best]
    for hit in hits:
        hit.about = subject(index.memories[hit.id], request.query[:QUERY_CHARS])
    return hits


def _is_live(memory: Memory, request: AskContext, now: datetime) -> bool:
    return memory.active is not None and not memory.expired(now) and _may_see(memory.profile.labels, request)


def _may_see(labels: Labels, request: AskContext) -> bool:
    return labels.audience in (None, request.agent_id)
