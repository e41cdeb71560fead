"""Everything that can happen to a user's ledger. The names and the order of fields are the stored format.

Each event is about one subject, so that forgetting can remove it without disturbing its neighbours.
"""

from datetime import datetime

from msgspec import Struct

from steadfact_core.domain.records.memories import Instruction, Profile, Vector, Version, VersionStatus
from steadfact_core.domain.records.messages import Message, Source
from steadfact_core.domain.records.tasks import Decision, Ruling, Task, Ticket, Usage
from steadfact_core.domain.records.tombstones import Tombstone

Fingerprints = dict[bytes, dict[bytes, datetime]]
"""For each salt, the digests of forgotten statements, each with the time up to which it is barred."""


class _Event(Struct, frozen=True, array_like=True, tag=True):
    pass


class Said(_Event, frozen=True):
    message: Message
    infer: bool


class Embedded(_Event, frozen=True):
    message_id: str
    vector: Vector


class Decided(_Event, frozen=True):
    message_id: str
    decision: Decision


class Judged(_Event, frozen=True):
    """Every statement of the message has its decision."""

    message_id: str


class Described(_Event, frozen=True):
    profile: Profile


class Stated(_Event, frozen=True):
    memory_id: str
    version: Version


class Repeated(_Event, frozen=True):
    memory_id: str
    number: int
    source: Source


class Moved(_Event, frozen=True):
    memory_id: str
    number: int
    status: VersionStatus
    reason: str
    valid_from: datetime
    valid_to: datetime | None


class VersionEmbedded(_Event, frozen=True):
    memory_id: str
    number: int
    vector: Vector


class EncoderChosen(_Event, frozen=True):
    name: str


class Instructed(_Event, frozen=True):
    instruction: Instruction


class ScopeEnded(_Event, frozen=True):
    scope_id: str


class Accepted(_Event, frozen=True):
    task: Task


class Attempted(_Event, frozen=True):
    task_id: str
    attempts: int


class Spent(_Event, frozen=True):
    task_id: str
    usage: Usage
    """The task's total so far."""


class Ended(_Event, frozen=True):
    task_id: str
    error: str | None = None
    ruling: Ruling | None = None


class Retried(_Event, frozen=True):
    task_id: str


class Ticketed(_Event, frozen=True):
    ticket: Ticket
    subject_id: str


class Forgotten(_Event, frozen=True):
    """Opens the task's purge, or adds to it."""

    task_id: str
    tombstone: Tombstone
    since: int
    """The first commit that may hold any of it."""
    next_position: int = 0
    """Kept here because the scrub removes the messages from which it is counted."""
    said_by: datetime | None = None
    """When a fact is forgotten, not only a message: queued paraphrases said by this time go with it."""
    request: Source | None = None
    stated: tuple[Source, ...] = ()
    """Statements that made no memory, and whose echoes plans are to lose all the same."""


class Barred(_Event, frozen=True):
    """These are not to be stored again."""

    message_ids: frozenset[str]
    fingerprints: Fingerprints
    hints: dict[str, frozenset[bytes]] = {}
    """For the message that asked, short digests of the words that replies to it are not to repeat."""


class Scrubbed(_Event, frozen=True):
    task_id: str
    through: int
    pack: str = ""
    """The last of the plans' packs that is clean, while the purge is still among those."""


class Erased(_Event, frozen=True):
    pass


class Listed(_Event, frozen=True):
    """The project's directory has the user's id. The ledger never does."""


class Restricted(_Event, frozen=True):
    """From now on, whatever is stored is screened for these. If one is new, so is all that was stored before."""

    never_store: tuple[str, ...]


class Suspected(_Event, frozen=True):
    """These are to be screened. A new message is without this."""

    message_ids: tuple[str, ...] = ()
    memory_ids: tuple[str, ...] = ()


class Screened(_Event, frozen=True):
    message_id: str
    through: int | None = None
    """How far a long message has been read. None once all of it has."""


class MemoryScreened(_Event, frozen=True):
    memory_id: str


Event = (
    Said
    | Embedded
    | Decided
    | Judged
    | Described
    | Stated
    | Repeated
    | Moved
    | VersionEmbedded
    | EncoderChosen
    | Instructed
    | ScopeEnded
    | Accepted
    | Attempted
    | Spent
    | Ended
    | Retried
    | Ticketed
    | Forgotten
    | Barred
    | Scrubbed
    | Erased
    | Listed
    | Restricted
    | Suspected
    | Screened
    | MemoryScreened
)


class Commit(Struct, frozen=True):
    number: int
    at: datetime
    events: tuple[Event, ...]
    marked: bool = False
    """Whether it was entered in the sweeper's index."""


def makes_work(event: Event) -> bool:
    match event:
        case Accepted(task):
            return task.status == "queued"
        case Stated(_, version):
            return version.vector is None
        case Described(profile):
            return profile.categories is None
    return isinstance(event, Said | Retried | Forgotten | EncoderChosen | Restricted | Suspected)


def deletes(event: Event) -> bool:
    """Whether it outdates snapshots. None is taken while a draft waits, so discarding a draft does not."""
    return isinstance(event, Forgotten) and event.tombstone.draft is None
