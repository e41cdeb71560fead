"""search and context."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from steadfact.cli.options import ME, Agent, Conversation, Data, Json, Scope, Url, User, connect
from steadfact.cli.output import note, say, say_json, short, table

if TYPE_CHECKING:
    from steadfact.client import Hit

_SHOWN_CHARS = 400


def search(
    query: str,
    limit: int = 10,
    only: Annotated[Literal["memory", "message"] | None, typer.Option(help="By default both are searched.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Answer as at this time, in ISO 8601.")] = None,
    rerank: Annotated[bool, typer.Option("--rerank", help="Order the best with a slower, closer reader.")] = False,
    agent: Agent = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Find memories and past messages."""
    with connect(url, data) as client:
        types = [only] if only else None
        hits = client.search(user, query, limit=limit, types=types, as_of=as_of, rerank=rerank, agent_id=agent)
    if json:
        return say_json(hits)
    return table(["score", "found", "said", "text"], map(_row, hits), empty="Nothing was found.")


def context(
    query: Annotated[str, typer.Argument(help="The task at hand.")],
    conversation: Conversation = "default",
    scope: Scope = None,
    agent: Agent = None,
    max_chars: Annotated[int | None, typer.Option(help="The longest that the prompt may be.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Print the block that goes before a model call: what applies to this task, now."""
    with connect(url, data) as client:
        found = client.context(
            user, query, conversation_id=conversation, scope_id=scope, agent_id=agent, max_chars=max_chars
        )
    if json:
        return say_json(found)
    if found.unrefined:
        note(f"Messages that still wait to be refined: {found.unrefined:,}")
    return say(found.prompt) if found.prompt else note("Nothing that is remembered applies.")


def _row(hit: "Hit") -> tuple[object, ...]:
    found = f"memory {short(hit.id)}" if hit.type == "memory" else f"{hit.role} message"
    mark = "(disputed) " if hit.contested_by else "(since changed) " if hit.superseded else ""
    text = hit.text if len(hit.text) <= _SHOWN_CHARS else f"{hit.text[:_SHOWN_CHARS]}…"
    return f"{hit.score:.2f}", found, hit.said_at, mark + text
