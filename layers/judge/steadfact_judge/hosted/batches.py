"""Fits questions into requests. Sizes are UTF-8 bytes, which no tokenizer turns into more tokens than that."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

REQUEST_BYTES = 60_000
EXCERPT_BYTES = 12_000
"""A task and one exchange, both cut to this, fit System One's 32,000 tokens for the state and one question."""

FRAMING_BYTES = 64
"""What a request spends on one question besides its content: an id, a type and field names."""


def batches(
    shared: object, items: Sequence[Item], most: int, content: Callable[[Item], object] = lambda item: item
) -> Iterator[list[Item]]:
    """The items in order, at most `most` at a time. One too large for any batch goes alone: the service may take it."""
    room = REQUEST_BYTES - _size(shared)
    batch: list[Item] = []
    used = 0
    for item in items:
        size = FRAMING_BYTES + _size(content(item))
        if batch and (len(batch) == most or used + size > room):
            yield batch
            batch, used = [], 0
        batch.append(item)
        used += size
    if batch:
        yield batch


def excerpt(text: str) -> str:
    """A long text's two ends, where a tool's call and its outcome are."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= EXCERPT_BYTES:
        return text
    half = EXCERPT_BYTES // 2
    return (encoded[:half] + b"\n[the middle is left out]\n" + encoded[-half:]).decode(errors="ignore")


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
