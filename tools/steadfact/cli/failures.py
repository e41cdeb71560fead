"""Whatever a user can mend is one line on standard error, and an exit code."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import typer

from steadfact.cli.output import note
from steadfact.extras import MissingExtra

Arguments = ParamSpec("Arguments")

FAILED, BAD_INPUT, TRY_AGAIN = 1, 2, 3


class Misuse(Exception):
    """The arguments do not go together."""


def reporting_failures(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    @wraps(command)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except Exception as error:
            if not (code := _exit_code(error)):
                raise
            note(f"error: {' '.join(_cause(error).splitlines())}")
            raise typer.Exit(code) from None

    return run


def _exit_code(error: Exception) -> int | None:
    from sqlite3 import DatabaseError

    from steadfact import client
    from steadfact_core.domain import errors

    match error:
        case BrokenPipeError():  # as from `| head`, which typer ends quietly
            return None
        case Misuse() | UnicodeError() | client.BadInput() | errors.BadInput():
            return BAD_INPUT
        case client.Unavailable() | client.StillRunning() | errors.Unavailable():
            return TRY_AGAIN
        case client.SteadfactError() | errors.Refusal() | MissingExtra() | OSError() | DatabaseError():
            return FAILED
    return None


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return "the input is not UTF-8" if isinstance(error, UnicodeError) else str(error)
