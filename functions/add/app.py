"""Takes in messages, memories and imports. It loads no model: refinement does the judging."""

from http import HTTPStatus

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http import USER, Api, replies
from steadfact_core.schemas.exports import Imported, ImportPage
from steadfact_core.schemas.replies import Memory, NotAdmitted, Task
from steadfact_core.schemas.requests import AddMemory, AddMessages
from steadfact_core.usecases.moving import importing
from steadfact_core.usecases.remembering import adding, saving

app = Api()
handler = app.resolve

_MEMORY_STATUSES = {Memory: HTTPStatus.CREATED, Task: HTTPStatus.ACCEPTED, NotAdmitted: HTTPStatus.CONFLICT}


@app.post(f"{USER}/messages", responses=replies({200: Task, 202: Task}))
def add_messages(user_id: str, body: AddMessages) -> Response[Task]:
    """Stores messages, and queues them to be refined."""
    return app.task_reply(adding.add_messages(app.call(user_id), body), waited=body.mode == "sync")


@app.post(f"{USER}/memories", responses=replies({201: Memory, 202: Task, 409: NotAdmitted}))
def add_memory(user_id: str, body: AddMemory) -> Response[Memory | NotAdmitted | Task]:
    """Stores a memory if the gate admits it, or changes the one that has its key."""
    result = saving.add_memory(app.call(user_id), body)
    return app.reply(result, _MEMORY_STATUSES[type(result)])


@app.post(f"{USER}/import", responses=replies({200: Imported}))
def import_page(user_id: str, body: ImportPage) -> Imported:
    """Takes in one page of an export."""
    return importing.import_page(app.call(user_id), body)
