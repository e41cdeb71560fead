from collections.abc import Iterable, Iterator
from datetime import datetime

from steadfact_core.backends import Mark, Record, StoredKey
from steadfact_core.backends.postgres.database import Database

_PAGE = 200
_RECORDS = "SELECT number, id, body, rewrites FROM steadfact.commits WHERE owner = %s"
_KEYS = "SELECT digest, project, name, created_at FROM steadfact.keys"


class PostgresLog:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def append(self, owner_key: str, record: Record, due: datetime | None) -> bool:
        insert = "INSERT INTO steadfact.commits VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1"
        if self._run(insert, owner_key, *record, due):
            return True
        own = "SELECT 1 FROM steadfact.commits WHERE owner = %s AND number = %s AND id = %s"
        return bool(self._run(own, owner_key, record.number, record.id))

    def read(self, owner_key: str, after: int) -> Iterator[Record]:
        while True:
            rows = self._run(f"{_RECORDS} AND number > %s ORDER BY number LIMIT {_PAGE}", owner_key, after)
            yield from map(Record._make, rows)
            if len(rows) < _PAGE:
                return
            after += _PAGE

    def get(self, owner_key: str, number: int) -> Record:
        return Record._make(self._run(f"{_RECORDS} AND number = %s", owner_key, number)[0])

    def rewrite(self, owner_key: str, record: Record) -> bool:
        update = """
            UPDATE steadfact.commits SET body = %s, rewrites = rewrites + 1
            WHERE owner = %s AND number = %s AND rewrites = %s RETURNING 1
        """
        return bool(self._run(update, record.body, owner_key, record.number, record.rewrites - 1))

    def marks(self, due_by: datetime) -> Iterator[Mark]:
        return map(Mark._make, self._run("SELECT owner, number FROM steadfact.commits WHERE due <= %s", due_by))

    def unmark(self, mark: Mark) -> None:
        self._run("UPDATE steadfact.commits SET due = NULL WHERE owner = %s AND number = %s AND due IS NOT NULL", *mark)

    def owners(self) -> Iterator[str]:
        return (owner for (owner,) in self._run("SELECT owner FROM steadfact.commits WHERE number = 1"))

    def mend(self, owner_key: str) -> None:
        """A damaged page is for the database's administrator to mend."""

    def shred(self) -> None:
        # It visits only pages that have changed, and blocks no reader or writer. What it must pass over, since a
        # transaction still sees it or another vacuum has the table, autovacuum takes on its next round.
        self._run("VACUUM (SKIP_LOCKED, TRUNCATE false) steadfact.commits, steadfact.blobs, steadfact.directory")


class PostgresBlobs:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def put(self, key: str, data: bytes) -> None:
        upsert = "INSERT INTO steadfact.blobs VALUES (%s, %s) ON CONFLICT (key) DO UPDATE SET data = excluded.data"
        self._run(upsert, key, data)

    def get(self, key: str) -> bytes | None:
        return next((data for (data,) in self._run("SELECT data FROM steadfact.blobs WHERE key = %s", key)), None)

    def keys(self, folder: str) -> Iterator[str]:
        within = "SELECT key FROM steadfact.blobs WHERE key >= %s AND key < %s ORDER BY key"
        return (key for (key,) in self._run(within, folder, f"{folder[:-1]}0"))  # "0" comes just after "/"

    def delete(self, keys: Iterable[str]) -> None:
        if listed := list(keys):
            self._run("DELETE FROM steadfact.blobs WHERE key = ANY(%s)", listed)


class PostgresKeys:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def put(self, key: StoredKey) -> None:
        upsert = """
            INSERT INTO steadfact.keys VALUES (%s, %s, %s, %s) ON CONFLICT (digest)
            DO UPDATE SET project = excluded.project, name = excluded.name, created_at = excluded.created_at
        """
        self._run(upsert, *key)

    def get(self, digest: str) -> StoredKey | None:
        return next(map(StoredKey._make, self._run(f"{_KEYS} WHERE digest = %s", digest)), None)

    def all(self) -> list[StoredKey]:
        return list(map(StoredKey._make, self._run(_KEYS)))

    def delete(self, digest: str) -> None:
        self._run("DELETE FROM steadfact.keys WHERE digest = %s", digest)
