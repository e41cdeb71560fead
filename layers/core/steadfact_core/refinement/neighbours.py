"""The few memories with which a statement is compared."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from steadfact_core.domain.memories import Memory
from steadfact_core.recall.memories import Likeness, MemoryIndex, Probe

_NEAREST = 4
_NEAREST_TO_THE_TALK = 2
_LEAST_RELEVANCE = 0.03
_SHARED_WORDS = 0.5
_RESEMBLES_AT = 0.4
_PULL_OF_THE_LATEST = 0.1


class Neighbour(NamedTuple):
    memory: Memory
    pull: float
    """How likely it is to be the subject, which decides between memories that a statement could equally change."""
    shares_words: bool = False
    resembles: bool = False


def shares_voice(memory: Memory, audiences: Collection[str | None], speaker: str | None) -> bool:
    """Two named speakers never contradict each other, and a private memory never meets a shared one."""
    profile = memory.profile
    return profile.labels.audience in audiences and (not speaker or profile.speaker in (None, speaker))


def neighbours(
    index: MemoryIndex,
    probe: Probe,
    *,
    audiences: Collection[str | None],
    speaker: str | None,
    at: datetime,
    talk: Probe | None = None,
    is_elliptical: bool = True,
) -> list[Neighbour]:
    """Likeliest subject first. An elliptical change names none, so the talk before it and the last memory count too."""

    def comparable(memory: Memory) -> bool:
        stands = memory.active or memory.held or memory.version_at(at)
        return bool(stands) and shares_voice(memory, audiences, speaker) and not memory.expired(at)

    nearest = index.rank(probe, comparable, _NEAREST, floor=_LEAST_RELEVANCE)
    found = {
        memory.id: Neighbour(
            memory, _pull(likeness), likeness.words >= _SHARED_WORDS, likeness.meaning >= _RESEMBLES_AT
        )
        for memory, likeness in nearest
    }
    talked_of = index.rank(talk, comparable, _NEAREST_TO_THE_TALK, floor=_LEAST_RELEVANCE) if talk else []
    pulls = [(memory, _pull(likeness)) for memory, likeness in talked_of]
    if is_elliptical and (others := list(filter(comparable, index.memories.values()))):
        pulls.append((max(others, key=lambda memory: memory.current.last_said), _PULL_OF_THE_LATEST))
    for memory, pull in pulls:
        known = found.get(memory.id, Neighbour(memory, 0.0))
        found[memory.id] = known._replace(pull=known.pull + pull)
    return sorted(found.values(), key=lambda each: -each.pull)


def _pull(likeness: Likeness) -> float:
    """Not the score, which is close to 1 for all the memories that look alike."""
    return max(0.0, likeness.meaning) + likeness.words
