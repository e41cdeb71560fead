"""The tables, which the first server to start makes or brings up to date."""

from typing import Any

from psycopg import Connection

from steadfact_core.domain.errors import Unavailable

_LOCK = int.from_bytes(b"steadfac")
# By default autovacuum waits until a fifth of a table is dead, and a dead row still holds its text.
_VACUUMED_AT_ONCE = """
    autovacuum_vacuum_threshold = 0, autovacuum_vacuum_scale_factor = 0,
    toast.autovacuum_vacuum_threshold = 0, toast.autovacuum_vacuum_scale_factor = 0
"""
# With STATISTICS 0, ANALYZE copies no sample of a column into pg_statistic, where no deletion would reach it.
_STEPS = (
    f"""
    CREATE TABLE steadfact.commits (
        owner text COLLATE "C", number bigint, id text NOT NULL, body bytea NOT NULL, rewrites integer NOT NULL,
        due timestamptz, PRIMARY KEY (owner, number)
    ) WITH ({_VACUUMED_AT_ONCE});
    ALTER TABLE steadfact.commits ALTER body SET STATISTICS 0;
    CREATE INDEX pending ON steadfact.commits (due) WHERE due IS NOT NULL;

    CREATE TABLE steadfact.blobs (key text COLLATE "C" PRIMARY KEY, data bytea NOT NULL) WITH ({_VACUUMED_AT_ONCE});
    ALTER TABLE steadfact.blobs ALTER data SET STATISTICS 0, ALTER data SET STORAGE EXTERNAL;

    CREATE TABLE steadfact.directory (
        listing text, owner text COLLATE "C", revision bigint NOT NULL, user_id bytea, PRIMARY KEY (listing, owner)
    ) WITH ({_VACUUMED_AT_ONCE});
    ALTER TABLE steadfact.directory ALTER user_id SET STATISTICS 0;

    CREATE TABLE steadfact.reminders (owner text PRIMARY KEY, due timestamptz, revision bigint);
    CREATE INDEX reminded ON steadfact.reminders (due) WHERE due IS NOT NULL;

    CREATE TABLE steadfact.queue (
        owner text PRIMARY KEY, marks bigint[] NOT NULL, place timestamptz NOT NULL, receipt text UNIQUE,
        leased_until timestamptz
    );
    CREATE INDEX next_in_line ON steadfact.queue (place);

    CREATE TABLE steadfact.keys (
        digest text PRIMARY KEY, project text NOT NULL, name text NOT NULL, created_at timestamptz NOT NULL
    );
    """,
)
VERSION = len(_STEPS)


def bring_up_to_date(connection: Connection[Any]) -> None:
    """Servers that start together take turns. A schema that is up to date needs no right to create anything."""
    connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
    if not connection.execute("SELECT FROM pg_namespace WHERE nspname = 'steadfact'").rowcount:
        connection.execute("CREATE SCHEMA steadfact")
    if not connection.execute(
        "SELECT FROM pg_tables WHERE (schemaname, tablename) = ('steadfact', 'versions')"
    ).rowcount:
        connection.execute("CREATE TABLE steadfact.versions (version integer PRIMARY KEY)")
    [(found,)] = connection.execute("SELECT coalesce(max(version), 0) FROM steadfact.versions")
    if found > VERSION:
        raise Unavailable(f"the database has schema version {found}; this release reads version {VERSION}")
    for version, step in enumerate(_STEPS[found:], start=found + 1):
        connection.execute(step)
        connection.execute("INSERT INTO steadfact.versions VALUES (%s)", [version])
