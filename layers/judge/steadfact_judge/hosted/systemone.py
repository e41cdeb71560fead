"""TypeSafe's System One (the Jev model), through its official SDK. It gives probabilities and writes no text."""

import os
from collections.abc import Mapping
from threading import Lock

import typesafe_sdk as sdk
from pydantic import BaseModel

from steadfact_judge.hosted.base import HostedJudge
from steadfact_judge.hosted.batches import State
from steadfact_judge.hosted.budget import keep_bodies_out_of, time_left
from steadfact_judge.hosted.questions import Item
from steadfact_judge.judge import Failure, JudgeError

keep_bodies_out_of("typesafe_sdk")

NO_STATE = "Each question carries its own data."


class _Reply(BaseModel):
    """The SDK's own reply type drops an answer of an unknown type, where this one refuses it."""

    answers: dict[str, sdk.Answer]


class SystemOneJudge(HostedJudge):
    """The key is the text of the secret `secret_arn`, or else `TYPESAFE_API_KEY`."""

    batch_size = 64

    def __init__(self, model: str | None = None, *, secret_arn: str | None = None, budget: float = 8.0) -> None:
        super().__init__(f"systemone:{model}" if model else "systemone", budget)
        if not secret_arn and not os.environ.get(sdk.constants.API_KEY_ENV, "").strip():
            raise ValueError("the systemone judge needs a key: name a Secrets Manager secret, or set TYPESAFE_API_KEY")
        self._model = model
        self._secret_arn = secret_arn
        self._client: sdk.TypeSafeClient | None = None
        self._connecting = Lock()

    def _request(self, state: State, items: Mapping[str, Item]) -> Mapping[str, object]:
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
        return {item_id: _odds(answer) for item_id, answer in reply.answers.items()}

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
