"""What callers send."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, Field, StrictBool, TypeAdapter, model_validator

from steadfact_core.schemas.fields import (
    MAX_MESSAGE_CHARS,
    MAX_MESSAGES,
    MAX_TEXT_PARTS,
    MAX_TOOL_CALL_BYTES,
    MAX_TOOL_CALL_DEPTH,
    Ids,
    LongText,
    Many,
    Metadata,
    Name,
    Request,
    Tags,
    Text,
    Time,
    VersionNumber,
    json_within,
)

Mode = Literal["async", "sync"]
Part = Literal["items", "standing", "notices", "profile", "history"]
Also = Annotated[
    Many[Annotated[str, Field(min_length=1, max_length=128)]],
    Field(max_length=4, description="More owners of this project, whose memories are read as well."),
]
DEFAULT_PROMPT_CHARS, MAX_PROMPT_CHARS = 8_000, 1_000_000


TextType = Literal["text", "input_text", "output_text"]
MediaType = Literal[
    "image", "image_url", "input_image", "audio", "input_audio", "video", "video_url", "file", "input_file", "document"
]


class TextPart(Request):
    type: TextType = "text"
    text: str


class MediaPart(BaseModel):
    """A picture, a sound or a file, with any other fields. Only its kind is stored, as in "[image]"."""

    type: MediaType

    @property
    def text(self) -> str:
        return f"[{self.type.removeprefix('input_').removesuffix('_url')}]"


def _by_its_type(part: object) -> object:
    if isinstance(part, MediaPart):
        return part
    given = part.get("type") if isinstance(part, dict) else None
    if given in get_args(MediaType):
        return MediaPart.model_validate(part)
    if given not in (None, *get_args(TextType)):
        raise ValueError(f"its type must be one of {', '.join(get_args(TextType) + get_args(MediaType))}")
    return TextPart.model_validate(part)


_Plain = Annotated[str, Field(max_length=MAX_MESSAGE_CHARS)]
_Part = Annotated[MediaPart | TextPart, BeforeValidator(_by_its_type)]
_Parts = Annotated[Many[_Part], Field(max_length=MAX_TEXT_PARTS)]
_FORMS: dict[type, TypeAdapter[Any]] = {str: TypeAdapter(_Plain), list: TypeAdapter(_Parts)}


def _in_its_form(content: object) -> object:
    """Left to itself, a union also reports why the value is not of the form that was never meant."""
    if type(content) not in _FORMS:
        raise ValueError("it must be text, or a list of parts")
    return _FORMS[type(content)].validate_python(content)


ToolCalls = Annotated[Many[dict[str, Any]], json_within(size=MAX_TOOL_CALL_BYTES, depth=MAX_TOOL_CALL_DEPTH)]


class NewMessage(Request):
    role: Literal["user", "assistant", "system", "tool"]
    content: Annotated[_Plain | _Parts, BeforeValidator(_in_its_form)] = ""
    id: Name | None = Field(None, description="Unique within the user. It makes a resend harmless.")
    name: Name | None = Field(None, description="The speaker.")
    chat_time: Time | None = Field(None, description="When it was said; now by default.")
    tool_calls: ToolCalls | None = None
    tool_call_id: Name | None = None

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else "\n".join(part.text for part in self.content)

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if "content" not in self.model_fields_set and not self.tool_calls:
            raise ValueError("content is required")
        if self.role == "user" and not self.text.strip():
            raise ValueError("the content of a user's message must not be blank")
        if len(self.text) > MAX_MESSAGE_CHARS:
            raise ValueError(f"content must have at most {MAX_MESSAGE_CHARS:,} characters")
        return self


def _check_audience(visibility: str | None, agent_id: str | None) -> None:
    if visibility == "agent" and agent_id is None:
        raise ValueError('visibility "agent" needs an agent_id')


class Labelled(Request):
    agent_id: Name | None = None
    visibility: Literal["user", "agent"] = Field("user", description="With `agent`, only that agent recalls it.")
    tags: Tags = []
    metadata: Metadata = {}

    @model_validator(mode="after")
    def _has_audience(self) -> Self:
        _check_audience(self.visibility, self.agent_id)
        return self


class AddMessages(Labelled):
    conversation_id: Name
    messages: Many[NewMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    mode: Mode = "async"
    infer: StrictBool = Field(
        True, description="With false, the messages are indexed and no memory is drawn from them."
    )
    scope_id: Name | None = Field(None, description="The piece of work to which one-off instructions apply.")


class AddMemory(Labelled):
    text: Text
    source: Name
    key: Name | None = Field(None, description="Writing to a key again changes the same memory.")
    title: Name | None = None
    kind: Literal["preference", "fact"] | None = Field(None, description="By default the judge says which.")
    valid_from: Time | None = Field(None, description="Since when it has been true: now by default, and at the latest.")
    expires_at: Time | None = None
    pinned: StrictBool | None = Field(None, description="A pinned memory is in every prompt.")
    choices: Tags = Field([], description="With a key: the values that a settings page offers.")
    value: Name | None = Field(None, description="The choice that `text` states, if it does not name it.")

    @model_validator(mode="after")
    def _choices_have_a_key(self) -> Self:
        if self.choices and self.key is None:
            raise ValueError("choices need a key")
        return self


class EditMemory(Request):
    text: Text | None = None
    title: Name | None = None
    value: Name | None = Field(None, description="The choice that `text` states, if it does not name it.")
    pinned: StrictBool | None = Field(None, description="A pinned memory is in every prompt.")
    expires_at: Time | None = None
    never_expires: StrictBool = Field(False, description="Takes away the memory's `expires_at`.")
    expected_version: VersionNumber | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.value is not None and self.text is None:
            raise ValueError("value needs text")
        if self.expires_at and self.never_expires:
            raise ValueError("give expires_at or never_expires, not both")
        if not (self.text or self.title or self.expires_at or self.never_expires) and self.pinned is None:
            raise ValueError("give text, title, pinned, expires_at or never_expires")
        return self


class ResolveVersion(Request):
    version: VersionNumber
    accept: StrictBool
    keep_both: StrictBool = Field(False, description="Makes the held version a memory of its own, which is the reply.")
    expected_version: VersionNumber | None = None


class Feedback(Request):
    conversation_id: Name
    content: Text
    id: Name | None = None
    name: Name | None = None
    agent_id: Name | None = None
    visibility: Literal["user", "agent"] | None = Field(None, description="By default, that of the conversation.")
    chat_time: Time | None = None
    mode: Mode = "async"

    @model_validator(mode="after")
    def _has_audience(self) -> Self:
        _check_audience(self.visibility, self.agent_id)
        return self


class Filter(Request):
    kind: Literal["preference", "fact"] | None = None
    agent_id: Name | None = None
    conversation_id: Name | None = None
    tags: Tags = []
    metadata: Metadata = {}
    since: Time | None = None
    until: Time | None = None


class Search(Request):
    query: LongText
    conversation_id: Name | None = Field(None, description="Boosts, never filters.")
    agent_id: Name | None = None
    limit: int = Field(10, ge=1, le=200, strict=True)
    types: list[Literal["memory", "message"]] = Field(["memory", "message"], min_length=1, max_length=2)
    as_of: Time | None = None
    filter: Filter = Filter()
    also: Also = []
    rerank: StrictBool = False
    explain: StrictBool = False


class AskContext(Request):
    query: LongText
    conversation_id: Name | None = None
    scope_id: Name | None = None
    agent_id: Name | None = None
    max_chars: int = Field(
        DEFAULT_PROMPT_CHARS, ge=0, le=MAX_PROMPT_CHARS, strict=True, description="The most that `prompt` may have."
    )
    chat_time: Time | None = Field(None, description='When the query is asked, for "last week" and for expiry.')
    include: Many[Part] = Field(list(get_args(Part)), min_length=1, max_length=10, description="The parts wanted.")
    filter: Filter = Filter()
    also: Also = []
    at_revision: int | None = Field(
        None, ge=0, le=2**53, strict=True, description="Answer as at this revision, less what has been deleted since."
    )


class Forget(Request):
    query: Text | None = Field(None, description="Lists what would go, and deletes nothing.")
    memory_ids: Ids = []
    message_ids: Ids = []
    conversation_id: Name | None = None
    before: Time | None = Field(None, description="All that was said or written earlier. A conversation narrows it.")

    @model_validator(mode="after")
    def _selects_one_way(self) -> Self:
        selects = bool(self.memory_ids or self.message_ids or self.conversation_id or self.before)
        if selects == (self.query is not None):
            raise ValueError("give either query, or any of memory_ids, message_ids, conversation_id and before")
        return self


class Statement(Request):
    text: Text
    source: Name
    owner: Name | None = None


class CustomCriterion(Request):
    id: Name
    question: Text
    expected: StrictBool = True
    pass_at: float = Field(0.8, ge=0, le=1, strict=True)
    fail_at: float = Field(0.2, ge=0, le=1, strict=True)


class Assess(Request):
    candidate: Statement
    existing: Many[Statement] | None = Field(None, max_length=64, description="By default, the nearest memories.")
    criteria: Many[CustomCriterion] = Field([], max_length=16)
    agent_id: Name | None = Field(None, description="Compare with this agent's private memories too.")
