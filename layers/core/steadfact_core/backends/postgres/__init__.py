"""PostgreSQL alone, which any number of servers may share."""

from steadfact_core.backends import Backend, Queue
from steadfact_core.backends.postgres.database import Database
from steadfact_core.backends.postgres.directory import PostgresDirectory
from steadfact_core.backends.postgres.queue import PostgresQueue
from steadfact_core.backends.postgres.tables import PostgresBlobs, PostgresKeys, PostgresLog

__all__ = ["Database", "PostgresQueue", "postgres_backend"]


def postgres_backend(database: Database, queue: Queue) -> Backend:
    return Backend(
        PostgresLog(database), PostgresBlobs(database), queue, PostgresKeys(database), PostgresDirectory(database)
    )
