"""A page of an export, which is also the body of an import."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from steadfact_core.schemas.fields import Name, Request, Time
from steadfact_core.schemas.replies import Instruction, Memory, Message

PAGE_ITEMS = 1_000
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class Fingerprint(Request):
    """A keyed digest of a forgotten statement, which is not stored again if it was said by `until`."""

    salt: Digest
    digest: Digest
    until: Time


class ExportPage(Request):
    format: Literal[1] = 1
    forgotten_ids: list[Name] = Field([], max_length=PAGE_ITEMS)
    fingerprints: list[Fingerprint] = Field([], max_length=PAGE_ITEMS)
    messages: list[Message] = Field([], max_length=PAGE_ITEMS)
    memories: list[Memory] = Field([], max_length=PAGE_ITEMS)
    instructions: list[Instruction] = Field([], max_length=PAGE_ITEMS)
    plans: list[dict[str, Any]] = Field([], max_length=PAGE_ITEMS)
    cursor: str | None = None


class Imported(BaseModel):
    messages: int = 0
    memories: int = 0
    instructions: int = 0
    plans: int = 0
    skipped: int = Field(0, description="Items that were here already, or have been deleted here.")
    task_id: str | None = Field(None, description="The task that makes the messages searchable by meaning.")
