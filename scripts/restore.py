"""Fills a new stack with what another held at an earlier time: `python -m scripts.restore FROM INTO TIME`.

The old stack is only read. A new one has no warm container or snapshot that knows of later commits.
"""

import argparse
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import boto3

from scripts.preflight import Stop, describe, stopping
from steadfact_core.backends.aws import aws_backend
from steadfact_core.domain.errors import Damaged
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Erased, deletes
from steadfact_core.ledger.commits import Commits
from steadfact_core.usecases.operating.rounds import restart_round
from steadfact_core.usecases.operating.upgrading import upgrade

_AT_ONCE = 8


class Storage(NamedTuple):
    table: str
    bucket: str


class Report(NamedTuple):
    """Lists of owners' keys."""

    left_out: list[str]
    """Erased since."""
    undeleted: list[str]
    """Restored with something that they have since deleted."""
    damaged: list[str]


def restore(source: Storage, target: Storage, time: datetime, *, erased_too: bool = False) -> Report:
    """If it is interrupted, it can be run again."""
    if source.table == target.table:
        raise Stop("a restore needs a new stack to fill: make one with `make deploy STACK=name`")
    backup = Storage(recover_table(source.table, time), source.bucket)
    _refuse_if_used(target.table, backup.table)
    erasers, deleters = _later_deletions(source, backup)
    left_out = set() if erased_too else erasers
    print("Copying the bucket and the table.", file=sys.stderr)
    _copy_objects(backup, target.bucket, time, left_out)
    _copy_items(backup.table, target.table, _key_digests(source), left_out)
    filled = aws_backend(*target, queue_url="")
    if not aws_backend(*backup, queue_url="").directory.is_complete():  # the time is from before the stack's upgrade
        upgrade(filled)
    restart_round(filled.blobs)
    damaged = list(_damaged(target))
    boto3.Session().client("dynamodb").delete_table(TableName=backup.table)
    return Report(sorted(left_out), sorted(deleters - left_out), damaged)


def recover_table(table: str, time: datetime) -> str:
    """The name of a new table, as point-in-time recovery makes it."""
    dynamodb, name = boto3.Session().client("dynamodb"), f"{table}-at-{time.astimezone(UTC):%Y%m%dT%H%M%S}"
    print(f"Recovering the table as {name}. That can take hours.", file=sys.stderr)
    try:
        dynamodb.describe_table(TableName=name)
    except dynamodb.exceptions.ResourceNotFoundException:
        dynamodb.restore_table_to_point_in_time(SourceTableName=table, TargetTableName=name, RestoreDateTime=time)
    dynamodb.get_waiter("table_exists").wait(TableName=name, WaiterConfig={"Delay": 20, "MaxAttempts": 4_320})
    return name


def _refuse_if_used(table: str, backup: str) -> None:
    dynamodb = boto3.Session().client("dynamodb")
    for item in _items(table):
        if item["pk"]["S"].startswith("user#"):
            found = dynamodb.get_item(TableName=backup, Key={"pk": item["pk"], "sk": item["sk"]}).get("Item", {})
            if (found.get("id"), found.get("rewrites")) != (item.get("id"), item.get("rewrites")):
                raise Stop(f"the stack to fill has users of its own, so nothing was copied; {backup} is kept")


def _later_deletions(source: Storage, backup: Storage) -> tuple[set[str], set[str]]:
    """Who has been erased since the backup, and who has deleted anything. Commits' numbers tell, and no clock."""
    now, then = (aws_backend(*each, queue_url="") for each in (source, backup))
    erasers, deleters = set(), set()
    for owner_key in now.log.owners():
        last = max((record.number for record in then.log.read(owner_key, 0)), default=0)
        with suppress(Damaged):  # an erasure would have emptied the damaged commit
            for commit in Commits(now.log, now.blobs).read(Owner.from_key(owner_key), after=last):
                if Erased() in commit.events:
                    erasers.add(owner_key)
                if last and any(map(deletes, commit.events)):
                    deleters.add(owner_key)
    return erasers, deleters


def _copy_objects(backup: Storage, bucket: str, time: datetime, left_out: set[str]) -> None:
    """Snapshots are left out: they only save time, and may be ahead of the table."""
    s3 = boto3.Session().client("s3")

    def copy(key: str, version: str) -> None:
        s3.copy_object(Bucket=bucket, Key=key, CopySource={"Bucket": backup.bucket, "Key": key, "VersionId": version})

    found = _bodies_of_commits(backup) | _plans_at(backup.bucket, time)
    wanted = {key: version for key, version in found.items() if key.split("/")[1] not in left_out}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(copy, wanted, wanted.values()))


