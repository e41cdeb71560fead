"""Puts a whole history back together from the previous plan's and the part of it that was sent again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from steadfact_judge.planner.exchange import Diverged

Body = TypeVar("Body")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Entry(Generic[Body]):
    """One message's place in a history. The body is never looked at, so a store may put a reference there."""

    body: Body
    role: str
    exchange_id: str | None = None
    """Also set on a call that still waits for its result."""
    is_result: bool = False
    is_placeholder: bool = False
    thinks: bool = False
    gist: str = ""
    """A digest of a reply apart from its thinking."""

    def holding(self, body: Other) -> "Entry[Other]":
        return Entry(body, self.role, self.exchange_id, self.is_result, self.is_placeholder, self.thinks, self.gist)


def stitch(earlier: Sequence[Entry[Body]], archived: Collection[str], sent: Sequence[Entry[Body]]) -> list[Entry[Body]]:
    """What was sent, with all that plans took from it back in place. An edited message is taken as sent."""
    pieces = list(_pieces(sent))
    whole: list[Entry[Body]] = []
    used = position = 0
    for old in _pieces(earlier):
        new = pieces[used] if used < len(pieces) else []
        if new and _continues(old[0], new[0]):
            whole += old if new[0].is_placeholder else _with_thinking(old, new)
            used, position = used + 1, position + len(new)
        elif old[0].exchange_id in archived:
            whole += old
        else:
            raise Diverged(
                f"messages[{position}] does not continue the previous plan: only archived ones may be left out"
            )
    return whole + list(sent[position:])


def _with_thinking(old: list[Entry[Body]], new: list[Entry[Body]]) -> list[Entry[Body]]:
    thoughtful = {entry.gist: entry for entry in old if entry.thinks and entry.gist}
    return [entry if entry.thinks else thoughtful.get(entry.gist, entry) for entry in new]


def _continues(old: Entry[Body], new: Entry[Body]) -> bool:
    return (old.exchange_id, old.role) == (new.exchange_id, new.role)


def _pieces(entries: Sequence[Entry[Body]]) -> Iterator[list[Entry[Body]]]:
    """Each exchange as a whole, and each other message alone."""
    for exchange_id, group in groupby(entries, key=lambda entry: entry.exchange_id):
        if exchange_id is None:
            yield from ([entry] for entry in group)
        else:
            yield list(group)
