"""The words that one language has for asking to forget, and for all that only looks like it.

Every pattern is tried on text in lower case and without accents. Each language names the same things.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property


class Verb(Enum):
    FORGET = auto()
    """It may also mean "never mind"."""
    FORGOT = auto()
    """It may also say "I forgot" or "you forgot"."""
    DELETE = auto()
    """It may also ask for an edit."""
    DROP = auto()
    """It means many things, and deletion only when it is said of what the user told."""
    KEEP_OUT = auto()
    """ "Don't remember this." """


class Phrases:
    """Alternatives, one or more to a line. They are compiled on first use, since few requests need any."""

    def __init__(self, alternatives: str, *, spaced: bool = True) -> None:
        self.source = f"(?:{'|'.join(line.strip() for line in alternatives.strip().splitlines())})"
        self._edges = (r"(?<!\w)", r"(?!\w)") if spaced else ("", "")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source.join(self._edges))

    def are_in(self, text: str) -> bool:
        return bool(self.pattern.search(text))

    def are_all_of(self, text: str) -> bool:
        return bool(self.pattern.fullmatch(text))

    def hidden_in(self, text: str) -> str:
        """Every other character keeps its place."""
        return self.pattern.sub(lambda found: " " * len(found[0]), text)


@dataclass(frozen=True, kw_only=True)
class Language:
    hint: Phrases
    """Every command has one of these, so a text without any is not looked at further."""
    spelling: Mapping[int, int] = field(default_factory=dict)
    """Characters that the patterns know by another."""
    forms: Mapping[Verb, Sequence[str]]
    """The commands, with … for their object."""
    lead: Phrases
    """What may come before a command and changes nothing."""
    tail: Phrases
    courtesy: Phrases
    polite_question: Phrases
    """With these, a question mark is only politeness."""
    joint: Phrases
    """Where a command may begin or end without punctuation."""
    opener: Phrases = field(default_factory=lambda: Phrases("(?!)"))
    """Words that can only begin a command, so that it may run on from a topic: "My diet you can forget"."""
    governor: Phrases = field(default_factory=lambda: Phrases("^", spaced=False))
    """Words that make what runs on from them part of their own clause: "I doubt you can forget my diet".

    Nothing runs on in a language that puts its verb last, since the object takes in all that comes before.
    """

    of_memory: Phrases
    """Words that can only mean what the assistant has stored."""
    told: Phrases
    """Words that make the object a piece of knowledge, not a thing."""
    own: Phrases
    detail: Phrases
    """Nouns for what one keeps on record. Only these tell "delete my IBAN" from "delete my Tinder": no model does."""
    topic: Phrases
    """Words that bring up something told earlier, for "delete it" to point at."""
    assertion: Phrases
    """Words that make a stretch tell something, where "my debt" only brings it up."""
    filler: Phrases
    """What a reason with no topic of its own is made of, besides its words of privacy or staleness."""
    afterthought: Phrases
    """Words that make "that" the news just told, and not what the news has outdated."""
    pointer: Phrases
    just_said: Phrases
    shrug: Phrases
    """Whole commands that mostly mean "never mind"."""
    everything: Phrases
    artefact: Phrases
    """Something other than a memory that can be deleted."""
    place: Phrases
    """Somewhere other than memory to delete from."""
    past: Phrases
    broad: Phrases
    """Words that make an object cover several memories."""
    several: Phrases
    """Words that ask for several wherever they stand: "both", "them"."""
    sweeping: Phrases
    """Words that ask for all there is on a topic."""

    veto: Phrases
    """An exception, a condition, a time limit, or a negation that has slipped into the object."""
    framing: Phrases
    """Words before a command that make it someone else's, an example or a habit."""
    retraction: Phrases
    moving_on: Phrases
    """Another plan or request, which makes "forget" mean "leave aside"."""
    privacy: Phrases
    """One that tells of an onlooker takes in its whole stretch, since the onlooker is no topic."""
    ending: Phrases
    """Words that say that a fact has ceased to hold."""
    staleness: Phrases
    """Words that may say so, or only that a plan is off for today."""
    drafting: Phrases
    """Words of an earlier turn that show a text being worked on."""

    @cached_property
    def commands(self) -> list[tuple[Verb, re.Pattern[str]]]:
        lead, tail = rf"(?:{self.lead.source}\W*){{0,8}}?", rf"(?:\W*{self.tail.source}){{0,4}}"
        return [
            (verb, re.compile(lead + form.replace(" …", r"(?![\w'-]) ?…").replace("…", "(?P<what>.*?)") + tail))
            for verb, forms in self.forms.items()
            for form in forms
        ]

    @cached_property
    def padding(self) -> re.Pattern[str]:
        """A stretch of text that says nothing."""
        return re.compile(rf"\W*(?:(?:{self.lead.source}|{self.tail.source}|{self.joint.source})\W*){{0,6}}")
