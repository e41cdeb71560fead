"""Where a local runtime keeps its data: in a folder, in PostgreSQL, or in moto's imitation of AWS."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from steadfact.extras import require
from steadfact_core.backends import Backend
from steadfact_core.backends.local import local_backend
from steadfact_core.backends.local.folder import FolderBlobs
from steadfact_core.backends.local.queue import MemoryQueue
from steadfact_core.backends.local.sqlite import Database


class Inbox(Protocol):
    """The queue's other end, which on AWS is Lambda's event source."""

    def receive(self, wait: float) -> tuple[str, str] | None:
        """A receipt and a message's body."""

    def acknowledge(self, receipt: str) -> None: ...


class Store(NamedTuple):
    backend: Backend
    inbox: Inbox


@contextmanager
def postgres_store(url: str) -> Iterator[Store]:
    require("postgres")
    from steadfact_core.backends import postgres

    with closing(postgres.Database(url)) as database:
        queue = postgres.PostgresQueue(database)
        with queue.renewing():
            yield Store(postgres.postgres_backend(database, queue), queue)


@contextmanager
def folder_store(folder: Path) -> Iterator[Store]:
    with closing(Database(folder)) as database:
        queue = MemoryQueue()
        backend = local_backend(database, folder, queue)
        assert isinstance(backend.blobs, FolderBlobs)
        backend.blobs.put_in_order()
        yield Store(backend, queue)
