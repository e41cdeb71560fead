"""`/search`: memories and messages, on one scale."""

from dataclasses import replace
from datetime import datetime

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.ledger.folds import Fold
from steadfact_core.recall.following import message_index
from steadfact_core.recall.memories import MemoryIndex, Probe
from steadfact_core.schemas.replies import Hit, Results
from steadfact_core.schemas.requests import Search
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.paging import runs
from steadfact_core.usecases.recalling.hits import memory_hit, message_hit
from steadfact_core.usecases.recalling.owners import Memories, filter_of, indexed, of_others

QUERY_CHARS = 2_000
"""Only this much of a query is read."""
_SAME_CONVERSATION_ODDS = 2.0
_REPLY_BYTES = 5_000_000
"""So that a reply of long messages stays within Lambda's 6 MB."""


def search(call: Call, request: Search) -> Results:
    encoder = call.service.models.encoder
    [probe] = Probe.of([request.query[:QUERY_CHARS]], encoder)
    where = filter_of(request.filter, request.agent_id, request.as_of)
    others = of_others(call, request.also, where, call.now)
    with call.open() as ledger:
        own = Memories(None, indexed(call, ledger.fold), where, call.now)
        owners = [own, *others] if "memory" in request.types else []
        hits = [hit for memories in owners for hit in _memories(memories, probe, request)]
        if "message" in request.types and not where.kind:
            hits += _messages(call, ledger.fold, own.index, probe, where, request)
    best = sorted(hits, key=lambda hit: -hit.score)[: request.limit]
    return Results(results=next(runs(sorted(best, key=lambda hit: hit.owner is not None), _REPLY_BYTES)))


def _memories(memories: Memories, probe: Probe, request: Search) -> list[Hit]:
    owner, index, where, now = memories.owner, memories.index, memories.where, memories.now

    def standing(memory: Memory) -> Version | None:
        version = memory.version_at(request.as_of) if request.as_of else memory.active
        is_admitted = version and not memory.expired(request.as_of or now) and where.admits_version(memory, version)
        return version if is_admitted else None

    hits = []
    # Twice the limit leaves room for the conversation's boost to change the order.
    for memory, likeness in index.rank(probe, lambda memory: standing(memory) is not None, 2 * request.limit):
        version = standing(memory)
        assert version
        is_here = any(source.conversation_id == request.conversation_id for source in version.sources)
        odds = _SAME_CONVERSATION_ODDS if is_here else 1.0
        hit = memory_hit(
            memory, version, odds * likeness.score / (1 + (odds - 1) * likeness.score), request.as_of, owner
        )
        if request.explain:
            hit.explanation = {name: getattr(likeness, name) for name in ("meaning", "words", "situation")}
            hit.explanation["current_conversation"] = float(is_here)
        hits.append(hit)
    return hits


def _messages(call: Call, fold: Fold, memories: MemoryIndex, probe: Probe, where: Filter, request: Search) -> list[Hit]:
    index, query = message_index(fold), request.query[:QUERY_CHARS]
    where = replace(where, left_out=frozenset(fold.state.unscreened.values()))
    reworded = index.in_first_person(query, where)
    matches = index.search(
        query,
        probe.vector if reworded == query else call.service.models.encoder.encode([reworded])[0],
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
        hit.superseded = any(_was_replaced(each, request.as_of) for _, each in memories.stated_in(hit.id))
        hit.explanation = match.signals if request.explain else None
        hits.append(hit)
    return hits


def _was_replaced(version: Version, by: datetime | None) -> bool:
    return version.status == "superseded" and not (by and version.holds_at(by))