def _bodies_of_commits(backup: Storage) -> dict[str, str]:
    """Each is written once, so the table says which are wanted, and no two clocks have to agree."""
    dynamodb, wanted = boto3.Session().client("dynamodb"), {}
    for version in _versions(backup.bucket, "commits/"):
        _, owner_key, name = version["Key"].split("/")
        number, commit_id, rewrites, _ = name.split("-")
        key: Any = {"pk": {"S": f"user#{owner_key}"}, "sk": {"N": number}}
        item = dynamodb.get_item(TableName=backup.table, Key=key).get("Item")
        if item and "Size" in version and (item["id"], item["rewrites"]) == ({"S": commit_id}, {"N": rewrites}):
            wanted[version["Key"]] = version["VersionId"]
    return wanted


def _plans_at(bucket: str, time: datetime) -> dict[str, str]:
    latest: dict[str, Any] = {}
    for version in _versions(bucket, "plans/"):
        if (written := version["LastModified"]) <= time:
            known = latest.setdefault(version["Key"], version)
            # S3 lists the newest first, and counts whole seconds. Within one, a deletion is taken to be the last.
            if (written, "Size" not in version) > (known["LastModified"], "Size" not in known):
                latest[version["Key"]] = version
    return {key: version["VersionId"] for key, version in latest.items() if "Size" in version}


def _versions(bucket: str, prefix: str) -> Iterator[Any]:
    """Those without a size mark a deletion."""
    for page in (
        boto3.Session().client("s3").get_paginator("list_object_versions").paginate(Bucket=bucket, Prefix=prefix)
    ):
        yield from (*page.get("Versions", ()), *page.get("DeleteMarkers", ()))


def _key_digests(storage: Storage) -> set[str]:
    return {key.digest for key in aws_backend(storage.table, storage.bucket, queue_url="").keys.all()}


def _copy_items(backup: str, table: str, unrevoked: set[str], left_out: set[str]) -> None:
    """Marks go last, or the new stack's sweeper would set to work on a ledger that is half there."""
    dynamodb, marked = boto3.Session().client("dynamodb"), []

    def put(item: Any) -> None:
        is_revoked = item["pk"]["S"] == "keys" and item["digest"]["S"] not in unrevoked
        # An entry of a listing names its owner in a field, and a commit or a reminder in its key.
        owner_key = item.get("owner_key", item["pk"])["S"].rpartition("#")[2]
        if not is_revoked and owner_key not in left_out:
            dynamodb.put_item(TableName=table, Item=item)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for page in dynamodb.get_paginator("scan").paginate(TableName=backup):
            marked += [item for item in page["Items"] if "pending" in item]
            unmarked = ({name: item[name] for name in item.keys() - {"pending"}} for item in page["Items"])
            list(pool.map(put, unmarked))
        list(pool.map(put, marked))


def _items(table: str) -> Iterator[Any]:
    for page in boto3.Session().client("dynamodb").get_paginator("scan").paginate(TableName=table):
        yield from page["Items"]


def _damaged(storage: Storage) -> Iterator[str]:
    backend = aws_backend(storage.table, storage.bucket, queue_url="")
    for owner_key in backend.log.owners():
        try:
            for _ in Commits(backend.log, backend.blobs).read(Owner.from_key(owner_key), after=0):
                pass
        except Damaged:
            yield owner_key


def _storage(stack: str) -> Storage:
    if not (outputs := describe(stack)[1]):
        raise Stop(f"there is no deployed stack called {stack}")
    return Storage(outputs["Table"], outputs["Bucket"])


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=UTC)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="FROM", help="the stack whose backups are read")
    parser.add_argument("target", metavar="INTO", help="a new stack")
    parser.add_argument("time", metavar="TIME", type=_time, help="ISO 8601; without a zone, UTC")
    parser.add_argument("--erased-too", action="store_true", help="bring back the users who were erased after TIME")
    given = parser.parse_args()
    with stopping("restore"):
        report = restore(_storage(given.source), _storage(given.target), given.time, erased_too=given.erased_too)
    for what, owner_keys in (
        ("Erased since, and left out (see --erased-too)", report.left_out),
        ("Restored with what they have since deleted", report.undeleted),
    ):
        if owner_keys:
            print(f"{what}: {', '.join(owner_keys)}", file=sys.stderr)
    if report.damaged:
        sys.exit(f"All is restored but for these owners, whose large commits are gone: {', '.join(report.damaged)}")
    print(f"{given.target} is restored from {given.source} as of {given.time}.", file=sys.stderr)
