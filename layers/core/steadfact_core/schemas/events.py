"""What Lambda hands to the functions that are not routes."""

from pydantic import BaseModel, Field


class Wake(BaseModel, hide_input_in_errors=True):
    """The queue's only message: look at this user."""

    owner: str = Field(pattern=r"^[A-Za-z0-9_-]+\.[0-9a-f]{32}$")
    mark: int | None = None


class TokenEvent(BaseModel, hide_input_in_errors=True):
    token: str = Field(alias="authorizationToken", repr=False)
    method_arn: str = Field(alias="methodArn")


class ScheduledEvent(BaseModel):
    id: str


class Identity(BaseModel):
    """What the authorizer found. API Gateway caches it for all routes, so each handler checks the user and the time."""

    project: str
    subject: str = ""
    """The one user that an end user's token may act for; empty for a project key."""
    expires: int = 0
    spaces: str = "[]"
    """The other owners that an end user's token may read, as JSON, since API Gateway passes on no lists."""
