"""Everything that only reads."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from steadfact_core.domain.records.memories import VersionStatus
from steadfact_core.http import USER, Api, replies, segment
from steadfact_core.schemas.exports import ExportPage
from steadfact_core.schemas.fields import MAX_NAME_CHARS
from steadfact_core.schemas.operating import ChangePage
from steadfact_core.schemas.replies import Context, Memory, MemoryPage, Message, MessagePage, Results, Task, UserProfile
from steadfact_core.schemas.requests import DEFAULT_PROMPT_CHARS, MAX_PROMPT_CHARS, AskContext, Search
from steadfact_core.usecases.moving import exporting
from steadfact_core.usecases.recalling import changes, context, profile, reading, searching

app = Api()
handler = app.resolve

Limit = Annotated[int, Query(ge=1, le=1000)]
Wanted = Annotated[str | None, Query(min_length=1)]
Agent = Annotated[str | None, Query(min_length=1, max_length=MAX_NAME_CHARS)]
PromptChars = Annotated[int, Query(ge=0, le=MAX_PROMPT_CHARS)]


@app.post(f"{USER}/search", responses=replies({200: Results}))
def search(user_id: str, body: Search) -> Results:
    """Finds memories and messages."""
    return searching.search(app.call(user_id), body)


@app.post(f"{USER}/context", responses=replies({200: Context}))
def get_context(user_id: str, body: AskContext) -> Context:
    """What applies to this task, now."""
    return context.context(app.call(user_id), body)


@app.get(f"{USER}/profile", responses=replies({200: UserProfile}))
def get_profile(user_id: str, agent_id: Agent = None, max_chars: PromptChars = DEFAULT_PROMPT_CHARS) -> UserProfile:
    """What is known of the user, by category, for no task in particular."""
    return profile.profile(app.call(user_id), agent_id=agent_id, max_chars=max_chars)


@app.get(f"{USER}/memories", responses=replies({200: MemoryPage}))
def list_memories(
    user_id: str,
    status: VersionStatus | None = None,
    key: Wanted = None,
    cursor: str | None = None,
    limit: Limit = 200,
) -> MemoryPage:
    """Lists memories in the order first stored. `status` picks those that have such a version."""
    return reading.list_memories(app.call(user_id), status=status, key=key, cursor=cursor, limit=limit)


@app.get(f"{USER}/memories/<memory_id>", responses=replies({200: Memory}))
def get_memory(user_id: str, memory_id: str) -> Memory:
    """A memory with all its versions."""
    return reading.get_memory(app.call(user_id), segment(memory_id))


@app.get(f"{USER}/messages", responses=replies({200: MessagePage}))
def list_messages(
    user_id: str, conversation_id: Wanted = None, cursor: str | None = None, limit: Limit = 200
) -> MessagePage:
    """Lists messages in the order said."""
    return reading.list_messages(app.call(user_id), conversation_id=conversation_id, cursor=cursor, limit=limit)


@app.get(f"{USER}/messages/<message_id>", responses=replies({200: Message}))
def get_message(user_id: str, message_id: str) -> Message:
    """A message, with what became of each of its statements."""
    return reading.get_message(app.call(user_id), segment(message_id))


@app.get(f"{USER}/tasks/<task_id>", responses=replies({200: Task}))
def get_task(user_id: str, task_id: str) -> Task:
    """How far a task has come."""
    return reading.get_task(app.call(user_id), segment(task_id))


@app.get(f"{USER}/changes", responses=replies({200: ChangePage}))
def list_changes(user_id: str, after: str | None = None, limit: Limit = 200) -> ChangePage:
    """Which memories were added, updated, held and deleted, oldest first, as ids without text."""
    return changes.list_changes(app.call(user_id), after, limit)


@app.get(f"{USER}/export", responses=replies({200: ExportPage}))
def export_page(user_id: str, cursor: str | None = None) -> ExportPage:
    """One page of everything that is stored about the user."""
    return exporting.export_page(app.call(user_id), cursor)
