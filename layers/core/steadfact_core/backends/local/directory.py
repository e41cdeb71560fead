from datetime import datetime

from steadfact_core.backends import Entry, Listing
from steadfact_core.backends.local.sqlite import Database

_ENTRIES = "SELECT owner, revision, user_id FROM directory WHERE listing=?"


class SqliteDirectory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, listing: Listing, entry: Entry) -> None:
        upsert = """
            INSERT INTO directory VALUES (?, ?, ?, zeroblob(512), ?) ON CONFLICT (listing, owner)
            DO UPDATE SET revision=excluded.revision, user_id=coalesce(excluded.user_id, user_id)
            WHERE revision<=excluded.revision
        """
        self._run(upsert, listing, *entry)

    def get(self, listing: Listing, owner_key: str) -> Entry | None:
        return next(iter(self._run(f"{_ENTRIES} AND owner=?", listing, owner_key)), None)

    def page(self, listing: Listing, project: str, after: str, limit: int) -> list[Entry]:
        within = f"{_ENTRIES} AND owner>? AND owner<? ORDER BY owner LIMIT ?"
        return self._run(within, listing, f"{project}.{after}", f"{project}/", limit)  # "/" comes just after "."

    def remove(self, listing: Listing, owner_key: str, through: int) -> None:
        self._run("DELETE FROM directory WHERE listing=? AND owner=? AND revision<=?", listing, owner_key, through)

    def is_complete(self) -> bool:
        return bool(self._run(_ENTRIES, "complete"))

    def set_complete(self) -> None:
        self._run("INSERT OR IGNORE INTO directory VALUES ('complete', '', 0, x'', NULL)")

    def projects(self) -> list[str]:
        names: list[str] = []
        first_past = f"{_ENTRIES} AND owner>? ORDER BY owner LIMIT 1"
        while entries := self._run(first_past, "users", f"{names[-1]}/" if names else ""):
            names.append(entries[0].owner_key.partition(".")[0])
        return sorted(names)

    def remind(self, owner_key: str, due: datetime | None, revision: int | None = None) -> None:
        upsert = """
            INSERT INTO reminders VALUES (?, ?, ?) ON CONFLICT (owner)
            DO UPDATE SET due=excluded.due, revision=coalesce(excluded.revision, revision)
            WHERE coalesce(revision<=excluded.revision, 1)
        """
        self._run(upsert, owner_key, due and int(due.timestamp()), revision)

    def reminded(self, due_by: datetime, limit: int) -> list[str]:
        with self._database.use() as db:
            rows = db.execute(
                "SELECT owner FROM reminders WHERE due<=? ORDER BY due LIMIT ?", (due_by.timestamp(), limit)
            )
            return [owner for (owner,) in rows]

    def _run(self, statement: str, *values: object) -> list[Entry]:
        with self._database.use() as db:
            return list(map(Entry._make, db.execute(statement, values)))
