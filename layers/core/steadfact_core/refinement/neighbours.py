"""The few memories with which a statement is compared."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import Memory
from steadfact_core.recall.memories import Likeness, MemoryIndex, Probe

_SHORTLIST = 32
_NEAREST = 2
_NEAREST_TO_A_CHANGE = 7
_NEAREST_TO_THE_TALK = 2


class Neighbour(NamedTuple):
    memory: Memory
    pull: float
    """How likely it is to be the subject, which decides between memories that a statement could equally change."""
    is_named: bool = False
    """Whether the statement has its words, or names a subject that is near it."""
    resembles: bool = False


@dataclass(frozen=True)
class Clues:
    """What is known of a statement's subject."""

    probe: Probe
    categories: Collection[str] = ()
    may_change: bool = True
    """A repeat or a bare contradiction resembles its memory. A change ("sold the bike") need not."""
    is_elliptical: bool = True
    talk: Probe | None = None
    """What was said just before an elliptical statement."""


def shares_voice(memory: Memory, audiences: Collection[str | None], speaker: str | None) -> bool:
    """Two named speakers never contradict each other, and a private memory never meets a shared one."""
    profile = memory.profile
    return profile.labels.audience in audiences and (not speaker or profile.speaker in (None, speaker))


def neighbours(
    index: MemoryIndex, clues: Clues, *, audiences: Collection[str | None], speaker: str | None, at: datetime
) -> list[Neighbour]:
    """Likeliest subject first. An elliptical change names none, so the talk before it and the last memory count too."""

    def comparable(memory: Memory) -> bool:
        stands = memory.active or memory.held or memory.version_at(at)
        return bool(stands) and shares_voice(memory, audiences, speaker) and not memory.expired(at)

    shortlist = [_neighbour(*each, clues) for each in index.rank(clues.probe, comparable, _SHORTLIST)]
    nearest = sorted(shortlist, key=lambda each: -each.pull)[: _NEAREST_TO_A_CHANGE if clues.may_change else _NEAREST]
    found = {each.memory.id: each for each in nearest}
    talked_of = index.rank(clues.talk, comparable, _NEAREST_TO_THE_TALK) if clues.talk else []
    pulls = [(memory, _pull(likeness)) for memory, likeness in talked_of]
    if clues.may_change and clues.is_elliptical and (others := list(filter(comparable, index.memories.values()))):
        pulls.append((max(reversed(others), key=lambda memory: memory.current.last_said), policy.PULL_OF_THE_LATEST))
    listed = {each.memory.id: each for each in shortlist}
    for memory, pull in pulls:
        known = found.get(memory.id) or listed.get(memory.id) or Neighbour(memory, 0.0)
        found[memory.id] = known._replace(pull=known.pull + pull)
    return sorted(found.values(), key=lambda each: -each.pull)


def _neighbour(memory: Memory, likeness: Likeness, clues: Clues) -> Neighbour:
    shares_category = any(each in clues.categories for each in memory.profile.categories or ())
    pull = _pull(likeness) + policy.PULL_OF_A_CATEGORY * shares_category
    is_named = likeness.words >= policy.SHARED_WORDS or (pull >= policy.NEAR_AT and not clues.is_elliptical)
    return Neighbour(memory, pull, is_named, likeness.meaning >= policy.RESEMBLES_AT)


def _pull(likeness: Likeness) -> float:
    """Not the score, which is close to 1 for all the memories that look alike."""
    return max(0.0, likeness.meaning) + likeness.words
