"""One contract for the log, the blobs, the queue, the keys and the directory, held against every backend."""

import json
import random
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from botocore.awsrequest import AWSResponse

from steadfact.local.moto_aws import connect
from steadfact.local.stores import folder_store
from steadfact_core.backends import Entry, Mark, Record, StoredKey
from steadfact_core.backends.aws import aws_backend
from steadfact_core.backends.local.sqlite import Database
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Commit, ScopeEnded
from steadfact_core.ledger.commits import MAX_INLINE_BYTES, Commits
from tests.support.remains import holding, in_folder

NOW = datetime(2030, 1, 1, tzinfo=UTC)
OWNER = Owner.of("test", "kim")
KIM, LEE = OWNER.key, Owner.of("test", "lee").key


@pytest.fixture
def log(store):
    return store.backend.log


@pytest.fixture
def blobs(store):
    return store.backend.blobs


def record(number, body=b"body", id=None, rewrites=0):
    return Record(number, id or f"id-{number}", body, rewrites)


def test_records_come_back_in_order_of_number_for_their_owner_alone(log):
    records = [record(number, bytes([number, 0, 255])) for number in range(1, 13)]
    assert all(log.append(KIM, each, None) for each in records)
    assert log.append(LEE, record(1, b"lee's"), None)

    assert list(log.read(KIM, 0)) == records
    assert list(log.read(KIM, 9)) == records[9:]
    assert list(log.read(KIM, 12)) == list(log.read(KIM[:-1], 0)) == []
    assert log.get(KIM, 10) == records[9]


def test_a_record_may_arrive_rewritten_and_every_owner_can_be_found(store, log):
    log.append(KIM, record(1, rewrites=2), None)
    log.append(KIM, record(2), None)
    log.append(LEE, record(1), None)
    store.backend.directory.set_complete()
    assert (log.get(KIM, 1).rewrites, sorted(log.owners())) == (2, sorted([KIM, LEE]))


def test_one_of_many_writers_gets_a_number(log):
    rivals = [record(1, bytes([each]), id=f"writer-{each}") for each in range(8)]
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda each: log.append(KIM, each, None), rivals))
    assert list(log.read(KIM, 0)) == [each for each, has_won in zip(rivals, won, strict=True) if has_won]


def test_a_put_that_had_landed_succeeds_again_and_undoes_nothing(log):
    log.append(KIM, record(1, b"secret"), NOW)
    log.rewrite(KIM, record(1, b"scrubbed", rewrites=1))
    log.unmark(Mark(KIM, 1))

    assert log.append(KIM, record(1, b"secret"), NOW)
    assert not log.append(KIM, record(1, id="another"), NOW)
    assert list(log.read(KIM, 0)) == [record(1, b"scrubbed", rewrites=1)]
    assert list(log.marks(NOW)) == []


def test_the_sdk_may_retry_a_put_whose_reply_it_lost(moto_stack):
    clients, attempts_made = connect(moto_stack.endpoint), []

    def lose_the_first_reply(attempts, **_):
        attempts_made.append(attempts)
        return 0 if attempts == 1 else None  # the seconds to wait before another attempt

    clients.dynamodb.meta.events.register_first("needs-retry.dynamodb.PutItem", lose_the_first_reply)
    log = aws_backend(moto_stack.table, moto_stack.bucket, moto_stack.queue_url, clients).log
    assert log.append(KIM, record(1), None)
    assert attempts_made == [1, 2]


@pytest.mark.parametrize(("rows", "size"), [(8, 300_000), (205, 10)], ids=["past a megabyte", "past 200 rows"])
def test_a_read_follows_every_page(log, rows, size):
    for number in range(1, rows + 1):
        log.append(KIM, record(number, b"x" * size), None)
    assert [each.number for each in log.read(KIM, 1)] == list(range(2, rows + 1))


def test_a_rewrite_needs_the_latest_body_and_keeps_the_mark(log):
    log.append(KIM, record(1, b"one two"), NOW)
    assert log.rewrite(KIM, record(1, b"--- two", rewrites=1))
    assert not log.rewrite(KIM, record(1, b"one ---", rewrites=1))
    assert not log.rewrite(KIM, record(2, rewrites=1))
    assert list(log.read(KIM, 0)) == [record(1, b"--- two", rewrites=1)]
    assert list(log.marks(NOW)) == [Mark(KIM, 1)]


def test_a_mark_is_listed_from_when_it_is_due_until_it_is_removed(log):
    owners = [Owner.of("test", f"user {number}").key for number in range(20)]
    for owner in owners:
        log.append(owner, record(1), NOW)
    log.append(KIM, record(1), None)
    log.append(KIM, record(2), NOW + timedelta(minutes=3))

    assert list(log.marks(NOW - timedelta(seconds=1))) == []
    assert sorted(log.marks(NOW)) == sorted(Mark(owner, 1) for owner in owners)
    for owner in (*owners, *owners[:1], LEE):
        log.unmark(Mark(owner, 1))
    assert list(log.marks(NOW + timedelta(minutes=3))) == [Mark(KIM, 2)]
    assert [list(log.read(owner, 0)) for owner in (owners[0], LEE)] == [[record(1)], []]


