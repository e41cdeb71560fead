"""export and import."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

import typer

from steadfact.cli.options import ME, Data, InputFile, Json, Url, User, connect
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
    counts = {"messages": 0, "memories": 0}
    with _destination(output) as file, connect(url, data) as client, progress("Exporting") as advance:
        for page in client.export(user):
            file.write(json_bytes(page))
            for part in counts:
                counts[part] += len(page[part])
                advance(len(page[part]))
    note(f"Exported {counted(counts)}.")


def import_file(
    file: InputFile,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2025.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file and store nothing.")] = False,
    user: User = ME,
    url: Url = None,
    data: Data = None,
    json: Json = False,
) -> None:
    """Take in an export of Steadfact, ChatGPT or Claude, or JSON chat messages. It is safe to run twice."""
    from steadfact.imports.reading import read_file
    from steadfact.imports.sending import send

    contents = read_file(file, day_first)
    counts = contents.counts()
    if not dry_run:
        with connect(url, data) as client, progress("Importing", counts["messages"]) as advance:
            for done in send(client, user, contents):
                advance(done)
    if json:
        return say_json({**counts, "left_out": contents.left_out})
    undated = counts.pop("undated")
    say(f"{'Would import' if dry_run else 'Imported'} {counted(counts)}.")
    if undated:
        note(f"Messages with no time, which are dated at their first import: {undated:,}")
    for what, count in contents.left_out.items():
        note(f"Left out {what}: {count:,}")
    return None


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
