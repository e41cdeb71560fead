"""Lets a judge of single statements take part in reading conversations."""

from collections.abc import Sequence
from dataclasses import replace

from steadfact_judge import usage
from steadfact_judge.judge import Judge
from steadfact_judge.reader import Reader, Statement, Turn


class SecondOpinion:
    """A first reader finds the statements, their voices and their categories. The judge says what the user's own do."""

    def __init__(self, first: Reader, judge: Judge) -> None:
        self._first, self._judge = first, judge

    def read(self, turns: Sequence[Turn]) -> list[list[Statement]]:
        found = list(zip(turns, self._first.read(turns), strict=True))
        own = (turn.text[slice(*each.span)] for turn, statements in found for each in statements if each.voice == "own")
        texts = list(dict.fromkeys(own))
        sent = sum(any(each.voice == "own" for each in statements) for _, statements in found)
        usage.count(turns=len(turns), turns_sent=sent)
        opinions = dict(zip(texts, self._judge.read(texts) if texts else (), strict=True))

        def revised(turn: Turn, statement: Statement) -> Statement:
            if statement.voice != "own":
                return statement
            opinion = opinions[turn.text[slice(*statement.span)]]
            return replace(statement, reading=replace(opinion, categories=statement.reading.categories))

        return [[revised(turn, each) for each in statements] for turn, statements in found]
