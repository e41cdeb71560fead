"""Stores as the command line names them, reached with the operator's own rights."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import DATA_FOLDER

if TYPE_CHECKING:
    from steadfact_core.backends import Backend

_DATABASE = "STEADFACT_DATABASE_URL"
_POSTGRES, _AWS = ("postgresql://", "postgres://"), "aws:"

Folder = Annotated[
    Path | None, typer.Option(file_okay=False, help=f"A data folder. By default {DATA_FOLDER.as_posix()}.")
]
Database = Annotated[
    str | None, typer.Option(help=f"A postgresql:// URL, in place of a folder. By default {_DATABASE}.")
]
Region = Annotated[str | None, typer.Option(help="The AWS region, if not your default.")]


def database_url(given: str | None) -> str | None:
    """An empty option is refused, since a script's unset variable must not send data to the default folder."""
    url = (os.environ.get(_DATABASE) or None) if given is None else given
    if url is not None and not url.startswith(_POSTGRES):
        raise Misuse("the database's URL must be like postgresql://user:password@host:5432/name")
    return url


def open_place(opened: ExitStack, place: str, region: str | None = None, *, must_exist: bool = False) -> "Backend":
    """A PostgreSQL URL, `aws:` and a stack's name, or a data folder."""
    from steadfact.local.stores import folder_store, postgres_store

    if place.startswith(_POSTGRES):
        return opened.enter_context(postgres_store(place)).backend
    if place.startswith(_AWS):
        return _stack(place.removeprefix(_AWS), region)
    if not place or "://" in place:
        raise Misuse("a store is a data folder, a URL that starts with postgresql://, or aws:STACK")
    folder = Path(place).expanduser()
    if must_exist and not (folder / "steadfact.sqlite").is_file():
        raise Misuse(f"{folder} is not a data folder: it has no steadfact.sqlite")
    return opened.enter_context(folder_store(folder)).backend


def identity_of(place: str, region: str | None) -> str:
    """What tells a store from any other, wherever the command is run."""
    if place.startswith(_POSTGRES):
        return place.rpartition("@")[2]  # a password may change
    if place.startswith(_AWS):
        import boto3

        return f"{place} {boto3.Session(region_name=region).region_name}"
    return str(Path(place).expanduser().resolve())


def _stack(name: str, region: str | None) -> "Backend":
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    from steadfact_core.backends.aws import aws_backend
    from steadfact_core.backends.aws.clients import Clients

    try:
        clients = Clients(boto3.Session(region_name=region))
        [stack] = clients.session.client("cloudformation").describe_stacks(StackName=name)["Stacks"]
    except (BotoCoreError, ClientError) as error:
        raise Misuse(f"AWS: {error}") from None
    outputs = {each["OutputKey"]: each["OutputValue"] for each in stack.get("Outputs", ())}
    if not {"Table", "Bucket"} <= outputs.keys():
        raise Misuse("that stack lacks the outputs Table and Bucket: it is not Steadfact's, or is not deployed yet")
    return aws_backend(outputs["Table"], outputs["Bucket"], queue_url="", clients=clients)
