"""The models of a deployment. Nothing is imported until it is asked for, so a function that needs none loads none."""

from functools import cached_property
from typing import TYPE_CHECKING

from steadfact_core.settings import Settings

if TYPE_CHECKING:
    from steadfact_core.recall.topics import Topics
    from steadfact_core.recall.vectors import Encoder, Reranker
    from steadfact_judge import ExchangeJudge, Gate, Judge, Reader
    from steadfact_judge.choice import Hosting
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
    def topics(self) -> "Topics":
        from steadfact_core.recall.topics import Topics

        return Topics(self.encoder)

    @cached_property
    def reranker(self) -> "Reranker":
        from steadfact_models import Reranker

        return Reranker(self.store)

    @cached_property
    def judge(self) -> "Judge":
        from steadfact_judge.choice import choose_judge

        return choose_judge(self._settings.judge, store=self.store, **self._hosting)

    @property
    def is_hosted(self) -> bool:
        return self._settings.judge != "embedded"

    @property
    def is_a_chat_model(self) -> bool:
        from steadfact_judge.choice import CHAT_MODELS

        return self._settings.judge in CHAT_MODELS

    @cached_property
    def tagger(self) -> "Reader":
        """It runs in this process, whichever judge is chosen."""
        from steadfact_judge.choice import choose_tagger

        return choose_tagger(self.judge, self.store)

    @cached_property
    def reader(self) -> "Reader":
        from steadfact_judge.choice import choose_reader

        return choose_reader(self._settings.judge, self.judge, self.tagger)

    @cached_property
    def exchange_judge(self) -> "ExchangeJudge | None":
        from steadfact_judge.choice import choose_exchange_judge

        return choose_exchange_judge(self._settings.judge, **self._hosting)

    @cached_property
    def gate(self) -> "Gate":
        from steadfact_judge import Gate
        from steadfact_judge.choice import parse_policy

        return Gate(self.judge, parse_policy(self._settings.policy))

    @property
    def _hosting(self) -> "Hosting":
        chosen = self._settings
        return {
            "model": chosen.judge_model,
            "url": chosen.judge_url,
            "secret_arn": chosen.judge_secret,
            "budget": chosen.judge_seconds,
        }
