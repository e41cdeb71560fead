"""What is known of a user whatever the task: `GET /profile`, and that part of `/context`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from steadfact_core.domain.filters import Filter
from steadfact_core.domain.records.memories import Memory
from steadfact_core.recall import prominence
from steadfact_core.recall.budget import Claim
from steadfact_core.recall.prominence import rank_of
from steadfact_core.recall.prompt import AROUND_A_MEMORY
from steadfact_core.schemas.replies import UserProfile
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.recalling.draft import Draft
from steadfact_core.usecases.recalling.hits import memory_hit
from steadfact_core.usecases.recalling.owners import Memories

_CLAIMS = {prominence.PINNED: Claim.PINNED, prominence.HEALTH: Claim.VITAL, prominence.DIET: Claim.VITAL}
_WORTH_ANYWAY = {prominence.IDENTITY: 0.02, prominence.PEOPLE: 0.005}
_MOST_OF_A_LESSER_RANK = 12
_MOST_PASSED_OVER = 20


def profile(call: Call, *, agent_id: str | None, max_chars: int) -> UserProfile:
    where, draft = Filter(asker=agent_id), Draft()
    with call.open() as ledger:
        known = [memory for memory in ledger.state.shown_memories.values() if where.admits_now(memory, call.now)]
    known.sort(key=lambda memory: (rank_of(memory), -memory.current.last_said.timestamp()))
    for memory in sorted(filling(known, max_chars), key=lambda memory: (rank_of(memory), label(memory))):
        draft.offer_hit("profile", memory_hit(memory, memory.current, 1.0), 1.0, Claim.BINDING, label(memory))
    fitted = draft.fit(max_chars)
    return UserProfile(profile=fitted.hits["profile"], prompt=fitted.prompt)


def prominent(memories: Memories, max_chars: int) -> Iterable[Memory]:
    """Of another owner only the pinned ones, since a team's health and name are not the user's."""
    index = memories.index
    by_rank = index.prominent.by_rank[: prominence.PINNED + 1 if memories.owner else None]
    latest = [filter(memories.admits, map(index.memories.__getitem__, ids)) for ids in by_rank]
    yield from filling(chain(*latest[: prominence.IDENTITY]), max_chars)
    for of_a_lesser_rank in latest[prominence.IDENTITY :]:
        yield from islice(of_a_lesser_rank, _MOST_OF_A_LESSER_RANK)


def filling(memories: Iterable[Memory], room: int) -> Iterator[Memory]:
    """The first of them that may fit together. One that is too long leaves its room to the next."""
    too_long = 0
    for memory in memories:
        if (size := least_size(memory)) <= room:
            room -= size
            yield memory
        elif (too_long := too_long + 1) > _MOST_PASSED_OVER:
            return


def least_size(memory: Memory) -> int:
    return len(memory.current.text) + AROUND_A_MEMORY


def rank_for(memory: Memory, owner: str | None) -> int:
    return prominence.OTHER if owner and not memory.profile.pinned else rank_of(memory)


def claim_of(rank: int, otherwise: Claim) -> Claim:
    return _CLAIMS.get(rank, otherwise)


def worth_anyway(rank: int) -> float:
    return _WORTH_ANYWAY.get(rank, 0.0)


def label(memory: Memory) -> str:
    """The category that gives it its rank, or else its first, or else its kind."""
    return "pinned" if memory.profile.pinned else prominence.category_of(memory) or memory.profile.kind
