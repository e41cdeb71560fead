"""One table: a partition of commits for each user, and one partition of project keys."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any
from zlib import crc32

from steadfact_core.backends import Mark, Record, StoredKey
from steadfact_core.backends.aws.clients import Clients, reaching

Item = dict[str, Any]

PENDING_INDEX = "pending"
_SHARDS = 8
REMINDERS_SHARD = _SHARDS
"""The index holds reminders too, past the shards of the marks."""
_USER = "user#"
_KEYS = {"S": "keys"}


class DynamoLog:
    def __init__(self, clients: Clients, table: str) -> None:
        self._clients, self._table = clients, table

    def append(self, owner_key: str, record: Record, due: datetime | None) -> bool:
        item: Item = _key(owner_key, record.number)
        item |= {"id": {"S": record.id}, "body": {"B": record.body}, "rewrites": numeric(record.rewrites)}
        if due:
            item |= {"pending": numeric(crc32(owner_key.encode()) % _SHARDS), "due": numeric(int(due.timestamp()))}
        client = self._clients.dynamodb
        with reaching("DynamoDB"):
            try:
                client.put_item(
                    TableName=self._table,
                    Item=item,
                    ConditionExpression="attribute_not_exists(pk)",
                    ReturnValuesOnConditionCheckFailure="ALL_OLD",
                )
            except client.exceptions.ConditionalCheckFailedException as taken:
                # The SDK retries a put whose reply was lost, and then finds its own item in the way.
                return bool(dict[str, Any](taken.response)["Item"]["id"] == item["id"])
        return True

    def read(self, owner_key: str, after: int) -> Iterator[Record]:
        return self._records(owner_key, "pk = :user AND sk > :number", after)

    def get(self, owner_key: str, number: int) -> Record:
        return next(self._records(owner_key, "pk = :user AND sk = :number", number))

    def _records(self, owner_key: str, condition: str, number: int) -> Iterator[Record]:
        values = {":user": {"S": _USER + owner_key}, ":number": numeric(number)}
        for item in _query(self._clients, self._table, condition, values, ConsistentRead=True):
            yield Record(int(item["sk"]["N"]), item["id"]["S"], item["body"]["B"], int(item["rewrites"]["N"]))

    def rewrite(self, owner_key: str, record: Record) -> bool:
        client = self._clients.dynamodb
        with reaching("DynamoDB"), suppress(client.exceptions.ConditionalCheckFailedException):
            client.update_item(
                TableName=self._table,
                Key=_key(owner_key, record.number),
                UpdateExpression="SET body = :body, rewrites = :next",
                ConditionExpression="rewrites = :seen",
                ExpressionAttributeValues={
                    ":body": {"B": record.body},
                    ":next": numeric(record.rewrites),
                    ":seen": numeric(record.rewrites - 1),
                },
            )
            return True
        return False

    def marks(self, due_by: datetime) -> Iterator[Mark]:
        condition = "pending = :shard AND due <= :now"
        for shard in range(_SHARDS):
            values = {":shard": numeric(shard), ":now": numeric(int(due_by.timestamp()))}
            for item in _query(self._clients, self._table, condition, values, IndexName=PENDING_INDEX):
                yield Mark(item["pk"]["S"].removeprefix(_USER), int(item["sk"]["N"]))

    def unmark(self, mark: Mark) -> None:
        client = self._clients.dynamodb
        with reaching("DynamoDB"), suppress(client.exceptions.ConditionalCheckFailedException):
            client.update_item(
                TableName=self._table,
                Key=_key(*mark),
                UpdateExpression="REMOVE pending, due",
                # Without a condition, an update would create the item that it does not find.
                ConditionExpression="attribute_exists(pending)",
            )

    def owners(self) -> Iterator[str]:
        pages = self._clients.dynamodb.get_paginator("scan").paginate(
            TableName=self._table,
            FilterExpression="begins_with(pk, :user) AND sk = :first",
            ExpressionAttributeValues={":user": {"S": _USER}, ":first": numeric(1)},
            ProjectionExpression="pk",
            ConsistentRead=True,
        )
        with reaching("DynamoDB"):
            yield from (item["pk"]["S"].removeprefix(_USER) for page in pages for item in page["Items"])

    def mend(self, owner_key: str) -> None:
        """DynamoDB mends its own storage."""

    def shred(self) -> None:
        """DynamoDB keeps no old value outside its backups, which expire by themselves."""


class DynamoKeys:
    def __init__(self, clients: Clients, table: str) -> None:
        self._clients, self._table = clients, table

    def put(self, key: StoredKey) -> None:
        fields = key._asdict() | {"created_at": key.created_at.isoformat()}
        item = _key_of_key(key.digest) | {name: {"S": value} for name, value in fields.items()}
        with reaching("DynamoDB"):
            self._clients.dynamodb.put_item(TableName=self._table, Item=item)

    def get(self, digest: str) -> StoredKey | None:
        with reaching("DynamoDB"):
            found = self._clients.dynamodb.get_item(TableName=self._table, Key=_key_of_key(digest), ConsistentRead=True)
        key = _stored_key(found["Item"]) if "Item" in found else None
        return key if key and key.digest == digest else None

    def all(self) -> list[StoredKey]:
        items = _query(self._clients, self._table, "pk = :keys", {":keys": _KEYS}, ConsistentRead=True)
        return [_stored_key(item) for item in items]

    def delete(self, digest: str) -> None:
        with reaching("DynamoDB"):
            self._clients.dynamodb.delete_item(TableName=self._table, Key=_key_of_key(digest))


def _query(clients: Clients, table: str, condition: str, values: Item, **options: Any) -> Iterator[Item]:
    paginator = clients.dynamodb.get_paginator("query")
    with reaching("DynamoDB"):
        for page in paginator.paginate(
            TableName=table, KeyConditionExpression=condition, ExpressionAttributeValues=values, **options
        ):
            yield from page["Items"]


def numeric(number: int) -> Item:
    return {"N": str(number)}


def sort_key(digest: str) -> Item:
    # It is a number of at most 38 digits, which 30 hexadecimal digits fit.
    return numeric(int(digest[:30], 16))


def _key(owner_key: str, number: int) -> Item:
    return {"pk": {"S": _USER + owner_key}, "sk": numeric(number)}


def _key_of_key(digest: str) -> Item:
    return {"pk": _KEYS, "sk": sort_key(digest)}


def _stored_key(item: Item) -> StoredKey:
    digest, project, name, created_at = (item[field]["S"] for field in StoredKey._fields)
    return StoredKey(digest, project, name, datetime.fromisoformat(created_at))
