"""Has the reader find the statements in some turns, and checks what it points at against the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import steadfact_judge as advice
from steadfact_core.domain import policy
from steadfact_core.domain.records.messages import Message
from steadfact_core.refinement.turns import Turn
from steadfact_core.spans import BLANK, Span
from steadfact_judge.reader import NOTHING

_KEPT_TEXT = re.compile(rf"[^{BLANK}\s](?:[^{BLANK}]*[^{BLANK}\s])?")


@dataclass(frozen=True)
class CheckedStatement:
    """What a reader found, once its spans are known to lie in the turn's prose."""

    turn: Turn
    span: Span
    reading: advice.Reading
    voice: str = "own"
    """The reader's, or else "markup" or "passed_over" for words of which it said nothing."""
    subject: Span | None = None
    previous: Span | None = None
    """The last statement before it in its message that was the user's own and lasting."""
    context: tuple[Message, Span] | None = None
    """The words that the reader says it leans on."""
    wording: str | None = None
    """The reader's own sentence for it, which nothing has checked yet."""

    @property
    def text(self) -> str:
        return self.turn.words(self.span)

    @property
    def purpose(self) -> policy.Purpose:
        return policy.purpose(self.voice, self.reading.kind, self.reading.durable)

    @property
    def is_lasting(self) -> bool:
        return self.purpose == "memory"

    @property
    def is_dependent(self) -> bool:
        """Whether it needs what was said just before it."""
        return self.reading.dependent >= policy.DEPENDS_AT

    @property
    def is_elliptical(self) -> bool:
        """Whether it leaves unsaid what it is about."""
        return self.is_dependent or self.subject is None


def read_turns(turns: Sequence[Turn], reader: advice.Reader) -> list[list[CheckedStatement]]:
    """Every word of a turn that is not decided yet comes back in exactly one statement."""
    found = reader.read(list(map(as_shown, turns))) if turns else []
    if len(found) != len(turns):
        raise advice.JudgeError("INVALID_RESPONSE")
    return [list(_accounted_for(turn, statements)) for turn, statements in zip(turns, found, strict=True)]


def as_shown(turn: Turn) -> advice.Turn:
    before = [advice.Said("user" if each.role == "user" else "assistant", each.text, each.name) for each in turn.before]
    return advice.Turn(turn.message.content, turn.sentences, before, turn.message.name, turn.follows_play)


def _accounted_for(turn: Turn, found: Sequence[advice.Statement]) -> Iterator[CheckedStatement]:
    done, previous = 0, None
    for each in found:
        start, end = each.span
        if start < done or not _is_prose(turn, each.span):
            continue
        has_subject = each.subject and start <= each.subject[0] < each.subject[1] <= end
        subject = each.subject if has_subject else None
        statement = CheckedStatement(
            turn, each.span, each.reading, each.voice, subject, previous, _context(turn, each), each.wording
        )
        if start >= turn.decided_to:
            yield from _passed_over(turn, max(done, turn.decided_to), start)
            yield statement
            done = end
        previous = each.span if statement.is_lasting else previous
    yield from _passed_over(turn, max(done, turn.decided_to), turn.end)


def _context(turn: Turn, statement: advice.Statement) -> tuple[Message, Span] | None:
    if not (context := statement.context):
        return None
    if context.before is None:
        return (turn.message, context.span) if _is_prose(turn, context.span) else None
    if context.before not in range(len(turn.before)):
        return None
    message, (start, end) = turn.before[context.before], context.span
    is_there = 0 <= start < end <= len(message.content) and BLANK not in message.content[start:end]
    return (message, context.span) if is_there else None


def _is_prose(turn: Turn, span: Span) -> bool:
    """Whether it holds words, all from the sentences that were to be read."""
    start, end = span
    touched = [(first, last) for first, last in turn.sentences if first < end and start < last]
    if not touched or start < touched[0][0] or end > touched[-1][1] or not any(map(str.isalnum, turn.words(span))):
        return False
    between = "".join(turn.words((one[1], other[0])) for one, other in pairwise(touched))
    return BLANK not in between and not any(map(str.isalpha, between))


def _passed_over(turn: Turn, start: int, end: int) -> Iterator[CheckedStatement]:
    for found in _KEPT_TEXT.finditer(turn.message.content, start, end):
        prose = (turn.words((max(first, found.start()), min(last, found.end()))) for first, last in turn.sentences)
        if any(map(str.isalnum, "".join(prose))):
            yield CheckedStatement(turn, found.span(), NOTHING, "passed_over")
        elif any(map(str.isalpha, found[0])):
            yield CheckedStatement(turn, found.span(), NOTHING, "markup")
