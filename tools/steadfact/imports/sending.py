"""Sends what was read, a little ahead of refinement."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from steadfact.client import Message, Steadfact
from steadfact.imports.messages import UNNAMED
from steadfact.imports.people import Share
from steadfact.imports.turns import stable_id

_TASKS_AHEAD = 20
"""Enough to keep refinement busy, and far below the limit on messages that wait."""
_DERIVED_ID = re.compile(r"(?:import|chatgpt|claude)_[0-9a-f]{32}")


def send(client: Steadfact, user_id: str, share: Share) -> Iterator[int]:
    """Yields the number of messages in each request, as its work ends."""
    ahead: deque[tuple[str | None, int]] = deque()

    def finish_oldest() -> int:
        task_id, messages = ahead.popleft()
        if task_id:
            client.wait(user_id, task_id, timeout=None)
        return messages

    for sent in _requests(client, user_id, share):
        ahead.append(sent)
        if len(ahead) > _TASKS_AHEAD:
            yield finish_oldest()
    while ahead:
        yield finish_oldest()


def _requests(client: Steadfact, user_id: str, share: Share) -> Iterator[tuple[str | None, int]]:
    for page in share.pages:
        yield client.import_page(user_id, page).task_id, len(page.get("messages") or ())
    stored = {each.id: each for each in client.list_messages(user_id)} if share.batches else {}
    homes = _homes(stored.values(), share)
    for batch in share.batches:
        messages = [_with_free_id(each, batch.options["conversation_id"], homes) for each in batch.messages]
        new = [each for each in messages if not _is_read_otherwise(each, stored)]
        yield client.add(user_id, new, **batch.options).task_id if new else None, len(messages)


def _is_read_otherwise(message: dict[str, Any], stored: dict[str, Message]) -> bool:
    """Whether an earlier import stored it in other words. Those stand, since the user may have deleted some of them."""
    known = stored.get(message["id"]) if _DERIVED_ID.fullmatch(message["id"]) else None
    return known is not None and known.content != message["content"]


def _with_free_id(message: dict[str, Any], conversation_id: str, homes: dict[str, str]) -> dict[str, Any]:
    """The service needs ids that are unique within the user, and a file's may be so only within a conversation."""
    if homes.setdefault(message["id"], conversation_id) == conversation_id:
        return message
    return {**message, "id": f"import_{stable_id(message['id'], conversation_id)}"}


def _homes(stored: Iterable[Message], share: Share) -> dict[str, str]:
    """The conversation of each id that is taken. A made-up conversation id does not make a stored message a new one."""
    unnamed = (batch for batch in share.batches if batch.options["conversation_id"].startswith(UNNAMED))
    anywhere = {(each["id"], each["content"]) for batch in unnamed for each in batch.messages}
    return {each.id: each.conversation_id for each in stored if (each.id, each.content) not in anywhere}