@pytest.mark.parametrize(("size", "blobs_made"), [(MAX_INLINE_BYTES - 100, 0), (1_000_000, 1)])
def test_a_body_too_large_for_an_item_goes_to_a_blob_and_a_loser_leaves_none(log, blobs, size, blobs_made):
    commits, commit = Commits(log, blobs), Commit(1, NOW, (ScopeEnded("x" * size),))
    assert commits.append(OWNER, commit, None)
    assert not commits.append(OWNER, Commit(1, NOW, (ScopeEnded("y" * size),)), None)
    assert list(commits.read(OWNER, 0)) == [commit]
    assert len(list(blobs.keys("commits/"))) == blobs_made


def test_a_lost_blob_is_an_error_and_never_an_empty_commit(log, blobs):
    commits = Commits(log, blobs)
    commits.append(OWNER, Commit(1, NOW, (ScopeEnded("x" * 400_000),)), None)
    blobs.delete(blobs.keys("commits/"))
    with pytest.raises(Unavailable, match="commit 1 is missing"):
        list(commits.read(OWNER, 0))


def test_blobs_are_replaced_listed_by_folder_and_deleted(blobs):
    for key in ("a/2", "a/10", "a/deep/1", "ab/1"):
        blobs.put(key, b"old")
    blobs.put("a/2", b"")

    assert [blobs.get(key) for key in ("a/2", "a/10", "a/3", "c/1")] == [b"", b"old", None, None]
    assert list(blobs.keys("a/")) == ["a/10", "a/2", "a/deep/1"]
    blobs.delete([])
    blobs.delete([*blobs.keys("a/"), "a/never"])
    assert [list(blobs.keys(folder)) for folder in ("a/", "ab/", "c/")] == [[], ["ab/1"], []]


def test_more_blobs_than_one_request_takes_are_deleted(blobs):
    keys = [f"many/{number:04}" for number in range(1001)]
    for key in (keys[0], keys[-1]):
        blobs.put(key, b"x")
    blobs.delete(keys)
    assert list(blobs.keys("many/")) == []


def test_the_queue_hands_out_one_message_of_a_user_at_a_time_and_swallows_no_later_one(store):
    def receive():
        receipt, body = store.inbox.receive(0)
        return receipt, json.loads(body)

    queue = store.backend.queue
    queue.wake(KIM)
    first, wake = receive()
    assert wake == {"owner": KIM, "mark": None}

    queue.wake(KIM)
    queue.wake(LEE, 7)
    assert receive()[1] == {"owner": LEE, "mark": 7}
    assert store.inbox.receive(0) is None
    store.inbox.acknowledge(first)
    assert receive()[1] == wake


@pytest.mark.parametrize("served", ["local_store", "database_store"])
def test_long_work_takes_turns_and_gives_way_to_live_turns_its_own_users_too(request, served):
    store, ann = request.getfixturevalue(served), Owner.of("test", "ann").key
    queue = store.backend.queue

    def turn(*arriving):
        """One that does not finish its user's work, unless that is Ann's."""
        receipt, body = store.inbox.receive(0)
        for each in arriving:
            queue.wake(each)
        if (owner := json.loads(body)["owner"]) != ann:
            queue.wake(owner, resuming=True)
        store.inbox.acknowledge(receipt)
        return owner

    queue.wake(KIM)
    queue.wake(LEE)
    assert [turn(), turn(), turn(ann), turn(), turn(), turn(KIM), turn()] == [KIM, LEE, KIM, ann, LEE, KIM, KIM]


def test_keys_are_found_by_their_whole_digest_until_deleted(store):
    keys = store.backend.keys
    one, other = StoredKey("f" * 64, "shop", "backend", NOW), StoredKey("0" * 64, "店", "名", NOW)
    keys.put(one)
    keys.put(other)
    assert (keys.get(one.digest), keys.get("f" * 63 + "e")) == (one, None)
    assert sorted(keys.all()) == [other, one]
    keys.delete(one.digest)
    keys.delete(one.digest)
    assert (keys.get(one.digest), keys.all()) == (None, [other])


def test_a_listing_comes_in_pages_and_holds_nobody_from_another_project_or_listing(store):
    directory = store.backend.directory
    entries = sorted(Entry(Owner.of("a", name).key, 1, name) for name in ("kim", "张三", "a\0b", "007", "a/b"))
    for entry in entries:
        directory.put("users", entry)
    for project in ("A", "a-", "a0", "ab"):
        directory.put("users", Entry(Owner.of(project, "kim").key, 1))
    directory.put("held", Entry(Owner.of("a", "lee").key, 1))

    assert directory.page("users", "a", "", 2) == entries[:2]
    assert directory.page("users", "a", Owner.from_key(entries[1].owner_key).user, 10) == entries[2:]
    assert directory.page("failed", "a", "", 10) == []


