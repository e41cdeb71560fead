"""demo and mcp."""

from steadfact.cli.options import ME, Data, Url, User, connect
from steadfact.extras import require


def demo() -> None:
    """Watch it remember, update, doubt and forget."""
    require("local")
    from steadfact.demo import play

    play()


def mcp(user: User = ME, url: Url = None, data: Data = None) -> None:
    """Serve one user's memory to an MCP client, over standard input and output."""
    require("mcp")
    from steadfact.mcp import serve

    with connect(url, data) as client:
        serve(client, user)
