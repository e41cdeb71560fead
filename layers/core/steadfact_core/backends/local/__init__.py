"""SQLite, a folder and a queue in memory."""

from pathlib import Path

from steadfact_core.backends import Backend, Queue
from steadfact_core.backends.local.directory import SqliteDirectory
from steadfact_core.backends.local.folder import FolderBlobs
from steadfact_core.backends.local.sqlite import Database, SqliteKeys, SqliteLog


def local_backend(database: Database, folder: Path, queue: Queue) -> Backend:
    return Backend(
        SqliteLog(database), FolderBlobs(folder / "blobs"), queue, SqliteKeys(database), SqliteDirectory(database)
    )
