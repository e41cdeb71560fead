from collections.abc import Sequence
from datetime import datetime

from steadfact.client.drivers import operation
from steadfact.client.steps import Caller, Steps, at, read, write
from steadfact_core.schemas.replies import Preview, Receipt


class Forgetting:
    """Each deletion returns when its purge has ended."""

    _api: Caller

    @operation
    def preview_forget(self, user_id: str, query: str) -> Steps[Preview]:
        """The memories that these words name, to be passed to `forget`. It deletes nothing."""
        return self._api.fetch(Preview, read(at(user_id, "forget"), {"query": query}))

    @operation
    def forget(
        self,
        user_id: str,
        *,
        memory_ids: Sequence[str] | None = None,
        message_ids: Sequence[str] | None = None,
        conversation_id: str | None = None,
        before: datetime | str | None = None,
    ) -> Steps[Receipt]:
        """Deletes memories, messages, a conversation or all before a time, and all that came of them."""
        body = {"memory_ids": memory_ids, "message_ids": message_ids, "conversation_id": conversation_id}
        return self._api.settle(user_id, Receipt, write("POST", at(user_id, "forget"), body | {"before": before}))

    @operation
    def delete_memory(self, user_id: str, memory_id: str) -> Steps[Receipt]:
        """Deletes every version of a memory, and the sentences that stated it."""
        return self._api.settle(user_id, Receipt, write("DELETE", at(user_id, "memories", memory_id)))

    @operation
    def erase_user(self, user_id: str) -> Steps[Receipt]:
        """Deletes everything about the user."""
        return self._api.settle(user_id, Receipt, write("DELETE", at(user_id)))

    @operation
    def end_scope(self, user_id: str, scope_id: str) -> Steps[Receipt]:
        """Ends a piece of work, and its one-off instructions with it."""
        return self._api.fetch(Receipt, write("DELETE", at(user_id, "scopes", scope_id)))
