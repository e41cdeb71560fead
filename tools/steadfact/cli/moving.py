"""export and import."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import ME, Data, Json, Url, User, connect
from steadfact.cli.output import counted, json_bytes, note, progress, say, say_json


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="By default, standard output.")
    ] = None,
    user: User = ME,
    url: Url = None,
    data: Data = None,
) -> None:
    """Write out everything about the user, as JSON Lines with one page to a line."""
    from steadfact.client import Unavailable

    counts = {"messages": 0, "memories": 0}
    with _destination(output) as file, connect(url, data) as client, progress("Exporting") as advance:
        for page in client.export(user):
            if page.get("unread"):
                raise Unavailable("some of the user's data waits to be read for the policy's never_store: try again")
            file.write(json_bytes(page))
            for part in counts:
                counts[part] += len(page[part])
                advance(len(page[part]))
    note(f"Exported {counted(counts)}.")


def import_file(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(help="Files, zips or folders.", show_default=False)],
    person: Annotated[
        str | None, typer.Option(metavar="ID", help="Of an export that holds several people, take only this one.")
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2025.")
    ] = None,
    undated_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="When whatever has no time was said. By default now.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the files and store nothing.")] = False,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Take in an export of Steadfact, ChatGPT, Claude or Mem0, or JSON chat messages. It is safe to run twice."""
    from steadfact.imports.people import share_out
    from steadfact.imports.reading import read_files
    from steadfact.imports.sending import send
    from steadfact.imports.times import read_time

    if "" in (user, person):
        raise Misuse("--user and --person must not be empty")
    is_given = (source := context.get_parameter_source("user")) and source.name != "DEFAULT"
    try:
        said_at = None if undated_at is None else read_time(undated_at, day_first)
    except ValueError as error:
        raise Misuse(f"--undated-at: {error}") from None
    found = read_files(files, day_first, said_at)
    shares = share_out(found, user=user if is_given else None, person=person, default_user=ME)
    by_user = {user_id: share.counts() for user_id, share in shares.items()}
    totals: Counter[str] = Counter()
    for counts in by_user.values():
        totals.update(counts)
    if not dry_run:
        with connect(url, data) as client, progress("Importing", totals["messages"]) as advance:
            for user_id, share in shares.items():
                for done in send(client, user_id, share):
                    advance(done)

    left_out = dict(sorted((+found.left_out).items()))
    if json:
        return say_json({**totals, "users": by_user, "left_out": left_out, "unreadable": found.unreadable})
    for user_id, counts in by_user.items():
        whose = "" if user_id == user else f" for the user {user_id}"
        say(f"{'Would import' if dry_run else 'Imported'} {counted(counts | {'undated': 0})}{whose}.")
    return _note_gaps(totals["undated"], left_out, found.unreadable)


def _note_gaps(undated: int, left_out: dict[str, int], unreadable: list[str]) -> None:
    if undated:
        note(
            f"Messages and memories with no time, which are dated at their first import (see --undated-at): {undated:,}"
        )
    for what, count in left_out.items():
        note(f"Left out {what}: {count:,}")
    for fault in unreadable:
        note(f"Left out {fault}")


@contextmanager
def _destination(path: Path | None) -> Iterator[IO[bytes]]:
    """A file appears whole and private, so a failed export never replaces a good one."""
    if path is None or (path.exists() and not path.is_file()):
        with path.open("wb") if path else nullcontext(sys.stdout.buffer) as stream:
            yield stream
        return
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent.resolve(strict=True), prefix=".steadfact-") as folder:
        (partial := Path(folder, path.name)).touch(0o600)
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
