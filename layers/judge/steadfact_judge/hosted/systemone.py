"""TypeSafe's System One (the Jev model), through its official SDK. It gives probabilities and writes no text."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from threading import Lock
from typing import get_args

import typesafe_sdk as sdk
from pydantic import BaseModel

from steadfact_judge import usage
from steadfact_judge.gate import checked_distribution, checked_probability
from steadfact_judge.hosted.base import Hosted
from steadfact_judge.hosted.batches import batches
from steadfact_judge.hosted.budget import keep_bodies_out_of, time_left
from steadfact_judge.hosted.questions import (
    DEPENDENT,
    KIND,
    RELATION,
    STANDING,
    Item,
    State,
)
from steadfact_judge.judge import Failure, JudgeError, Kind, Reading, Relation, occasion_of

keep_bodies_out_of("typesafe_sdk")

BUDGET = 8.0
NO_STATE = "Each question carries its own data."


class _Reply(BaseModel):
    """The SDK's own reply type drops an answer of an unknown type, where this one refuses it."""

    answers: dict[str, sdk.Answer]
    usage: dict[str, object] | None = None


class SystemOneJudge(Hosted):
    """A `Judge` and an `ExchangeJudge`. The key is the text of the secret `secret_arn`, or else `TYPESAFE_API_KEY`."""

    batch_size = 64

    def __init__(self, model: str | None = None, *, secret_arn: str | None = None, budget: float = BUDGET) -> None:
        super().__init__(f"systemone:{model}" if model else "systemone", budget)
        if not secret_arn and not os.environ.get(sdk.constants.API_KEY_ENV, "").strip():
            raise ValueError("the systemone judge needs a key: name a Secrets Manager secret, or set TYPESAFE_API_KEY")
        self._model = model
        self._secret_arn = secret_arn
        self._client: sdk.TypeSafeClient | None = None
        self._connecting = Lock()

    def read(self, statements: Sequence[str]) -> list[Reading]:
        asked = (KIND, STANDING, DEPENDENT)
        answers = self._ask({}, [Item(question, {"statement": text}) for text in statements for question in asked])
        return [
            Reading(
                kinds=checked_distribution(kinds, get_args(Kind)),
                standing=checked_probability(standing),
                dependent=checked_probability(dependent),
            )
            for kinds, standing, dependent in zip(answers[::3], answers[1::3], answers[2::3], strict=True)
        ]

    def relate(self, pairs: Sequence[tuple[str, str]]) -> list[Mapping[Relation, float]]:
        answers = self._ask({}, [Item(RELATION, _described("old", old) | _described("new", new)) for old, new in pairs])
        return [checked_distribution(odds, get_args(Relation)) for odds in answers]

    def _yes(self, state: State, items: Sequence[Item]) -> list[float]:
        return [checked_probability(answer) for answer in self._ask(state, items)]

    def _ask(self, state: State, items: Sequence[Item]) -> list[object]:
        requests = [partial(self._request, state, each) for each in batches(state, items, self.batch_size, _content)]
        return [answer for answers in self._run(requests) for answer in answers]

    def _request(self, state: State, batch: Sequence[Item]) -> list[object]:
        """The answers, unchecked: a probability of yes, or probabilities by outcome."""
        items = {f"item_{index}": item for index, item in enumerate(batch)}
        client = self._connect()
        seconds = time_left()
        try:
            reply = client.system_one(
                state or NO_STATE,
                {item_id: _question(item) for item_id, item in items.items()},
                retry=sdk.RetryPolicy(timeout=seconds),
                timeout=seconds,
                response_model=_Reply,
            )
        except sdk.TypeSafeAuthenticationError:
            self._client = None  # the key may have been rotated, so the next call reads it again
            client.close()
            raise
        if spent := reply.usage:
            usage.count(input_tokens=spent.get("input_tokens"), output_tokens=spent.get("output_tokens"))
        if reply.answers.keys() != items.keys():
            raise JudgeError("INVALID_RESPONSE")
        return [_odds(reply.answers[item_id]) for item_id in items]

    def _diagnose(self, error: Exception) -> Failure:
        return "INVALID_RESPONSE" if isinstance(error, sdk.TypeSafeAPIResponseValidationError) else "BACKEND"

    def _connect(self) -> sdk.TypeSafeClient:
        with self._connecting:
            client = self._client or sdk.TypeSafeClient(api_key=self._key(), model=self._model)
            self._client = client
            return client

    def _key(self) -> str | None:
        if not self._secret_arn:
            return None
        from steadfact_judge.hosted.aws import read_secret  # a laptop with a key of its own needs no boto3

        return read_secret(self._secret_arn, time_left())


def _described(name: str, text: str) -> dict[str, str]:
    said = occasion_of(text)
    known = {f"{name}_speaker": said.speaker, f"{name}_said_at": said.said_at and said.said_at.isoformat()}
    return {name: str(text)} | {key: value for key, value in known.items() if value}


def _content(item: Item) -> object:
    return [item.question.wording, item.question.outcomes, item.data]


def _question(item: Item) -> sdk.Question:
    instructions = {"question": item.question.wording, **item.data}
    outcomes = item.question.outcomes
    if item.question.is_choice:
        return sdk.Choice(instructions=instructions, criteria=outcomes)
    criteria = sdk.NoulCriteria(true=outcomes["true"], false=outcomes["false"]) if outcomes else None
    return sdk.Noul(instructions=instructions, criteria=criteria)


def _odds(answer: sdk.Answer) -> object:
    if isinstance(answer, sdk.NoulAnswer):
        return answer.noul
    if isinstance(answer, sdk.ChoiceAnswer) and answer.choice in answer.probabilities:
        return answer.probabilities
    raise JudgeError("INVALID_RESPONSE")
