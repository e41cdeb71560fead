from collections.abc import Callable
from urllib.parse import quote, urlencode

from steadfact.client.drivers import listing, operation
from steadfact.client.steps import Caller, Model, Pages, Result, Steps, at, read, write
from steadfact_core.schemas.operating import (
    ChangePage,
    Review,
    ReviewPage,
    TaskPage,
    Unfinished,
    User,
    UserPage,
    UserTask,
)
from steadfact_core.schemas.replies import Task


class Operating:
    """All but `changes` span the project, and need its key."""

    _api: Caller

    @listing
    def list_users(self) -> Pages[User]:
        """A user of the first release has no `user_id` until a request names them."""
        return self._pages("users", UserPage, lambda page: (page.users, page.cursor))

    @listing
    def list_tasks(self, status: Unfinished = "failed") -> Pages[UserTask]:
        """Every user's tasks that have this status."""
        return self._pages("tasks", TaskPage, lambda page: (page.tasks, page.cursor), status=status)

    @listing
    def list_reviews(self) -> Pages[Review]:
        """Every user's memories that have a held version."""
        return self._pages("reviews", ReviewPage, lambda page: (page.reviews, page.cursor))

    @operation
    def retry_task(self, task_id: str) -> Steps[Task]:
        """Queues a failed task again, whoever's it is."""
        task = quote(task_id, safe="").replace(".", "%2E")
        return self._api.fetch(Task, write("POST", f"v1/tasks/{task}/retry"))

    @operation
    def changes(self, user_id: str, *, after: str | None = None) -> Steps[ChangePage]:
        """What has happened to the user's memories, oldest first. Keep its `cursor`, and pass that as `after`."""
        page = yield from self._api.fetch(ChangePage, read(at(user_id, "changes", after=after)))
        changes = page.changes
        while page.more:
            page = yield from self._api.fetch(ChangePage, read(at(user_id, "changes", after=page.cursor)))
            changes += page.changes
        return ChangePage(changes=changes, cursor=page.cursor, more=False)

    def _pages(
        self, name: str, model: type[Model], unpack: Callable[[Model], tuple[list[Result], str | None]], **query: str
    ) -> Pages[Result]:
        def page(cursor: str | None) -> Steps[tuple[list[Result], str | None]]:
            target = f"v1/{name}?{urlencode({**query, 'cursor': cursor or ''})}"
            return unpack((yield from self._api.fetch(model, read(target))))

        return page
