"""From the odds at each token of a turn to its statements."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

import numpy as np

from steadfact_judge.embedded.tasks import TURNS
from steadfact_judge.judge import Category, Kind, Reading
from steadfact_judge.reader import Span, Statement, Turn, Voice
from steadfact_models.network import Floats
from steadfact_models.tokens import Piece

_TALK = ("passing", "discussion")
_DEEDS: tuple[tuple[str, ...], ...] = (_TALK, ("preference", "fact"), ("once",), ("forget",))
_KINDS_OF_DEEDS = np.array([[kind in deed for deed in _DEEDS] for kind in get_args(Kind)], np.float32)
_LEAST = 1e-4
_SHARPENING = 3
_PAUSE = re.compile(r"[^\w ]|[^\x00-\u2e7f] ")
_SPLIT_WITHOUT_A_PAUSE = 2.0
"""In log odds. Half a fact is worse than two facts in one memory."""
_EDGES = " \t\r\n,;:，；：、"


def statements(turn: Turn, pieces: Sequence[Piece], odds: Floats) -> Iterator[Statement]:
    """Talk is cut at each sentence's end, so that each sentence has its own decision."""
    starts = {start for start, _ in turn.sentences}
    for first, last, deed in _likeliest_division(turn.text, pieces, odds):
        opening = [
            at
            for at in range(first + 1, last)
            if pieces[at].start in starts and pieces[at - 1].start < pieces[at].start
        ]
        # Nothing may reach over markup or over forgotten words.
        cuts = [at for at in opening if deed == _TALK or _hides_text(turn.text[pieces[at - 1].end : pieces[at].start])]
        for start, end in pairwise([first, *cuts, last]):
            if span := _words(turn.text, pieces[start].start, pieces[end - 1].end):
                yield _statement(turn.text, span, pieces[start:end], odds[start:end])


def reading(odds: Floats) -> Reading:
    """Of some tokens together."""
    mean = odds.mean(axis=0, dtype=np.float64).clip(0, 1).tolist()
    # Tokens at a statement's edges doubt where it ends, not what it does, so the mean alone is too unsure.
    kinds = np.array(mean[TURNS.columns("kind")])
    kinds *= _KINDS_OF_DEEDS @ (kinds @ _KINDS_OF_DEEDS) ** _SHARPENING
    return Reading(
        kinds=dict(zip(get_args(Kind), (kinds / kinds.sum()).tolist(), strict=True)),
        standing=mean[TURNS.column("standing")],
        dependent=mean[TURNS.column("dependent")],
        changes=mean[TURNS.column("changes")],
        categories={category: mean[TURNS.column(category)] for category in get_args(Category)},
    )


def _likeliest_division(text: str, pieces: Sequence[Piece], odds: Floats) -> list[tuple[int, int, tuple[str, ...]]]:
    """Runs of tokens that each do one thing, by Viterbi's algorithm. A run begins only between two words."""
    doing = np.log(odds[:, TURNS.columns("kind")] @ _KINDS_OF_DEEDS + _LEAST)
    going_on, beginning = np.log(odds[:, TURNS.columns("begins")] + _LEAST).T
    scores, firsts = doing[0], np.zeros(len(_DEEDS), np.int64)
    best: list[tuple[int, int]] = []  # for the tokens up to each: where their last run begins, and what it does
    for at in range(1, len(pieces)):
        deed = int(scores.argmax())
        best.append((int(firsts[deed]), deed))
        may_begin = pieces[at - 1].start < pieces[at].start and not _is_within_a_word(text, pieces[at].start)
        anew, onward = (
            np.full(len(_DEEDS), scores[deed] + beginning[at] if may_begin else -np.inf),
            scores + going_on[at],
        )
        if not _PAUSE.search(text, pieces[at - 1].start, pieces[at].start + 1):
            anew[deed] -= _SPLIT_WITHOUT_A_PAUSE
        scores, firsts = np.maximum(anew, onward) + doing[at], np.where(anew > onward, at, firsts)
    best.append((int(firsts[scores.argmax()]), int(scores.argmax())))

    runs, end = [], len(pieces)
    while end:
        first, deed = best[end - 1]
        runs.append((first, end, _DEEDS[deed]))
        end = first
    return runs[::-1]


def _statement(text: str, span: Span, pieces: Sequence[Piece], odds: Floats) -> Statement:
    voice: Voice = get_args(Voice)[odds[:, TURNS.columns("voice")].mean(axis=0).argmax()]
    return Statement(span, reading(odds), voice, _subject(text, span, pieces, odds[:, TURNS.column("subject")]))


def _subject(text: str, within: Span, pieces: Sequence[Piece], odds: Floats) -> Span | None:
    """The run of likely tokens around the likeliest, widened to whole words."""
    first = last = int(odds.argmax())
    is_likely = odds > 1 - odds
    if not is_likely[first]:
        return None
    while first > 0 and is_likely[first - 1]:
        first -= 1
    while last + 1 < len(odds) and is_likely[last + 1]:
        last += 1
    start, end = max(within[0], pieces[first].start), min(within[1], pieces[last].end)
    while start > within[0] and _is_within_a_word(text, start):
        start -= 1
    while end < within[1] and _is_within_a_word(text, end):
        end += 1
    return _words(text, start, end)


def _words(text: str, start: int, end: int) -> Span | None:
    """Without the commas and stops that belong to its neighbours; None when it holds no word."""
    part = text[start:end]
    start += len(part) - len(part.lstrip(_EDGES + "。！？!?"))
    end -= len(part) - len(part.rstrip(_EDGES))
    if text.startswith(". ", start):
        start += 2
    if text[end : end + 1] in (".", "。"):
        end += 1
    return (start, end) if any(map(str.isalnum, text[start:end])) else None


def _is_within_a_word(text: str, at: int) -> bool:
    """Chinese and Japanese have no spaces, so there a word may end anywhere."""
    around = text[at - 1 : at + 1]
    is_spaced = not any("\u3040" <= character <= "\u9fff" for character in around)
    return len(around) == 2 and is_spaced and all(each.isalnum() or each in "'’-" for each in around)


def _hides_text(between: str) -> bool:
    return any(character.isalpha() or character == "\0" for character in between)
