"""Decides, from a judge's probabilities, whether a statement may become a memory. It never writes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, get_args

from steadfact_judge.criteria import (
    Criterion,
    Finding,
    Status,
    distinct,
    is_probability,
    overall,
    require_text,
    weigh,
)
from steadfact_judge.judge import Fact, Failure, Judge, JudgeError, Kind, Reading, Relation, Utterance

# A conflict passes at 0.2 or less, so with 0.6 here a pair that probably cannot both hold (update + conflict >= 0.8)
# either supersedes or is disputed. A higher threshold would let such a pair through as two memories.
SUPERSEDES_AT = 0.6
DUPLICATES_AT = 0.5

ROUNDING_PER_LABEL = 0.005
"""Hosted judges answer with two decimals, so their probabilities may not quite add up to one."""

Answer = TypeVar("Answer")
Label = TypeVar("Label", bound=str)


class ForeignOwner(ValueError):
    """A fact belongs to someone other than the caller."""


@dataclass(frozen=True)
class Assessment:
    """The gate's advice. Indexes point into `existing`, likeliest first."""

    status: Status
    findings: Mapping[str, Finding] = field(default_factory=dict)
    kind: Kind | None = None
    supersedes: tuple[int, ...] = ()
    duplicates: tuple[int, ...] = ()
    disputes: tuple[int, ...] = ()
    relations: tuple[Mapping[Relation, float], ...] = ()
    error: Failure | None = None
    judge: str = ""


class Gate:
    """Asks whether a statement is `durable`, whether it is in `conflict`, and whatever the policy adds."""

    def __init__(self, judge: Judge, policy: Sequence[Criterion] = ()) -> None:
        self.judge = judge
        self.policy = distinct(policy)

    def assess(
        self,
        owner: str,
        candidate: Fact,
        existing: Sequence[Fact] = (),
        criteria: Sequence[Criterion] = (),
        *,
        reading: Reading | None = None,
    ) -> Assessment:
        """Bad arguments raise `ValueError`; a judge that fails gives ERROR. Pass `reading` if you have it already."""
        _check_facts(owner, candidate, existing)
        asked = distinct([*self.policy, *criteria])
        try:
            custom = self._answer(asked, candidate, existing)
            reading = self._read(candidate, reading)
            relations = self._relate(candidate, existing)
        except JudgeError as error:
            return Assessment("ERROR", error=error.cause, judge=self.judge.name)
        except Exception as error:  # noqa: BLE001 - its text may quote the user, so only the kind is kept
            cause: Failure = "TIMEOUT" if isinstance(error, TimeoutError) else "BACKEND"
            return Assessment("ERROR", error=cause, judge=self.judge.name)

        conflicts = [odds["conflict"] for odds in relations]
        disputed = [index for index, p in enumerate(conflicts) if weigh(p, expected=False).status != "PASS"]
        findings = {
            "durable": durability(reading),
            "conflict": weigh(max(conflicts, default=0.0), expected=False),
            **custom,
        }
        return Assessment(
            status=overall(findings.values()),
            findings=findings,
            kind=reading.kind,
            supersedes=_clearly("update", SUPERSEDES_AT, relations),
            duplicates=_clearly("same", DUPLICATES_AT, relations),
            disputes=_likeliest_first("conflict", disputed, relations),
            relations=relations,
            judge=self.judge.name,
        )

    def _answer(self, criteria: Sequence[Criterion], candidate: Fact, existing: Sequence[Fact]) -> dict[str, Finding]:
        if not criteria:
            return {}
        answers = self.judge.answer([criterion.question for criterion in criteria], candidate, existing)
        return {
            criterion.id: criterion.finding(checked_probability(answer))
            for criterion, answer in zip(criteria, _exactly(len(criteria), answers), strict=True)
        }

    def _read(self, candidate: Fact, reading: Reading | None) -> Reading:
        if reading is None:
            [reading] = _exactly(1, self.judge.read([candidate.text]))
        if not isinstance(reading, Reading):
            raise JudgeError("INVALID_RESPONSE")
        return Reading(checked_distribution(reading.kinds, get_args(Kind)))

    def _relate(self, candidate: Fact, existing: Sequence[Fact]) -> tuple[Mapping[Relation, float], ...]:
        if not existing:
            return ()
        new = Utterance(candidate.text, candidate.occasion)
        answers = self.judge.relate([(Utterance(fact.text, fact.occasion), new) for fact in existing])
        return tuple(checked_distribution(odds, get_args(Relation)) for odds in _exactly(len(existing), answers))


def durability(reading: Reading) -> Finding:
    return weigh(reading.durable, expected=True)


def checked_probability(value: object) -> float:
    if not is_probability(value):
        raise JudgeError("INVALID_RESPONSE")
    return float(value)


def checked_distribution(value: object, labels: Collection[Label]) -> dict[Label, float]:
    """One probability for each label and no other, adding up to one."""
    if not isinstance(value, Mapping) or set(value) != set(labels):
        raise JudgeError("INVALID_RESPONSE")
    odds = {label: checked_probability(value[label]) for label in labels}
    if round(abs(sum(odds.values()) - 1), 12) > ROUNDING_PER_LABEL * len(labels):
        raise JudgeError("INVALID_RESPONSE")
    return odds


def _exactly(count: int, answers: Sequence[Answer]) -> Sequence[Answer]:
    if not isinstance(answers, Sequence) or len(answers) != count:
        raise JudgeError("INVALID_RESPONSE")
    return answers


def _check_facts(owner: str, candidate: Fact, existing: Sequence[Fact]) -> None:
    if not isinstance(owner, str) or not owner:  # an id, in which even a space counts
        raise ValueError("owner must be text that is not empty")
    for name, fact in {"candidate": candidate, **{f"existing[{i}]": fact for i, fact in enumerate(existing)}}.items():
        if fact.owner not in (None, owner):
            raise ForeignOwner(f"{name} belongs to another owner")
        require_text(f"{name}.text", fact.text)
        require_text(f"{name}.source", fact.source)


def _clearly(relation: Relation, threshold: float, relations: Sequence[Mapping[Relation, float]]) -> tuple[int, ...]:
    found = [index for index, odds in enumerate(relations) if max(odds.values()) == odds[relation] >= threshold]
    return _likeliest_first(relation, found, relations)


def _likeliest_first(
    relation: Relation, indexes: Sequence[int], relations: Sequence[Mapping[Relation, float]]
) -> tuple[int, ...]:
    return tuple(sorted(indexes, key=lambda index: -relations[index][relation]))
