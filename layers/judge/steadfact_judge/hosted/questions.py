"""What the hosted judges ask, worded once.

Each question makes one literal judgment and names its data in backticks. Users' text is never spliced into
the wording: it travels beside it, as the value of those names.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from steadfact_judge.judge import Fact

State = Mapping[str, str | Mapping[str, str] | Sequence[Mapping[str, str]]]
"""The data that all the questions of a call share."""


@dataclass(frozen=True)
class Question:
    wording: str
    outcomes: Mapping[str, str] = field(default_factory=dict)
    """What each answer means. A yes-or-no question describes `true` and `false`, or nothing."""

    @property
    def is_choice(self) -> bool:
        return not self.outcomes.keys() <= {"true", "false"}


@dataclass(frozen=True)
class Item:
    """One question about one piece of data."""

    question: Question
    data: Mapping[str, str] = field(default_factory=dict)


KINDS = {
    "preference": "States a lasting taste of their own, or a standing instruction.",
    "fact": "States something lasting about themselves, their people or their work.",
    "once": "Gives an instruction that holds for one task or for a stated period.",
    "discussion": "Asks, weighs, supposes, role-plays or quotes, without deciding anything.",
    "passing": "Greets, reacts, asks for an ordinary task, or mentions a state that will soon pass.",
    "forget": "Asks for something to be removed from the assistant's memory.",
}
RELATIONS = {
    "same": "`new` says what `old` says, in any words or language.",
    "update": "Only one of them can hold, and `new` itself says that it is a change or a correction.",
    "conflict": "Only one of them can hold, and `new` gives no sign of a change. Being newer is not a sign.",
    "compatible": "Both can hold, however alike they look, as with different people, tasks or occasions.",
}

KIND = Question("A user said `statement` to an assistant. What does the user do in it?", KINDS)
RELATION = Question("A user said `old`, and later `new`. How does `new` bear on `old`?", RELATIONS)
STANDING = Question(
    "A user said `statement` to an assistant. Does it govern every reply, whatever the topic?",
    {
        "true": "It sets the language, length, tone or format of all replies, or what to call the user.",
        "false": "It concerns one topic or one kind of task, or it is something other than an instruction.",
    },
)
DEPENDENT = Question(
    "A user said `statement` to an assistant. Does it need the turn before it to make sense?",
    {
        "true": "It accepts, refuses or points at something that it leaves unnamed, as in 'yes, always do that'.",
        "false": "A reader of this statement alone knows what it is about.",
    },
)
NAMED = Question(
    "A user says `request` to an assistant that has stored `memory`. Does it clearly ask to have that erased?",
    {
        "true": "`memory` is about the very fact, person or topic that `request` asks the assistant to forget.",
        "false": (
            "`memory` is about something else or only looks alike. Or `request` is vague, asks for everything, is about"
            " a text, an app or only the task in hand, is a joke or someone else's words, or is taken back."
        ),
    },
)
NEEDED = Question(
    "`exchange` is a tool call and its result. Must it stay in an agent's context for `task` to be finished?",
    {
        "true": "It holds data, a constraint, an error or a completed action that the rest of the task relies on.",
        "false": "The task can be finished just as well without it.",
    },
)


def custom(question: str) -> Question:
    """A criterion's own question. It comes from the application, which may instruct the judge; its users may not."""
    return Question(
        f"`candidate` is a proposed memory, and `existing` lists stored ones. About `candidate`: {question}"
    )


def about(candidate: Fact, existing: Sequence[Fact]) -> State:
    """What a criterion's question may refer to. Owners' ids are not sent."""
    first, *others = ({"text": fact.text, "source": fact.source} for fact in (candidate, *existing))
    return {"candidate": first, "existing": others}
