"""Turns a deployment's settings into a judge and a policy. Only the chosen judge's libraries are imported.

An empty setting counts as absent, since that is how CloudFormation passes a parameter that was left out.
"""

import json
from dataclasses import fields
from typing import TYPE_CHECKING

from steadfact_judge.criteria import Criterion, distinct
from steadfact_judge.judge import ExchangeJudge, Judge

if TYPE_CHECKING:
    from steadfact_judge.hosted.base import HostedJudge
    from steadfact_models import ModelStore

JUDGES = ("embedded", "systemone", "bedrock")


def choose_judge(name: str, *, model: str | None = None, secret_arn: str | None = None, store: "ModelStore") -> Judge:
    """Raises `ValueError` for settings that cannot work. No service is asked anything until the judge is."""
    if name != "embedded":
        return _hosted(name, model, secret_arn)
    from steadfact_judge.embedded import EmbeddedJudge

    return EmbeddedJudge(store)


def choose_exchange_judge(
    name: str, *, model: str | None = None, secret_arn: str | None = None
) -> ExchangeJudge | None:
    """None for the embedded judge, which reads statements and not tool histories."""
    return None if name == "embedded" else _hosted(name, model, secret_arn)


def parse_policy(json_text: str) -> tuple[Criterion, ...]:
    """Reads a JSON list of criteria. Blank text is the empty policy."""
    if not json_text.strip():
        return ()
    try:
        entries = json.loads(json_text)
    except json.JSONDecodeError as error:
        raise ValueError(f"the policy is not JSON: {error}") from None
    if not isinstance(entries, list):
        raise ValueError('the policy must be a list of criteria, such as [{"id": "work", "question": "Is it work?"}]')
    return distinct(_criterion(f"policy[{index}]", entry) for index, entry in enumerate(entries))


def _criterion(place: str, entry: object) -> Criterion:
    if not isinstance(entry, dict):
        raise ValueError(f"{place} must be an object with an id and a question")
    known = [field.name for field in fields(Criterion)]
    for name in entry:
        if name not in known:
            raise ValueError(f"{place} has the unknown field {name!r}; the fields are {', '.join(known)}")
    given = {name: value for name, value in entry.items() if value is not None}
    try:
        return Criterion(given.pop("id", ""), given.pop("question", ""), **given)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _hosted(name: str, model: str | None, secret_arn: str | None) -> "HostedJudge":
    if name == "systemone":
        from steadfact_judge.hosted.systemone import SystemOneJudge

        return SystemOneJudge(model or None, secret_arn=secret_arn or None)
    if name == "bedrock":
        from steadfact_judge.hosted.bedrock import BedrockJudge

        return BedrockJudge(model or "")
    raise ValueError(f"there is no judge named {name!r}; choose one of {', '.join(JUDGES)}")
