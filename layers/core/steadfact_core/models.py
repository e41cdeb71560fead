"""The models of a deployment. Nothing is imported until it is asked for, so a function that needs none loads none."""

from functools import cached_property
from typing import TYPE_CHECKING

from steadfact_core.settings import Settings

if TYPE_CHECKING:
    from steadfact_core.recall.vectors import Encoder, Reranker
    from steadfact_judge import ExchangeJudge, Gate, Judge
    from steadfact_models import ModelStore


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def store(self) -> "ModelStore":
        from steadfact_models import ModelStore

        return ModelStore(bucket=self._settings.bucket or None)

    @cached_property
    def encoder(self) -> "Encoder":
        from steadfact_models import Encoder

        return Encoder(self.store)

    @cached_property
    def reranker(self) -> "Reranker":
        from steadfact_models import Reranker

        return Reranker(self.store)

    @cached_property
    def judge(self) -> "Judge":
        from steadfact_judge.choice import choose_judge

        chosen = self._settings
        return choose_judge(chosen.judge, model=chosen.judge_model, secret_arn=chosen.judge_secret, store=self.store)

    @cached_property
    def exchange_judge(self) -> "ExchangeJudge | None":
        from steadfact_judge.choice import choose_exchange_judge

        chosen = self._settings
        return choose_exchange_judge(chosen.judge, model=chosen.judge_model, secret_arn=chosen.judge_secret)

    @cached_property
    def gate(self) -> "Gate":
        from steadfact_judge import Gate
        from steadfact_judge.choice import parse_policy

        return Gate(self.judge, parse_policy(self._settings.policy))
