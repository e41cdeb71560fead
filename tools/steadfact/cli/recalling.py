"""search, context and profile."""

from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from steadfact.cli.options import ME, Agent, Conversation, Data, Json, Scope, Url, User, connect
from steadfact.cli.output import note, say, say_json, short, table

if TYPE_CHECKING:
    from steadfact.client import Hit
    from steadfact_core.schemas.requests import Part

_SHOWN_CHARS = 400

Also = Annotated[list[str] | None, typer.Option(help="Read this owner's memories too. May be repeated.")]
MaxChars = Annotated[int | None, typer.Option(help="The longest that the prompt may be.")]


def search(
    query: str,
    limit: int = 10,
    only: Annotated[Literal["memory", "message"] | None, typer.Option(help="By default both are searched.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Answer as at this time, in ISO 8601.")] = None,
    rerank: Annotated[bool, typer.Option("--rerank", help="Order the best with a slower, closer reader.")] = False,
    also: Also = None,
    agent: Agent = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Find memories and past messages."""
    with connect(url, data) as client:
        types = [only] if only else None
        hits = client.search(
            user, query, limit=limit, types=types, as_of=as_of, rerank=rerank, also=also, agent_id=agent
        )
    if json:
        return say_json(hits)
    return table(["score", "found", "said", "text"], map(_row, hits), empty="Nothing was found.")


def context(
    query: Annotated[str, typer.Argument(help="The task at hand.")],
    conversation: Conversation = "default",
    scope: Scope = None,
    agent: Agent = None,
    max_chars: MaxChars = None,
    include: Annotated[
        list[str] | None, typer.Option(help="items, standing, notices, profile or history. May be repeated.")
    ] = None,
    also: Also = None,
    at: Annotated[str | None, typer.Option(help="When it is asked, in ISO 8601. By default now.")] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Print the block that goes before a model call: what applies to this task, now."""
    with connect(url, data) as client:
        found = client.context(
            user,
            query,
            conversation_id=conversation,
            scope_id=scope,
            agent_id=agent,
            max_chars=max_chars,
            include=cast("list[Part] | None", include),
            also=also,
            chat_time=at,
        )
    if json:
        return say_json(found)
    if found.unrefined:
        note(f"Messages that still wait to be refined: {found.unrefined:,}")
    return say(found.prompt) if found.prompt else note("Nothing that is remembered applies.")


def profile(
    agent: Agent = None,
    max_chars: MaxChars = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Print what is known of the user, by category, as a block for a model."""
    with connect(url, data) as client:
        found = client.profile(user, agent_id=agent, max_chars=max_chars)
    if json:
        return say_json(found)
    return say(found.prompt) if found.prompt else note("Nothing is remembered yet.")


def _row(hit: "Hit") -> tuple[object, ...]:
    found = f"memory {short(hit.id)}" if hit.type == "memory" else f"{hit.role} message"
    mark = "(disputed) " if hit.contested_by else "(since changed) " if hit.superseded else ""
    mark += f"(shared by {hit.owner}) " if hit.owner else ""
    text = hit.text if len(hit.text) <= _SHOWN_CHARS else f"{hit.text[:_SHOWN_CHARS]}…"
    return f"{hit.score:.2f}", found, hit.said_at, mark + text
