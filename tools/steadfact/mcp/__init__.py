"""One user's memory as an MCP server, with a project's beside it. See docs/mcp.md."""

from steadfact.extras import require

require("mcp")

from steadfact.mcp.server import create_server, serve  # noqa: E402
from steadfact.mcp.spaces import space_of  # noqa: E402

__all__ = ["create_server", "serve", "space_of"]
