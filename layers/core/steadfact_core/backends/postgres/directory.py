from datetime import datetime

from steadfact_core.backends import Entry, Listing
from steadfact_core.backends.postgres.database import Database, Row

_ENTRIES = "SELECT owner, revision, user_id FROM steadfact.directory WHERE listing = %s"


class PostgresDirectory:
    """A user's id is kept as bytes, since it may hold U+0000, which text may not."""

    def __init__(self, database: Database) -> None:
        self._run = database.run

    def put(self, listing: Listing, entry: Entry) -> None:
        upsert = """
            INSERT INTO steadfact.directory AS d VALUES (%s, %s, %s, %s) ON CONFLICT (listing, owner)
            DO UPDATE SET revision = excluded.revision, user_id = coalesce(excluded.user_id, d.user_id)
            WHERE d.revision <= excluded.revision
        """
        self._run(upsert, listing, entry.owner_key, entry.revision, entry.user_id and entry.user_id.encode())

    def get(self, listing: Listing, owner_key: str) -> Entry | None:
        return next(map(_entry, self._run(f"{_ENTRIES} AND owner = %s", listing, owner_key)), None)

    def page(self, listing: Listing, project: str, after: str, limit: int) -> list[Entry]:
        within = f"{_ENTRIES} AND owner > %s AND owner < %s ORDER BY owner LIMIT %s"
        return list(map(_entry, self._run(within, listing, f"{project}.{after}", f"{project}/", limit)))

    def remove(self, listing: Listing, owner_key: str, through: int) -> None:
        delete = "DELETE FROM steadfact.directory WHERE listing = %s AND owner = %s AND revision <= %s"
        self._run(delete, listing, owner_key, through)

    def is_complete(self) -> bool:
        return bool(self._run(_ENTRIES, "complete"))

    def set_complete(self) -> None:
        self._run("INSERT INTO steadfact.directory VALUES ('complete', '', 0) ON CONFLICT DO NOTHING")

    def projects(self) -> list[str]:
        names: list[str] = []
        first_past = f"{_ENTRIES} AND owner > %s ORDER BY owner LIMIT 1"
        while rows := self._run(first_past, "users", f"{names[-1]}/" if names else ""):
            names.append(_entry(rows[0]).owner_key.partition(".")[0])
        return sorted(names)

    def remind(self, owner_key: str, due: datetime | None, revision: int | None = None) -> None:
        upsert = """
            INSERT INTO steadfact.reminders AS r VALUES (%s, %s, %s) ON CONFLICT (owner)
            DO UPDATE SET due = excluded.due, revision = coalesce(excluded.revision, r.revision)
            WHERE coalesce(r.revision <= excluded.revision, true)
        """
        self._run(upsert, owner_key, due, revision)

    def reminded(self, due_by: datetime, limit: int) -> list[str]:
        due = "SELECT owner FROM steadfact.reminders WHERE due <= %s ORDER BY due LIMIT %s"
        return [owner for (owner,) in self._run(due, due_by, limit)]


def _entry(row: Row) -> Entry:
    owner_key, revision, user_id = row
    return Entry(owner_key, revision, user_id and user_id.decode())
