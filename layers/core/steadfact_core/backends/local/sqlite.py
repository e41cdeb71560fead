import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import Lock

from steadfact_core.backends import Mark, Record, StoredKey
from steadfact_core.backends.local import salvage
from steadfact_core.backends.local.folder import PRIVATE_FILE, PRIVATE_FOLDER, make_private
from steadfact_core.domain.errors import Damaged, Unavailable

FORMAT = 1
_PAGE = 200
_RECORDS = "SELECT number, id, body, rewrites FROM commits WHERE owner=?"
# When SQLite rebalances a table it leaves old copies of rows in the pages' free space, even with `secure_delete`.
# So `padding` is as long as a page, and pushes each body out to overflow pages, which never move.
_SCHEMA = f"""
PRAGMA page_size = 512;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
PRAGMA user_version = {FORMAT};
CREATE TABLE IF NOT EXISTS commits (
    owner TEXT NOT NULL, number INTEGER NOT NULL, id TEXT NOT NULL, rewrites INTEGER NOT NULL, due INTEGER,
    padding BLOB NOT NULL, body BLOB NOT NULL, PRIMARY KEY (owner, number)
);
CREATE INDEX IF NOT EXISTS pending ON commits (due) WHERE due IS NOT NULL;
CREATE TABLE IF NOT EXISTS directory (
    listing TEXT NOT NULL, owner TEXT NOT NULL, revision INTEGER NOT NULL, padding BLOB NOT NULL, user_id TEXT,
    PRIMARY KEY (listing, owner)
);
CREATE TABLE IF NOT EXISTS reminders (owner TEXT PRIMARY KEY, due INTEGER, revision INTEGER);
CREATE INDEX IF NOT EXISTS reminded ON reminders (due) WHERE due IS NOT NULL;
CREATE TABLE IF NOT EXISTS keys (
    digest TEXT PRIMARY KEY, project TEXT NOT NULL, name TEXT NOT NULL, created_at TEXT NOT NULL
);
"""


class Database:
    """One connection, shared by all threads. Other processes may have the file open too."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        path = folder / "steadfact.sqlite"
        path.touch(PRIVATE_FILE)  # SQLite gives its logs the permissions of the database
        for suffix in ("", "-wal", "-shm"):
            make_private(path.with_name(path.name + suffix))
        self._connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        self._lock = Lock()
        with self.use() as connection:
            if (found := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                connection.close()
                raise Unavailable(f"the data folder has format {found}; this release reads format {FORMAT}")
            connection.executescript(_SCHEMA)

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._connection
        except sqlite3.DatabaseError as error:
            if salvage.is_damage(error):
                raise Damaged(f"a page of steadfact.sqlite is damaged ({error})") from error
            if isinstance(error, sqlite3.OperationalError):
                raise Unavailable(f"SQLite failed: {error}") from error
            raise

    def close(self) -> None:
        with self.use() as connection:
            connection.close()


class SqliteLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, owner_key: str, record: Record, due: datetime | None) -> bool:
        row = (owner_key, record.number, record.id, record.rewrites, due and int(due.timestamp()), record.body)
        with self._database.use() as db:
            if db.execute("INSERT OR IGNORE INTO commits VALUES (?, ?, ?, ?, ?, zeroblob(512), ?)", row).rowcount:
                return True
            return bool(db.execute("SELECT 1 FROM commits WHERE owner=? AND number=? AND id=?", row[:3]).fetchone())

    def read(self, owner_key: str, after: int) -> Iterator[Record]:
        query = f"{_RECORDS} AND number>? ORDER BY number LIMIT ?"
        while True:
            with self._database.use() as db:
                rows = db.execute(query, (owner_key, after, _PAGE)).fetchall()
            yield from map(Record._make, rows)
            if len(rows) < _PAGE:
                return
            after += _PAGE

    def get(self, owner_key: str, number: int) -> Record:
        with self._database.use() as db:
            return Record._make(db.execute(f"{_RECORDS} AND number=?", (owner_key, number)).fetchone())

    def rewrite(self, owner_key: str, record: Record) -> bool:
        query = "UPDATE commits SET body=?, rewrites=? WHERE owner=? AND number=? AND rewrites=?"
        with self._database.use() as db:
            values = (record.body, record.rewrites, owner_key, record.number, record.rewrites - 1)
            return bool(db.execute(query, values).rowcount)

    def marks(self, due_by: datetime) -> Iterator[Mark]:
        with self._database.use() as db:
            rows = db.execute("SELECT owner, number FROM commits WHERE due<=?", (due_by.timestamp(),)).fetchall()
        return map(Mark._make, rows)

    def unmark(self, mark: Mark) -> None:
        with self._database.use() as db:
            db.execute("UPDATE commits SET due=NULL WHERE owner=? AND number=?", mark)

    def owners(self) -> Iterator[str]:
        with self._database.use() as db:
            return iter([owner for (owner,) in db.execute("SELECT DISTINCT owner FROM commits")])

    def mend(self, owner_key: str) -> None:
        with self._database.use() as db:
            salvage.rebuild_if_damaged(db, owner_key)

    def shred(self) -> None:
        # `secure_delete` clears the database's own pages; the write-ahead log holds older copies of them.
        with self._database.use() as db:
            salvage.drop_wreck(db)
            busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise Unavailable("another process is holding SQLite's write-ahead log")


class SqliteKeys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, key: StoredKey) -> None:
        with self._database.use() as db:
            db.execute("INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?)", (*key[:3], key.created_at.isoformat()))

    def get(self, digest: str) -> StoredKey | None:
        return next(iter(self._select("SELECT * FROM keys WHERE digest=?", digest)), None)

    def all(self) -> list[StoredKey]:
        return self._select("SELECT * FROM keys")

    def delete(self, digest: str) -> None:
        with self._database.use() as db:
            db.execute("DELETE FROM keys WHERE digest=?", (digest,))

    def _select(self, query: str, *values: str) -> list[StoredKey]:
        with self._database.use() as db:
            rows = db.execute(query, values).fetchall()
        return [StoredKey(digest, project, name, datetime.fromisoformat(at)) for digest, project, name, at in rows]
