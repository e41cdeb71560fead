"""Judges that advise on statements and tool histories, and never write.

Importing this package loads only the standard library; each judge lives in a module of its own.
"""

from steadfact_judge.criteria import Criterion, Finding, Status
from steadfact_judge.gate import Assessment, ForeignOwner, Gate
from steadfact_judge.judge import ExchangeJudge, Fact, Failure, Judge, JudgeError, Kind, Reading, Relation

__all__ = [
    "Assessment",
    "Criterion",
    "ExchangeJudge",
    "Fact",
    "Failure",
    "Finding",
    "ForeignOwner",
    "Gate",
    "Judge",
    "JudgeError",
    "Kind",
    "Reading",
    "Relation",
    "Status",
]
