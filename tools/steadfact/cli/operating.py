"""users, tasks, reviews and changes."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from steadfact.cli.options import ME, Data, Json, Url, User, connect
from steadfact.cli.output import SHORT_ID, note, say, say_json, short, table

if TYPE_CHECKING:
    from steadfact import client


def users(url: Url = None, data: Data = None, json: Json = False) -> None:
    """List the project's users."""
    with connect(url, data) as steadfact:
        found = list(steadfact.list_users())
    if json:
        return say_json(found)
    table(["user", "hash"], [(each.user_id, each.user_hash) for each in found], empty="No users.")
    if unnamed := sum(each.user_id is None for each in found):
        note(f"{unnamed:,} came from the first release, which kept only a hash. Any request for one restores their id.")
    return None


def tasks(
    status: Annotated[Literal["failed", "queued", "running"], typer.Option(help="Which tasks.")] = "failed",
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List every user's failed tasks, or those that wait."""
    with connect(url, data) as steadfact:
        found = list(steadfact.list_tasks(status))
    if json:
        return say_json(found)
    rows = [(_who(each), each.task_id, each.created_at, each.error) for each in found]
    return table(["user", "task", "created", "error"], rows, empty=f"No task is {status}.")


def retry(
    task: Annotated[list[str] | None, typer.Argument(help="Tasks' ids. By default, every failed task.")] = None,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Queue failed tasks again."""
    with connect(url, data) as steadfact:
        task_ids = task or [each.task_id for each in steadfact.list_tasks("failed") if each.can_retry]
        queued = [steadfact.retry_task(task_id) for task_id in task_ids]
    return say_json(queued) if json else say(f"Tasks queued again: {len(queued):,}.")


def reviews(url: Url = None, data: Data = None, json: Json = False) -> None:
    """List every user's held versions, beside what they dispute."""
    with connect(url, data) as steadfact:
        found = list(steadfact.list_reviews())
    if json:
        return say_json(found)
    rows = [
        (_who(memory), short(memory.id), version.version, memory.active and memory.active.text, version.text)
        for memory in found
        for version in memory.versions
        if version.status == "held"
    ]
    table(["user", "memory", "#", "active", "held"], rows, empty="Nothing waits for review.")
    if rows:
        note("Settle one with `steadfact review MEMORY --user USER --accept`, or --reject.")
    return None


def changes(
    after: Annotated[str | None, typer.Option(help="The cursor that an earlier run printed.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List which of a user's memories were added, updated, held and deleted."""
    with connect(url, data) as steadfact:
        found = steadfact.changes(user, after=after)
    if json:
        return say_json(found)
    rows = [(f"{each.at:%Y-%m-%d %H:%M:%S}", each.type, short(each.memory_id)) for each in found.changes]
    table(["time (UTC)", "change", "memory"], rows, empty="No changes.")
    return note(f"For later ones, add --after {found.cursor}")


def _who(user: "client.User") -> str:
    return user.user_id or f"(hash {user.user_hash[:SHORT_ID]})"
