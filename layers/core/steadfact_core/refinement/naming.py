"""Which memories a request to forget names."""

from collections.abc import Callable
from typing import NamedTuple

from steadfact_core.domain.memories import Memory
from steadfact_core.recall.memories import MemoryIndex, Probe
from steadfact_judge import Judge

NAMES_AT = 0.8
MAY_NAME_AT = 0.2
_PAGE = 24
_VERSIONS_READ = 3


class Named(NamedTuple):
    memory: Memory
    probability: float
    relevance: float


def name_memories(
    judge: Judge, request: str, index: MemoryIndex, probe: Probe, admits: Callable[[Memory], bool]
) -> list[Named]:
    """The nearest memories, likeliest first. A memory is named when its first version or one of its last is."""
    ranked, named = index.rank(probe, admits, len(index.memories)), []
    for start in range(0, len(ranked), _PAGE):
        page = ranked[start : start + _PAGE]
        texts = list(dict.fromkeys(text for memory, _ in page for text in _texts(memory)))
        odds = dict(zip(texts, judge.names(request, texts), strict=True))
        named += [Named(memory, max(map(odds.__getitem__, _texts(memory))), like.score) for memory, like in page]
        if max(odds.values()) < NAMES_AT:  # a person or a topic may have any number of memories
            break
    return sorted(named, key=lambda each: -each.probability)


def _texts(memory: Memory) -> list[str]:
    return [version.text for version in (memory.versions[0], *memory.versions[1 - _VERSIONS_READ :])]
