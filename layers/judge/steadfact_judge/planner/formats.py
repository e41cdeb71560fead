"""What the planner must know of each provider's messages. Whatever it does not recognize, it leaves in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from steadfact_judge.planner.exchange import as_text

Format = Literal["openai-chat", "openai-responses", "anthropic", "bedrock-converse"]
Message = Mapping[str, Any]


@dataclass(frozen=True)
class Parts:
    """One message, in terms that all providers share."""

    role: str
    text: str = ""
    calls: Sequence[tuple[str, str]] = ()
    """Each call's id, and what it asks."""
    results: Sequence[tuple[str, str]] = ()
    """The id of each call that it answers, and the answer."""
    leads: bool = False
    """The model wrote it, and it belongs with any calls that it makes or that directly follow it."""
    thinks: bool = False
    stays: bool = False
    """Beside calls or results it holds something that must not be removed, such as the user's words."""


class Dialect(Protocol):
    def read(self, message: Message) -> Parts:
        """Raises `KeyError`, `TypeError` or `AttributeError` for a message of another shape."""

    def hollow(self, message: Message, note: str) -> Message:
        """A message that holds results, with the note in place of each."""

    def tool(self, name: str, description: str, schema: Message) -> Message: ...


class OpenAIChat:
    def read(self, message: Message) -> Parts:
        role, text = message["role"], _text(message.get("content"))
        if role == "tool":
            return Parts(role, results=[(message["tool_call_id"], text)])
        _check_parts(message.get("content"))
        calls = [(call["id"], self._asks(call)) for call in message.get("tool_calls") or ()]
        return Parts(role, text, calls, leads=bool(calls))

    def _asks(self, call: Message) -> str:
        tool = call.get("function") or call["custom"]
        return _asks(tool["name"], tool.get("arguments", tool.get("input", "")))

    def hollow(self, message: Message, note: str) -> Message:
        return {**message, "content": note}

    def tool(self, name: str, description: str, schema: Message) -> Message:
        return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


class OpenAIResponses:
    TEXT_CALLS = ("function_call", "custom_tool_call")
    CALLS = (*TEXT_CALLS, "computer_call", "local_shell_call", "shell_call", "apply_patch_call")
    HOSTED_CALLS = ("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call")

    def read(self, message: Message) -> Parts:
        kind = message.get("type") or ("message" if "role" in message or "id" not in message else "item_reference")
        if kind == "message":
            _check_parts(message["content"])
            return Parts(message["role"], _text(message["content"]), leads=message["role"] == "assistant")
        if kind in self.CALLS:
            given = next((message[key] for key in ("arguments", "input", "action", "operation") if key in message), "")
            return Parts(kind, calls=[(message["call_id"], _asks(message.get("name", kind), given))], leads=True)
        if kind.removesuffix("_output") in self.CALLS:
            return Parts(kind, results=[(message.get("call_id") or message["id"], _text(message.get("output")))])
        # Any other item may be half of a pair that only the provider knows.
        return Parts(kind, leads=True, thinks=kind == "reasoning", stays=kind not in ("reasoning", *self.HOSTED_CALLS))

    def hollow(self, message: Message, note: str) -> Message:
        takes_text = message["type"].removesuffix("_output") in self.TEXT_CALLS
        return {**message, "output": note} if takes_text else message

    def tool(self, name: str, description: str, schema: Message) -> Message:
        return {"type": "function", "name": name, "description": description, "parameters": schema, "strict": True}


class Anthropic:
    THINKING = frozenset({"thinking", "redacted_thinking"})

    def read(self, message: Message) -> Parts:
        role, content = message["role"], message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        kinds = {block["type"] for block in blocks}
        removable = {"text", "tool_use", *self.THINKING} if role == "assistant" else {"tool_result"}
        return Parts(
            role,
            _text([block for block in blocks if block["type"] == "text"]),
            calls=[(use["id"], _asks(use["name"], use["input"])) for use in blocks if use["type"] == "tool_use"],
            results=[
                (block["tool_use_id"], _answer(block.get("content"), failed=bool(block.get("is_error"))))
                for block in blocks
                if block["type"] == "tool_result"
            ],
            leads=role == "assistant",
            thinks=not kinds.isdisjoint(self.THINKING),
            stays=not kinds <= removable,
        )

    def hollow(self, message: Message, note: str) -> Message:
        blocks = [
            {**block, "content": note} if block["type"] == "tool_result" else block for block in message["content"]
        ]
        return {**message, "content": blocks}

    def tool(self, name: str, description: str, schema: Message) -> Message:
        return {"name": name, "description": description, "input_schema": schema}


class BedrockConverse:
    def read(self, message: Message) -> Parts:
        role, blocks = message["role"], message["content"]
        kinds = {kind for block in blocks for kind in block.keys()} - {"cachePoint"}  # noqa: SIM118 - text has no keys
        removable = {"text", "toolUse", "reasoningContent"} if role == "assistant" else {"toolResult"}
        uses = [block["toolUse"] for block in blocks if "toolUse" in block]
        results = [block["toolResult"] for block in blocks if "toolResult" in block]
        return Parts(
            role,
            _text([block for block in blocks if "text" in block]),
            calls=[(use["toolUseId"], _asks(use["name"], use["input"])) for use in uses],
            results=[
                (result["toolUseId"], _answer(result["content"], failed=result.get("status") == "error"))
                for result in results
            ],
            leads=role == "assistant",
            thinks="reasoningContent" in kinds,
            stays=not kinds <= removable,
        )

    def hollow(self, message: Message, note: str) -> Message:
        blocks = [
            {"toolResult": {**block["toolResult"], "content": [{"text": note}]}} if "toolResult" in block else block
            for block in message["content"]
        ]
        return {**message, "content": blocks}

    def tool(self, name: str, description: str, schema: Message) -> Message:
        return {"toolSpec": {"name": name, "description": description, "inputSchema": {"json": schema}}}


DIALECTS: Mapping[Format, Dialect] = {
    "openai-chat": OpenAIChat(),
    "openai-responses": OpenAIResponses(),
    "anthropic": Anthropic(),
    "bedrock-converse": BedrockConverse(),
}


def _check_parts(content: object) -> None:
    """Another provider's calls would pass for text here, and the transcript would silently never get shorter."""
    if isinstance(content, list) and any(part["type"] in ("tool_use", "tool_result") for part in content):
        raise TypeError


def _asks(name: str, arguments: object) -> str:
    return f"{name}({as_text(arguments)})"


def _answer(content: object, *, failed: bool) -> str:
    return ("Error: " if failed else "") + _text(content)


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(as_text(part.get("text", part)) for part in content)
    return "" if content is None else as_text(content)
