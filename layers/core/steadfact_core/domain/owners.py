"""Whose ledger it is, and the ids that lead back to it."""

import re
from dataclasses import dataclass
from hashlib import sha256

from steadfact_core.domain.errors import BadInput, NotFound

MAX_USER_ID = 128
_PROJECT = re.compile(r"[A-Za-z0-9_-]{1,64}")
_ID = re.compile(r"[a-z]+_(?P<user>[0-9a-f]{32})[0-9a-f]{16}")


@dataclass(frozen=True)
class Owner:
    """One user of one project. Only a hash of the user's id is kept, so that any text is safe in any key."""

    project: str
    user: str

    @classmethod
    def of(cls, project: str, user_id: str) -> "Owner":
        if not 1 <= len(user_id) <= MAX_USER_ID:
            raise BadInput(f"user_id must have 1 to {MAX_USER_ID} characters")
        return cls(checked_project(project), _digest(f"{project}/{user_id}")[:32])

    @classmethod
    def holding(cls, project: str, item_id: str) -> "Owner":
        """The user, within this project, to whom a memory's or a task's id points."""
        if not (match := _ID.fullmatch(item_id)):
            raise NotFound("there is nothing with this id")
        return cls(project, match["user"])

    @classmethod
    def from_key(cls, key: str) -> "Owner":
        return cls(*key.split("."))

    @property
    def key(self) -> str:
        return f"{self.project}.{self.user}"

    def id(self, prefix: str, seed: str) -> str:
        return f"{prefix}_{self.user}{_digest(seed)[:16]}"

    def adopt(self, prefix: str, item_id: str) -> str:
        """The id under which an imported item lives here: the same each time, so that an import can be repeated."""
        match = _ID.fullmatch(item_id)
        return item_id if match and match["user"] == self.user else self.id(prefix, item_id)


def checked_project(project: str) -> str:
    if not _PROJECT.fullmatch(project):
        raise BadInput("a project's name must have 1 to 64 letters, digits, hyphens or underscores")
    return project


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
