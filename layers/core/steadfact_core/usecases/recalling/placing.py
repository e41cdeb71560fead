"""Which part of `/context` each of an owner's memories belongs in, and what it is worth there."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import Memory
from steadfact_core.recall.budget import LIKELY, Claim, is_worth_its_room
from steadfact_core.recall.memories import Need
from steadfact_core.recall.relevance import concerns_at
from steadfact_core.recall.subjects import subject
from steadfact_core.schemas.replies import Hit
from steadfact_core.schemas.requests import AskContext, Part
from steadfact_core.usecases.recalling import profile
from steadfact_core.usecases.recalling.hits import memory_hit
from steadfact_core.usecases.recalling.owners import Memories

_MAX_ITEMS = 12
_MAX_STANDING = 20
_UNFORESEEN = 0.15
"""The chance that a task needs a memory for a reason that no model sees, which all the memories share."""


class Placed(NamedTuple):
    part: Part
    hit: Hit
    worth: float
    claim: Claim
    label: str | None


class _Weighed(NamedTuple):
    memory: Memory
    rank: int
    worth: float


def place(
    memories: Memories, needed: Sequence[Need], lent: Mapping[str, float], request: AskContext, query: str
) -> Iterator[Placed]:
    """Each goes in the first included part that takes it. `lent` is the worth of the quotes that state it."""
    index, owner, include = memories.index, memories.owner, request.include
    needs = {need.memory.id: need for need in needed}
    seen: set[str] = set()

    def unplaced(candidates: Collection[Memory]) -> list[Memory]:
        return list({memory.id: memory for memory in candidates if memory.id not in seen}.values())

    def weighed(memory: Memory) -> _Weighed:
        chance, rank = needs[memory.id].chance if memory.id in needs else 0.0, profile.rank_for(memory, owner)
        anyway = profile.worth_anyway(rank) + _UNFORESEEN / len(index.memories)
        return _Weighed(memory, rank, max(chance, lent.get(memory.id, 0.0)) + anyway)

    def placed(part: Part, candidate: _Weighed, claim: Claim, label: str | None = None) -> Placed:
        memory, rank, worth = candidate
        seen.add(memory.id)
        score = 1.0 if part == "standing" else needs[memory.id].score if memory.id in needs else 0.0
        hit = memory_hit(memory, memory.current, score, owner=owner)
        hit.about = subject(memory, query) if part != "standing" and len(memory.versions) > 1 else None
        return Placed(part, hit, worth, profile.claim_of(rank, claim), label)

    if "items" in include:
        concerned = _concerned(needed, len(index.memories))
        yield from (placed("items", weighed(memory), Claim.BINDING) for memory in concerned)
    if "standing" in include:
        always = unplaced(list(filter(memories.admits, index.prominent.standing.values())))
        latest = nlargest(_MAX_STANDING, always, key=lambda memory: memory.current.last_said)
        yield from (placed("standing", weighed(memory), Claim.BINDING, "always applies") for memory in latest)
    if "profile" in include:
        stated = filter(memories.admits, (index.memories[each] for each in lent if each in index.memories))
        rest = unplaced([*profile.prominent(memories, request.max_chars), *(need.memory for need in needed), *stated])
        for each in _with_a_chance(list(map(weighed, rest)), request.max_chars):
            yield placed("profile", each, Claim.NONE, profile.label(each.memory))


def _with_a_chance(candidates: Sequence[_Weighed], room: int) -> list[_Weighed]:
    """Those that the budget might take, by rank. A large user has hundreds more, and a line takes time to word."""
    ranked = sorted(candidates, key=lambda each: (profile.claim_of(each.rank, Claim.NONE), -each.worth))
    worthy = (
        memory
        for memory, rank, worth in ranked
        if profile.claim_of(rank, Claim.NONE) < Claim.NONE or is_worth_its_room(worth, profile.least_size(memory))
    )
    fitting = {memory.id for memory in profile.filling(worthy, room)}
    return sorted(
        (each for each in ranked if each.memory.id in fitting or each.worth >= LIKELY), key=attrgetter("rank")
    )


def _concerned(needed: Sequence[Need], among: int) -> list[Memory]:
    """Those that resemble the task, less the ones that are far less likely to be needed than another."""
    alike = [need for need in needed if need.score >= concerns_at(among)]
    likely = [need for need in alike if need.chance >= policy.ITEM_BESIDE_THE_LIKELIEST * needed[0].chance]
    return [need.memory for need in likely[:_MAX_ITEMS]]
