"""Rebuilds the table of commits around damaged pages, where SQLite can neither read a row nor delete it."""

import sqlite3

from steadfact_core.domain.errors import Unavailable

_Row = tuple[int, str, int]
_BY_INDEX = "SELECT rowid, owner, number FROM commits ORDER BY owner, number"
_BY_TABLE = "SELECT rowid, owner, number FROM commits NOT INDEXED"
_ONE_ROW = "FROM commits NOT INDEXED WHERE rowid=? AND owner=? AND number=?"
_ROWS_IN_A_PAGE = 12
_WRECK = "wreck"
"""An empty table, which exists for as long as the damaged one's pages are still in the file."""


def is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT


def rebuild_if_damaged(db: sqlite3.Connection, erased_owner: str) -> None:
    """A row that cannot be read keeps its number and gets an empty body, so that no ledger has a silent gap."""
    schema_version = _try(db, "PRAGMA schema_version")
    if _try(db, "PRAGMA integrity_check(commits)") == [("ok",)]:
        return
    # Once a transaction has met damage it may not write, so the damage is found beforehand.
    listing = _BY_INDEX if _try(db, _BY_INDEX) else _BY_TABLE
    lost = {row for row in db.execute(listing).fetchall() if not _try(db, f"SELECT * {_ONE_ROW}", *row)}
    if sum(owner != erased_owner for _, owner, _ in lost) > _ROWS_IN_A_PAGE:
        # A damaged inner page hides rows that are whole, and a rebuild would destroy them.
        raise Unavailable("steadfact.sqlite is damaged for other users too: save them first, with sqlite3's .recover")
    with db:
        db.execute("BEGIN IMMEDIATE")
        if _try(db, "PRAGMA schema_version") == schema_version:  # else another process was first
            _rebuild(db, db.execute(listing).fetchall(), lost)
    drop_wreck(db)


def drop_wreck(db: sqlite3.Connection) -> None:
    if db.execute("SELECT 1 FROM sqlite_master WHERE name=?", (_WRECK,)).fetchone():
        db.execute("VACUUM")
        db.execute(f"DROP TABLE IF EXISTS {_WRECK}")


def _rebuild(db: sqlite3.Connection, rows: list[_Row], lost: set[_Row]) -> None:
    made_by = db.execute("SELECT sql FROM sqlite_master WHERE tbl_name='commits' AND sql NOT NULL ORDER BY rowid")
    table, *indexes = (sql for (sql,) in made_by.fetchall())
    db.execute(table.replace("commits", "salvaged", 1))
    db.executemany(f"INSERT INTO salvaged SELECT * {_ONE_ROW}", (row for row in rows if row not in lost))
    db.executemany("INSERT INTO salvaged VALUES (?, ?, 'lost', 0, NULL, zeroblob(512), x'')", (row[1:] for row in lost))
    # DROP TABLE would have to walk the damaged pages, so the table is only struck from the schema.
    db.execute("PRAGMA writable_schema = ON")
    db.execute("DELETE FROM sqlite_master WHERE tbl_name='commits'")
    db.execute("PRAGMA writable_schema = RESET")
    db.execute("ALTER TABLE salvaged RENAME TO commits")
    for statement in (*indexes, f"CREATE TABLE IF NOT EXISTS {_WRECK} (_)"):
        db.execute(statement)


def _try(db: sqlite3.Connection, query: str, *values: object) -> list[object] | None:
    try:
        return db.execute(query, values).fetchall()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return None
