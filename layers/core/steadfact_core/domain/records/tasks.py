"""Work that was accepted, and what was decided while doing it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from steadfact_core.domain.records.memories import MemoryKind, Profile

TaskKind = Literal["messages", "feedback", "memory", "deletion"]
TaskStatus = Literal["queued", "running", "completed", "failed"]
StatementKind = Literal["preference", "fact", "once", "discussion", "passing", "forget"]
Outcome = Literal["added", "updated", "joined", "held", "backfilled", "instruction", "history", "forgotten", "refused"]


class Finding(Struct, frozen=True, array_like=True, gc=False):
    criterion: str
    status: Literal["PASS", "FAIL", "INCONCLUSIVE", "ERROR"]
    probability: float


class Decision(Struct, frozen=True, array_like=True, gc=False):
    """What became of one statement. It points into its message and holds none of its words."""

    start: int
    end: int
    kind: StatementKind
    outcome: Outcome
    reason: str
    findings: tuple[Finding, ...] = ()
    memory_id: str | None = None
    version: int | None = None
    candidates: tuple[str, ...] = ()
    """The memories that a request to forget deleted, or that it may mean."""


class Draft(Struct, frozen=True, array_like=True, gc=False):
    """A memory written through the API, which waits for the judge."""

    profile: Profile
    text: str
    origin: str
    kind: MemoryKind | None = None
    value: str | None = None
    valid_from: datetime | None = None
    pinned: bool | None = None
    is_a_trial: bool = False
    """Whether it is only to be screened, for an edit that waits for the answer."""


class Ruling(Struct, frozen=True, array_like=True, gc=False):
    """What became of a draft, with enough of the assessment to explain a refusal."""

    decision: Decision
    judge: str = ""
    compared: tuple[tuple[str, int], ...] = ()
    supersedes: tuple[int, ...] = ()
    duplicates: tuple[int, ...] = ()
    disputes: tuple[int, ...] = ()


class Receipt(Struct, frozen=True, array_like=True, gc=False):
    memories: int = 0
    versions: int = 0
    messages: int = 0
    sentences: int = 0
    instructions: int = 0
    plans: int = 0


class Usage(Struct, frozen=True, array_like=True, gc=False):
    """What a hosted judge was asked, failed attempts included."""

    turns: int = 0
    turns_sent: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Task(Struct, frozen=True, array_like=True, gc=False):
    id: str
    kind: TaskKind
    revision: int
    created_at: datetime
    status: TaskStatus = "queued"
    message_ids: tuple[str, ...] = ()
    live: bool = True
    """Whether someone is talking now, as against a backlog of old messages."""
    attempts: int = 0
    """Tries begun since it last made progress."""
    error: str | None = None
    draft: Draft | None = None
    ruling: Ruling | None = None
    receipt: Receipt | None = None
    usage: Usage | None = None


class Ticket(Struct, frozen=True, array_like=True, gc=False):
    """Digests of an Idempotency-Key and of the request that came with it."""

    key: bytes
    request: bytes


class UsedTicket(Struct, frozen=True, array_like=True, gc=False):
    """What a ticket was used for. A repeated request is answered afresh from the id, so no reply is ever stored."""

    request: bytes
    subject_id: str
    issued_at: datetime
