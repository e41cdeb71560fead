"""The template's parameters, as an operator gives them and as a policy file stands for them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from steadfact.local.policy_file import policy_text, read_policy
from steadfact_core.domain.errors import BadInput

_PAIR = re.compile(r"""(?:ParameterKey=)?(\w+)(?:,ParameterValue)?=(["']?)(\S*)\2""")


def policy_values(policy: Path) -> dict[str, str]:
    """All four, so that a rule which has left the file leaves the stack."""
    try:
        rules = read_policy(policy_text(policy))
    except OSError as error:
        raise BadInput(f"the policy {policy} cannot be read: {error.strerror}") from None
    return {
        "NeverStore": ",".join(rules["never_store"]),
        "RetainMessages": str(rules["retain_messages"] or ""),
        "RetainMemories": str(rules["retain_memories"] or ""),
        "AdmissionPolicy": rules["policy"] and _safe_from_sam(rules["policy"]),
    }


@contextmanager
def policy_parameters(policy: Path | None) -> Iterator[list[str]]:
    """SAM's arguments for a policy. Its values go in a file, since criteria have quotes."""
    if policy is None:
        yield []
        return
    with TemporaryDirectory() as folder:
        (file := Path(folder, "policy.yaml")).write_text(yaml.safe_dump(policy_values(policy)))
        yield [f"file://{file}"]


def given_values(arguments: Sequence[str]) -> dict[str, str] | None:
    """None for SAM's rarer spellings, such as TOML and `$include`, which only the template's rules can check."""
    values: dict[str, str] = {}
    for argument in arguments:
        if pair := _PAIR.fullmatch(argument):
            values[pair[1]] = pair[3]
        elif (in_file := _file_values(argument)) is not None:
            values |= in_file
        else:
            return None
    return values


def check_criteria(values: Mapping[str, str]) -> None:
    if values.get("Judge", "embedded") == "embedded" and values.get("AdmissionPolicy", "") not in ("", "[]"):
        raise BadInput(
            "the embedded judge cannot answer the policy's criteria (AdmissionPolicy): "
            'give a POLICY without them, or choose a hosted judge, as in PARAMETERS="Judge=bedrock JudgeModel=NAME"'
        )


def _file_values(argument: str) -> dict[str, str] | None:
    if not argument.startswith("file://") or not argument.endswith((".yaml", ".yml")):
        return None
    try:
        found = yaml.safe_load(Path(argument.removeprefix("file://")).read_bytes())
    except (OSError, yaml.YAMLError):
        raise BadInput(f"the parameters {argument} are missing, or are not YAML") from None
    if not isinstance(found, dict) or "$include" in found:
        return None
    return {name: "" if value is None else str(value) for name, value in found.items()}


def _safe_from_sam(json_text: str) -> str:
    """SAM drops the backslash before a quote or a space, even in a file, so JSON's other spelling of them is used."""
    one_line = json.dumps(json.loads(json_text), ensure_ascii=False)
    return re.sub(r'\\(["\\])', lambda escaped: f"\\u{ord(escaped[1]):04x}", one_line)
