"""Turns a deployment's settings into a judge and a policy. Only the chosen judge's libraries are imported.

An empty setting counts as absent, since that is how CloudFormation passes a parameter that was left out.
"""

from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from steadfact_judge.criteria import Criterion, distinct
from steadfact_judge.hosted.llm.cascade import Cascade
from steadfact_judge.hosted.reader import SecondOpinion
from steadfact_judge.judge import ExchangeJudge, Judge
from steadfact_judge.reader import Reader

if TYPE_CHECKING:
    from steadfact_judge.hosted.llm.judge import LlmJudge
    from steadfact_judge.hosted.systemone import SystemOneJudge
    from steadfact_models import ModelStore

CHAT_MODELS = ("bedrock", "openai")
JUDGES = ("embedded", "systemone", *CHAT_MODELS)


class Hosting(TypedDict, total=False):
    model: str | None
    url: str | None
    secret_arn: str | None
    budget: float | None


def choose_judge(name: str, *, store: "ModelStore", **hosting: Unpack[Hosting]) -> Judge:
    """Raises `ValueError` for settings that cannot work. No service is asked anything until the judge is."""
    if name != "embedded":
        return _hosted(name, hosting)
    from steadfact_judge.embedded import EmbeddedJudge

    return EmbeddedJudge(store)


def choose_tagger(judge: Judge, store: "ModelStore") -> Reader:
    """The embedded reader, which shares the embedded judge's copy of the model."""
    from steadfact_judge.embedded import EmbeddedJudge, EmbeddedReader

    return judge.reader if isinstance(judge, EmbeddedJudge) else EmbeddedReader(store)


def choose_reader(name: str, judge: Judge, tagger: Reader) -> Reader:
    if name in CHAT_MODELS:
        return Cascade(tagger, cast("LlmJudge", judge))
    return tagger if name == "embedded" else SecondOpinion(tagger, judge)


def choose_exchange_judge(name: str, **hosting: Unpack[Hosting]) -> ExchangeJudge | None:
    """None for the embedded judge, which reads statements and not tool histories."""
    return None if name == "embedded" else _hosted(name, hosting)


def parse_policy(json_text: str) -> tuple[Criterion, ...]:
    """Reads a JSON list of criteria. Blank text is the empty policy."""
    if not json_text.strip():
        return ()
    from steadfact_judge.policy_text import read_policy  # pydantic is slow to import, and most have no policy

    return distinct(read_policy(json_text))


def _hosted(name: str, hosting: Hosting) -> "SystemOneJudge | LlmJudge":
    model, secret_arn = hosting.get("model") or "", hosting.get("secret_arn") or None
    limit = {} if (budget := hosting.get("budget")) is None else {"budget": budget}
    if name == "systemone":
        from steadfact_judge.hosted.systemone import SystemOneJudge

        return SystemOneJudge(model or None, secret_arn=secret_arn, **limit)
    if name == "bedrock":
        from steadfact_judge.hosted.bedrock import BedrockJudge

        return BedrockJudge(model, **limit)
    if name == "openai":
        from steadfact_judge.hosted.openai import OpenAIJudge

        return OpenAIJudge(model, hosting.get("url") or "", secret_arn=secret_arn, **limit)
    raise ValueError(f"there is no judge named {name!r}; choose one of {', '.join(JUDGES)}")
