"""Steadfact for LangGraph, and for LangChain's agents. See docs/integrations.md."""

from steadfact.extras import require

require("langgraph")

from steadfact.langgraph.middleware import SteadfactMiddleware  # noqa: E402
from steadfact.langgraph.store import SteadfactStore  # noqa: E402

__all__ = ["SteadfactMiddleware", "SteadfactStore"]
