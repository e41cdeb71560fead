"""demo and mcp."""

import os
from pathlib import Path
from typing import Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import ME, Data, Url, User, connect
from steadfact.extras import require


def demo() -> None:
    """Watch it remember, update, doubt and forget."""
    require("local")
    from steadfact.demo import play

    play()


def mcp(
    user: User = ME,
    space: Annotated[str | None, typer.Option(help="A project's or a team's memory, kept beside the user's.")] = None,
    repo: Annotated[Path | None, typer.Option(help="A project's folder, after which the space is named.")] = None,
    url: Url = None,
    data: Data = None,
) -> None:
    """Serve one user's memory to an MCP client, over standard input and output."""
    require("mcp")
    from steadfact.mcp import serve, space_of

    if repo:
        if space is not None:
            raise Misuse("give --space or --repo, not both")
        folder = os.environ.get("CLAUDE_PROJECT_DIR", ".") / repo.expanduser()  # it may start its servers elsewhere
        if not folder.is_dir():
            raise Misuse(f"--repo must be a folder, and {folder} is not")
        space = space_of(folder, user)
    with connect(url, data) as client:
        serve(client, user, space)
