"""What a policy would remove from a store: the worker's own steps, played on a copy of each user's state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from steadfact_core.backends import Backend
from steadfact_core.clock import Clock
from steadfact_core.domain.folding import fold
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Commit, Event
from steadfact_core.domain.records.messages import Labels, Message
from steadfact_core.domain.restrictions import tightening
from steadfact_core.domain.retention import Retention
from steadfact_core.forgetting.expiring import expire
from steadfact_core.forgetting.leaving_out import leave_out
from steadfact_core.forgetting.reach import every_version
from steadfact_core.ledger.ledger import Ledger
from steadfact_core.models import Models
from steadfact_core.refinement import screening
from steadfact_core.settings import Settings
from steadfact_core.spans import BLANK

_TASK = "rehearsal"
_BLANKS = re.compile(f"{BLANK}+")


@dataclass(frozen=True)
class Losses:
    messages: int
    """Those that would go whole."""
    versions: list[str]
    """The texts of the memories' versions that would go."""
    words: list[str]
    """What would be taken out of messages that stay, tool calls included."""
    labels: list[str]

    def __bool__(self) -> bool:
        return bool(self.messages or self.versions or self.words or self.labels)


def rehearse(backend: Backend, settings: Settings, models: Models, owner: Owner, clock: Clock) -> Losses:
    # A ledger of its own, whose state nobody else will read.
    with Ledger(backend, clock, cache_bytes=0, load_follower=None).open(owner) as ledger:
        state = ledger.state
    messages, memories = list(state.messages.values()), list(state.memories.values())
    now = clock.now()
    while events := _next_step(state, settings, models, now):
        fold.apply(state, Commit(state.revision + 1, now, tuple(events)))
        state.purges.clear()

    left = {(memory.id, version.number) for memory, version in every_version(state.memories.values())}
    staying = [(each, state.messages[each.id]) for each in messages if each.id in state.messages]
    relabelled = [(before.labels, after.labels) for before, after in staying]
    relabelled += [(m.profile.labels, state.memories[m.id].profile.labels) for m in memories if m.id in state.memories]
    return Losses(
        messages=len(messages) - len(staying),
        versions=[v.text for memory, v in every_version(memories) if (memory.id, v.number) not in left],
        words=[words for before, after in staying for words in _lost_words(before, after)],
        labels=sorted({text for before, after in relabelled for text in _lost_labels(before, after)}),
    )


def _next_step(state: State, settings: Settings, models: Models, now: datetime) -> Sequence[Event]:
    retention = Retention(settings.retain_messages, settings.retain_memories)
    if events := tightening(state, settings.never_store):
        return events
    if state.unscreened_memories:
        return leave_out(state, screening.of_memories(state, sorted(state.unscreened_memories))(models), _TASK, now)
    if (events := expire(state, retention, _TASK, now, new_salt=b"")) or not state.unscreened:
        return events
    return leave_out(state, screening.of_messages(state, state.unscreened)(models), _TASK, now)


def _lost_words(before: Message, after: Message) -> Iterator[str]:
    runs = (before.content[slice(*run.span())].replace(BLANK, "") for run in _BLANKS.finditer(after.content))
    yield from filter(None, runs)
    if before.tool_calls and not after.tool_calls:
        yield before.tool_calls


def _lost_labels(before: Labels, after: Labels) -> set[str]:
    return set(before.entries().values()) - set(after.entries().values()) if before != after else set()
