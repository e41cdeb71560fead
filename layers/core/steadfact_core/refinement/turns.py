"""A user's message, as far as it is to be read now, with what came before it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from steadfact_core.domain.folding.state import State
from steadfact_core.domain.records.messages import Message
from steadfact_core.spans import Span
from steadfact_core.text.prose import prose

_MESSAGES_BEFORE = 6
_CHARS_AT_ONCE = 1_200
_SENTENCES_AT_ONCE = 32


@dataclass(frozen=True)
class Turn:
    message: Message
    before: Sequence[Message]
    """What the user and the assistant last said in the conversation, of what this message's readers may see."""
    decided_to: int
    sentences: Sequence[Span]
    is_last: bool
    """Whether these sentences finish the message."""
    follows_play: bool = False
    decided_sentences: Sequence[Span] = ()
    """Those that come before `sentences` in a message that is read in several turns."""

    @classmethod
    def of(cls, message: Message, before: Sequence[Message], decided_to: int = 0, follows_play: bool = False) -> Self:
        spans = prose(message.content)
        decided = [span for span in spans if span[1] <= decided_to]
        left = spans[len(decided) :]
        count = _as_many_as_fit(message.content, left)
        return cls(message, before, decided_to, left[:count], count == len(left), follows_play, decided)

    @property
    def end(self) -> int:
        return len(self.message.content) if self.is_last else self.sentences[-1][1]

    def words(self, span: Span) -> str:
        return self.message.content[span[0] : span[1]]

    def sentence_before(self, position: int) -> Span | None:
        return max((span for span in (*self.decided_sentences, *self.sentences) if span[1] <= position), default=None)


def turns_of(state: State, messages: Sequence[Message]) -> list[Turn]:
    conversations = {
        each: [message for message in state.conversation(each) if message.role in ("user", "assistant")]
        for each in {message.conversation_id for message in messages}
    }
    turns = []
    for message in messages:
        conversation = conversations[message.conversation_id]
        at = bisect_left(conversation, (message.chat_time, message.position), key=lambda m: (m.chat_time, m.position))
        earlier = conversation[max(0, at - _MESSAGES_BEFORE) : at]
        before = [each for each in earlier if each.content and each.labels.is_visible_to(message.labels.audience)]
        # Screening takes statements out ahead of their turn, and leaves nothing of them to read again.
        decided_to = max((d.end for d in state.decisions.get(message.id, ()) if d.outcome != "forgotten"), default=0)
        turns.append(Turn.of(message, before, decided_to, _ended_in_character(state, before)))
    return turns


def _ended_in_character(state: State, before: Sequence[Message]) -> bool:
    last = next((each for each in reversed(before) if each.role == "user"), None)
    decisions = state.decisions.get(last.id, ()) if last else ()
    return any(decision.reason == "played" for decision in decisions[-1:])


def _as_many_as_fit(text: str, sentences: Sequence[Span]) -> int:
    """A very long sentence comes in pieces, which are kept together while that is affordable."""
    size = 0
    for count, (start, end) in enumerate(sentences[:_SENTENCES_AT_ONCE], start=1):
        size += end - start
        runs_on = text[end - 1].isalnum() or text[end - 1] in ",，;；"
        if size >= (2 if runs_on else 1) * _CHARS_AT_ONCE:
            return count
    return min(len(sentences), _SENTENCES_AT_ONCE)
