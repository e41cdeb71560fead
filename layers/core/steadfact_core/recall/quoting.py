"""Which passages of a past message may be quoted, given what has since become of the statements in and beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.memories import Memory, Version
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.memories import MemoryIndex, Need
from steadfact_core.recall.messages import MessageIndex
from steadfact_core.recall.messages.passages import passage_spans
from steadfact_core.recall.task import Task
from steadfact_core.spans import Span
from steadfact_core.text.terms import content_terms

_MOSTLY, _NEARLY_ALL = 0.5, 0.75
_PARAPHRASE = 0.5
"""The cosine that most rewordings of a statement reach, and about one in a thousand of a history's other passages."""
_THE_SUBJECT = 0.1
_FORMER_VERSIONS = 10
_DIGIT = re.compile(r"\d")


class Passage(NamedTuple):
    number: int
    span: Span
    is_outdated: bool
    stated: tuple[Memory, ...]
    """The memories that it holds in their active version."""
    adds_nothing: bool
    """Whether it is little more than those memories."""


@dataclass(frozen=True)
class Quoting:
    state: State
    index: MemoryIndex
    messages: MessageIndex
    now: datetime
    may_look_back: bool
    """Whether the request is about the past, and may be told what no longer holds."""
    former: list[tuple[datetime, set[str]]]
    """For what used to hold of the task's own subject: when it ended, and the terms that would tell of it."""

    @classmethod
    def of(
        cls, task: Task, needed: Sequence[Need], state: State, index: MemoryIndex, messages: MessageIndex, now: datetime
    ) -> "Quoting":
        former = [
            (version.valid_to, terms)
            for need in needed
            if need.chance >= _THE_SUBJECT
            for version in need.memory.versions[-_FORMER_VERSIONS:]
            if version.valid_to and (terms := _own_terms(need.memory, version, now) - task.readings[0].terms)
        ]
        return cls(state, index, messages, now, task.looks_back, former)

    def passages(self, message: Message) -> list[Passage]:
        if self.state.withheld_from(message.revision, message.chat_time):  # it may yet prove to repeat a deletion
            return []
        barred, ended, active = self._statements(message)
        doubted, gone = self._echoes(message)
        former = [terms for until, terms in self.former if message.chat_time < until]
        reworded = self._reworded(message)
        found = []
        for number, span in enumerate(passage_spans(message.content)):
            terms = content_terms(message.content[slice(*span)]) if doubted or gone or former else ()
            stated = [(memory, where) for memory, where in active if _overlap(span, where)]
            is_outdated = any(_overlap(span, where) for where in ended) or not gone.isdisjoint(terms)
            retells = any(len(each.intersection(terms)) >= _MOSTLY * len(each) for each in former)
            is_outdated |= not stated and (retells or number in reworded)
            is_barred = any(_overlap(span, where) for where in barred) or not doubted.isdisjoint(terms)
            if not is_barred and (self.may_look_back or not is_outdated):
                adds_nothing = not is_outdated and _is_covered(message.content, span, [where for _, where in stated])
                found.append(Passage(number, span, is_outdated, tuple(memory for memory, _ in stated), adds_nothing))
        return found

    def _statements(self, message: Message) -> tuple[list[Span], list[Span], list[tuple[Memory, Span]]]:
        """Where it states what was never accepted, what has ended, and what holds."""
        decisions = self.state.decisions.get(message.id, ())
        barred = [(each.start, each.end) for each in decisions if each.kind == "forget" or each.outcome == "refused"]
        # A one-off instruction is among the items where it applies, and must not be followed anywhere else.
        ended = [(each.start, each.end) for each in decisions if each.outcome == "instruction"]
        active = []
        for memory, version in self.index.stated_in(message.id):
            spans = [source.span for source in version.sources if source.message_id == message.id]
            if version.status in ("held", "rejected"):
                barred += spans
            elif self._has_ended(memory, version):
                ended += spans
            else:
                active += [(memory, span) for span in spans]
        return barred, ended, active

    def _echoes(self, message: Message) -> tuple[set[str], set[str]]:
        """The terms that would repeat a statement in or beside it: one that is in doubt, and one that has ended."""
        doubted: set[str] = set()
        gone: set[str] = set()
        for memory, version in self._stated_near(message):
            if version.status in ("held", "rejected"):
                doubted |= _own_terms(memory, version, self.now)
            elif self._has_ended(memory, version):
                gone |= _own_terms(memory, version, self.now)
        return doubted, gone

    def _reworded(self, message: Message) -> set[int]:
        """The numbers of the passages that mean much the same as a statement that has ended since they were said."""
        if not len(ended := self.index.endings.between(message.chat_time, self.now)):
            return set()
        nearest = self.messages.cosines(message.position, ended).max(axis=0)
        return set(np.flatnonzero(nearest >= _PARAPHRASE).tolist())

    def _stated_near(self, message: Message) -> Iterator[tuple[Memory, Version]]:
        for message_id in (message.id, *self.messages.beside(message.position)):
            yield from self.index.stated_in(message_id)

    def _has_ended(self, memory: Memory, version: Version) -> bool:
        return version.status == "superseded" or memory.expired(self.now)


def _own_terms(memory: Memory, version: Version, now: datetime) -> set[str]:
    """Those that what holds now does not share. One Chinese character is in too many words to count."""
    holds = memory.active.text if memory.active and not memory.expired(now) else ""
    return {term for term in content_terms(version.text) if len(term) > 1} - set(content_terms(holds))


def _is_covered(text: str, passage: Span, statements: list[Span]) -> bool:
    """Whether they hold nearly all of it, and every number, since a day or an amount is short but may be the point."""
    if sum(_overlap(passage, each) for each in statements) < _NEARLY_ALL * (passage[1] - passage[0]):
        return False
    return all(any(_overlap(digit.span(), each) for each in statements) for digit in _DIGIT.finditer(text, *passage))


def _overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))
