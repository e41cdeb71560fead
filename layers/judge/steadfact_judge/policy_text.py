"""An admission policy as a deployment's settings give it: a JSON list of criteria."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, TypeAdapter, ValidationError

from steadfact_judge.criteria import Criterion


class _Entry(BaseModel, extra="forbid", strict=True):
    """Null means absent."""

    id: str
    question: str
    expected: bool | None = None
    pass_at: float | None = None
    fail_at: float | None = None


def _criterion(entry: _Entry) -> Criterion:
    return Criterion(**entry.model_dump(exclude_none=True))


_POLICY: TypeAdapter[Any] = TypeAdapter(list[Annotated[_Entry, AfterValidator(_criterion)]])


def read_policy(json_text: str) -> list[Criterion]:
    try:
        return list(_POLICY.validate_json(json_text))
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        raise ValueError(f"the policy is not JSON: {fault['ctx']['error']}")
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    raise ValueError(f"policy{place}: {fault['msg'].removeprefix('Value error, ')}")
