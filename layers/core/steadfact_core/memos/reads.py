"""Searching and listing. Only active versions are shown: MemOS has no word for a held or superseded one."""

from math import ceil

from steadfact_core.domain.records.memories import Memory, MemoryKind
from steadfact_core.memos import items
from steadfact_core.memos.filters import parse_filter
from steadfact_core.memos.items import Data
from steadfact_core.memos.requests import USUAL_RELATIVITY, VIEWS, GetMemory, GetMessage, Read, SearchMemory
from steadfact_core.recall.relevance import concerns_at
from steadfact_core.schemas.requests import Search
from steadfact_core.usecases import paging
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.recalling import searching

_STANDING_RELATIVITY = 0.5
"""A preference that governs every reply concerns every query, so it scores at least this."""


def search_memory(call: Call, request: SearchMemory) -> Data:
    stored = _memories(call)
    admitted = {memory.id: memory for memory in _admitted(stored, request, call)}
    search = Search(
        query=request.query, conversation_id=request.conversation_id, agent_id=request.agent_id, types=["memory"]
    )
    # Every memory is ranked, since MemOS's filter says more than ours can and must apply before the limits.
    hits = searching.search(call, search.model_copy(update={"limit": len(stored)})).results if admitted else []
    bar = concerns_at(len(stored))
    scored = [(_relativity(memory, hit.score, bar), memory) for hit in hits if (memory := admitted.get(hit.id))]
    scored.sort(key=lambda pair: -pair[0])

    def best(kind: MemoryKind, limit: int) -> list[Data]:
        found = [(score, each) for score, each in scored if each.profile.kind == kind and score >= request.relativity]
        return [items.listed(memory) | {"relativity": score} for score, memory in found[:limit]]

    facts, preferences = best("fact", request.memory_limit_number), best("preference", request.preference_limit_number)
    return items.lists({"fact": facts, "preference": preferences})


def list_memories(call: Call, request: GetMemory) -> Data:
    newest_first = _admitted(_memories(call), request, call)[::-1]
    by_kind = {kind: [each for each in newest_first if each.profile.kind == kind] for kind in VIEWS}
    shown = slice((request.page - 1) * request.size, request.page * request.size)
    total = max(map(len, by_kind.values()))
    return {
        **items.lists({kind: list(map(items.listed, memories[shown])) for kind, memories in by_kind.items()}),
        "total": total,
        "size": request.size,
        "current": request.page,
        "pages": ceil(total / request.size),
    }


def get_memory(call: Call, memory_id: str) -> Data:
    with call.open() as ledger:
        return items.detail(ledger.state.shown_memory(memory_id), call.now) | {"user_id": call.user_id}


def recent_messages(call: Call, request: GetMessage) -> Data:
    with call.open() as ledger:
        said = list(filter(ledger.state.is_shown, ledger.state.conversation(request.conversation_id)))
    newest_first = ((paging.START, items.message(each)) for each in reversed(said))
    recent, _ = paging.page(call.owner, "messages", newest_first, request.message_limit_number)
    return {"message_detail_list": recent[::-1]}


def _memories(call: Call) -> list[Memory]:
    with call.open() as ledger:
        return sorted(ledger.state.shown_memories.values(), key=lambda memory: (memory.revision, memory.id))


def _admitted(memories: list[Memory], request: Read, call: Call) -> list[Memory]:
    passes = parse_filter(request.filter, call.now)
    return [
        memory
        for memory in memories
        if request.wants(memory.profile.kind)
        and items.is_live(memory, call.now)
        and memory.profile.labels.is_visible_to(request.agent_id)
        and passes(memory)
    ]


def _relativity(memory: Memory, score: float, bar: float) -> float:
    """Shifts the odds so that our bar for "concerns the query" falls on MemOS's, below which its clients drop a hit."""
    shift = _odds(USUAL_RELATIVITY) / _odds(bar)
    relativity = shift * score / (1 + (shift - 1) * score)
    return round(max(relativity, _STANDING_RELATIVITY) if memory.profile.standing else relativity, 4)


def _odds(probability: float) -> float:
    return probability / (1 - probability)
