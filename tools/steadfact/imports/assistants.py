"""ChatGPT's and Claude's exports. Of each conversation, what was said on the branch that the user ended on."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from steadfact.imports.files import Entry
from steadfact.imports.times import read_time
from steadfact.imports.turns import Turn, stable_id
from steadfact_core.schemas.fields import Time

When = Annotated[Time | None, BeforeValidator(lambda value: read_time(value) if value else None)]

_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201")
_OTHER_BRANCHES = "messages on abandoned branches"
_NOT_SAID = "tool calls, reasoning, and hidden or wordless messages"


class _Author(BaseModel):
    role: str


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None


class _GptMessage(BaseModel):
    author: _Author
    content: _Content | None = None
    create_time: When = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None

    @property
    def words(self) -> str:
        is_hidden = (self.metadata or {}).get("is_visually_hidden_from_conversation")
        if is_hidden or self.author.role not in ("user", "assistant") or self.recipient not in (None, "all"):
            return ""
        if not self.content or self.content.content_type not in ("text", "multimodal_text"):
            return ""
        # A part is text, or an object: a picture or a recording has no `text`, and a transcription has.
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.content.parts or ())
        return _CITATION.sub("", "\n".join(part for part in parts if isinstance(part, str) and part))


class _Node(BaseModel):
    parent: str | None = None
    message: _GptMessage | None = None


class _GptConversation(BaseModel):
    id: str = Field(validation_alias=AliasChoices("conversation_id", "id"))
    create_time: When = None
    current_node: str | None = None
    is_do_not_remember: bool | None = None
    mapping: dict[str, _Node]


class _Block(BaseModel):
    type: str
    text: Any = None


class _ClaudeMessage(BaseModel):
    uuid: str
    sender: str
    created_at: When = None
    parent_message_uuid: str | None = None
    text: Any = None
    content: list[_Block] | None = None

    @property
    def words(self) -> str:
        # Where there are blocks, `text` also holds the reasoning and a stand-in for each tool call.
        texts = [block.text for block in self.content if block.type == "text"] if self.content else [self.text]
        return "\n".join(text for text in texts if isinstance(text, str) and text)


class _ClaudeConversation(BaseModel):
    uuid: str
    created_at: When = None
    current_leaf_message_uuid: str | None = None
    chat_messages: list[_ClaudeMessage]


def chatgpt_turns(entry: Entry, left_out: Counter[str]) -> Iterator[Turn]:
    chat = entry.read(_GptConversation)
    if chat.is_do_not_remember:
        left_out["conversations marked as not to be remembered"] += 1
        return
    branch = _branch(entry, {key: node.parent for key, node in chat.mapping.items()}, chat.current_node)
    left_out[_OTHER_BRANCHES] += len(chat.mapping) - len(branch)
    time = chat.create_time
    for key in branch:
        if message := chat.mapping[key].message:
            time = message.create_time or time
            if (words := message.words).strip():
                turn_id = f"chatgpt_{stable_id(key, words)}"
                yield Turn(entry.place, chat.id, message.author.role, words, time, turn_id)
            else:
                left_out[_NOT_SAID] += 1


def claude_turns(entry: Entry, left_out: Counter[str]) -> Iterator[Turn]:
    chat = entry.read(_ClaudeConversation)
    messages = {message.uuid: message for message in chat.chat_messages}
    parents = {key: message.parent_message_uuid for key, message in messages.items()}
    is_tree = any(parent in messages for parent in parents.values())  # older exports are plain lists
    branch = _branch(entry, parents, chat.current_leaf_message_uuid) if is_tree else list(messages)
    left_out[_OTHER_BRANCHES] += len(messages) - len(branch)
    time = chat.created_at
    for message in (messages[key] for key in branch):
        time = message.created_at or time
        if (words := message.words).strip():
            role = "user" if message.sender == "human" else message.sender
            yield Turn(entry.place, chat.uuid, role, words, time, f"claude_{stable_id(message.uuid, words)}")
        else:
            left_out[_NOT_SAID] += 1


def _branch(entry: Entry, parents: Mapping[str, str | None], leaf: str | None) -> list[str]:
    """From the root to `leaf`, or to the last leaf listed when the export names none."""
    if leaf not in parents:
        inner = set(parents.values())
        leaf = next((key for key in reversed(list(parents)) if key not in inner), next(iter(parents), None))
    branch: list[str] = []
    while leaf is not None and leaf in parents:
        if len(branch) == len(parents):
            raise entry.fault("its messages' parents form a loop")
        branch.append(leaf)
        leaf = parents[leaf]
    return branch[::-1]
