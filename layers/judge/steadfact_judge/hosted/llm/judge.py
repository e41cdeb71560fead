"""The calls to a chat model, and what counts as a reply. A transport only carries them."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args

from pydantic import ValidationError

from steadfact_judge.hosted.base import Hosted
from steadfact_judge.hosted.batches import batches
from steadfact_judge.hosted.llm import prompts, transcript
from steadfact_judge.hosted.llm.prompts import Answers, Form, Links, Statements
from steadfact_judge.hosted.questions import Item, State
from steadfact_judge.judge import JudgeError, Occasion, Reading, Relation, occasion_of
from steadfact_judge.reader import Statement, Turn, gist

Filled = TypeVar("Filled", bound=Form)
Result = TypeVar("Result")
Batch = TypeVar("Batch")

BUDGET = 20.0
MAX_TOKENS = 8_192
"""Far more than any reply needs, since a model's thinking counts too."""

_TURNS_AT_ONCE = 40
_PAIRS_AT_ONCE = 400
_UNCLEAR: Mapping[Relation, float] = {"same": 0.0, "update": 0.1, "conflict": 0.3, "compatible": 0.6}
"""Enough to hold a statement for review, and too little to replace or delete anything."""


class Request(NamedTuple):
    instructions: str
    data: str
    schema: dict[str, Any]


class LlmJudge(Hosted):
    """A `Judge` and an `ExchangeJudge`, which also finds statements."""

    batch_size = 24  # answers are generated token by token, so a small batch ends sooner

    settings: ClassVar[Mapping[str, str]]
    """Those of a request that some models refuse, each with a pattern for how the refusal names it."""

    def __init__(self, name: str, budget: float) -> None:
        super().__init__(name, budget)
        self._refused: frozenset[str] = frozenset()

    @abstractmethod
    def _send(self, request: Request, without: Collection[str]) -> str | None:
        """The reply as JSON, unchecked; None when it was refused or cut off. It counts the tokens."""

    @abstractmethod
    def _complaint(self, error: Exception) -> str:
        """What the service found wrong with the request, if that is what the error says."""

    def find(self, turns: Sequence[Turn]) -> list[list[Statement]]:
        def ask(some: Sequence[Turn]) -> list[list[Statement]]:
            data = {"conversations": transcript.conversations(some)}
            return self._ask(prompts.READ, data, Statements, lambda got: transcript.statements(some, got.statements))

        return self._each(ask, batches({}, turns, _TURNS_AT_ONCE, lambda turn: transcript.conversations([turn])[0][-1]))

    def read(self, statements: Sequence[str]) -> list[Reading]:
        return [gist(found).reading for found in self.find(list(map(Turn.alone, statements)))]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        return self._each(self._relate, batches({}, pairs, _PAIRS_AT_ONCE))

    def _relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        """Each statement is shown once, and only the few pairs that bear on each other come back."""
        ids: dict[tuple[str, Occasion], int] = {}
        asked = [[ids.setdefault((str(text), occasion_of(text)), len(ids)) for text in pair] for pair in pairs]
        olds: dict[int, list[int]] = {}
        for old, new in asked:
            olds.setdefault(new, []).append(old)

        def relations(reply: Links) -> list[Mapping[Relation, float]]:
            linked = {(link.old, link.new): link.relation for link in reply.links}
            if not all(0 <= each < len(ids) for pair in linked for each in pair):
                raise JudgeError("INVALID_RESPONSE")
            return [_odds(linked.get((old, new), "compatible")) for old, new in asked]

        data = {
            "statements": [{"id": number, **_described(*said)} for said, number in ids.items()],
            "comparisons": [{"new": new, "old": some} for new, some in olds.items()],
        }
        return self._ask(prompts.RELATE, data, Links, relations)

    def _yes(self, state: State, items: Sequence[Item]) -> list[float]:
        def ask(some: Sequence[Item]) -> list[float]:
            questions = {item.question.wording: item.question for item in some}
            names = {wording: f"question_{number}" for number, wording in enumerate(questions)}
            listed = [
                {"item": at, "question": names[item.question.wording], **item.data} for at, item in enumerate(some)
            ]
            instructions = prompts.answering({names[wording]: each for wording, each in questions.items()})
            return self._ask(instructions, {"state": state, "items": listed}, Answers, partial(_in_order, len(some)))

        return self._each(ask, batches(state, items, self.batch_size, lambda item: [item.question.wording, item.data]))

    def _each(self, ask: Callable[[Batch], list[Result]], batched: Iterable[Batch]) -> list[Result]:
        return [result for results in self._run([partial(ask, batch) for batch in batched]) for result in results]

    def _ask(self, instructions: str, data: object, form: type[Filled], use: Callable[[Filled], Result]) -> Result:
        """A bad reply is never repaired. It is asked for once more, at the model's own temperature, so as to differ."""
        request = Request(instructions, prompts.as_data(data), prompts.schema_of(form))
        for without in (frozenset[str](), frozenset({"temperature"})):
            reply = self._send_what_it_takes(request, without)
            with suppress(ValidationError, JudgeError):
                return use(form.model_validate_json(reply or ""))
        raise JudgeError("INVALID_RESPONSE")

    def _send_what_it_takes(self, request: Request, without: frozenset[str]) -> str | None:
        """A setting is given up only when the service refuses it by name, and answers without it."""
        refused = self._refused
        while True:
            try:
                reply = self._send(request, without | refused)
            except Exception as error:
                complaint = self._complaint(error)
                named = {name for name, sign in self.settings.items() if re.search(sign, complaint, re.IGNORECASE)}
                if named <= without | refused:
                    raise
                refused |= named
            else:
                self._refused |= refused
                return reply


def _described(text: str, said: Occasion) -> dict[str, str]:
    known = {"speaker": said.speaker, "said_at": said.said_at and said.said_at.isoformat(timespec="minutes")}
    return {"text": text} | {name: value for name, value in known.items() if value}


def _odds(relation: str) -> Mapping[Relation, float]:
    return _UNCLEAR if relation == "unclear" else {each: float(each == relation) for each in get_args(Relation)}


def _in_order(asked: int, reply: Answers) -> list[float]:
    answers = sorted(reply.answers, key=lambda answer: answer.item)
    if [answer.item for answer in answers] != list(range(asked)):
        raise JudgeError("INVALID_RESPONSE")
    return [answer.probability for answer in answers]
