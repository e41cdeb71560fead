"""forget."""

from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import ME, Data, Json, Url, User, connect, find_memory
from steadfact.cli.output import counted, inert, note, say, say_json, short

if TYPE_CHECKING:
    from steadfact.client import Receipt, Steadfact


def forget(
    query: Annotated[str | None, typer.Argument(help='What to forget, such as "my address".')] = None,
    memory: Annotated[list[str] | None, typer.Option(help="A memory's id, or its end. May be repeated.")] = None,
    message: Annotated[list[str] | None, typer.Option(help="A message's id. May be repeated.")] = None,
    conversation: Annotated[str | None, typer.Option(help="A whole conversation, by its id.")] = None,
    before: Annotated[str | None, typer.Option(help="All that was said before this time, in ISO 8601.")] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Erase the user.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Delete for good. A description, --before or --everything asks first."""
    if [query is not None, everything, bool(memory or message or conversation or before)].count(True) != 1:
        raise Misuse("give one of: a description; --memory, --message, --conversation or --before; --everything")
    with connect(url, data) as client:
        if query is not None:
            receipt = _forget_described(client, user, query, yes=yes)
        elif everything:
            _confirm(f"Erase everything about the user {user!r}?", yes=yes)
            receipt = client.erase_user(user)
        else:
            memory_ids = [find_memory(client, user, each).id for each in memory or ()]
            if before:
                _confirm(f"Forget what was said before {before}?", yes=yes)
            receipt = client.forget(
                user, memory_ids=memory_ids, message_ids=message, conversation_id=conversation, before=before
            )
    if json:
        return say_json(receipt)
    return say(f"Deleted {counted(receipt.model_dump(exclude={'task_id'}))}.")


def _forget_described(client: "Steadfact", user: str, query: str, *, yes: bool) -> "Receipt":
    from steadfact.client import NotFound

    preview = client.preview_forget(user, query)
    if not preview.memory_ids:
        raise NotFound("no memory fits that description, so nothing was deleted: try `steadfact search`")
    for memory in preview.memories:
        note(f"{short(memory.id)}  {(memory.active or memory.versions[-1]).text}")
    _confirm("Forget these, with their past versions and the sentences that stated them?", yes=yes)
    return client.forget(user, memory_ids=preview.memory_ids)


def _confirm(question: str, *, yes: bool) -> None:
    if not yes:
        typer.confirm(inert(question), abort=True, err=True)
