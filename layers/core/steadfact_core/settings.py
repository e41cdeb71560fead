"""A deployment's settings. Each is the environment variable STEADFACT_<NAME>; an empty one counts as absent."""

import os

from pydantic import BaseModel


class Settings(BaseModel, frozen=True):
    table: str = ""
    bucket: str = ""
    queue_url: str = ""

    judge: str = "embedded"
    judge_model: str = ""
    judge_secret: str = ""
    policy: str = ""

    jwt_issuer: str = ""
    jwt_audience: str = ""
    jwt_keys_url: str = ""
    jwt_project: str = "default"

    cache_mb: int = 256
    indexes_messages: bool = False
    """Whether this function searches messages, or takes the snapshots of those that do."""
    turn_seconds: float = 60
    """How long refinement stays with one user before it queues them again."""
    metrics: bool = False

    @classmethod
    def from_environment(cls, **overrides: object) -> "Settings":
        found = {name: value for name in cls.model_fields if (value := os.environ.get(f"STEADFACT_{name.upper()}"))}
        return cls.model_validate(found | overrides)
