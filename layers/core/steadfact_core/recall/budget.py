"""Spends a prompt's characters on what is worth most."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

_LEAST_WORTH_A_CHARACTER = 4e-5
"""A line of a hundred characters must have one chance in 250 of being needed."""
LIKELY = 0.03
_VITAL_ROOM, _ONE_LINE = 800, 120


class Claim(IntEnum):
    """What an offer has besides its worth."""

    PINNED = 0
    VITAL = 1
    """Health, diet and safety."""
    BINDING = 2
    """What the assistant must follow or ask, and the memories that the task speaks of."""
    NONE = 3


@dataclass(eq=False, slots=True)
class Offer:
    size: int
    worth: float
    """Roughly the chance that the reply needs it."""
    claim: Claim = Claim.NONE
    after: "Offer | None" = None
    """One without which it cannot be shown."""


def is_worth_its_room(worth: float, size: int) -> bool:
    return worth >= _LEAST_WORTH_A_CHARACTER * size


def spend(offers: Sequence[Offer], room: int) -> set[Offer]:
    """Each is taken whole or left out. Pinned and binding ones are considered in the order given.

    Vital facts have first call on half the room, or on all but a line of a small one. What the task needs comes next,
    so that a long medical history cannot crowd it out either.
    """
    taken: set[Offer] = set()
    left = room

    def take(wanted: Iterable[Offer], allowance: int) -> None:
        nonlocal left
        spared = max(0, left - allowance)
        for offer in wanted:
            if offer.size <= left - spared and offer not in taken and (not offer.after or offer.after in taken):
                taken.add(offer)
                left -= offer.size

    pinned, vital, binding, others = ([offer for offer in offers if offer.claim == claim] for claim in Claim)
    others = [offer for offer in others if is_worth_its_room(offer.worth, offer.size)]
    vital.sort(key=lambda offer: -offer.worth)
    others.sort(key=_value, reverse=True)
    take(pinned, room)
    take(vital[:1], room)
    take(vital, max(room // 2, min(_VITAL_ROOM, room - _ONE_LINE)) - (room - left))
    take([*binding, *(offer for offer in others if offer.worth >= LIKELY)], room // 2)
    take([*vital, *binding, *others], room)
    return taken


def _value(offer: Offer) -> float:
    """For each character. Sorting is stable, so an offer stays behind the one that it must follow."""
    value = offer.worth / offer.size
    return min(value, _value(offer.after)) if offer.after else value
