"""The listings that span a project, for its operators."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from steadfact_core.http import Api, replies
from steadfact_core.schemas.operating import ReviewPage, TaskPage, Unfinished, UserPage
from steadfact_core.usecases.operating import listing

app = Api()
handler = app.resolve

Limit = Annotated[int, Query(ge=1, le=1000)]


@app.get("/v1/users", responses=replies({200: UserPage}))
def list_users(cursor: str | None = None, limit: Limit = 200) -> UserPage:
    """Lists the project's users, in the order of their hashes. It takes only a project key."""
    return listing.list_users(app.project(), cursor, limit)


@app.get("/v1/tasks", responses=replies({200: TaskPage}))
def list_tasks(status: Unfinished = "failed", cursor: str | None = None, limit: Limit = 50) -> TaskPage:
    """Lists every user's tasks that have this status. It takes only a project key."""
    return listing.list_tasks(app.project(), status, cursor, limit)


@app.get("/v1/reviews", responses=replies({200: ReviewPage}))
def list_reviews(cursor: str | None = None, limit: Limit = 50) -> ReviewPage:
    """Lists every user's memories that have a held version. It takes only a project key."""
    return listing.list_reviews(app.project(), cursor, limit)