def test_an_entry_yields_only_to_a_later_revision_and_keeps_its_id(store):
    directory = store.backend.directory
    for entry in (Entry(KIM, 3), Entry(KIM, 3, "kim"), Entry(KIM, 5), Entry(KIM, 4)):
        directory.put("users", entry)
    directory.remove("users", KIM, through=4)
    directory.remove("held", KIM, through=5)
    assert directory.get("users", KIM) == Entry(KIM, 5, "kim")
    directory.remove("users", KIM, through=5)
    assert directory.get("users", KIM) is None


def test_every_project_with_a_user_is_named_once(store):
    directory, projects = store.backend.directory, ["shop", "shop-2", "shop2", "shop_"]
    for project in projects:
        for user_id in ("ann", "bo"):
            directory.put("users", Entry(Owner.of(project, user_id).key, 1, user_id))
    assert directory.projects() == projects


def test_reminders_come_longest_overdue_first_and_are_no_marks(store):
    directory, day = store.backend.directory, datetime(2030, 1, 1, tzinfo=UTC)
    owners = [Owner.of("shop", str(number)).key for number in range(4)]
    for hours, owner_key in enumerate(owners):
        directory.remind(owner_key, day + timedelta(hours=1 - hours))
    assert directory.reminded(day, 9) == owners[:0:-1]
    assert directory.reminded(day, 1) == owners[-1:]
    assert not list(store.backend.log.marks(day))
    assert not list(store.backend.log.owners())


def test_a_reminder_from_an_earlier_revision_yields(store):
    directory, day, kim = store.backend.directory, datetime(2030, 1, 1, tzinfo=UTC), Owner.of("shop", "kim").key
    for due, revision, is_set in [(day, 5, 1), (None, 4, 1), (None, 5, 0), (day, 4, 0), (day, None, 1), (None, 4, 1)]:
        directory.remind(kim, due, revision)
        assert directory.reminded(day, 9) == [kim] * is_set


def test_a_directory_is_incomplete_until_it_is_told_otherwise(store):
    directory = store.backend.directory
    assert not directory.is_complete()
    directory.set_complete()
    directory.set_complete()
    assert directory.is_complete()


@pytest.mark.parametrize(
    "use",
    [
        lambda backend: backend.log.append(KIM, record(1), None),
        lambda backend: list(backend.log.read(KIM, 0)),
        lambda backend: backend.log.rewrite(KIM, record(1, rewrites=1)),
        lambda backend: backend.log.unmark(Mark(KIM, 1)),
        lambda backend: backend.blobs.get("a/1"),
        lambda backend: backend.blobs.delete(["a/1"]),
        lambda backend: backend.queue.wake(KIM),
        lambda backend: backend.keys.get("f" * 64),
        lambda backend: backend.directory.put("users", Entry(KIM, 1)),
        lambda backend: backend.directory.page("users", "test", "", 1),
        lambda backend: backend.directory.remove("users", KIM, 1),
    ],
    ids=["append", "read", "rewrite", "unmark", "get", "delete", "wake", "key", "enter", "page", "remove"],
)
def test_throttling_is_never_taken_for_an_answer(moto_endpoint, use):
    clients = connect(moto_endpoint)
    throttled = AWSResponse("", 400, {}, None), {"Error": {"Code": "ThrottlingException"}}
    clients.session.events.register("before-call", lambda **_: throttled)
    with pytest.raises(Unavailable, match="ThrottlingException"):
        use(aws_backend("table", "bucket", f"{moto_endpoint}/queue.fifo", clients))


@pytest.mark.parametrize("seed", [11, 29])  # with which `secure_delete` alone leaves copies
def test_sqlite_keeps_no_copy_of_a_rewritten_body_however_its_rows_have_moved(tmp_path, seed):
    dice, living, numbers = random.Random(seed), [], count(1)
    with folder_store(tmp_path) as store:
        log = store.backend.log
        with log._database.use() as connection:
            connection.execute("PRAGMA synchronous = OFF")
        for _ in range(1_500):
            if living and dice.random() < 0.4:
                chosen = living.pop(dice.randrange(len(living)))
                log.rewrite("a", record(chosen, b"-" * dice.choice([10, 10, 200]), "x", rewrites=1))
            else:
                living.append(number := next(numbers))
                log.append("a", record(number, b"<%06d>" % number * dice.choice([10, 30, 60, 200]), "x"), None)
        log.shred()
        found = {int(each) for data in in_folder(tmp_path).values() for each in re.findall(rb"<(\d{6})>", data)}
    assert found == set(living)


def test_a_sqlite_file_names_its_format_and_a_later_one_is_not_opened(tmp_path):
    Database(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "steadfact.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(Unavailable, match="has format 2"):
        Database(tmp_path)


def test_half_a_blob_from_a_killed_process_is_removed_at_the_next_start(tmp_path):
    (tmp_path / "blobs/commits").mkdir(parents=True)
    (tmp_path / "blobs/commits/0a1b.partial").write_bytes(b"I play the ob")
    with folder_store(tmp_path):
        assert holding(in_folder(tmp_path), "I play") == []
