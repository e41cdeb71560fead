"""A pool of connections, and the one place where PostgreSQL's errors become ours."""

import logging
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from steadfact_core.backends.postgres.schema import bring_up_to_date
from steadfact_core.domain.errors import BadInput, Unavailable

Row = tuple[Any, ...]

_CONNECTIONS = 10
_PATIENCE_SECONDS = 3
# Without these, a host that has vanished would hold a request for a quarter of an hour. The URL may override them.
_DEFAULTS = {
    "application_name": "steadfact",
    "connect_timeout": 5,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
}


class Database:
    """Each statement is a transaction of its own, and is harmless when repeated."""

    def __init__(self, url: str) -> None:
        options = _options(url)
        try:
            with psycopg.connect(**options) as connection:
                connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
                bring_up_to_date(connection)
        except psycopg.Error as error:  # no user's text has been sent yet, so the cause can be told in full
            raise Unavailable(f"PostgreSQL cannot be used: {' '.join(str(error).split())}") from None
        logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # whoever meets a failure logs it
        self._pool = ConnectionPool(
            kwargs={**options, "autocommit": True},
            configure=_configure,
            min_size=1,
            max_size=_CONNECTIONS,
            timeout=_PATIENCE_SECONDS,
            # The pool's pauses between attempts double, and after a long outage would outlast it by minutes.
            reconnect_timeout=_PATIENCE_SECONDS,
            open=True,
        )

    def run(self, statement: str, *values: object) -> list[Row]:
        try:
            try:
                return self._run(statement, values)
            except PoolTimeout:
                raise
            except psycopg.OperationalError:  # a restart breaks every connection in the pool
                self._pool.check()
                return self._run(statement, values)
        except psycopg.Error as error:  # its message may quote a row
            raise Unavailable(f"PostgreSQL failed: {_cause(error)}") from error

    def close(self) -> None:
        self._pool.close()

    def _run(self, statement: str, values: tuple[object, ...]) -> list[Row]:
        with self._pool.connection() as connection:
            cursor = connection.execute(statement, values, binary=True)
            return cursor.fetchall() if cursor.description else []


def _options(url: str) -> dict[str, Any]:
    try:
        return _DEFAULTS | conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # its message would quote the password
        raise BadInput("the database's URL must be like postgresql://user:password@host:5432/name") from None


def _configure(connection: psycopg.Connection[Row]) -> None:
    """Whatever the server's defaults are, an acknowledged write is on disk, and a statement sees its rivals' rows."""
    connection.execute(
        "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
    )
    connection.execute("SET default_transaction_isolation = 'read committed'")


def _cause(error: psycopg.Error) -> str:
    return "no connection could be had" if isinstance(error, PoolTimeout) else type(error).__name__
