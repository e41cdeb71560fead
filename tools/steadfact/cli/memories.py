"""add, list, history, review and pin."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import ME, Agent, Conversation, Data, Json, Scope, Url, User, connect, find_memory
from steadfact.cli.output import note, say_json, short, table

if TYPE_CHECKING:
    from steadfact.client import Memory, Version

_ID_HELP = "A memory's id, or its end as tables show it."


def add(
    text: Annotated[str, typer.Argument(help="What the user said, or - to read it from standard input.")],
    conversation: Conversation = "default",
    at: Annotated[str | None, typer.Option(help="When it was said, in ISO 8601. By default now.")] = None,
    scope: Scope = None,
    agent: Agent = None,
    tag: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Say something as the user, and see what is remembered."""
    said = {"role": "user", "content": sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text}
    with connect(url, data) as client:
        task = client.add(
            user,
            [{**said, "chat_time": at}],
            conversation_id=conversation or "",
            wait=True,
            scope_id=scope,
            agent_id=agent,
            tags=tag,
        )
    if json:
        return say_json(task)
    rows = [(each.text, each.kind, each.outcome, each.reason, short(each.memory_id)) for each in task.decisions]
    return table(["statement", "kind", "outcome", "why", "memory"], rows, empty="It holds no statement to remember.")


def list_memories(
    status: Annotated[
        Literal["active", "superseded", "held", "rejected"] | None,
        typer.Option(help="Only memories that have such a version."),
    ] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """List what is remembered."""
    with connect(url, data) as client:
        memories = list(client.list_memories(user, status=status))
    return say_json(memories) if json else show_memories(memories)


def history(
    memory: Annotated[str, typer.Argument(help=_ID_HELP)],
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Show every version of a memory, and why it stands or fell."""
    with connect(url, data) as client:
        found = find_memory(client, user, memory)
    return say_json(found) if json else _show_versions(found)


def review(
    memory: Annotated[str | None, typer.Argument(help=_ID_HELP, show_default=False)] = None,
    accept: Annotated[bool | None, typer.Option("--accept/--reject", help="Settle its held version.")] = None,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="Make the held version a memory of its own.")] = False,
    version: Annotated[int | None, typer.Option(help="Which one, if it has several that are held.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Show held versions beside what they dispute, or settle one."""
    if keep_both and accept is False:
        raise Misuse("give --keep-both or --reject, not both")
    accept = keep_both or accept
    if accept is not None and memory is None:
        raise Misuse("say which memory: steadfact review MEMORY --accept")
    with connect(url, data) as client:
        found = (
            list(client.list_memories(user, status="held")) if memory is None else [find_memory(client, user, memory)]
        )
        if accept is None:
            return say_json(found) if json else _show_held(found)
        number = _only_held(found[0]) if version is None else version
        settled = client.resolve(user, found[0].id, number, accept=accept, keep_both=keep_both or None)
    return say_json(settled) if json else _show_versions(settled)


def pin(
    memory: Annotated[str, typer.Argument(help=_ID_HELP)],
    off: Annotated[bool, typer.Option("--off", help="Take the pin away.")] = False,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Keep a memory in every prompt, whatever the task."""
    with connect(url, data) as client:
        edited = client.edit_memory(user, find_memory(client, user, memory).id, pinned=not off)
    return say_json(edited) if json else show_memories([edited])


def show_memories(memories: Iterable["Memory"]) -> None:
    rows = []
    for memory in memories:
        shown = memory.active or memory.versions[-1]
        status: str = "disputed" if memory.active and _held(memory) else shown.status
        status = "expired" if memory.expired else f"{status}, pinned" if memory.pinned else status
        rows.append((short(memory.id), memory.kind, status, shown.valid_from, shown.text))
    table(["memory", "kind", "status", "since", "text"], rows, empty="No memories.")


def _show_versions(memory: "Memory") -> None:
    rows = [(v.version, v.status, v.valid_from, v.valid_to, v.text, v.reason) for v in memory.versions]
    table(["#", "status", "from", "to", "text", "why"], rows)


def _show_held(memories: Iterable["Memory"]) -> None:
    rows = [
        (short(memory.id), held.version, memory.active and memory.active.text, held.text, held.reason)
        for memory in memories
        for held in _held(memory)
    ]
    table(["memory", "#", "active", "held", "why"], rows, empty="Nothing waits for review.")
    if rows:
        note("Settle one with `steadfact review MEMORY --accept`, --reject or --keep-both.")


def _held(memory: "Memory") -> list["Version"]:
    return [version for version in memory.versions if version.status == "held"]


def _only_held(memory: "Memory") -> int:
    numbers = [held.version for held in _held(memory)]
    if len(numbers) != 1:
        raise Misuse(f"versions {numbers} are held: choose with --version" if numbers else "it has no held version")
    return numbers[0]
