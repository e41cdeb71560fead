"""Explicit changes: edits, reviews, feedback and retries. It loads no model."""

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http import USER, Api, replies, segment
from steadfact_core.schemas.replies import Memory, Task
from steadfact_core.schemas.requests import EditMemory, Feedback, ResolveVersion
from steadfact_core.usecases.changing import revising
from steadfact_core.usecases.remembering import adding

app = Api()
handler = app.resolve


@app.patch(f"{USER}/memories/<memory_id>", responses=replies({200: Memory}))
def edit_memory(user_id: str, memory_id: str, body: EditMemory) -> Memory:
    """Adds a version with new text, or changes the title."""
    return revising.edit_memory(app.call(user_id), segment(memory_id), body)


@app.post(f"{USER}/memories/<memory_id>/resolve", responses=replies({200: Memory}))
def resolve_version(user_id: str, memory_id: str, body: ResolveVersion) -> Memory:
    """Accepts or rejects a held version."""
    return revising.resolve_version(app.call(user_id), segment(memory_id), body)


@app.post(f"{USER}/feedback", responses=replies({200: Task, 202: Task}))
def add_feedback(user_id: str, body: Feedback) -> Response[Task]:
    """Corrects the memory that the feedback is about."""
    return app.task_reply(adding.add_feedback(app.call(user_id), body), waited=body.mode == "sync")


@app.post(f"{USER}/tasks/<task_id>/retry", responses=replies({202: Task}))
def retry_task(user_id: str, task_id: str) -> Response[Task]:
    """Queues a failed task again."""
    return app.task_reply(adding.retry(app.call(user_id), segment(task_id)), waited=False)


@app.post("/v1/tasks/<task_id>/retry", responses=replies({202: Task}))
def retry_any_task(task_id: str) -> Response[Task]:
    """Queues a failed task again, even when its user's id is not known. It takes only a project key."""
    app.project()
    return app.task_reply(adding.retry(app.call_about(segment(task_id)), segment(task_id)), waited=False)
