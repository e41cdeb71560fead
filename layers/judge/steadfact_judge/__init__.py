"""Judges that advise on statements and tool histories, and never write.

Importing this package loads only the standard library; each judge lives in a module of its own.
"""

from steadfact_judge.criteria import Criterion, Finding, Status
from steadfact_judge.gate import Assessment, ForeignOwner, Gate
from steadfact_judge.judge import (
    Category,
    ExchangeJudge,
    Fact,
    Failure,
    Judge,
    JudgeError,
    Kind,
    Occasion,
    Reading,
    Relation,
)
from steadfact_judge.reader import Excerpt, Reader, Said, Statement, Turn, Voice

__all__ = [
    "Assessment",
    "Category",
    "Criterion",
    "Excerpt",
    "ExchangeJudge",
    "Fact",
    "Failure",
    "Finding",
    "ForeignOwner",
    "Gate",
    "Judge",
    "JudgeError",
    "Kind",
    "Occasion",
    "Reader",
    "Reading",
    "Relation",
    "Said",
    "Statement",
    "Status",
    "Turn",
    "Voice",
]
