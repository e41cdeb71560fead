"""Which memories a request to forget names."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import NamedTuple

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import Memory
from steadfact_core.forgetting.doubts import is_spelt_out
from steadfact_core.recall.memories import MemoryIndex, Probe
from steadfact_core.spans import BLANK, Span
from steadfact_core.text.commands import Command
from steadfact_core.text.words import whole_words
from steadfact_judge import Judge

_PAGE = 24
_VERSIONS_READ = 3
_NEAR = 2
_BYTES_AROUND = 300


class Named(NamedTuple):
    memory: Memory
    probability: float
    relevance: float
    is_near: bool
    """Whether the encoder or the request's own words bear the judge out."""


def name_memories(
    judge: Judge, request: str, index: MemoryIndex, probe: Probe, admits: Callable[[Memory], bool]
) -> list[Named]:
    """The nearest memories, likeliest first. A memory is named when its first version or one of its last is."""
    ranked, named = index.rank(probe, admits, len(index.memories)), []
    nearest = {memory.id for memory, _ in nlargest(_NEAR, ranked, key=lambda each: each.likeness.meaning)}
    for start in range(0, len(ranked), _PAGE):
        page = ranked[start : start + _PAGE]
        texts = list(dict.fromkeys(text for memory, _ in page for text in _texts(memory)))
        odds = dict(zip(texts, judge.names(request, texts), strict=True))
        named += [
            Named(
                memory, max(map(odds.__getitem__, _texts(memory))), like.score, like.words > 0 or memory.id in nearest
            )
            for memory, like in page
        ]
        if max(odds.values()) < policy.NAMES_AT:  # a person or a topic may have any number of memories
            break
    return sorted(named, key=lambda each: -each.probability)


def in_its_setting(message: str, command: Span) -> str:
    """With as many of the words around it as the judge can read."""
    before = message[: command[0]].encode()[-_BYTES_AROUND:].decode(errors="ignore")
    after = message[command[1] :].encode()[:_BYTES_AROUND].decode(errors="ignore")
    return " ".join(f"{before}{message[slice(*command)]}{after}".replace(BLANK, " ").split())


def meant_memories(command: Command, likeliest: Sequence[Named]) -> list[Memory]:
    """Those that the judge is sure of. The less the encoder and the words bear it out, the surer it must be."""
    namings = [_naming(command, each) for each in likeliest]
    if command.topic is not None:
        return [likeliest[at].memory for at in policy.swept(namings)]
    return [likeliest[at].memory for at in policy.surely_named(namings, several=command.names_several)]


def _naming(command: Command, named: Named) -> policy.Naming:
    text = named.memory.current.text
    said, topic = _terms(text), _terms(command.topic or "")
    return policy.Naming(
        1.0 if is_spelt_out(command.what, text) else named.probability,
        shared_words=len(said & _terms(command.what)),
        has_the_topic=bool(topic) and topic <= said,
        is_near=named.is_near,
    )


def _terms(text: str) -> set[str]:
    return {word.term for word in whole_words(text)}


def _texts(memory: Memory) -> list[str]:
    return [version.text for version in (memory.versions[0], *memory.versions[1 - _VERSIONS_READ :])]
