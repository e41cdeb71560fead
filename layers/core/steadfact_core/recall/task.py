"""A request to `/context`, read: what to look for, and what kind of request it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from steadfact_core.domain import policy
from steadfact_core.domain.records.messages import Message
from steadfact_core.recall.needs import Intent, fitted_needs
from steadfact_core.recall.probes import Probe
from steadfact_core.recall.vectors import Encoder, Floats
from steadfact_core.text.sentences import sentences
from steadfact_core.text.terms import fold

_SENTENCES_READ = 3
_TURNS_READ, _CHARS_A_TURN = 2, 300


@dataclass(frozen=True)
class Task:
    query: str
    text: str
    """The query; for a follow-up, after the turns that it follows."""
    readings: list[Probe]
    """The text, and its last few sentences alone, since the rest would drown out any one of them."""
    intent: Intent
    letters: str
    encoder: Encoder
    own_positions: frozenset[int] = frozenset()
    """Of the messages that are the query itself."""

    @classmethod
    def read(cls, whole: str, encoder: Encoder, length: int) -> Self:
        query = whole[:length]
        spans = sentences(query)
        parts = [query[start:end] for start, end in spans[-_SENTENCES_READ:] if len(spans) > 1]
        readings = Probe.of([query, *parts], encoder)
        intent = fitted_needs(encoder.name, encoder.dimensions).intent(query, readings[0].vector)
        return cls(query, query, readings, intent, _letters(whole), encoder)

    @property
    def looks_back(self) -> bool:
        return self.intent.past + self.intent.advice >= policy.LOOKS_BACK_AT

    def after(self, turns: Sequence[Message]) -> Self:
        """As it stands at the end of a conversation. Only a follow-up takes its subject from the last turns."""
        task = replace(self, own_positions=frozenset(turn.position for turn in turns if self.is_repeated_by(turn)))
        said = [turn.text[:_CHARS_A_TURN] for turn in turns if turn.position not in task.own_positions][-_TURNS_READ:]
        if not said or self.intent.follow_up < policy.FOLLOWS_UP_AT:
            return task
        text = "\n".join([*said, self.query])
        return replace(task, text=text, readings=[*Probe.of([text, *said], self.encoder), *self.readings])

    def is_repeated_by(self, message: Message) -> bool:
        # A message many times as long is not worth reading to find out.
        return len(message.content) <= 4 * len(self.letters) + 100 and _letters(message.content) == self.letters

    def vector_for(self, text: str) -> Floats:
        vector: Floats = self.readings[0].vector if text == self.text else self.encoder.encode([text])[0]
        return vector


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
