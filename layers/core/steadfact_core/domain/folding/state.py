"""What a user's commits add up to."""

from datetime import datetime
from typing import cast

from msgspec import Raw, Struct, field, msgpack

from steadfact_core.domain.errors import NotFound
from steadfact_core.domain.folding.packed import PackedMap
from steadfact_core.domain.records.events import Fingerprints
from steadfact_core.domain.records.memories import Instruction, Memory
from steadfact_core.domain.records.messages import Message, in_order_said
from steadfact_core.domain.records.tasks import Decision, Task, UsedTicket
from steadfact_core.domain.records.tombstones import Tombstone


class Messages(PackedMap[Message]):
    holds = Message


class Decisions(PackedMap[tuple[Decision, ...]]):
    holds = tuple[Decision, ...]

    def add(self, message_id: str, decision: Decision) -> None:
        """The earlier ones stay packed, since a long message has thousands."""
        earlier = msgpack.decode(self.packed[message_id], type=tuple[Raw, ...]) if message_id in self else ()
        self[message_id] = (*cast("tuple[Decision, ...]", earlier), decision)


class Tasks(PackedMap[Task]):
    holds = Task


class Withheld(Struct, frozen=True):
    """Words that no reader sees any more, kept until the messages queued before their deletion are judged."""

    text: str
    said_by: datetime
    is_request: bool = False


class Purge(Struct):
    """A deletion whose words are still in earlier commits."""

    opened: int
    tombstones: list[tuple[int, Tombstone]] = field(default_factory=list)
    since: int = 0
    scrubbed: int = 0
    """Commits up to this number are clean."""
    withheld: list[Withheld] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    """The texts of the versions that went, whose echoes plans are to lose."""
    plans_scrubbed: str = ""
    """Packs up to this path are clean."""

    @property
    def last(self) -> int:
        return self.tombstones[-1][0]

    @property
    def is_of_a_draft(self) -> bool:
        return self.tombstones[0][1].draft is not None


class State(Struct):
    revision: int = 0
    basis: int = 0
    """The last commit that could change a judgement. New messages alone do not."""
    last_deletion: int = 0
    last_mark: int = 0
    next_position: int = 0
    encoder: str | None = None
    is_listed: bool = False
    oldest_message: datetime | None = None
    never_store: tuple[str, ...] = ()

    messages: Messages = field(default_factory=Messages)
    conversations: dict[str, list[str]] = field(default_factory=dict)
    decisions: Decisions = field(default_factory=Decisions)
    memories: dict[str, Memory] = field(default_factory=dict)
    instructions: dict[str, Instruction] = field(default_factory=dict)
    ended_scopes: dict[str, int] = field(default_factory=dict)

    open_tasks: dict[str, Task] = field(default_factory=dict)
    ended_tasks: Tasks = field(default_factory=Tasks)
    unjudged: set[str] = field(default_factory=set)
    unembedded: set[str] = field(default_factory=set)
    unembedded_memories: set[str] = field(default_factory=set)
    uncategorised: set[str] = field(default_factory=set)
    unscreened: dict[str, int] = field(default_factory=dict)
    """The messages that nobody may be shown until they have been read for `never_store`, with their positions."""
    screened_to: dict[str, int] = field(default_factory=dict)
    unscreened_memories: set[str] = field(default_factory=set)
    purges: dict[str, Purge] = field(default_factory=dict)

    barred_ids: set[str] = field(default_factory=set)
    fingerprints: Fingerprints = field(default_factory=dict)
    hints: dict[str, frozenset[bytes]] = field(default_factory=dict)
    used_tickets: dict[bytes, UsedTicket] = field(default_factory=dict)

    @property
    def has_work(self) -> bool:
        has_chores = self.unembedded or self.unembedded_memories or self.uncategorised
        return bool(self.open_tasks or self.purges or has_chores or self.has_unscreened)

    @property
    def has_unscreened(self) -> bool:
        return bool(self.unscreened or self.unscreened_memories)

    @property
    def shown_memories(self) -> dict[str, Memory]:
        if not self.unscreened_memories:
            return self.memories
        return {key: memory for key, memory in self.memories.items() if key not in self.unscreened_memories}

    def shown_memory(self, memory_id: str) -> Memory:
        if memory_id in self.unscreened_memories:
            raise NotFound("this memory is not shown until it has been read for the policy's never_store")
        return self.memory(memory_id)

    def shown_message(self, message_id: str) -> Message:
        if message_id in self.unscreened:
            raise NotFound("this message is not shown until it has been read for the policy's never_store")
        return self.message(message_id)

    def is_shown(self, message: Message) -> bool:
        return message.id not in self.unscreened

    def memory(self, memory_id: str) -> Memory:
        if memory_id not in self.memories:
            raise NotFound("this user has no memory with that id")
        return self.memories[memory_id]

    def message(self, message_id: str) -> Message:
        if message_id not in self.messages:
            raise NotFound("this user has no message with that id")
        return self.messages[message_id]

    def task(self, task_id: str) -> Task:
        if not (task := self.open_tasks.get(task_id) or self.ended_tasks.get(task_id)):
            raise NotFound("this user has no task with that id")
        return task

    def keyed(self, key: str, audience: str | None) -> Memory | None:
        wanted = (key, audience)
        return next((m for m in self.memories.values() if (m.profile.key, m.profile.labels.audience) == wanted), None)

    def conversation(self, conversation_id: str) -> list[Message]:
        return in_order_said(self.messages[each] for each in self.conversations.get(conversation_id, ()))

    def waiting(self, task: Task) -> list[str]:
        unjudged, unembedded, unscreened = self.unjudged, self.unembedded, self.unscreened
        return [each for each in task.message_ids if each in unjudged or each in unembedded or each in unscreened]

    def may_scrub(self, task_id: str) -> bool:
        """Not while earlier work may yet turn out to repeat what was deleted, or has a copy of its own to purge."""
        purge = self.purges[task_id]
        if purge.is_of_a_draft:
            return True
        if any((each.since if each.is_of_a_draft else each.opened) < purge.opened for each in self.purges.values()):
            return False
        return not purge.withheld or not self.has_unjudged_before(purge.opened, sparing=task_id)

    def withheld_from(self, queued_at: int, said_at: datetime) -> dict[Withheld, str]:
        """What a statement queued and said then must be compared with, and the task whose purge withholds each."""
        return {
            withheld: task_id
            for task_id, purge in self.purges.items()
            if purge.withheld and self.overtaken(task_id, queued_at)
            for withheld in purge.withheld
            if said_at <= withheld.said_by
        }

    def overtaken(self, task_id: str, queued_at: int) -> bool:
        """Whether this task's deletion went ahead of what was queued then. Its own messages are judged in order."""
        return queued_at < self.purges[task_id].opened and queued_at != self.task(task_id).revision

    def has_unjudged_before(self, revision: int, *, sparing: str) -> bool:
        return any(
            task.revision < revision and (task.draft or not self.unjudged.isdisjoint(task.message_ids))
            for task in self.open_tasks.values()
            if task.id != sparing
        )
