"""Sentences about tastes that turn round, put together from parts.

Histories hold too few of them for a model to learn that only the thing named and the last feeling count.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple

from steadfact_core.text.prose import prose
from steadfact_judge import Relation, Turn
from training.examples import DATA, Answers
from training.tagging import Lesson, Stretch

LESSONS, PAIRS = 1_500, 4_000
_ENGLISH_SHARE = 0.75

Move = Literal["likes", "dislikes", "warms", "cools", "switches"]
"""`switches` leaves the first thing for the second."""
_MOVES: tuple[Move, ...] = ("likes", "dislikes", "warms", "cools", "switches")
_IN_ONE_CLAUSE = {"warms": "warmed", "cools": "cooled", "switches": "switched"}


class Taste(NamedTuple):
    text: str
    move: Move
    subject: str

    @property
    def is_fond(self) -> bool:
        """Of its subject, in the end."""
        return self.move in ("likes", "warms", "switches")

    @property
    def is_a_change(self) -> bool:
        return self.move in _IN_ONE_CLAUSE


class Speaker:
    """Somebody with one language, who talks of one sort of thing."""

    def __init__(self, random: Random) -> None:
        self._random, self._parts = random, _parts()["en" if random.random() < _ENGLISH_SHARE else "zh"]
        self.things: list[str] = random.sample(random.choice(self._parts["things"]), 4)

    def taste(self, move: Move, thing: str, other: str) -> Taste:
        frame = self._any(_IN_ONE_CLAUSE.get(move, move))
        if move in _IN_ONE_CLAUSE and self._random.random() < 0.75:
            frame = self._any("disliked" if move == "warms" else "liked") + self._any("buts") + self._any(move)
        (x, it), (y, _) = thing.split("|"), other.split("|")
        return Taste(frame.format(x=x, y=y, it=it), move, y if move == "switches" else x)

    def about(self, thing: str, other: str) -> Taste:
        move = self._random.choice(_MOVES)
        return self.taste(move, other, thing) if move == "switches" else self.taste(move, thing, other)

    def stop(self) -> str:
        return self._any("stops")

    def opening(self) -> str:
        return self._any("openings") if self._random.random() < 0.7 else ""

    def afterthoughts(self, taste: Taste) -> str:
        chances = {"reasons_for" if taste.is_fond else "reasons_against": 0.6, "closings": 0.25}
        return "".join(self._parts["gap"] + self._any(name) for name, p in chances.items() if self._random.random() < p)

    def _any(self, name: str) -> str:
        return str(self._random.choice(self._parts[name]))


def lessons(random: Random) -> Iterator[Lesson]:
    """Both halves of a turn-round are one statement: alone, the first would pass for a taste that holds."""
    for speaker in (Speaker(random) for _ in range(LESSONS)):
        taste, opening = speaker.about(*speaker.things[:2]), speaker.opening()
        text = opening + taste.text + speaker.stop() + speaker.afterthoughts(taste)
        answers: Answers = {"kind": ("preference",), "voice": ("own",), "dependent": (False,), "standing": (False,)}
        answers = {**answers, "changes": (taste.is_a_change,)}
        at = len(opening) + taste.text.rindex(taste.subject)
        stretch = Stretch((len(opening), len(opening + taste.text)), answers, (at, at + len(taste.subject)))
        yield Lesson(Turn(text, prose(text)), [stretch])


def pairs(random: Random) -> Iterator[tuple[str, str, Relation]]:
    for speaker in (Speaker(random) for _ in range(PAIRS)):
        thing, former, other, another = speaker.things
        old, draw = speaker.about(thing, former), random.random()
        relation: Relation
        if draw < 0.5:
            new, relation = speaker.about(other, another), "compatible"
        elif draw < 0.62 and old.is_fond:
            new, relation = speaker.taste("switches", thing, other), "update"
        else:
            turning: Move = "cools" if old.is_fond else "warms"
            new = speaker.taste(turning, thing, other) if draw < 0.85 else speaker.about(thing, other)
            relation = "same" if new.is_fond == old.is_fond else "update" if new.is_a_change else "conflict"
            if relation == "same" and new.move == "switches":  # it says more than the memory does
                continue
        told = [
            each.text + speaker.stop() + speaker.afterthoughts(each) * (random.random() < 0.2) for each in (old, new)
        ]
        yield told[0], told[1], relation


@cache
def _parts() -> dict[str, Any]:
    return tomllib.loads((DATA / "tastes.toml").read_text("utf-8"))
