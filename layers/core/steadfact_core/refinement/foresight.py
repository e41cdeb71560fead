"""A chat model takes seconds for each call, so it relates all the statements of a slice in one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

from steadfact_core.refinement.neighbours import Neighbour
from steadfact_core.refinement.statements import CheckedStatement
from steadfact_core.refinement.wording import Wording
from steadfact_judge import Gate, Judge, Occasion, Relation
from steadfact_judge.judge import Utterance

Pair = tuple[str, str]


class Coming(NamedTuple):
    """A statement that is about to be put to the gate."""

    statement: CheckedStatement
    wording: Wording
    near: Sequence[Neighbour]

    @property
    def occasion(self) -> Occasion:
        message = self.statement.turn.message
        return Occasion(message.name, message.chat_time, message.conversation_id)


class _Briefed:
    """The judge, with its memory of this slice's pairs. Any that was not foreseen costs another call."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[Pair, Mapping[Relation, float]] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._judge, name)

    def relate(self, pairs: Sequence[Pair]) -> list[Mapping[Relation, float]]:
        if unknown := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            self._known.update(zip(unknown, self._judge.relate(unknown), strict=True))
        return [self._known[pair] for pair in pairs]


def briefed(gate: Gate, coming: Sequence[Coming]) -> Gate:
    judge = _Briefed(gate.judge)
    judge.relate(list(_pairs(coming)))
    return Gate(cast(Judge, judge), gate.policy)


def _pairs(coming: Sequence[Coming]) -> Iterator[Pair]:
    """Each with its neighbours, and with those before it, which may be memories by then."""
    for at, each in enumerate(coming):
        new, said_at = Utterance(each.wording.compared, each.occasion), each.statement.turn.message.chat_time
        for memory, *_ in each.near:
            for version in filter(None, (memory.version_at(said_at), memory.active, *memory.held)):
                yield Utterance(version.text, Occasion(memory.profile.speaker, version.valid_from)), new
        for earlier in coming[:at]:
            if len({each.occasion.speaker, earlier.occasion.speaker} - {None}) < 2:
                yield Utterance(earlier.wording.text, earlier.occasion), new
