"""What the routes that span a project reply, and a user's feed of changes."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from steadfact_core.schemas.replies import Memory, Task

Unfinished = Literal["failed", "queued", "running"]
ChangeType = Literal["added", "updated", "held", "deleted", "erased"]


class User(BaseModel):
    user_id: str | None = Field(description="Null for a user of the first release, until a request names them.")
    user_hash: str = Field(description="The first 32 hexadecimal digits of the SHA-256 of `{project}/{user_id}`.")


class UserTask(Task, User):
    can_retry: bool = Field(description="False for a memory that was not admitted, whose text is not kept.")


class Review(Memory, User):
    """A memory that has a held version."""


class UserPage(BaseModel):
    users: list[User]
    cursor: str | None


class TaskPage(BaseModel):
    tasks: list[UserTask]
    cursor: str | None


class ReviewPage(BaseModel):
    reviews: list[Review]
    cursor: str | None


class Change(BaseModel):
    type: ChangeType
    memory_id: str | None = Field(description="Null when the user was erased, and every earlier memory with them.")
    at: datetime
    revision: int


class ChangePage(BaseModel):
    changes: list[Change]
    cursor: str = Field(description="Send it as `after`, now or later, for what comes next.")
    more: bool = Field(description="Whether there is more to read already.")
