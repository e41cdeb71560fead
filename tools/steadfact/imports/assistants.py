"""ChatGPT's and Claude's exports. Of each conversation, what was said on the branch that the user ended on."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from steadfact.imports.files import Entry
from steadfact.imports.times import When
from steadfact.imports.turns import Turn, stable_id
from steadfact_core.schemas.fields import Name

_MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201")
_CLAUDE_ROLES = {"human": "user", "user": "user", "assistant": "assistant"}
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
    def marked_up(self) -> str:
        is_hidden = (self.metadata or {}).get("is_visually_hidden_from_conversation")
        if is_hidden or self.author.role not in ("user", "assistant") or self.recipient not in (None, "all"):
            return ""
        if not self.content or self.content.content_type not in ("text", "multimodal_text"):
            return ""
        # A part is text, or an object: a picture or a recording has no `text`, and a transcription has.
        parts = (part.get("text") if isinstance(part, dict) else part for part in self.content.parts or ())
        return "\n".join(part for part in parts if isinstance(part, str) and part)


def _shown(marker: re.Match[str]) -> str:
    """What ChatGPT displays for a marker: an entity's name, a link's title, and nothing for a citation or a widget."""
    kind, *arguments = marker[1].split("\ue202")
    if arguments and kind in ("url", "link_title"):
        return arguments[0]
    if arguments and kind.endswith("entity"):
        with suppress(ValueError, RecursionError):
            match json.loads(arguments[0]):
                case [_, str(name), *_] | {"name": str(name)}:
                    return name
    return ""


class _Node(BaseModel):
    parent: str | None = None
    message: _GptMessage | None = None


class _GptConversation(BaseModel):
    id: Name = Field(validation_alias=AliasChoices("conversation_id", "id"))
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

    def words(self, *kinds: str) -> str:
        # Where there are blocks, `text` also holds the reasoning and a stand-in for each tool call.
        blocks = self.content or [_Block(type="text", text=self.text)]
        texts = [block.text for block in blocks if block.type in kinds]
        return "\n".join(text for text in texts if isinstance(text, str) and text)


class _Account(BaseModel):
    uuid: str | None = None


class _ClaudeConversation(BaseModel):
    uuid: Name
    account: _Account | None = None
    created_at: When = None
    current_leaf_message_uuid: str | None = None
    chat_messages: list[_ClaudeMessage]


def chatgpt_turns(entry: Entry, left_out: Counter[str]) -> list[Turn]:
    chat = entry.read(_GptConversation)
    if chat.is_do_not_remember:
        left_out["conversations marked as not to be remembered"] += 1
        return []
    branch = _branch(entry, {key: node.parent for key, node in chat.mapping.items()}, chat.current_node)
    left_out[_OTHER_BRANCHES] += len(chat.mapping) - len(branch)
    turns, time = [], chat.create_time
    for key in branch:
        if message := chat.mapping[key].message:
            time = message.create_time or time
            if (words := _MARKER.sub(_shown, message.marked_up)).strip():
                turn_id = f"chatgpt_{stable_id(key, _MARKER.sub('', message.marked_up))}"
                turns.append(Turn(entry.place, chat.id, message.author.role, words, time, turn_id))
            else:
                left_out[_NOT_SAID] += 1
    return _in_order(turns)


def claude_turns(entry: Entry, left_out: Counter[str]) -> list[Turn]:
    chat = entry.read(_ClaudeConversation)
    messages = {message.uuid: message for message in chat.chat_messages}
    parents = {key: message.parent_message_uuid for key, message in messages.items()}
    is_tree = any(parent in messages for parent in parents.values())  # older exports are plain lists
    branch = _branch(entry, parents, chat.current_leaf_message_uuid) if is_tree else list(messages)
    left_out[_OTHER_BRANCHES] += len(messages) - len(branch)
    turns, time, person = [], chat.created_at, chat.account.uuid if chat.account else None
    for message in (messages[key] for key in branch):
        time = message.created_at or time
        words = message.words("text", "voice_note")
        if words.strip() and (role := _CLAUDE_ROLES.get(message.sender.strip().casefold())):
            turn_id = f"claude_{stable_id(message.uuid, message.words('text'))}"
            turns.append(Turn(entry.place, chat.uuid, role, words, time, turn_id, person=person))
        else:
            left_out[_NOT_SAID] += 1
    return _in_order(turns) if is_tree else turns


def what_to_fetch(links: Sequence[Any]) -> str:
    """For the manifest that Claude sends in place of an export. Its links are secrets, so none is repeated."""
    names = (str(link.get("filename")) for link in links if isinstance(link, dict))
    wanted = ", ".join(name for name in names if name.startswith("conversations")) or "the conversations"
    return f"this is Claude's list of download links: open the export_url of {wanted} in a browser, and import that"


def _in_order(branch: list[Turn]) -> list[Turn]:
    """Times can run backward along a branch, and sorting by them would put an answer after the wrong question."""
    for index in range(1, len(branch)):
        before, turn = branch[index - 1], branch[index]
        if before.time and turn.time and turn.time < before.time:
            branch[index] = replace(turn, time=before.time)
    return branch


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
