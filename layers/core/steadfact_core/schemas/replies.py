"""What callers get. Messages, memories and instructions also come back in an import, so they carry limits too."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from steadfact_core.schemas.fields import (
    MAX_MESSAGE_CHARS,
    MAX_NAME_CHARS,
    MAX_TOOL_CALL_BYTES,
    MAX_TOOL_CALL_DEPTH,
    DerivedTime,
    Many,
    Metadata,
    Name,
    Record,
    Tags,
    Time,
    VersionNumber,
    json_within,
)

Status = Literal["PASS", "FAIL", "INCONCLUSIVE", "ERROR"]
Kind = Literal["preference", "fact", "once", "discussion", "passing", "forget"]

_GROWTH = 4
"""Redaction and dates may have lengthened the text that we keep."""
_MAX_FINDINGS = 100
_MAX_INNER_ITEMS = 10_000
"""More decisions of one message, or versions of one memory, than fit a reply."""
Stored = Annotated[str, Field(max_length=_GROWTH * MAX_MESSAGE_CHARS)]
Caption = Annotated[str, Field(max_length=_GROWTH * MAX_NAME_CHARS)]
Offset = Annotated[int, Field(ge=0, le=_GROWTH * MAX_MESSAGE_CHARS)]
StoredCalls = Annotated[
    Many[dict[str, Any]], json_within(size=_GROWTH * MAX_TOOL_CALL_BYTES, depth=MAX_TOOL_CALL_DEPTH)
]


def _few(findings: object) -> object:
    # pydantic would find fault with every entry before it counted them.
    if isinstance(findings, dict) and len(findings) > _MAX_FINDINGS:
        raise ValueError(f"it must have at most {_MAX_FINDINGS} entries")
    return findings


class Problem(BaseModel):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


class Finding(Record):
    status: Status
    probability: float = Field(ge=0, le=1, description="The probability of yes.")


class Decision(Record):
    message_id: Name | None = None
    start: Offset = 0
    end: Offset = 0
    text: Stored | None = Field(None, description="The statement, read from its message.")
    kind: Kind
    findings: Annotated[dict[Name, Finding], BeforeValidator(_few)] = {}
    outcome: Literal[
        "added", "updated", "joined", "held", "backfilled", "instruction", "history", "forgotten", "refused"
    ]
    reason: Caption
    memory_id: Name | None = None
    version: VersionNumber | None = None
    candidates: Many[Name] = Field([], description="The memories that a request to forget deleted, or may mean.")


class Receipt(BaseModel):
    """What a deletion removed."""

    task_id: str | None = None
    memories: int = 0
    versions: int = 0
    messages: int = 0
    sentences: int = Field(0, description="Sentences overwritten in messages that stay.")
    instructions: int = 0
    plans: int = 0


class Usage(BaseModel):
    turns: int = Field(description="The user's turns that were read. One that was read again counts again.")
    turns_sent: int = Field(description="Those of them that the hosted judge was asked to read.")
    input_tokens: int
    output_tokens: int


class Task(BaseModel):
    task_id: str
    status: Literal["queued", "running", "completed", "failed"]
    error: str | None = None
    created_at: datetime
    message_ids: list[str] = []
    decisions: list[Decision] = []
    more_decisions: int = Field(0, description="How many did not fit this reply. Each message has its own.")
    receipt: Receipt | None = None
    usage: Usage | None = Field(None, description="With a hosted judge: what it was asked, failed attempts included.")


class Labelled(Record):
    agent_id: Name | None = None
    visibility: Literal["user", "agent"] = "user"
    tags: Tags = []
    metadata: Metadata = {}


class Message(Labelled):
    id: Name
    conversation_id: Name
    role: Literal["user", "assistant", "system", "tool"]
    content: Stored = Field(description="Forgotten characters read as █.")
    partly_forgotten: bool = Field(False, description="Without this, a █ is the speaker's own.")
    name: Name | None = None
    chat_time: Time
    utc_offset: int = Field(0, gt=-1440, lt=1440, description="Minutes east of UTC in the speaker's own time.")
    recorded_at: Time
    scope_id: Name | None = None
    tool_call_id: Name | None = None
    tool_calls: StoredCalls | None = None
    refined: bool = Field(True, description="False while it waits for the judge.")
    decisions: Many[Decision] = Field([], max_length=_MAX_INNER_ITEMS)
    more_decisions: int = Field(0, description="How many did not fit this reply.")


class Source(Record):
    """The characters of a message's `content` that stated something."""

    message_id: Name
    start: Offset
    end: Offset
    said_at: Time
    conversation_id: Name


