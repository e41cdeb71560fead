"""Shows turns to a chat model, and finds what it quotes in them. A model can copy words, but cannot count them."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import get_args

from steadfact_judge.hosted.llm.prompts import Found
from steadfact_judge.judge import Category, Kind, Reading
from steadfact_judge.reader import Excerpt, Said, Span, Statement, Turn

_BEFORE_CHARS = 500
_IN_DOUBT = 0.75
"""A lasting statement with these odds is held for review: too likely to pass over, too doubtful to admit."""
_WORD = r"[^\W\u0e01-\u0e4e\u3040-\u9fff\uac00-\ud7a3]"
"""A character that cannot end a word while another follows. Some scripts have no spaces."""
_MARKS = {mark: f"[{alike}]" for alike in ("'’‘", '"“”') for mark in alike}

Line = dict[str, object]


def conversations(turns: Sequence[Turn]) -> list[list[Line]]:
    """The turns, numbered from 1, among what was said before them. Turns that follow each other share that."""
    shown: list[list[Line]] = []
    said: list[Said] = []
    for number, turn in enumerate(turns, start=1):
        before = list(turn.before)
        known = next((count for count in range(len(before), 0, -1) if said[-count:] == before[:count]), 0)
        if not known:
            shown.append([])
        shown[-1] += [_line(each, each.text[-_BEFORE_CHARS:]) for each in before[known:]]
        said = [*before, Said("user", turn.text, turn.speaker)]
        is_played = {"follows_role_play": True} if turn.follows_play else {}
        shown[-1].append({"turn": number, **_line(said[-1], "".join(_prose(turn))), **is_played})
    return shown


def statements(turns: Sequence[Turn], found: Sequence[Found]) -> list[list[Statement]]:
    """One whose quote is not among the words of its turn that were to be read is dropped."""
    return [
        sorted(_placed(turn, [each for each in found if each.turn == number]), key=lambda each: each.span)
        for number, turn in enumerate(turns, start=1)
    ]


def _line(said: Said, text: str) -> Line:
    speaker = {"speaker": said.speaker} if said.speaker else {}
    return {"role": said.role, **speaker, "text": re.sub("\0+", "…", text)}


def _prose(turn: Turn) -> Iterator[str]:
    done = 0
    for start, end in turn.sentences:
        between = turn.text[done:start]
        yield " … " if any(map(str.isalpha, between)) or "\0" in between else between[-8:]
        yield turn.text[start:end]
        done = end


def _placed(turn: Turn, found: Sequence[Found]) -> Iterator[Statement]:
    taken: list[Span] = []
    for each in found:
        if span := _in_prose(turn, each.quote, taken):
            taken.append(span)
            subject = next(_places(each.subject, turn.text, span), None)
            context = _context(turn, each.context, span)
            wording = each.wording.strip() or None
            yield Statement(span, _reading(each), each.voice, subject, wording, context)


def _reading(found: Found) -> Reading:
    kinds = dict.fromkeys(get_args(Kind), 0.0) | {found.kind: 1.0}
    if not found.sure:
        # A deletion on a doubt cannot be undone, so that one falls short of any threshold.
        kinds[found.kind] = 0.51 if found.kind == "forget" else _IN_DOUBT
        kinds["discussion"] += 1 - kinds[found.kind]
    categories = {name: float(name in found.categories) for name in get_args(Category)}
    return Reading(kinds, float(found.standing), float(bool(found.context.strip())), float(found.changes), categories)


def _context(turn: Turn, quote: str, statement: Span) -> Excerpt | None:
    if span := _in_prose(turn, quote, [statement]):
        return Excerpt(None, span)
    for at, said in reversed(list(enumerate(turn.before))):
        shown = max(0, len(said.text) - _BEFORE_CHARS), len(said.text)
        if span := next(_places(quote, said.text, shown), None):
            return Excerpt(at, span)
    return None


def _in_prose(turn: Turn, quote: str, taken: Sequence[Span]) -> Span | None:
    def is_free(span: Span) -> bool:
        ends = product(span, turn.sentences)
        inside = {at for at, (start, end) in ends if start <= at <= end}
        return len(inside) == 2 and not any(start < span[1] and span[0] < end for start, end in taken)

    whole = (turn.sentences[0][0], turn.sentences[-1][1]) if turn.sentences else (0, 0)
    return next(filter(is_free, _places(quote, turn.text, whole)), None)


def _places(quote: str, text: str, within: Span) -> Iterator[Span]:
    """As whole words. Models tidy case, spaces, quotation marks and the last stop, even when told to copy."""
    if not any(map(str.isalnum, quote)):
        return
    words = quote.strip().rstrip(".。").split()
    copied = r"\s+".join("".join(_MARKS.get(each) or re.escape(each) for each in word) for word in words)
    edge = rf"(?!(?<={_WORD}){_WORD})"
    for found in re.compile(f"{edge}{copied}{edge}[.。]?", re.IGNORECASE).finditer(text, *within):
        yield found.span()
