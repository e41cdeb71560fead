"""Gives categories to memories that have none yet. Nothing else about a stored memory is judged again."""

from collections.abc import Sequence

from msgspec.structs import replace

from steadfact_core.domain import policy
from steadfact_core.domain.records.events import Described, Event
from steadfact_core.domain.records.memories import Memory
from steadfact_judge import Reader, Turn
from steadfact_judge.reader import gist

_CHARS_READ = 800


def categorise(memories: Sequence[Memory], tagger: Reader) -> list[Event]:
    events: list[Event] = []
    found = tagger.read([Turn.alone(memory.current.text[:_CHARS_READ]) for memory in memories])
    for memory, statements in zip(memories, found, strict=True):
        lasting = [each for each in statements if each.reading.durable >= policy.LASTING_AT] or [gist(statements)]
        names = dict.fromkeys(name for each in lasting for name in policy.categories(each.reading.categories))
        events.append(Described(replace(memory.profile, categories=tuple(names))))
    return events
