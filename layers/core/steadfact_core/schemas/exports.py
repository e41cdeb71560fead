"""A page of an export, which is also the body of an import."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from steadfact_core.schemas.fields import Many, Name, Record, Request, Time
from steadfact_core.schemas.replies import Instruction, Memory, Message

PAGE_ITEMS = 1_000
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
SizedDigest = Annotated[str, Field(pattern=r"^(?:[0-9a-f]{4})?[0-9a-f]{32}$")]


class Fingerprint(Record):
    """A keyed digest of a forgotten statement, which is not stored again if it was said by `until`."""

    salt: Digest
    digest: SizedDigest
    until: Time


class ExportPage(Record):
    format: Literal[1, 2] = 2
    forgotten_ids: Many[Name] = Field([], max_length=PAGE_ITEMS)
    fingerprints: Many[Fingerprint] = Field([], max_length=PAGE_ITEMS)
    messages: Many[Message] = Field([], max_length=PAGE_ITEMS)
    memories: Many[Memory] = Field([], max_length=PAGE_ITEMS)
    instructions: Many[Instruction] = Field([], max_length=PAGE_ITEMS)
    plans: Many[dict[str, Any]] = Field([], max_length=PAGE_ITEMS)
    unread: int = Field(0, description="Messages and memories left out, since they wait to be read for never_store.")
    cursor: str | None = None


class ImportPage(ExportPage, Request):
    """A page of an export. A field that is not known, at any depth, is refused, since it would be lost."""

    @model_validator(mode="before")
    @classmethod
    def _known_throughout(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("format") not in (None, 1, 2):
            raise ValueError("format is neither 1 nor 2, the formats of export that this release reads")
        return dict(ExportPage.model_validate(data, extra="forbid"))


class Imported(BaseModel):
    messages: int = 0
    memories: int = 0
    instructions: int = 0
    plans: int = 0
    skipped: int = Field(0, description="Items that were here already, or have been deleted here.")
    task_id: str | None = Field(None, description="The task that makes the messages searchable by meaning.")
