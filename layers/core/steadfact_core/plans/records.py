"""The stored form of plans.

Plans made one from another form a lineage, which is one folder. Each plan adds a manifest, and packs that hold only
the exchanges or messages that the plan before it did not have.

    plans/{owner}/{lineage}/pack-{name}
    plans/{owner}/{lineage}/plan-{name}

A plan's id adds a key, which is stored nowhere. See `sealing`.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from hashlib import sha256
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter

from steadfact_core.schemas.fields import canonical_json
from steadfact_judge.planner import Format, Plan
from steadfact_judge.planner.history import Entry

LIFETIME = timedelta(days=30)
RENEW_AFTER = timedelta(days=5)
"""A new plan writes its older packs again, so the bucket may expire whatever is older than these two together."""

REPLY_BYTES = 6_000_000
"""What a reply may hold, with room left for its frame in Lambda's 6 MiB."""
DIGEST_BYTES = 40
"""What one digest takes of a reply, with its punctuation."""

Hex = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Ref:
    digest: str
    size: int
    marks: dict[str, bool | float] = field(default_factory=dict)
    """An exchange's `pinned` and `cost`, which may change from plan to plan while its body is stored once."""


class Packed(BaseModel):
    written_at: AwareDatetime
    digests: list[str]


class Manifest(BaseModel):
    format: Literal[1, 2] = 2
    kind: Literal["plan"] = "plan"
    lineage: Hex
    name: Hex
    expires_at: AwareDatetime
    request: str | None
    """The digest of the request, if it came with an Idempotency-Key."""
    transcript: Format | None
    plan: Plan
    history: list[Entry[Ref]]
    packs: dict[Hex, Packed]
    lock: str | None = None
    """Tells the key in the plan's id from any other. The id of a plan of format 1 has none."""


class Pack(BaseModel):
    format: Literal[1, 2] = 2
    kind: Literal["pack"] = "pack"
    lineage: Hex
    name: Hex
    written_at: AwareDatetime
    bodies: dict[str, dict[str, Any]]
    """Exchanges or messages, with their secrets sealed, by the digest of what was sent."""


RECORD: TypeAdapter[Manifest | Pack] = TypeAdapter(Annotated[Manifest | Pack, Field(discriminator="kind")])


def digest(body: object) -> str:
    return sha256(canonical_json(body).encode()).hexdigest()[:32]


def reply_size(value: object) -> int:
    """Lambda carries a reply's JSON inside a JSON string, so it is escaped twice."""
    return len(json.dumps(json.dumps(value, ensure_ascii=False)))


def batches(sized: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    """Runs of items, each of which fits one reply."""
    batch: list[Item] = []
    total = 0
    for item, size in sized:
        if batch and total + size > REPLY_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
    if batch:
        yield batch
