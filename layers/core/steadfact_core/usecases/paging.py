"""Pages bounded in items and in bytes, and the cursors between them."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable
from typing import TypeVar

import msgspec
from pydantic_core import to_json

from steadfact_core.domain.errors import BadInput
from steadfact_core.domain.owners import Owner

Item = TypeVar("Item")
Position = tuple[int, int, str]
"""Where an item stands in its listing. A cursor names the last one seen, so deletions between pages skip nothing."""

START: Position = (-(2**63), 0, "")
_PAGE_BYTES = 1_500_000
"""Lambda may escape a reply to three times its size, and returns 6 MB at most."""


def position(owner: Owner, listing: str, cursor: str | None) -> Position:
    if not cursor:
        return START
    try:
        issued_for, after = msgspec.msgpack.decode(urlsafe_b64decode(cursor), type=tuple[str, Position])
    except (ValueError, msgspec.DecodeError):
        raise BadInput("cursor is not one that this route gave out") from None
    if issued_for != f"{owner.user}/{listing}":
        raise BadInput("cursor belongs to another listing")
    return after


def page(
    owner: Owner, listing: str, items: Iterable[tuple[Position, Item]], limit: int
) -> tuple[list[Item], str | None]:
    taken: list[Item] = []
    size, last = 0, START
    for at, item in items:
        size += len(to_json(item))
        if taken and (len(taken) == limit or size > _PAGE_BYTES):
            return taken, urlsafe_b64encode(msgspec.msgpack.encode((f"{owner.user}/{listing}", last))).decode()
        taken.append(item)
        last = at
    return taken, None
