"""Yes-or-no questions about a statement, and the thresholds that turn a probability into a verdict."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeGuard

Status = Literal["PASS", "FAIL", "INCONCLUSIVE", "ERROR"]

RESERVED = ("durable", "conflict")
PASS_AT = 0.8
FAIL_AT = 0.2


@dataclass(frozen=True)
class Finding:
    status: Status
    probability: float
    """The probability of yes, whichever answer was expected."""


@dataclass(frozen=True)
class Criterion:
    """Passes when the expected answer's probability is at least `pass_at`, and fails when it is at most `fail_at`."""

    id: str
    question: str
    expected: bool = True
    pass_at: float = PASS_AT
    fail_at: float = FAIL_AT

    def __post_init__(self) -> None:
        require_text("a criterion's id", self.id)
        require_text("a criterion's question", self.question)
        if self.id in RESERVED:
            raise ValueError(f"the criterion id {self.id!r} is reserved for the gate's own question")
        if not isinstance(self.expected, bool):
            raise ValueError("a criterion's expected must be true or false")
        for name, threshold in (("pass_at", self.pass_at), ("fail_at", self.fail_at)):
            if not is_probability(threshold):
                raise ValueError(f"a criterion's {name} must be a number from 0 to 1")
        if self.fail_at >= self.pass_at:
            raise ValueError("a criterion's fail_at must be below its pass_at")

    def finding(self, probability: float) -> Finding:
        return weigh(probability, expected=self.expected, pass_at=self.pass_at, fail_at=self.fail_at)


def weigh(probability: float, *, expected: bool, pass_at: float = PASS_AT, fail_at: float = FAIL_AT) -> Finding:
    # In binary 1 - 0.7 > 0.3 and 0.1 + 0.7 < 0.8; rounding keeps a value that is on a threshold on it.
    support = round(probability if expected else 1 - probability, 12)
    if support >= round(pass_at, 12):
        return Finding("PASS", probability)
    return Finding("FAIL" if support <= round(fail_at, 12) else "INCONCLUSIVE", probability)


def overall(findings: Iterable[Finding]) -> Status:
    """The worst finding decides: a strong answer to one question never makes up for another."""
    statuses = {finding.status for finding in findings}
    if "FAIL" in statuses:
        return "FAIL"
    return "PASS" if statuses == {"PASS"} else "INCONCLUSIVE"


def distinct(criteria: Iterable[Criterion]) -> tuple[Criterion, ...]:
    listed = tuple(criteria)
    for criterion_id, count in Counter(criterion.id for criterion in listed).items():
        if count > 1:
            raise ValueError(f"the criterion id {criterion_id!r} is used more than once")
    return listed


def is_probability(value: object) -> TypeGuard[float]:
    # `Real` admits NumPy's floats; NaN fails `<=`.
    return isinstance(value, Real) and not isinstance(value, bool) and value <= 1 and not value < 0


def require_text(name: str, value: object) -> None:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{name} must be text that is not blank")
