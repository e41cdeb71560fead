"""migrate and upgrade."""

from contextlib import ExitStack
from typing import Annotated

import typer

from steadfact.cli.output import note, progress, say
from steadfact.cli.places import Region, identity_of, open_place
from steadfact.extras import require

_PLACE = "A data folder, a postgresql:// URL, or aws:STACK."


def migrate(
    source: Annotated[str, typer.Option("--from", help=f"{_PLACE} Its users are only read.", show_default=False)],
    target: Annotated[str, typer.Option("--to", help=_PLACE, show_default=False)],
    region: Region = None,
) -> None:
    """Copy every user and key to another store. If it is interrupted, run it again."""
    require("local")
    from steadfact_core.usecases.operating.migrating import Migration

    with ExitStack() as opened:
        stores = open_place(opened, source, region, must_exist=True), open_place(opened, target, region)
        migration = Migration(*stores, origin=identity_of(source, region))
        with progress("Users", len(migration.owners)) as advance:
            report = migration.run(lambda: advance(1))
    say(f"Users copied: {report.copied:,}. Already there: {report.present:,}. Keys copied: {report.keys:,}.")
    for owner_key, cause in sorted(report.left_out.items()):
        note(f"error: {owner_key} was left out: {cause}")
    if report.left_out:
        raise typer.Exit(1)


def upgrade(place: Annotated[str, typer.Argument(help=_PLACE, show_default=False)], region: Region = None) -> None:
    """Put the first release's users in the listings. `serve` and `make deploy` do this by themselves."""
    require("local")
    from steadfact_core.usecases.operating.upgrading import complete_directory

    with ExitStack() as opened:
        entered = complete_directory(open_place(opened, place, region, must_exist=True))
    say(f"Users entered: {entered:,}.")
