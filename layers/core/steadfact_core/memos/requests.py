"""What MemOS's clients send."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from steadfact_core.domain.records.memories import MemoryKind
from steadfact_core.memos.envelope import Empty, Unsupported
from steadfact_core.schemas.fields import MAX_MESSAGES, Ids, LongText, Many, Metadata, Name, Tags, Text
from steadfact_core.schemas.requests import NewMessage

VIEWS: dict[MemoryKind, str] = {"fact": "detail_factual", "preference": "preference"}
USUAL_RELATIVITY = 0.45
Count = Annotated[int, Field(ge=0, le=100)]


class Request(BaseModel):
    """Each client adds fields of its own, so unknown ones are ignored, unless that would change what was asked."""

    unsupported: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _supported(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for name in cls.unsupported:
            if data.get(name):
                raise Unsupported(name)
        for name in ("user_id", "agent_id"):
            if data.get(name) and isinstance(data[name], list):
                raise Unsupported(f"a list as {name} (group chat)")
        if data.get("agent_id") and not data.get("user_id"):
            raise Unsupported("agent_id without user_id")
        return {name: value for name, value in data.items() if value not in (None, "", [])}


class Message(NewMessage):
    model_config = ConfigDict(extra="ignore")

    written_time: object = None
    """MemOS's `chat_time`, which may be in any words."""

    @model_validator(mode="before")
    @classmethod
    def _in_our_terms(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        content = data.get("content")
        translated = {
            "role": data.get("role"),
            "content": [_text_part(part) for part in content] if isinstance(content, list) else content,
            "name": data.get("role_name") or data.get("role_id") or None,
            "written_time": data.get("chat_time"),
            "tool_calls": data.get("tool_calls") or None,
            "tool_call_id": data.get("tool_call_id") or None,
        }
        return {name: value for name, value in translated.items() if value is not None}


def _text_part(part: Any) -> Any:
    if not isinstance(part, dict):
        return part
    if part.get("type", "text") != "text":
        raise Unsupported(f"content of type {part['type']}")
    return {"text": part.get("text")}


class Write(Request):
    unsupported = ("allow_public", "allow_knowledgebase_ids", "custom_extract_prompt")

    user_id: str
    conversation_id: Name = "default"
    agent_id: Name | None = None
    tags: Tags = []
    info: Metadata = {}

    @model_validator(mode="before")
    @classmethod
    def _app_id_joins_info(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("app_id") and isinstance(info := data.get("info") or {}, dict):
            return data | {"info": info | {"app_id": data["app_id"]}}
        return data


class AddMessage(Write):
    messages: Many[Message] = Field(max_length=MAX_MESSAGES)
    async_mode: bool = Field(True, validation_alias=AliasChoices("async_mode", "asyncMode"))
    allow_memory_view: Many[str] = []

    @field_validator("allow_memory_view")
    @classmethod
    def _allows_both_kinds(cls, views: list[str]) -> list[str]:
        if not set(views).issuperset(VIEWS.values()):
            raise Unsupported("allow_memory_view without both detail_factual and preference")
        return views


class AddFeedback(Write):
    feedback_content: Text
    feedback_time: object = None


class GetStatus(Request):
    task_id: Name


class Read(Request):
    unsupported = ("knowledgebase_ids",)

    user_id: str
    agent_id: Name | None = None
    include_preference: bool = True
    include_memory_view: Many[str] = list(VIEWS.values())
    filter: Metadata = {}

    def wants(self, kind: MemoryKind) -> bool:
        return VIEWS[kind] in self.include_memory_view and (kind == "fact" or self.include_preference)


class SearchMemory(Read):
    query: LongText
    conversation_id: Name | None = None
    memory_limit_number: Count = 9
    preference_limit_number: Count = 9
    relativity: float = Field(USUAL_RELATIVITY, ge=0, le=1)
    context_format: str = "memory"

    @field_validator("context_format")
    @classmethod
    def _is_plain(cls, name: str) -> str:
        if name != "memory":
            raise Unsupported(f"context_format {name}")
        return name


class GetMemory(Read):
    page: int = Field(1, ge=1, validation_alias=AliasChoices("page", "current"))
    size: int = Field(10, ge=1, le=100)


class GetMessage(Request):
    user_id: str
    conversation_id: Name
    message_limit_number: int = Field(6, ge=1, le=100)


class UpdateMemory(Request):
    unsupported = ("status",)

    memory_id: Name
    content: Text | None = None
    title: Name | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.content or self.title):
            raise Empty("give content or title")
        return self


class DeleteMemory(BaseModel):
    """Strict where the others are lenient: a selector that was ignored, or read as absent, would delete more."""

    model_config = ConfigDict(extra="allow")

    memory_ids: Ids | None = None
    user_id: str | None = None
    user_ids: Ids | None = None

    @model_validator(mode="after")
    def _selects_plainly(self) -> Self:
        for name, value in (self.model_extra or {}).items():
            if value is not None and name not in ("source", "framework"):
                raise Unsupported(f"deleting by {name}")
        erases_user = self.user_id and self.memory_ids is None and self.user_ids is None
        if not (self.memory_ids or erases_user):
            raise Empty("nothing was deleted: give at least one of memory_ids, or user_id alone to erase that user")
        return self

    @property
    def users(self) -> list[str]:
        return [user_id for user_id in (self.user_id, *(self.user_ids or ())) if user_id]
