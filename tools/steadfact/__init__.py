"""Long-term memory for AI assistants. The client's replies and errors are in `steadfact.client`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["AsyncSteadfact", "Steadfact", "SteadfactError"]

if TYPE_CHECKING:
    from steadfact.client import AsyncSteadfact, Steadfact, SteadfactError
else:

    def __getattr__(name: str) -> object:
        # Loaded on demand, so that `steadfact --help` does not wait for httpx and pydantic.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("steadfact.client"), name)
