"""What may be done on a model's word, and how sure it must be.

The order of harms sets the thresholds: an unasked deletion is worst, then a wrong overwrite, junk, a missed fact and a
needless review. The gate's own thresholds are in the judge's package, which works alone.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

# Reading
LASTING_AT = 0.75
STANDING_AT = 0.3
DEPENDS_AT = 0.4
CATEGORY_AT = 0.2
MAY_CHANGE_AT = 0.15
TELLS_OF_A_CHANGE_AT = 0.3

# Finding what a statement is about
SHARED_WORDS = 0.5
RESEMBLES_AT = 0.3
PULL_OF_A_CATEGORY = 0.15
PULL_OF_THE_LATEST = 0.1
NEAR_AT = 0.4
CLOSE_AT = 0.7

# Changing a memory
CORRECTS_AT = 0.5
CHANGES_AS_TOLD_AT = 0.3
CHANGES_AT = 0.6
SURELY_CHANGES_AT = 0.9
CLASHES_AT = 0.5
SURELY_CLASHES_AT = 0.9
TOUCHES_A_SETTING_AT = 0.75
CHOOSES_AT = 0.6

# Forgetting
ASKS_TO_FORGET_AT = 0.6
NAMES_AT = 0.8
NAMES_FROM_AFAR_AT = 0.9
NAMES_IN_ITS_WORDS_AT = 0.5
NAMES_WITHIN = 0.03
NAMES_BY_A_LEAD_OF = 0.2
NAMES_SURELY_AT = 0.97
NAMES_SURELY_BY_A_LEAD_OF = 0.06
SWEEPS_IN_ITS_WORDS_AT = 0.65
IS_IN_EARNEST_AT = 0.9
MAY_NAME_AT = 0.2
REPEATS_WITHHELD_AT = 0.5

# Never storing. Missing a sensitive statement is worse than dropping a harmless one.
NEVER_STORE_AT = 0.15
MAY_LAST_AT = 0.03
TOUCHES_ON_AT = 0.3
LABEL_TOUCHES_ON_AT = 0.5

# Recalling
LOOKS_BACK_AT = 0.6
FOLLOWS_UP_AT = 0.5
ITEM_BESIDE_THE_LIKELIEST = 0.4
Purpose = Literal["memory", "instruction", "deletion", "history"]
Name = TypeVar("Name", bound=str)


def purpose(voice: str, kind: str, durable: float) -> Purpose:
    """What a statement may become. Only the user's own voice makes anything but history."""
    if voice != "own":
        return "history"
    if kind == "forget":
        return "deletion"
    if kind == "once":
        return "instruction"
    return "memory" if durable >= LASTING_AT else "history"


def categories(odds: Mapping[Name, float]) -> tuple[Name, ...]:
    return tuple(name for name, probability in odds.items() if probability >= CATEGORY_AT)


def suspected(durable: float, read: Mapping[Name, float], topics: Mapping[str, float]) -> frozenset[str]:
    """The categories that words may be of. The reader was taught them for lasting statements, and guesses at talk."""
    stated = [name for name, probability in read.items() if probability >= NEVER_STORE_AT and durable >= MAY_LAST_AT]
    return frozenset([*stated, *(name for name, probability in topics.items() if probability >= TOUCHES_ON_AT)])


def may_change(changes: float | None) -> bool:
    return changes is None or changes >= MAY_CHANGE_AT


def tells_of_a_change(changes: float | None) -> bool:
    return changes is not None and changes >= TELLS_OF_A_CHANGE_AT


class Rival(NamedTuple):
    """A stored version that a statement may change or dispute. The less alike they are, the surer the judge must be."""

    update: float
    conflict: float
    pull: float
    is_named: bool
    is_told: bool = False
    """Whether the reader heard of a change. It sees the whole turn, and so the "my mistake" before a statement."""
    is_hosted: bool = False
    """The bars are set for the embedded judge's odds. A hosted judge's verdict stands alone, and so does its doubt."""

    @property
    def change(self) -> float:
        return self.update + self.conflict if self.is_told and not self.is_hosted else self.update

    @property
    def is_changed(self) -> bool:
        if self.is_hosted:
            return self.change >= CHANGES_AT
        if self.is_told and self.pull >= CLOSE_AT:
            return self.change >= CHANGES_AS_TOLD_AT
        return self.change >= (CHANGES_AT if self.pull >= NEAR_AT else SURELY_CHANGES_AT)

    @property
    def is_disputed(self) -> bool:
        is_at_odds = self.update + self.conflict >= (CLASHES_AT if self.pull >= CLOSE_AT else SURELY_CLASHES_AT)
        return self.is_hosted or (is_at_odds and not self.is_changed)


def changed(rivals: Sequence[Rival]) -> list[int]:
    """Of the rivals, likeliest subject first, the ones that a statement changes.

    "Use Slack from now on" could change many, so any but the first must be sure, and named.
    """
    likely = [at for at, rival in enumerate(rivals) if rival.is_changed]
    sure = [at for at in likely if rivals[at].change >= SURELY_CHANGES_AT]
    return list(dict.fromkeys([*(sure or likely)[:1], *(at for at in sure if rivals[at].is_named)]))


class Naming(NamedTuple):
    """A memory that a request to forget may name."""

    probability: float
    shared_words: int
    """How many of the request's words it has."""
    has_the_topic: bool = False
    is_near: bool = True

    @property
    def is_sure(self) -> bool:
        return self.probability >= (NAMES_AT if self.is_near else NAMES_FROM_AFAR_AT)


def surely_named(namings: Sequence[Naming], *, several: bool = False) -> list[int]:
    """A look-alike can score almost as well as the one that is meant, but seldom has as many of the request's words."""
    likeliest = max((each.probability for each in namings), default=0)
    most_words = max((each.shared_words for each in namings if each.shared_words), default=1)
    named = [
        at
        for at, each in enumerate(namings)
        if (each.is_sure or (each.shared_words == most_words and each.probability >= NAMES_IN_ITS_WORDS_AT))
        and each.probability >= likeliest - (NAMES_WITHIN if several or each.shared_words else 0)
    ]
    if not several and len({bool(namings[at].shared_words) for at in named}) > 1:
        return []  # one has the request's words and another the judge's favour, so either may be the look-alike
    runner_up = max((each.probability for at, each in enumerate(namings) if at not in named), default=0)
    lead = NAMES_SURELY_BY_A_LEAD_OF if likeliest >= NAMES_SURELY_AT else NAMES_BY_A_LEAD_OF
    return [at for at in named if several or namings[at].shared_words or likeliest - runner_up >= lead]


def is_in_earnest(of_its_object: float, of_a_memory: float) -> bool:
    """From the odds that a whole message asks to forget each. Other news blurs a memory more than the object."""
    return of_a_memory >= (NAMES_IN_ITS_WORDS_AT if of_its_object >= IS_IN_EARNEST_AT else IS_IN_EARNEST_AT)


def swept(namings: Sequence[Naming]) -> list[int]:
    """For "everything about Ana", where no memory is the rival of another."""
    return [
        at
        for at, each in enumerate(namings)
        if each.probability >= NAMES_FROM_AFAR_AT
        or (each.has_the_topic and each.probability >= MAY_NAME_AT)
        or (each.shared_words and each.probability >= SWEEPS_IN_ITS_WORDS_AT)
    ]


def sole_choice(odds: Sequence[float]) -> int | None:
    """None unless exactly one choice is likely: a dropdown must never show a guess."""
    likely = [at for at, probability in enumerate(odds) if probability >= CHOOSES_AT]
    return likely[0] if len(likely) == 1 else None
