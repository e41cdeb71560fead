from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from steadfact.client.drivers import operation
from steadfact.client.steps import WAIT_SECONDS, Caller, Steps, at, read, write
from steadfact_core.schemas.exports import Imported
from steadfact_core.schemas.replies import Memory, Task


class Remembering:
    _api: Caller

    @operation
    def add(
        self,
        user_id: str,
        messages: str | Sequence[Mapping[str, Any]],
        *,
        conversation_id: str = "default",
        wait: bool = False,
        infer: bool = True,
        scope_id: str | None = None,
        agent_id: str | None = None,
        visibility: Literal["user", "agent"] | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Steps[Task]:
        """Stores chat messages, or one text that the user said. With `wait`, the task holds what was decided."""
        body = {
            "conversation_id": conversation_id,
            "messages": [{"role": "user", "content": messages}] if isinstance(messages, str) else messages,
            "infer": infer,
            "scope_id": scope_id,
            "agent_id": agent_id,
            "visibility": visibility,
            "tags": tags,
            "metadata": metadata,
        }
        return self._submit(user_id, "messages", body, wait=wait)

    @operation
    def feedback(
        self,
        user_id: str,
        content: str,
        *,
        conversation_id: str = "default",
        wait: bool = False,
        id: str | None = None,
        name: str | None = None,
        agent_id: str | None = None,
        chat_time: datetime | str | None = None,
    ) -> Steps[Task]:
        """Corrects whichever memory these words are about."""
        said = {"content": content, "id": id, "name": name, "chat_time": chat_time}
        body = {**said, "conversation_id": conversation_id, "agent_id": agent_id}
        return self._submit(user_id, "feedback", body, wait=wait)

    @operation
    def add_memory(
        self,
        user_id: str,
        text: str,
        *,
        source: str = "api",
        key: str | None = None,
        title: str | None = None,
        kind: Literal["preference", "fact"] | None = None,
        valid_from: datetime | str | None = None,
        expires_at: datetime | str | None = None,
        pinned: bool | None = None,
        choices: Sequence[str] | None = None,
        value: str | None = None,
        agent_id: str | None = None,
        visibility: Literal["user", "agent"] | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Steps[Memory]:
        """Stores a memory, or changes the one that has this key. Raises `NotAdmitted` if the gate turns it away."""
        body = {
            "text": text,
            "source": source,
            "key": key,
            "title": title,
            "kind": kind,
            "valid_from": valid_from,
            "expires_at": expires_at,
            "pinned": pinned,
            "choices": choices,
            "value": value,
            "agent_id": agent_id,
            "visibility": visibility,
            "tags": tags,
            "metadata": metadata,
        }
        return self._api.settle(user_id, Memory, write("POST", at(user_id, "memories"), body))

    @operation
    def edit_memory(
        self,
        user_id: str,
        memory_id: str,
        *,
        text: str | None = None,
        title: str | None = None,
        value: str | None = None,
        pinned: bool | None = None,
        expires_at: datetime | str | None = None,
        never_expires: bool | None = None,
        expected_version: int | None = None,
    ) -> Steps[Memory]:
        """Adds a version with new text, or changes the title, the pin or the end."""
        keeping = {"pinned": pinned, "expires_at": expires_at, "never_expires": never_expires}
        body = {"text": text, "title": title, "value": value, **keeping, "expected_version": expected_version}
        return self._api.fetch(Memory, write("PATCH", at(user_id, "memories", memory_id), body))

    @operation
    def resolve(
        self,
        user_id: str,
        memory_id: str,
        version: int,
        *,
        accept: bool,
        keep_both: bool | None = None,
        expected_version: int | None = None,
    ) -> Steps[Memory]:
        """Accepts or rejects a held version. Accepted with `keep_both`, it becomes a new memory, which is returned."""
        body = {"version": version, "accept": accept, "keep_both": keep_both, "expected_version": expected_version}
        return self._api.fetch(Memory, write("POST", at(user_id, "memories", memory_id, "resolve"), body))

    @operation
    def import_page(self, user_id: str, page: Mapping[str, Any]) -> Steps[Imported]:
        """Takes in one page of an export. Send the pages in their order; sending one twice changes nothing."""
        return self._api.fetch(Imported, write("POST", at(user_id, "import"), page))

    @operation
    def get_task(self, user_id: str, task_id: str) -> Steps[Task]:
        """How far a task has come."""
        return self._api.fetch(Task, read(at(user_id, "tasks", task_id)))

    @operation
    def wait(self, user_id: str, task_id: str, *, timeout: float | None = WAIT_SECONDS) -> Steps[Task]:
        """The task, once it has completed. Raises `TaskFailed`, or `StillRunning` after `timeout` seconds."""
        task = yield from self._api.fetch(Task, read(at(user_id, "tasks", task_id)))
        return (yield from self._api.finish(user_id, task, timeout))

    @operation
    def retry(self, user_id: str, task_id: str) -> Steps[Task]:
        """Queues a failed task again."""
        return self._api.fetch(Task, write("POST", at(user_id, "tasks", task_id, "retry")))

    def _submit(self, user_id: str, route: str, body: Mapping[str, object], *, wait: bool) -> Steps[Task]:
        request = write("POST", at(user_id, route), {**body, "mode": "sync" if wait else "async"})
        task = yield from self._api.fetch(Task, request)
        return (yield from self._api.finish(user_id, task)) if wait else task
