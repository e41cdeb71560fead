"""A real PostgreSQL on a loopback port, in a temporary folder."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from steadfact.extras import require

# PostgreSQL refuses to run as root.
_ACCOUNT = {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _programs():
    on_path = shutil.which("pg_ctl")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    assert found, "These tests need PostgreSQL's programs: apt-get install postgresql, or put pg_ctl on the PATH."
    return found[-1].resolve().parent


class Cluster:
    def __init__(self, folder, settings):
        self.folder, self._port = folder, free_port()
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "port": self._port,
            "unix_socket_directories": "",
            **settings,
        }
        self._run("initdb", "--no-sync", "--auth=trust", "--username=steadfact", "--encoding=UTF8", "--locale=C")

    def url(self, name="postgres", user="steadfact"):
        return f"postgresql://{user}@127.0.0.1:{self._port}/{name}"

    def start(self):
        options = " ".join(f"-c {name}={value}" for name, value in self._settings.items())
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        """With no checkpoint, so that the next start must recover from the write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    @contextmanager
    def database(self):
        """The URL of a new, empty one."""
        name = f"test_{uuid4().hex}"
        sql(self.url(), f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            sql(self.url(), f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [_programs() / program, *arguments, "--pgdata=data"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **_ACCOUNT)
        assert done.returncode == 0, done.stderr


@contextmanager
def postgres_cluster(*, durable=False):
    """Unless `durable`, it does not wait for the disk, which only a power cut would show."""
    with TemporaryDirectory() as folder:
        if _ACCOUNT:
            shutil.chown(folder, _ACCOUNT["user"])
        cluster = Cluster(Path(folder), {} if durable else {"fsync": "off"})
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()


def sql(url, statement, *values):
    with _connect(url) as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def in_database(url):
    """Each row that a query can reach, for `remains.holding`."""
    with _connect(url) as connection:
        rows = connection.execute("""
            SELECT 'commits/' || owner || '/' || number, body FROM steadfact.commits
            UNION ALL SELECT 'blobs/' || key, data FROM steadfact.blobs
            UNION ALL SELECT 'directory/' || owner, user_id FROM steadfact.directory WHERE user_id IS NOT NULL
        """)
        return dict(rows.fetchall())


def _connect(url):
    require("postgres")  # only the tests that use it need it
    from psycopg import connect

    return connect(url, autocommit=True)
