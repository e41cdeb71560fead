"""A project's policy file, as the settings that it stands for. On AWS each of them is a parameter of the template."""

import json
import reprlib
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, get_args

import yaml
from pydantic import BaseModel, Strict, ValidationError

from steadfact_core.domain.errors import BadInput
from steadfact_core.settings import Category, Days, Settings
from steadfact_judge.choice import parse_policy


class _Rules(BaseModel, extra="forbid"):
    never_store: list[Category] = []
    retain_messages: Annotated[Days, Strict()] | None = None
    retain_memories: Annotated[Days, Strict()] | None = None
    criteria: list[Any] = []


_DAYS = "a whole number of days, from 1 to 36500"
_EXPECTED = {
    "never_store": f"a list in square brackets of any of {', '.join(get_args(Category))}",
    "retain_messages": _DAYS,
    "retain_memories": _DAYS,
    "criteria": "a list of criteria",
}


class _Loader(yaml.SafeLoader):
    """YAML would keep only the last of a repeated key, and read 030 as 24."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for name, count in Counter(str(key.value) for key, _ in node.value).items():
            if count > 1:
                raise BadInput(f"the policy has {name} more than once")
        return super().construct_mapping(node, deep)


_Loader.add_constructor(
    "tag:yaml.org,2002:int", lambda _, node: int(node.value) if node.value.isdecimal() else node.value
)


def policy_text(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise BadInput(f"the policy {path} is not UTF-8: save it as that") from None
    if not text.strip():
        raise BadInput(f"the policy {path} is empty")
    return text


def read_policy(text: str) -> dict[str, Any]:
    """A JSON list stands for the criteria alone."""
    if text.lstrip().startswith("["):
        rules, criteria = _Rules(), text
    else:
        rules = _rules(text)
        criteria = json.dumps(rules.criteria, ensure_ascii=False, default=str)
    try:
        has_criteria = bool(parse_policy(criteria))
    except ValueError as error:
        raise BadInput(str(error)) from None
    return rules.model_dump(exclude={"criteria"}) | {"policy": criteria if has_criteria else ""}


def _rules(text: str) -> _Rules:
    try:
        given = yaml.load(text.expandtabs(2).replace("\N{NO-BREAK SPACE}", " "), _Loader)  # as pasted from a page
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"the policy is not YAML, at line {line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise BadInput("the policy is not YAML text in UTF-8") from None
    if not given or not isinstance(given, dict):
        raise BadInput("the policy has no rule: it needs a line such as `never_store: [health]`")
    if unknown := [name for name in given if name not in _EXPECTED]:
        raise BadInput(f"the policy has the unknown key {unknown[0]!r}; its keys are {', '.join(_EXPECTED)}")
    if blank := [name for name, value in given.items() if value is None]:
        raise BadInput(f"the policy's {blank[0]} has no value; it must be {_EXPECTED[blank[0]]}")
    try:
        return _Rules.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
    name, value = str(fault["loc"][0]), reprlib.repr(fault["input"])
    raise BadInput(f"the policy's {name} must be {_EXPECTED[name]}, and has {value}")


def check_enforceable(settings: Settings) -> None:
    if settings.policy and settings.judge == "embedded":
        raise BadInput("the embedded judge cannot answer the policy's criteria: remove them, or choose a hosted judge")
