"""What `template.yaml` gives each function, with its references resolved."""

from collections.abc import Mapping
from typing import Any

from steadfact.local import bundle
from steadfact.local.moto_aws import Stack


def layers(function: str) -> list[str]:
    return [layer["Ref"] for layer in _globals()["Layers"] + bundle.properties(function).get("Layers", [])]


def environment(function: str, stack: Stack, parameters: Mapping[str, str] | None = None) -> dict[str, str]:
    own = bundle.properties(function).get("Environment", {}).get("Variables", {})
    values = {name: str(parameter["Default"]) for name, parameter in bundle.template()["Parameters"].items()}
    values |= {"Table": stack.table, "Bucket": stack.bucket, "Queue": stack.queue_url, **(parameters or {})}

    def resolved(value: Any) -> str:
        match value:
            case {"Ref": name}:
                return values[name]
            case {"Fn::Sub": text}:
                return str(text).replace("${AWS::StackName}", stack.table)
        return str(value)

    return {name: resolved(value) for name, value in (_globals()["Environment"]["Variables"] | own).items()}


def _globals() -> dict[str, Any]:
    return dict(bundle.template()["Globals"]["Function"])
