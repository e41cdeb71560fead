"""LangChain's messages as the planner reads them, and the tool that brings an archived result back."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from langchain.tools import ToolRuntime, tool
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, InvalidToolCall, ToolCall, ToolMessage

from steadfact.turns import FETCH_DESCRIPTION, NO_SUCH_EXCHANGE, Hook, Notes
from steadfact_judge.planner import FETCH_TOOL
from steadfact_judge.planner.thinking import Thinking, is_thinking


def shortened(hook: Hook, notes: Notes, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """Only a result's content ever changes."""
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    plain = [_as_openai_chat(message, answered) for message in messages]
    return _changed(messages, plain, hook.shorten(notes, plain, "openai-chat"))


def sendable(notes: Notes, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    plain = [
        {
            "role": message.type,
            "content": message.content,
            "tool_calls": [(call["id"], call["name"], call["args"]) for call in _calls(message)],
        }
        for message in messages
    ]
    return _changed(messages, plain, notes.sendable(plain, Thinking(is_thinking=_is_thinking)))


def blocks(message: AnyMessage) -> list[dict[str, Any]]:
    parts = [message.content] if isinstance(message.content, str) else message.content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts if part]


@tool(FETCH_TOOL, description=FETCH_DESCRIPTION)
def fetch(exchange_id: Annotated[str, "The id that the placeholder gives."], runtime: ToolRuntime[Any]) -> ToolMessage:
    history = runtime.state["messages"]
    exchanges = ({call["id"] for call in _calls(message)} for message in history)
    call_ids = next((ids for ids in exchanges if exchange_id in ids), set())
    content: list[str | dict[str, Any]] = []
    for message in history:
        if isinstance(message, ToolMessage) and message.tool_call_id in call_ids:
            content += [{"type": "text", "text": f"Call {message.tool_call_id} ({message.status}):"}, *blocks(message)]
    status = "success" if content else "error"
    return ToolMessage(content or NO_SUCH_EXCHANGE, status=status, name=FETCH_TOOL, tool_call_id=runtime.tool_call_id)


def _changed(
    messages: Sequence[AnyMessage], plain: Sequence[Mapping[str, Any]], edited: Sequence[Mapping[str, Any]]
) -> list[AnyMessage]:
    return [
        message if after is before else message.model_copy(update={"content": after["content"]})
        for message, before, after in zip(messages, plain, edited, strict=True)
    ]


def _is_thinking(block: Mapping[str, Any]) -> bool:
    """As langchain-anthropic or langchain-aws writes it, or as a standard block. OpenAI's reasoning is not signed."""
    match block:
        case {"type": "reasoning_content"}:
            return True
        case {"type": "reasoning", "extras": {"signature": _} | {"redacted_content": _}}:
            return True
        case {"type": "non_standard", "value": dict(inner)}:
            return _is_thinking(inner)
        case _:
            return is_thinking(block)


def _as_openai_chat(message: AnyMessage, answered: set[str]) -> dict[str, Any]:
    if isinstance(message, ToolMessage):
        failure = [{"type": "text", "text": "Error:"}] if message.status == "error" else []
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": failure + blocks(message)}
    if isinstance(message, AIMessage):
        calls = [
            {"id": call["id"], "function": {"name": call["name"], "arguments": call["args"]}}
            for call in _calls(message)
            if call["id"] in answered  # a run that was cut short may have left one without a result
        ]
        return {"role": "assistant", "content": message.text, "tool_calls": calls}
    return {"role": "user" if isinstance(message, HumanMessage) else "system", "content": message.text}


def _calls(message: AnyMessage) -> list[ToolCall | InvalidToolCall]:
    return [*message.tool_calls, *message.invalid_tool_calls] if isinstance(message, AIMessage) else []
