"""A deployment's settings. Each is the environment variable STEADFACT_<NAME>; an empty one counts as absent."""

import os
import re
from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")

Category = Literal["identity", "people", "health", "diet", "finance", "location", "work", "interests", "style"]
"""The judge's own list, which the functions without its layer cannot import."""
Days = Annotated[int, Field(ge=1, le=36_500)]


class Settings(BaseModel, frozen=True):
    table: str = ""
    bucket: str = ""
    queue_url: str = ""

    judge: str = "embedded"
    judge_model: str = ""
    judge_url: str = ""
    judge_secret: str = ""
    judge_seconds: float | None = None
    """For each call to a hosted judge, retries included. Each judge has a default."""

    policy: str = ""
    """The policy's criteria, as a JSON list."""
    never_store: tuple[Category, ...] = ()
    """As text, they have commas between them."""
    retain_messages: Days | None = None
    retain_memories: Days | None = None

    jwt_issuer: str = ""
    jwt_audience: str = ""
    jwt_keys_url: str = ""
    jwt_project: str = "default"

    memos_erase: bool = False
    """Whether the MemOS routes may erase a user. Their client asks for that when it is given no memories to delete."""

    allowed_origins: tuple[str, ...] = ()
    """Of the pages that may call the API from a browser. As text, they have commas between them."""

    cache_mb: int = 256
    indexes_messages: bool = False
    """Whether this function searches messages, or takes the snapshots of those that do."""
    turn_seconds: float = 60
    """How long refinement stays with one user before it queues them again."""
    metrics: bool = False

    @property
    def rules(self) -> str:
        """The part of the policy that reaches stored data, as text to compare. Empty when there is none."""
        rules = (*sorted(set(self.never_store)), self.retain_messages, self.retain_memories)
        return " ".join(map(str, rules)) if any(rules) else ""

    @field_validator("never_store", mode="before")
    @classmethod
    def _categories(cls, given: object) -> object:
        return given.replace(",", " ").split() if isinstance(given, str) else given

    @field_validator("allowed_origins", mode="before")
    @classmethod
    def _origins(cls, given: str | tuple[str, ...]) -> list[str]:
        origins = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        if odd := next((each for each in origins if not _ORIGIN.fullmatch(each)), None):
            raise ValueError(f"{odd} is not an origin such as https://app.example.com, in lower case and with no path")
        return origins

    @classmethod
    def from_environment(cls, **overrides: object) -> "Settings":
        found = {name: value for name in cls.model_fields if (value := os.environ.get(f"STEADFACT_{name.upper()}"))}
        return cls.model_validate(found | overrides)
