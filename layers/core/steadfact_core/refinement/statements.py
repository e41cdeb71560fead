"""Finds the statements in a user's messages, and has the judge read each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from steadfact_core.domain.messages import BLANK, Message, Span
from steadfact_core.recall.vectors import Encoder
from steadfact_core.text.own_words import ends_role_play, own_sentences, sets_role_play
from steadfact_core.text.sentences import clauses
from steadfact_judge import Judge, Reading

_PRONOUN = re.compile(r"\W*(?:(?:he|she|they|his|her|their|it|its|that)\b|[他她它])", re.IGNORECASE)
_DEPENDS_AT = 0.5
_SURE = 0.8
_SAME_SUBJECT = 0.5
"""Clauses at least this alike in meaning tell one story: "I run every day and I love running"."""
_SENTENCES_AT_ONCE = 32


@dataclass(frozen=True)
class Turn:
    """A message, as far as it is to be judged now."""

    message: Message
    before: Sequence[Message]
    """The conversation's last few messages up to this one."""
    decided_to: int
    sentences: Sequence[Span]
    is_last: bool
    """Whether these sentences finish the message."""

    @classmethod
    def of(cls, message: Message, before: Sequence[Message], decided_to: int) -> "Turn":
        own = [] if _is_played(message, before) else own_sentences(message.content)
        left = [span for span in own if span[1] > decided_to]
        return cls(message, before, decided_to, left[:_SENTENCES_AT_ONCE], len(left) <= _SENTENCES_AT_ONCE)

    def words(self, span: Span) -> str:
        return self.message.content[span[0] : span[1]]


@dataclass(frozen=True)
class Statement:
    turn: Turn
    span: Span
    reading: Reading
    sentence: Span | None = None
    """The sentence of which it is the only lasting part. The rest may be what says that things have changed."""

    @property
    def text(self) -> str:
        return self.turn.words(self.span)

    @property
    def is_lasting(self) -> bool:
        return self.reading.kind in ("preference", "fact")

    @property
    def is_dependent(self) -> bool:
        """Whether it needs what was said just before it."""
        return self.reading.dependent >= _DEPENDS_AT or bool(_PRONOUN.match(self.text))


def read_turns(turns: Sequence[Turn], judge: Judge, encoder: Encoder) -> list[list[Statement]]:
    """All the turns' sentences and clauses go to the judge in one batch."""
    divisions = [{span: clauses(turn.message.content, span) for span in turn.sentences} for turn in turns]
    texts = dict.fromkeys(
        turn.words(span)
        for turn, division in zip(turns, divisions, strict=True)
        for sentence, parts in division.items()
        for span in (sentence, *parts)
    )
    readings = dict(zip(texts, judge.read(list(texts)) if texts else (), strict=True))
    found = []
    for turn, division in zip(turns, divisions, strict=True):
        statements = [each for whole in division for each in _divide(turn, whole, division[whole], readings, encoder)]
        found.append([each for each in _join_dependents(statements) if each.span[0] >= turn.decided_to])
    return found


def _divide(
    turn: Turn, sentence: Span, parts: Sequence[Span], readings: Mapping[str, Reading], encoder: Encoder
) -> list[Statement]:
    whole = Statement(turn, sentence, readings[turn.words(sentence)])
    pieces = [Statement(turn, span, readings[turn.words(span)]) for span in parts]
    lasting = [piece for piece in pieces if piece.reading.durable >= _SURE]
    if (
        lasting
        and whole.is_lasting
        and any(max(p.reading.kinds["forget"], p.reading.kinds["once"]) >= _SURE for p in pieces)
    ):
        return pieces
    if len(pieces) < 2 or not lasting or any(piece.is_dependent for piece in lasting):
        return [whole]
    if len(lasting) > 1:
        return pieces if _stand_apart(lasting, encoder) or not whole.is_lasting else [whole]
    [only] = lasting
    if whole.is_lasting:
        is_rest_idle = all(piece.reading.durable <= 1 - _SURE for piece in pieces if piece is not only)
        return [Statement(turn, only.span, only.reading, sentence)] if is_rest_idle else [whole]
    # The reason given for a one-off or for a deletion belongs to it.
    return [whole] if whole.reading.kind in ("once", "forget") else pieces


def _stand_apart(pieces: Sequence[Statement], encoder: Encoder) -> bool:
    vectors = encoder.encode([piece.text for piece in pieces])
    return all(float(one @ other) < _SAME_SUBJECT for one, other in combinations(vectors, 2))


def _join_dependents(statements: Sequence[Statement]) -> Iterator[Statement]:
    """ "I have a dog. He is called Rex." is one statement."""
    held: Statement | None = None
    for each in statements:
        if held and _continues(held, each):
            held = Statement(each.turn, (held.span[0], each.span[1]), held.reading)
            continue
        if held:
            yield held
        held = each
    if held:
        yield held


def _continues(first: Statement, second: Statement) -> bool:
    between = first.turn.words((first.span[1], second.span[0]))
    is_adjacent = BLANK not in between and not any(map(str.isalnum, between))
    are_alike = (first.is_lasting and second.is_lasting) or first.reading.kind == second.reading.kind == "once"
    return is_adjacent and are_alike and second.is_dependent


def _is_played(message: Message, before: Sequence[Message]) -> bool:
    """Whether the user took on a character earlier in the conversation, and has not dropped it."""
    if ends_role_play(message.content):
        return False
    for earlier in reversed(before):
        if earlier.role == "user" and (sets_role_play(earlier.content) or ends_role_play(earlier.content)):
            return sets_role_play(earlier.content)
    return False
