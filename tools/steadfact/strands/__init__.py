"""Steadfact for Strands Agents. See docs/integrations.md."""

from steadfact.extras import require

require("strands")

from steadfact.strands.plugin import SteadfactPlugin  # noqa: E402
from steadfact.strands.store import SteadfactStore  # noqa: E402

__all__ = ["SteadfactPlugin", "SteadfactStore"]
