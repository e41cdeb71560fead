"""All that is printed passes through here, so that no user's text is read as markup or as a terminal's escape."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import typer

# Control characters other than tab and newline, those that reorder a line, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
SHORT_ID = 8


def inert(text: str) -> str:
    """Spells such characters as JSON does, so that JSON keeps its meaning."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def say(text: str) -> None:
    typer.echo(inert(text))


def note(text: str) -> None:
    """For the person at the terminal, and not for a pipe."""
    typer.echo(inert(text), err=True)


def json_bytes(value: object, indent: int | None = None) -> bytes:
    from steadfact.client.steps import as_json

    return f"{inert(as_json(value, indent))}\n".encode()


def say_json(value: object) -> None:
    typer.echo(json_bytes(value, indent=2), nl=False)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    drawn = Table(*(Column(header, overflow="fold") for header in headers), box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        drawn.add_row(*(Text(inert(_cell(value))) for value in row))
    if drawn.rows:
        Console().print(drawn)
    elif empty:
        note(empty)


def short(memory_id: str | None) -> str:
    """A user's memories share the start of their ids, so the end tells them apart."""
    return (memory_id or "")[-SHORT_ID:]


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count) or "nothing"


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(label, total=total)
        yield lambda count: bar.advance(task, count)


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else str(value)
