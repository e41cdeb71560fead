"""keys create, list and revoke. The API has no route for them: they work on the store, with the operator's rights."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steadfact.cli.failures import Misuse
from steadfact.cli.options import DATA_FOLDER, Json
from steadfact.cli.output import note, say, say_json, table
from steadfact.cli.places import Database, Folder, Region, database_url
from steadfact.extras import require

if TYPE_CHECKING:
    from steadfact_core.backends import Keys, StoredKey

Stack = Annotated[str | None, typer.Option(help="A deployed stack, reached with your AWS credentials.")]
Table = Annotated[str | None, typer.Option(help="A deployed stack's DynamoDB table.")]


def create(
    name: Annotated[str, typer.Argument(help="What the key is for.")] = "unnamed",
    project: Annotated[str, typer.Option(help="The key acts for every user of this project.")] = "default",
    data: Folder = None,
    database: Database = None,
    stack: Stack = None,
    table: Table = None,
    region: Region = None,
    json: Json = False,
) -> None:
    """Make a key and print it. Only its hash is stored."""
    with _keys(data, database, stack, table, region) as keys:
        from steadfact_core.usecases.access.keys import create_key, digest

        secret = create_key(keys, project, name, datetime.now(UTC))
        stored = keys.get(digest(secret))
    assert stored
    note("Keep this key: it cannot be shown again.")
    return say_json({**_described(stored), "key": secret}) if json else say(secret)


def list_keys(
    data: Folder = None,
    database: Database = None,
    stack: Stack = None,
    table: Table = None,
    region: Region = None,
    json: Json = False,
) -> None:
    """List the keys."""
    with _keys(data, database, stack, table, region) as keys:
        _show(sorted(keys.all(), key=lambda key: key.created_at), json=json)


def revoke(
    key: Annotated[str, typer.Argument(help="A key's id, or the key itself.")],
    data: Folder = None,
    database: Database = None,
    stack: Stack = None,
    table: Table = None,
    region: Region = None,
    json: Json = False,
) -> None:
    """Delete a key. A deployed stack may honour it for one more minute."""
    with _keys(data, database, stack, table, region) as keys:
        from steadfact_core.usecases.access.keys import revoke_key

        revoked = _described(revoke_key(keys, key))
    return say_json(revoked) if json else say(f"Revoked {revoked['id']} ({revoked['name']}).")


def _show(keys: list["StoredKey"], *, json: bool) -> None:
    described = [_described(key) for key in keys]
    if json:
        return say_json(described)
    return table(["id", "name", "project", "created"], [[*each.values()] for each in described], empty="No keys.")


def _described(key: "StoredKey") -> dict[str, object]:
    from steadfact_core.usecases.access.keys import key_id

    return {"id": key_id(key), "name": key.name, "project": key.project, "created_at": key.created_at}


@contextmanager
def _keys(
    data: Path | None, database: str | None, stack: str | None, table: str | None, region: str | None
) -> Iterator["Keys"]:
    if [data, database, stack, table].count(None) < 3:
        raise Misuse("give only one of --data, --database, --stack and --table")
    require("local")
    if stack is None and table is None:
        from steadfact.local.stores import folder_store, postgres_store

        url = None if data else database_url(database)
        with postgres_store(url) if url else folder_store((data or DATA_FOLDER).expanduser()) as store:
            yield store.backend.keys
    else:
        yield _deployed_keys(stack, table, region)


def _deployed_keys(stack: str | None, table: str | None, region: str | None) -> "Keys":
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    from steadfact_core.backends.aws.clients import Clients
    from steadfact_core.backends.aws.dynamodb import DynamoKeys

    try:
        clients = Clients(boto3.Session(region_name=region))
        if stack is not None:
            outputs = clients.session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0]
            table = next((o["OutputValue"] for o in outputs.get("Outputs", ()) if o["OutputKey"] == "Table"), None)
        if table is None:
            raise Misuse("that stack has no output called Table: it is not Steadfact's, or is not deployed yet")
        clients.dynamodb.describe_table(TableName=table)  # for AWS's own words on a wrong name, region or credential
    except (BotoCoreError, ClientError) as error:
        raise Misuse(f"AWS: {error}") from None
    return DynamoKeys(clients, table)
