"""From API Gateway's events to calls, and from refusals to problem documents."""

from steadfact_core.http.api import USER, Api, Event, segment
from steadfact_core.http.documenting import replies

__all__ = ["USER", "Api", "Event", "replies", "segment"]
