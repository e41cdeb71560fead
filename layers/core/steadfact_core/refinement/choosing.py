"""Which of a setting's choices a statement makes."""

from collections.abc import Sequence

from steadfact_core.domain import policy
from steadfact_core.domain.records.memories import NO_CHOICE, headed
from steadfact_judge import Judge


def choose(judge: Judge, subject: str, choices: Sequence[str], words: str) -> str:
    """The choice which, written out as the setting, says the same as the words."""
    odds = [each["same"] for each in judge.relate([(headed(subject, choice), words) for choice in choices])]
    chosen = policy.sole_choice(odds)
    return NO_CHOICE if chosen is None else choices[chosen]
