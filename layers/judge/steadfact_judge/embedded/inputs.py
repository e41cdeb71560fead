"""What the model is shown. Training shows it the same, through these functions."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from steadfact_judge.judge import occasion_of
from steadfact_judge.reader import Turn
from steadfact_models.tokens import Encoded, Piece, Vocabulary

WINDOW = 208
"""Tokens of a turn in one pass. With the lead, they fit the model's 256."""
_COLONS = (":", "：")
_LEAD = 28
_LEAD_CHARS = 200
_LONG_CHARS = 1_500
_SAME_BREATH = timedelta(minutes=30)


class Window(NamedTuple):
    """Some tokens of a turn, after a lead that says what they follow."""

    encoded: Encoded
    pieces: Sequence[Piece]


def windows(turn: Turn, vocabulary: Vocabulary, size: int = WINDOW) -> list[Window]:
    runs = list(_runs(turn, vocabulary, size))
    is_long = len(runs) > 1 or len(turn.text) > _LONG_CHARS
    lead = _both_ends(turn.text, vocabulary) if is_long else _turn_before(turn, vocabulary)
    opening, closing = vocabulary.encode("").ids
    first = [opening, *vocabulary.ids("*" if turn.follows_play else ""), *lead, closing]
    return [
        Window(Encoded([*first, *(piece.id for piece in run), closing], [0] * len(first) + [1] * len(run) + [0]), run)
        for run in runs
    ]


def pair(old: str, new: str) -> tuple[str, str]:
    """A star marks what was said a moment ago, since that is what a bare correction corrects."""
    then, now = occasion_of(old), occasion_of(new)
    is_recent = then.said_at and now.said_at and abs(now.said_at - then.said_at) <= _SAME_BREATH
    is_at_hand = is_recent and then.conversation is not None and then.conversation == now.conversation
    return f"* {old}" if is_at_hand else str(old), str(new)


def _runs(turn: Turn, vocabulary: Vocabulary, size: int) -> Iterator[list[Piece]]:
    """As many whole sentences as fit. The tokenizer drops line breaks, so a sign stands for them and for markup."""
    run: list[Piece] = []
    read_to = max(0, turn.sentences[0][0] - _LEAD_CHARS) if turn.sentences else 0
    for start, end in turn.sentences:
        skipped = turn.text[read_to:start]
        sign = "§" if any(map(str.isalpha, skipped)) else "¶" if "\n" in skipped else ""
        if "```" in skipped and run and turn.text[run[-1].start : run[-1].end] in _COLONS:
            # The code is what the colon introduced. Left in, it would make the words after it seem quoted.
            run[-1] = run[-1]._replace(id=vocabulary.ids("a.")[-1])
        pieces = [Piece(token, start, start) for token in vocabulary.ids(sign)[-1:]]
        pieces += [Piece(token, start + a, start + b) for token, a, b in vocabulary.pieces(turn.text[start:end])]
        if run and len(run) + len(pieces) > size:
            yield run
            run = []
        run, read_to = run + pieces, end
        while len(run) > size:
            yield run[:size]
            run = run[size:]
    if run:
        yield run


def _turn_before(turn: Turn, vocabulary: Vocabulary) -> list[int]:
    if not turn.before:
        return []
    last = turn.before[-1]
    who = "AI:" if last.role == "assistant" else "Me:" if last.speaker == turn.speaker else "Friend:"
    return vocabulary.ids(who) + vocabulary.ids(last.text[-_LEAD_CHARS:])[-_LEAD:]


def _both_ends(text: str, vocabulary: Vocabulary) -> list[int]:
    """Whether the middle of a long message is the user's own is told at its start or at its end."""
    start, end = vocabulary.ids(text[:_LEAD_CHARS]), vocabulary.ids(text[-_LEAD_CHARS:])
    return vocabulary.ids("Long:") + start[: _LEAD * 2 // 3] + vocabulary.ids("…") + end[-_LEAD // 2 :]
