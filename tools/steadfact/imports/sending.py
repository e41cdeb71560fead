"""Sends what was read, a little ahead of refinement."""

from collections import deque
from collections.abc import Iterator

from steadfact.client import Steadfact
from steadfact.imports.reading import Contents

_TASKS_AHEAD = 20
"""Enough to keep refinement busy, and far below the limit on messages that wait."""


def send(client: Steadfact, user_id: str, contents: Contents) -> Iterator[int]:
    """Yields the number of messages in each request, as its work ends."""
    ahead: deque[tuple[str | None, int]] = deque()

    def finish_oldest() -> int:
        task_id, messages = ahead.popleft()
        if task_id:
            client.wait(user_id, task_id, timeout=None)
        return messages

    for sent in _requests(client, user_id, contents):
        ahead.append(sent)
        if len(ahead) > _TASKS_AHEAD:
            yield finish_oldest()
    while ahead:
        yield finish_oldest()


def _requests(client: Steadfact, user_id: str, contents: Contents) -> Iterator[tuple[str | None, int]]:
    for page in contents.pages:
        yield client.import_page(user_id, page).task_id, len(page.get("messages") or ())
    for batch in contents.batches:
        yield client.add(user_id, batch.messages, **batch.options).task_id, len(batch.messages)
