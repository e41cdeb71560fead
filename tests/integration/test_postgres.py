"""What PostgreSQL must do beyond the backends' contract."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest

from steadfact.local.stores import postgres_store
from steadfact_core.backends.postgres import schema
from steadfact_core.backends.postgres.database import Database
from steadfact_core.backends.postgres.queue import PostgresQueue
from steadfact_core.domain.errors import BadInput, Unavailable
from steadfact_core.domain.owners import Owner
from tests.support.api import Deployment
from tests.support.postgres import free_port, postgres_cluster, sql

KIM = Owner.of("test", "kim").key
TABLES = ("steadfact.commits", "steadfact.blobs", "steadfact.directory")


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as opened:
        yield opened


def test_servers_that_start_together_make_the_schema_once(database_url):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda url: Database(url).close(), [database_url] * 6))
    assert sql(database_url, "SELECT max(version), count(*) FROM steadfact.versions") == [(schema.VERSION,) * 2]


def test_a_later_schema_is_refused(database, database_url):
    database.run("INSERT INTO steadfact.versions VALUES (99)")
    with pytest.raises(Unavailable, match="schema version 99"):
        Database(database_url)


def test_a_role_that_owns_only_the_schema_is_enough(cluster, database_url):
    role = f"role_{uuid4().hex}"
    sql(database_url, f"CREATE ROLE {role} LOGIN")
    url = cluster.url(database_url.rpartition("/")[2], role)
    with pytest.raises(Unavailable, match="permission denied for database"):
        Database(url)

    sql(database_url, f"CREATE SCHEMA steadfact AUTHORIZATION {role}")
    with postgres_store(url) as store:
        kim = Deployment(store).user("kim")
        kim.say("My city is Leeds.")
        assert kim.delete()["memories"] == 1


@pytest.mark.parametrize(
    ("url", "refusal"),
    [
        ("postgresql://kim:hunter2@127.0.0.1:{port}/x", Unavailable),
        ("postgresql://kim:hunter2%zz@127.0.0.1:{port}/x", BadInput),
        ("mysql://kim:hunter2@127.0.0.1:{port}/x", BadInput),
    ],
)
def test_a_url_that_cannot_work_is_refused_without_its_password(url, refusal):
    with pytest.raises(refusal) as raised:
        Database(url.format(port=free_port()))
    assert "hunter2" not in str(raised.value)


def test_a_write_waits_for_the_disk_whatever_the_servers_default(database_url):
    sql(database_url, f"ALTER DATABASE {database_url.rpartition('/')[2]} SET synchronous_commit = off")
    with closing(Database(database_url)) as database:
        assert database.run("SHOW synchronous_commit") == [("on",)]


def test_workers_of_many_servers_take_each_user_once(database):
    owners = [Owner.of("test", str(number)).key for number in range(60)]
    for owner in owners * 2:
        PostgresQueue(database).wake(owner)

    def take_all(queue):
        return [json.loads(body)["owner"] for _, body in iter(lambda: queue.receive(0), None)]

    with ThreadPoolExecutor(6) as pool:
        taken = pool.map(take_all, [PostgresQueue(database) for _ in range(6)])
    assert sorted(owner for each in taken for owner in each) == sorted(owners)


def test_a_user_passes_to_another_server_only_when_the_first_stops_renewing(database):
    first, second = PostgresQueue(database, timedelta(seconds=1)), PostgresQueue(database)
    first.wake(KIM)
    with first.renewing():
        lapsed, _ = first.receive(0)
        assert second.receive(1.5) is second.receive(0) is None
    time.sleep(1)

    receipt, body = second.receive(0)
    first.acknowledge(lapsed)
    assert json.loads(body)["owner"] == KIM
    assert database.run("SELECT receipt FROM steadfact.queue") == [(receipt,)]


def test_a_deletion_leaves_no_dead_row_and_no_sample_in_the_statistics(database_store, database_url):
    for table in TABLES:  # its snapshot would put off the vacuum until its own next round
        sql(database_url, f"ALTER TABLE {table} SET (autovacuum_enabled = off, toast.autovacuum_enabled = off)")
    deployment = Deployment(database_store)
    for user in map(deployment.user, ("kim-quince", "lee", "sam")):
        user.say("My fruit is quince.")
    sql(database_url, "CREATE EXTENSION pgstattuple; ANALYZE")

    deployment.user("kim-quince").delete()

    assert [sql(database_url, "SELECT dead_tuple_count FROM pgstattuple(%s)", each) for each in TABLES] == [[(0,)]] * 3
    sampled = {name for (name,) in sql(database_url, "SELECT attname FROM pg_stats WHERE schemaname = 'steadfact'")}
    assert "owner" in sampled
    assert not sampled & {"body", "data", "user_id"}


def test_vacuum_full_takes_deleted_bytes_out_of_the_tables_files(cluster, database_store, database_url):
    deployment = Deployment(database_store)
    deployment.user("kim").say("My fruit is quince.")
    deployment.user("lee").say("My fruit is medlar.")
    deployment.user("kim").delete()

    sql(database_url, f"VACUUM FULL {', '.join(TABLES)}")
    sql(database_url, "CHECKPOINT")

    [(oid,)] = sql(database_url, "SELECT oid FROM pg_database WHERE datname = current_database()")
    files = b"".join(path.read_bytes() for path in (cluster.folder / f"data/base/{oid}").iterdir())
    assert (b"quince" in files, b"medlar" in files) == (False, True)


def test_requests_get_503_while_the_database_is_down_and_go_through_when_it_is_back():
    with postgres_cluster() as cluster, postgres_store(cluster.url()) as store:
        kim = Deployment(store).user("kim")
        kim.say("My city is Leeds.")
        cluster.crash()
        refused = kim.send("GET", "/memories")
        cluster.start()

        assert (refused.status, refused.json["detail"]) == (503, "PostgreSQL failed: no connection could be had")
        assert kim.context("my city") == ["My city is Leeds."]
