"""`/search`: memories and messages, on one scale."""

from datetime import datetime

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.memories import Memory, Version
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.memories import MemoryIndex, Probe, memory_index
from steadfact_core.schemas.replies import Hit, Results
from steadfact_core.schemas.requests import Search
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.hits import memory_hit, message_hit
from steadfact_core.usecases.paging import runs

QUERY_CHARS = 2_000
"""Only this much of a query is read."""
_SAME_CONVERSATION_ODDS = 2.0
_REPLY_BYTES = 5_000_000
"""So that a reply of long messages stays within Lambda's 6 MB."""


def search(call: Call, request: Search) -> Results:
    encoder = call.service.models.encoder
    [probe] = Probe.of([request.query[:QUERY_CHARS]], encoder)
    where = _filter(request)
    with call.open() as book:
        memories = memory_index(book.fold, encoder)
        hits = _memories(memories, probe, where, request, call.now) if "memory" in request.types else []
        if "message" in request.types and not where.kind:
            hits += _messages(call, book.fold, memories, probe, where, request)
        is_outdated = book.state.encoder not in (None, encoder.name)
    if is_outdated:
        call.service.wake(call.owner)
    best = sorted(hits, key=lambda hit: -hit.score)[: request.limit]
    return Results(results=next(runs(best, _REPLY_BYTES)))


def _filter(request: Search) -> Filter:
    given = request.filter
    return Filter(
        asker=request.agent_id,
        kind=given.kind,
        agent_id=given.agent_id,
        conversation_id=given.conversation_id,
        tags=frozenset(given.tags),
        metadata=given.metadata,
        since=given.since,
        until=min(filter(None, (given.until, request.as_of)), default=None),
    )


def _memories(index: MemoryIndex, probe: Probe, where: Filter, request: Search, now: datetime) -> list[Hit]:
    def standing(memory: Memory) -> Version | None:
        version = memory.version_at(request.as_of) if request.as_of else memory.active
        return (
            version if version and not memory.expired(request.as_of or now) and _fits(memory, version, where) else None
        )

    hits = []
    # Twice the limit leaves room for the conversation's boost to change the order.
    for memory, likeness in index.rank(probe, lambda memory: standing(memory) is not None, 2 * request.limit):
        version = standing(memory)
        assert version
        is_here = any(source.conversation_id == request.conversation_id for source in version.sources)
        odds = _SAME_CONVERSATION_ODDS if is_here else 1.0
        hit = memory_hit(memory, version, odds * likeness.score / (1 + (odds - 1) * likeness.score), request.as_of)
        if request.explain:
            hit.explanation = {name: getattr(likeness, name) for name in ("meaning", "words", "situation")}
            hit.explanation["current_conversation"] = float(is_here)
        hits.append(hit)
    return hits


def _fits(memory: Memory, version: Version, where: Filter) -> bool:
    return (
        where.kind in (None, memory.profile.kind)
        and where.admits(memory.profile.labels)
        and where.conversation_id in (None, *(source.conversation_id for source in version.sources))
        and any(map(where.spans, (version.valid_from, *(source.said_at for source in version.sources))))
    )


def _messages(call: Call, fold: Fold, memories: MemoryIndex, probe: Probe, where: Filter, request: Search) -> list[Hit]:
    assert fold.index, "this function is not set to index messages"
    matches = fold.index.messages.search(
        request.query[:QUERY_CHARS],
        probe.vector,
        limit=request.limit,
        where=where,
        conversation_id=request.conversation_id,
        now=request.as_of or call.now,
        messages=fold.state.messages,
        reranker=call.service.models.reranker if request.rerank else None,
    )
    hits = []
    for match in matches:
        hit = message_hit(fold.state.messages[match.id], match.score)
        hit.superseded = any(
            _was_replaced(each, request.as_of) for each in memories.versions_by_message.get(hit.id, ())
        )
        hit.explanation = match.signals if request.explain else None
        hits.append(hit)
    return hits


def _was_replaced(version: Version, by: datetime | None) -> bool:
    return version.status == "superseded" and not (by and version.holds_at(by))