class Version(Record):
    version: VersionNumber
    text: Stored
    value: Name | None = Field(None, description="The one of the memory's `choices` that it states.")
    status: Literal["active", "superseded", "held", "rejected"]
    reason: Caption
    valid_from: DerivedTime
    valid_to: DerivedTime | None = None
    recorded_at: Time
    source: Caption
    message_ids: Many[Name] = []
    sources: Many[Source] = []
    worded_by: Name | None = Field(None, description="The message whose words the text holds.")
    quoted: Source | None = Field(None, description="The turn that it answered, when the text includes that.")
    subject: Stored | None = Field(None, description="Words from an earlier version that head the text.")


class Memory(Labelled):
    id: Name
    kind: Literal["preference", "fact"]
    key: Name | None = None
    title: Caption | None = None
    speaker: Name | None = None
    standing: bool = False
    categories: Tags = Field([], description="What it concerns, such as health or work.")
    choices: Tags = []
    expires_at: DerivedTime | None = None
    expired: bool = Field(False, description="Whether `expires_at` has passed, so that it is no longer recalled.")
    pinned: bool = False
    versions: Many[Version] = Field(min_length=1, max_length=_MAX_INNER_ITEMS)
    more_versions: int = Field(0, description="How many old versions did not fit this reply. An export has them all.")
    continued: bool = Field(False, description="In an export: these are older versions of the memory before.")

    @property
    def active(self) -> Version | None:
        return next((version for version in self.versions if version.status == "active"), None)


class Instruction(Labelled):
    id: Name
    text: Stored
    source: Source
    quoted: Source | None = None
    speaker: Name | None = None
    scope_id: Name | None = None
    everywhere: bool = False
    expires_at: DerivedTime


class Hit(BaseModel):
    type: Literal["memory", "instruction", "pending", "message"]
    id: str
    version: int | None = None
    text: str
    score: float = Field(ge=0, le=1)
    message_ids: list[str]
    said_at: datetime
    conversation_id: str | None = None
    speaker: str | None = None
    role: str | None = None
    in_reply_to: str | None = Field(None, description="In `history`: the question that the passage answers.")
    owner: str | None = Field(None, description="The one of `also` whose memory it is; null for the user's own.")
    kind: Literal["preference", "fact"] | None = None
    categories: list[str] = []
    pinned: bool = False
    key: str | None = None
    title: str | None = None
    about: str | None = Field(None, description="The query's words for a subject that only an earlier version names.")
    value: str | None = None
    tags: list[str] = []
    expires_at: datetime | None = None
    contested_by: list[int] | None = Field(None, description="The numbers of the held versions that dispute it.")
    superseded: bool = Field(False, description="For a message: something that it stated has since been replaced.")
    explanation: dict[str, float] | None = None


class Results(BaseModel):
    results: list[Hit]


class Notice(BaseModel):
    """What the assistant should say or ask."""

    type: Literal["confirm_memory", "confirm_forget", "forgotten"]
    text: str
    memory_ids: list[str] = []


class Context(BaseModel):
    items: list[Hit]
    standing: list[Hit]
    notices: list[Notice] = []
    profile: list[Hit] = []
    history: list[Hit] = []
    prompt: str
    unrefined: int
    revision: int


class UserProfile(BaseModel):
    profile: list[Hit]
    prompt: str


class MemoryPage(BaseModel):
    memories: list[Memory]
    cursor: str | None


class MessagePage(BaseModel):
    messages: list[Message]
    cursor: str | None


class Preview(BaseModel):
    """What `POST /forget` would delete if it were given these ids."""

    memory_ids: list[str]
    message_ids: list[str] = Field(description="The messages that stated them, which lose those sentences.")
    memories: list[Memory]


class Compared(BaseModel):
    text: str
    source: str
    id: str | None = None
    version: int | None = None


class Assessment(BaseModel):
    status: Status
    findings: dict[str, Finding]
    kind: Kind | None
    supersedes: list[int]
    duplicates: list[int]
    disputes: list[int]
    existing: list[Compared]
    error: str | None
    judge: str


class NotAdmitted(Assessment):
    """A problem document that is also the assessment, whose verdict takes the place of `status`."""

    type: str = "about:blank"
    title: str = "Conflict"
    detail: str
