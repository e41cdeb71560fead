"""Shortens an agent's tool history without losing what it will need. See docs/planner.md."""

from steadfact_judge.planner.exchange import BadHistory, Diverged, Exchange, Mode, Plan
from steadfact_judge.planner.formats import Format
from steadfact_judge.planner.planner import Planner, Shortened
from steadfact_judge.planner.transcript import FETCH_TOOL, fetch_tool

__all__ = [
    "FETCH_TOOL",
    "BadHistory",
    "Diverged",
    "Exchange",
    "Format",
    "Mode",
    "Plan",
    "Planner",
    "Shortened",
    "fetch_tool",
]
