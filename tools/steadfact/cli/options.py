"""The options that commands share, and the client that they lead to."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.output import SHORT_ID

if TYPE_CHECKING:
    from steadfact.client import Memory, Steadfact
    from steadfact_core.settings import Settings

ME = "me"
"""With an end user's token, that user. With a project key, a user like any other."""
DATA_FOLDER = Path("~/.steadfact")
_WHERE = "Whose memory, and where"

User = Annotated[
    str, typer.Option("--user", "-u", envvar="STEADFACT_USER", help="The user's id.", rich_help_panel=_WHERE)
]
Url = Annotated[
    str | None,
    typer.Option(
        help="A running service, with its key in STEADFACT_API_KEY. By default STEADFACT_URL.", rich_help_panel=_WHERE
    ),
]
Data = Annotated[
    Path | None,
    typer.Option(
        file_okay=False,
        help=f"A data folder, opened in this process. With no URL, {DATA_FOLDER.as_posix()}.",
        rich_help_panel=_WHERE,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Conversation = Annotated[str | None, typer.Option(help="The conversation's id.")]
Scope = Annotated[str | None, typer.Option(help="The piece of work that one-off instructions belong to.")]
Agent = Annotated[str | None, typer.Option(help="The agent's id.")]

_WHO = "Who judges"
Judge = Annotated[str | None, typer.Option(help="embedded, systemone, bedrock or openai.", rich_help_panel=_WHO)]
JudgeModel = Annotated[str | None, typer.Option(help="The hosted judge's model.", rich_help_panel=_WHO)]
JudgeUrl = Annotated[
    str | None,
    typer.Option(help="The openai judge's server, such as http://localhost:11434/v1.", rich_help_panel=_WHO),
]
JudgeSeconds = Annotated[
    str | None, typer.Option(metavar="SECONDS", help="The limit on each call to a hosted judge.", rich_help_panel=_WHO)
]


def settings_from(**options: object) -> "Settings":
    """The environment gives those that were left out."""
    from pydantic import ValidationError

    from steadfact.local.runtime import local_settings

    try:
        settings = local_settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        raise Misuse("; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None
    if options.get("judge_url") and settings.judge != "openai":
        raise Misuse("--judge-url needs --judge openai")
    return settings


def connect(url: str | None, data: Path | None) -> "Steadfact":
    from steadfact import Steadfact

    if url is not None and data:
        raise Misuse("give --url or --data, not both")
    if data or (url is None and not os.environ.get("STEADFACT_URL")):
        return Steadfact.local(data or DATA_FOLDER)
    return Steadfact(url)


def find_memory(client: "Steadfact", user: str, given: str) -> "Memory":
    """By its id, or by the end of it that tables show."""
    from steadfact.client import NotFound

    if given.startswith("mem_"):
        return client.get_memory(user, given)
    if len(given) < SHORT_ID:
        raise Misuse(f"give a memory's id, or at least its last {SHORT_ID} characters")
    match [memory for memory in client.list_memories(user) if memory.id.endswith(given)]:
        case [memory]:
            return memory
        case []:
            raise NotFound("this user has no memory with that id: see `steadfact list`")
    raise Misuse("several memories' ids end like that: give the whole id, from `steadfact list --json`")
