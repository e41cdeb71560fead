"""The embedded reader goes first. A chat model reads only the turns that it is unsure of, or that need rewording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from steadfact_judge import usage
from steadfact_judge.reader import NOTHING, Reader, Span, Statement, Turn

if TYPE_CHECKING:
    from steadfact_judge.hosted.llm.judge import LlmJudge

SURE_AT = 0.997
MAY_DEPEND_AT = 0.2


class Cascade:
    def __init__(self, first: Reader, llm: "LlmJudge") -> None:
        self._first, self._llm = first, llm

    def read(self, turns: Sequence[Turn]) -> list[list[Statement]]:
        found = self._first.read(turns)
        sent = [at for at, statements in enumerate(found) if any(map(_needs_a_second_reading, statements))]
        usage.count(turns=len(turns), turns_sent=len(sent))
        for at, second in zip(sent, self._llm.find([turns[at] for at in sent]), strict=True):
            found[at] = sorted(_merged(found[at], second), key=lambda each: each.span)
        return found


def _needs_a_second_reading(statement: Statement) -> bool:
    reading = statement.reading
    needs_rewording = reading.kind in ("preference", "fact", "once") and reading.dependent >= MAY_DEPEND_AT
    return statement.voice == "own" and (needs_rewording or not _is_sure(statement))


def _is_sure(statement: Statement) -> bool:
    """Of what is to become of it. Whether it is a fact or a preference matters little."""
    kinds = statement.reading.kinds
    talk = kinds["passing"] + kinds["discussion"]
    return max(statement.reading.durable, talk, kinds["once"], kinds["forget"]) >= SURE_AT


def _merged(first: Sequence[Statement], second: Sequence[Statement]) -> Iterator[Statement]:
    # A pasted text may be written to sway a chat model. The first reader follows no instructions, so its word stands.
    pasted = [each.span for each in first if each.voice == "quoted"]
    second = [each for each in second if 2 * _shared(each.span, pasted) <= each.span[1] - each.span[0]]
    yield from second
    for each in first:
        if _shared(each.span, [other.span for other in second]):
            continue
        is_talk = each.reading.kind in ("passing", "discussion")
        stands = each.voice != "own" or is_talk or _is_sure(each)
        yield each if stands else replace(each, reading=replace(each.reading, kinds=NOTHING.kinds))


def _shared(span: Span, others: Sequence[Span]) -> int:
    return sum(max(0, min(span[1], end) - max(span[0], start)) for start, end in others)
