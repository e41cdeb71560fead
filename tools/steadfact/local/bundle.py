"""Reads `template.yaml`, which is the only list of functions and routes."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).parent.parent
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent.parent
"""A wheel carries the template and the functions inside the package; a checkout has them at its top."""


@dataclass(frozen=True)
class Function:
    name: str
    source: Path
    timeout: int


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    pattern: re.Pattern[str]
    function: Function
    needs_token: bool


class _TemplateLoader(yaml.SafeLoader):
    """Reads `!Ref X` as `{"Ref": "X"}`, and the other intrinsic functions likewise."""


def _intrinsic(loader: yaml.SafeLoader, name: str, node: yaml.Node) -> dict[str, Any]:
    value = loader.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value
    return {name if name == "Ref" else f"Fn::{name}": value}


_TemplateLoader.add_multi_constructor("!", _intrinsic)


@cache
def template() -> dict[str, Any]:
    return dict(yaml.load((ROOT / "template.yaml").read_bytes(), _TemplateLoader))


def properties(resource: str) -> dict[str, Any]:
    return dict(template()["Resources"][resource]["Properties"])


@cache
def functions() -> dict[str, Function]:
    usual_timeout = template()["Globals"]["Function"]["Timeout"]
    return {
        name: Function(
            name, ROOT / properties(name)["CodeUri"] / "app.py", properties(name).get("Timeout", usual_timeout)
        )
        for name, resource in template()["Resources"].items()
        if resource["Type"] == "AWS::Serverless::Function"
    }


@cache
def routes() -> list[Route]:
    return [route for route in _events() if route.method != "OPTIONS"]


@cache
def preflights() -> list[Route]:
    return [route for route in _events() if route.method == "OPTIONS"]


def _events() -> list[Route]:
    """All but the one that catches unknown paths, which the local gateway answers itself."""
    return [
        _route(function, event["Properties"])
        for function in functions().values()
        for event in properties(function.name).get("Events", {}).values()
        if event["Type"] == "Api" and event["Properties"]["Path"] != "/{proxy+}"
    ]


def _route(function: Function, event: dict[str, Any]) -> Route:
    pattern = re.sub(r"\{(\w+)\+\}", r"(?P<\1>.+)", event["Path"].replace(".", r"\."))
    pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", pattern)
    needs_token = event.get("Auth", {}).get("Authorizer") != "NONE"
    return Route(event["Method"].upper(), event["Path"], re.compile(f"{pattern}/?"), function, needs_token)
