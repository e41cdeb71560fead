"""A tombstone says what is forgotten, in ids and spans and never in words.

The fold and the scrub both ask it what is left of each thing, so that the two cannot disagree.
"""

from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from steadfact_core.domain.records.memories import Instruction, Memory, Profile, Version
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.records.tasks import Decision
from steadfact_core.spans import Span

Labelled = TypeVar("Labelled", Message, Profile, Instruction)


class Tombstone(Struct, frozen=True, omit_defaults=True):
    everything: bool = False
    messages: frozenset[str] = frozenset()
    cuts: dict[str, tuple[Span, ...]] = field(default_factory=dict)
    """Words to overwrite in messages that stay."""
    tool_calls: frozenset[str] = frozenset()
    """Messages among `cuts` that lose their tool calls too."""
    memories: frozenset[str] = frozenset()
    versions: dict[str, frozenset[int]] = field(default_factory=dict)
    """Versions to drop from memories that stay."""
    draft: str | None = None
    """A task whose draft has served its purpose."""
    labels: dict[str, frozenset[bytes]] = field(default_factory=dict)
    """The tags and metadata that memories, and messages among `cuts`, lose, as in `Labels.entries`."""
    spares_memories: bool = False
    """Whether the messages have only grown old, so that memories go on naming them as their sources."""

    def touches(self, message_id: str) -> bool:
        return message_id in self.messages or message_id in self.cuts

    def covers(self, message_id: str, span: Span) -> bool:
        cuts = self.cuts.get(message_id, ())
        return message_id in self.messages or any(start < span[1] and span[0] < end for start, end in cuts)

    def reaches(self, source: Source | None) -> bool:
        return source is not None and self.covers(source.message_id, source.span)

    def unsays(self, source: Source) -> bool:
        return self.reaches(source) and not self.spares_memories

    def drops(self, memory_id: str, number: int) -> bool:
        return memory_id in self.memories or number in self.versions.get(memory_id, ())

    def ends(self, instruction: Instruction) -> bool:
        return self.reaches(instruction.source) or self.reaches(instruction.quoted)

    def hides(self, message_id: str, decision: Decision) -> bool:
        # The record of a spoken deletion outlives its own sentence, so that its task can say what happened.
        if decision.outcome == "forgotten":
            return message_id in self.messages
        return self.covers(message_id, (decision.start, decision.end))

    def rest_of_message(self, message: Message) -> Message | None:
        if message.id in self.messages:
            return None
        if message.id in self.tool_calls:
            message = replace(message, tool_calls=None)
        return self.relabelled(message.without(self.cuts[message.id])) if message.id in self.cuts else message

    def relabelled(self, holder: Labelled) -> Labelled:
        going = self.labels.get(holder.source.message_id if isinstance(holder, Instruction) else holder.id)
        return replace(holder, labels=holder.labels.without(going)) if going else holder

    def rest_of_version(self, memory_id: str, version: Version) -> Version | None:
        if self.drops(memory_id, version.number):
            return None
        sources = tuple(source for source in version.sources if not self.unsays(source))
        return replace(version, sources=sources)

    def rest_of_memory(self, memory: Memory) -> Memory | None:
        if memory.id in self.memories:
            return None
        versions = tuple(filter(None, (self.rest_of_version(memory.id, version) for version in memory.versions)))
        issued = max([memory.issued, *self.versions.get(memory.id, ())])
        return replace(memory, profile=self.relabelled(memory.profile), versions=versions, issued=issued)
