"""A partition of the table for each listing of each project. It needs no index, so it is read consistently."""

from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from typing import Any

from steadfact_core.backends import Entry, Listing
from steadfact_core.backends.aws.clients import Clients, reaching
from steadfact_core.backends.aws.dynamodb import PENDING_INDEX, REMINDERS_SHARD, Item, numeric, sort_key

_COMPLETE: Item = {"pk": {"S": "directory"}, "sk": numeric(0)}
_PROJECTS: Item = {"S": "directory#users#"}
"""No project's name is empty, so this partition is free to list the projects."""
_REMINDER = "directory#reminder#"


class DynamoDirectory:
    def __init__(self, clients: Clients, table: str) -> None:
        self._clients, self._table = clients, table

    def put(self, listing: Listing, entry: Entry) -> None:
        if listing == "users":
            self._enter_project(entry.owner_key.partition(".")[0])
        fields: Item = {"owner_key": {"S": entry.owner_key}, "revision": numeric(entry.revision)}
        if entry.user_id:
            fields["user_id"] = {"S": entry.user_id}
        client = self._clients.dynamodb
        with reaching("DynamoDB"), suppress(client.exceptions.ConditionalCheckFailedException):
            client.update_item(
                TableName=self._table,
                Key=_key(listing, entry.owner_key),
                UpdateExpression="SET " + ", ".join(f"{name} = :{name}" for name in fields),
                ConditionExpression="attribute_not_exists(pk) OR revision <= :revision",
                ExpressionAttributeValues={f":{name}": value for name, value in fields.items()},
            )

    def get(self, listing: Listing, owner_key: str) -> Entry | None:
        return _entry(item) if (item := self._get(_key(listing, owner_key))) else None

    def page(self, listing: Listing, project: str, after: str, limit: int) -> list[Entry]:
        values = {":listing": _partition(listing, project), ":after": sort_key(after) if after else numeric(-1)}
        return list(map(_entry, self._query("pk = :listing AND sk > :after", values, limit, ConsistentRead=True)))

    def remove(self, listing: Listing, owner_key: str, through: int) -> None:
        client = self._clients.dynamodb
        with reaching("DynamoDB"), suppress(client.exceptions.ConditionalCheckFailedException):
            client.delete_item(
                TableName=self._table,
                Key=_key(listing, owner_key),
                ConditionExpression="revision <= :through",
                ExpressionAttributeValues={":through": numeric(through)},
            )

    def is_complete(self) -> bool:
        return bool(self._get(_COMPLETE))

    def set_complete(self) -> None:
        with reaching("DynamoDB"):
            self._clients.dynamodb.put_item(TableName=self._table, Item=_COMPLETE)

    def projects(self) -> list[str]:
        items = self._query("pk = :projects", {":projects": _PROJECTS}, None, ConsistentRead=True)
        return sorted(item["project_name"]["S"] for item in items)

    def remind(self, owner_key: str, due: datetime | None, revision: int | None = None) -> None:
        fields = {"pending": numeric(REMINDERS_SHARD), "due": numeric(int(due.timestamp()))} if due else {}
        options: Item = {}
        if revision is not None:
            fields["revision"] = numeric(revision)
            options["ConditionExpression"] = "attribute_not_exists(revision) OR revision <= :revision"
        if fields:
            options["ExpressionAttributeValues"] = {f":{name}": value for name, value in fields.items()}
        setting = "SET " + ", ".join(f"{name} = :{name}" for name in fields) if fields else ""
        client = self._clients.dynamodb
        with reaching("DynamoDB"), suppress(client.exceptions.ConditionalCheckFailedException):
            client.update_item(
                TableName=self._table,
                Key={"pk": {"S": _REMINDER + owner_key}, "sk": numeric(0)},
                UpdateExpression=setting if due else f"{setting} REMOVE pending, due".strip(),
                **options,
            )

    def reminded(self, due_by: datetime, limit: int) -> list[str]:
        values = {":shard": numeric(REMINDERS_SHARD), ":now": numeric(int(due_by.timestamp()))}
        items = self._query("pending = :shard AND due <= :now", values, limit, IndexName=PENDING_INDEX)
        return [item["pk"]["S"].removeprefix(_REMINDER) for item in items]

    def _enter_project(self, project: str) -> None:
        with reaching("DynamoDB"):
            self._clients.dynamodb.update_item(
                TableName=self._table,
                Key={"pk": _PROJECTS, "sk": sort_key(sha256(project.encode()).hexdigest())},
                UpdateExpression="SET project_name = :name",
                ExpressionAttributeValues={":name": {"S": project}},
            )

    def _query(self, condition: str, values: Item, limit: int | None, **options: Any) -> list[Item]:
        pages = self._clients.dynamodb.get_paginator("query").paginate(
            TableName=self._table,
            KeyConditionExpression=condition,
            ExpressionAttributeValues=values,
            PaginationConfig={"MaxItems": limit, "PageSize": limit} if limit else {},
            **options,
        )
        with reaching("DynamoDB"):
            return [item for page in pages for item in page["Items"]]

    def _get(self, key: Item) -> Item | None:
        with reaching("DynamoDB"):
            return self._clients.dynamodb.get_item(TableName=self._table, Key=key, ConsistentRead=True).get("Item")


def _partition(listing: Listing, project: str) -> Item:
    return {"S": f"directory#{listing}#{project}"}


def _key(listing: Listing, owner_key: str) -> Item:
    project, user = owner_key.split(".")
    return {"pk": _partition(listing, project), "sk": sort_key(user)}


def _entry(item: Item) -> Entry:
    return Entry(item["owner_key"]["S"], int(item["revision"]["N"]), item.get("user_id", {}).get("S"))
