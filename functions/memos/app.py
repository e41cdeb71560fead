"""MemOS Cloud's API, so that its clients work here once their base URL is changed."""

from typing import Any

from aws_lambda_powertools.event_handler import Response

from steadfact_core.memos import items, reads, requests, writes
from steadfact_core.memos.envelope import BASE, MemosApi, ok
from steadfact_core.schemas.requests import EditMemory
from steadfact_core.usecases.changing import revising
from steadfact_core.usecases.recalling import reading

app = MemosApi()
handler = app.resolve


@app.get(f"{BASE}/ping")
def ping() -> Response[Any]:
    return ok({})


@app.post(f"{BASE}/add/message")
def add_message(body: requests.AddMessage) -> Response[Any]:
    return ok(items.progress(writes.add_message(app.call_for(body.user_id), body)))


@app.post(f"{BASE}/add/feedback")
def add_feedback(body: requests.AddFeedback) -> Response[Any]:
    return ok(items.progress(writes.add_feedback(app.call_for(body.user_id), body)))


@app.post(f"{BASE}/get/status")
def get_status(body: requests.GetStatus) -> Response[Any]:
    return ok(items.progress(reading.get_task(app.call_about(body.task_id), body.task_id)))


@app.post(f"{BASE}/search/memory")
def search_memory(body: requests.SearchMemory) -> Response[Any]:
    return ok(reads.search_memory(app.call_for(body.user_id), body))


@app.post(f"{BASE}/get/memory")
def list_memories(body: requests.GetMemory) -> Response[Any]:
    return ok(reads.list_memories(app.call_for(body.user_id), body))


@app.get(f"{BASE}/get/memory/<memory_id>")
def get_memory(memory_id: str) -> Response[Any]:
    return ok(reads.get_memory(app.call_about(memory_id), memory_id))


@app.post(f"{BASE}/get/message")
def get_message(body: requests.GetMessage) -> Response[Any]:
    return ok(reads.recent_messages(app.call_for(body.user_id), body))


@app.post(f"{BASE}/update/memory")
def update_memory(body: requests.UpdateMemory) -> Response[Any]:
    edit = EditMemory(text=body.content, title=body.title)
    revising.edit_memory(app.call_about(body.memory_id), body.memory_id, edit)
    return ok({"success": True})


@app.post(f"{BASE}/delete/memory")
def delete_memory(body: requests.DeleteMemory) -> Response[Any]:
    users = [app.call_for(user_id) for user_id in body.users]
    if body.memory_ids:
        calls = {memory_id: app.call_about(memory_id) for memory_id in body.memory_ids}
        writes.delete_memories(calls, {user.owner for user in users})
    else:
        [user] = users
        writes.erase_user(user)
    return ok({"success": True})
