"""A schedule: which container does what, and what goes wrong while it does."""

from dataclasses import dataclass

from hypothesis import strategies as st

SUBJECTS = ("city", "pet", "car")
SENSITIVE = "allergy"
"""The subject that the toy models file under health."""
CONTAINERS = 4
"""Those with even numbers index messages."""

WEIGHTS = {
    "say": 8,
    "work": 9,
    "repeat": 2,
    "resend": 2,
    "feedback": 1,
    "edit": 2,
    "post_memory": 1,
    "ask_to_forget": 2,
    "nearly_ask_to_forget": 1,
    "take_back": 1,
    "reply_late": 2,
    "plan": 1,
    "delete_memory": 3,
    "forget_message": 1,
    "forget_conversation": 1,
    "erase": 1,
    "export": 1,
    "import_again": 1,
    "search": 2,
    "sweep": 1,
    "work_without_judge": 1,
    "confide": 3,
    "forget_before": 1,
    "restrict": 2,
    "retain": 2,
}
FAULTS = ("error", "crash", "interleave", "late")


@dataclass(frozen=True)
class Fault:
    point: int
    """A step's first call to the storage or the queue lies between points 0 and 1, its second between 2 and 3."""
    kind: str
    """An error before a call is throttling, and after it a timeout that had landed. A late write lands a step later."""
    other: "Step | None" = None
    """What another container does at this point, from start to finish."""


@dataclass(frozen=True)
class Step:
    action: str
    container: int = 0
    variant: int = 0
    """Seeds the details: the subject, an echo, a large body, a short deadline, which queue message and its fate."""
    faults: tuple[Fault, ...] = ()


def _steps(faults):
    actions = st.sampled_from([action for action, weight in WEIGHTS.items() for _ in range(weight)])
    return st.builds(Step, actions, st.integers(0, CONTAINERS - 1), st.integers(0, 255), faults)


def _faults(kinds, others):
    points = st.integers(0, 9) | st.integers(0, 63)
    return st.lists(st.builds(Fault, points, st.sampled_from(kinds), others), max_size=2).map(tuple)


_inner = _steps(_faults(("error", "crash"), st.none()))
schedules = st.lists(_steps(_faults(FAULTS, _inner)), min_size=8, max_size=16)
