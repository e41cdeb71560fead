"""Reads Strands' messages, where a tool's result also has the role `user`."""

from collections.abc import Mapping
from typing import Any

from strands.types.content import Message


def text_of(message: Message) -> str:
    return "\n".join(block["text"] for block in message["content"] if "text" in block)


def is_question(message: Mapping[str, Any]) -> bool:
    return message["role"] == "user" and not any("toolResult" in block for block in message["content"])
