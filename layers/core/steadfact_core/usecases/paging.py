"""Pages bounded in items and in bytes, and the cursors between them."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from typing import TypeVar

import msgspec
from pydantic_core import to_json

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.owners import Owner

Item = TypeVar("Item")
Position = tuple[int, int, str]
"""Where an item stands in its listing. A cursor names the last one seen, so deletions between pages skip nothing."""

START: Position = (-(2**63), 0, "")
_PAGE_BYTES = 3_000_000
"""Half of Lambda's 6 MB, so that a page can come back as an import however its JSON is spaced and escaped."""


def position(whose: Owner | str, listing: str, cursor: str | None) -> Position:
    """`whose` is the user whose listing it is, or the name of the project."""
    if not cursor:
        return START
    try:
        issued_for, after = msgspec.msgpack.decode(urlsafe_b64decode(f"{cursor}=="), type=tuple[str, Position])
    except (ValueError, msgspec.DecodeError):
        raise BadInput("cursor is not one that this route gave out") from None
    if issued_for != _name(whose, listing):
        raise BadInput("cursor belongs to another listing")
    return after


def cursor_at(whose: Owner | str, listing: str, last: Position) -> str:
    return urlsafe_b64encode(msgspec.msgpack.encode((_name(whose, listing), last))).decode().rstrip("=")


def page(
    whose: Owner | str, listing: str, items: Iterable[tuple[Position, Item]], limit: int
) -> tuple[list[Item], str | None]:
    taken: list[Item] = []
    size, last = 0, START
    for at, item in items:
        size += _size(item)
        if taken and (len(taken) == limit or size > _PAGE_BYTES):
            return taken, cursor_at(whose, listing, last)
        taken.append(item)
        last = at
    return taken, None


def runs(items: Iterable[Item], max_bytes: int) -> Iterator[list[Item]]:
    """The items, in runs that take at most so much of a reply. There is always a first run, if only an empty one."""
    taken: list[Item] = []
    total = 0
    for item in items:
        if (total := total + (size := _size(item))) > max_bytes and taken:
            yield taken
            taken, total = [], size
        taken.append(item)
    yield taken


def _name(whose: Owner | str, listing: str) -> str:
    return f"{whose.user if isinstance(whose, Owner) else whose}/{listing}"


def _size(item: object) -> int:
    """Lambda carries a reply's JSON inside a JSON string, where it is escaped again."""
    return len(json.dumps(to_json(item).decode()))
