"""What an earlier release stored must keep opening. tests/fixtures/make_format.py made these files."""

import json
import re
import shutil
from base64 import b64decode
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import get_args
from unittest.mock import patch

import pytest
from msgspec import msgpack

from steadfact.local.moto_aws import connect
from steadfact.local.stores import folder_store
from steadfact_core.backends import Record
from steadfact_core.domain.folding.state import State
from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import (
    Embedded,
    Event,
    Listed,
    MemoryScreened,
    Restricted,
    Screened,
    Spent,
    Suspected,
)
from steadfact_core.ledger import snapshots
from steadfact_core.usecases.operating.migrating import Migration
from steadfact_core.usecases.operating.upgrading import complete_directory
from tests.fixtures.make_format import FORGOTTEN, KEY, ONCE, OWNER, WAITING, clock_of_that_day
from tests.support.api import Deployment
from tests.support.fakes import WordEncoder

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"
PAGES, OBJECTS = (json.loads((FOLDER / f"{name}.json").read_bytes()) for name in ("export", "bucket"))
FATES = ["kept", "missing", "of a later format"]
SNAPSHOTS = [key for key in OBJECTS if key.startswith("snapshots/")]


on_sqlite = pytest.mark.parametrize("released", ["sqlite"], indirect=True)


@pytest.fixture(params=["sqlite", "moto"])
def released(request, tmp_path):
    """The store as the first release left it."""
    with stored_in(FOLDER, request.param, request, tmp_path) as store:
        yield store


@contextmanager
def stored_in(folder, backend, request, tmp_path):
    items, objects = (json.loads((folder / f"{name}.json").read_bytes()) for name in ("table", "bucket"))
    if backend == "sqlite":
        shutil.copy(folder / "steadfact.sqlite", tmp_path)
        opened = folder_store(tmp_path)
    else:
        stack = request.getfixturevalue("moto_stack")
        dynamodb = connect(stack.endpoint).dynamodb
        for item in items:
            body = {"body": {"B": b64decode(item["body"]["B"])}} if "body" in item else {}
            dynamodb.put_item(TableName=stack.table, Item=item | body)
        opened = nullcontext(stack.store())
    with opened as store:
        for key, data in objects.items():
            store.backend.blobs.put(key, b64decode(data))
        yield store


def deployed(store):
    deployment = Deployment(store, clock=clock_of_that_day())
    deployment.clock.advance(hours=1)
    return deployment


def holds(now, then):
    """Later releases may add fields, word a reason otherwise, and export in their own format."""
    if isinstance(then, dict):
        return {name: then[name] if name in ("reason", "format") else holds(now[name], then[name]) for name in then}
    return [holds(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@pytest.mark.parametrize("backend", ["sqlite", "moto"])
def test_format_2_opens_whole_and_its_deletions_hold(backend, request, tmp_path):
    folder = FOLDER.with_name("format-2")
    pages = json.loads((folder / "export.json").read_bytes())
    with stored_in(folder, backend, request, tmp_path) as store:
        kim = deployed(store).user("kim", KEY)
        assert holds(list(kim.pages()), pages) == pages

        kim.say(FORGOTTEN["content"], at=FORGOTTEN["at"])
        assert "oboe" not in json.dumps(kim.export())


@on_sqlite
def test_the_ledger_has_every_kind_of_event_and_a_body_in_the_bucket(released):
    commits = deployed(released).service.ledger.commits.read(OWNER, after=0)

    of_a_policy = {MemoryScreened, Restricted, Screened, Suspected}
    found = {type(event) for commit in commits for event in commit.events}
    assert found == set(get_args(Event)) - {Listed, Spent, *of_a_policy}
    assert any(key.startswith("commits/") for key in OBJECTS)


@pytest.mark.parametrize(
    ("released", "snapshot"),
    [("moto", "kept"), *(("sqlite", fate) for fate in FATES)],
    indirect=["released"],
)
def test_it_opens_whole_whatever_became_of_its_snapshot(released, snapshot):
    blobs = released.backend.blobs
    for key in SNAPSHOTS:
        if snapshot == "missing":
            blobs.delete([key])
        elif snapshot == "of a later format":
            blobs.put(key, b"SFSN\3\0\0\0" + blobs.get(key)[8:])
    kim = deployed(released).user("kim", KEY)

    assert holds(list(kim.pages()), PAGES) == PAGES
    assert kim.search("书法", types=["message"])[0]["id"] == "york"
    assert kim.context("my city") == ["My city is now York."]


@on_sqlite
def test_a_snapshot_of_format_1_is_passed_over_and_the_next_holds_what_the_ledger_does(released):
    ledger = deployed(released).service.ledger
    assert snapshots.unpack(b64decode(OBJECTS[SNAPSHOTS[0]])) == (State(), None)

    with ledger.open(OWNER) as opened:
        state, _ = snapshots.unpack(snapshots.pack(opened.fold)[0])

    assert state.memories
    assert state == ledger.replay(OWNER, state.revision)[0]


@on_sqlite
def test_a_sound_snapshot_with_an_index_of_another_format_is_passed_over(released):
    ledger = deployed(released).service.ledger
    with ledger.open(OWNER) as opened, patch.object(type(opened.fold.follower), "to_bytes", return_value=b"later" * 20):
        ledger.snapshots.save(OWNER, snapshots.pack(opened.fold))

    assert deployed(released).user("kim", KEY).search("书法", types=["message"])[0]["id"] == "york"


def test_its_waiting_work_its_idempotency_keys_and_its_deletions_still_hold(released):
    deployment = deployed(released)
    kim = deployment.user("kim", KEY)

    deployment.sweep()
    deployment.drain()
    repeated = kim.call("POST", "/messages", WAITING, ONCE)
    kim.say(FORGOTTEN["content"], at=FORGOTTEN["at"])
    kim.say("Hello.", id="gone")

    assert [(each["text"], each["outcome"]) for each in repeated["decisions"]] == [("My pet is a cat.", "added")]
    assert repeated["created_at"] < "2026-01-05T10"
    assert len(kim.export()["messages"]) == sum(len(page["messages"]) for page in PAGES)


def test_a_commit_of_a_later_format_is_refused_clearly_and_nothing_is_written_after_it(released):
    log, kim = released.backend.log, deployed(released).user("kim", KEY)
    number = len(list(log.read(OWNER.key, 0))) + 1
    log.append(OWNER.key, Record(number, "later", msgpack.encode([3, "unknown"])), None)

    for reply in (kim.send("GET", "/export"), kim.send("POST", "/messages", WAITING)):
        assert (reply.status, reply.json["detail"]) == (
            503,
            f"commit {number} has format 3; this release reads formats 1 to 2",
        )
    assert list(log.read(OWNER.key, number)) == []


@on_sqlite
def test_a_new_encoder_embeds_everything_again_and_loses_nothing(released):
    before = deployed(released)
    before.sweep()
    before.drain()
    exported, after = before.user("kim").export(), deployed(released)
    after.models.encoder = WordEncoder("newer")
    kim = after.user("kim")

    meanwhile = kim.search("York")
    after.drain()

    ledger = after.service.ledger
    events = [event for commit in ledger.commits.read(OWNER, after=0) for event in commit.events]
    embedded = {each.message_id for each in events if isinstance(each, Embedded) and each.vector.encoder == "newer"}
    with ledger.open(OWNER) as opened:
        encoders = {version.vector.encoder for memory in opened.state.memories.values() for version in memory.versions}
    assert (embedded, encoders) == ({message["id"] for message in exported["messages"]}, {"newer"})
    assert all("York" in hits[0]["text"] for hits in (meanwhile, kim.search("York")))
    assert kim.export() == exported


def comparable(export):
    """An import gives memories and instructions new ids, which order them, and writes plans anew."""
    text = re.sub(r'(?<=mem_|ins_)[0-9a-f]{48}|(?<="written_at": ")[^"]+', "", json.dumps(export))
    parts = {part: items for part, items in json.loads(text).items() if isinstance(items, list)}
    return parts | {"memories": sorted(parts["memories"], key=lambda memory: memory["versions"][0]["text"])}


def test_the_export_imports_whole_into_either_backend(store):
    kim, [page] = deployed(store).user("kim"), PAGES

    kim.call("POST", "/import", page)

    assert holds(comparable(kim.export()), comparable(page)) == comparable(page)


@pytest.mark.parametrize(("released", "user_id"), [("sqlite", "kim"), ("moto", "lee")], indirect=["released"])
def test_an_export_crosses_to_the_other_backend_in_pages_and_twice_changes_nothing(
    released, request, user_id, monkeypatch
):
    monkeypatch.setattr("steadfact_core.usecases.moving.exporting.PAGE_ITEMS", 4)
    is_local = request.node.callspec.params["released"] == "sqlite"
    other = request.getfixturevalue("moto_stack").store() if is_local else request.getfixturevalue("local_store")
    source, target = deployed(released).user("kim", KEY), deployed(other).user(user_id)
    pages, ledger = list(source.pages()), Owner.of("default", user_id).key

    first = [target.call("POST", "/import", page) for page in pages]
    commits = list(other.backend.log.read(ledger, 0))
    second = [target.call("POST", "/import", page) for page in pages]

    assert comparable(target.export()) == comparable(source.export())
    assert sum(each["memories"] for each in first) == len(source.memories())
    assert not any(each[part] for each in second for part in ("messages", "memories", "instructions", "plans"))
    assert list(other.backend.log.read(ledger, 0)) == commits


def test_its_user_is_listed_by_hash_until_a_request_names_them(released):
    deployment, ledger = deployed(released), list(released.backend.log.read(OWNER.key, 0))
    project, kim = deployment.project(KEY), deployment.user("kim", KEY)
    held = [each["id"] for page in PAGES for each in page["memories"] if '"held"' in json.dumps(each["versions"])]
    deployment.user("gone").delete()

    assert (complete_directory(released.backend), complete_directory(released.backend)) == (1, 0)
    assert project.all("users") == [{"user_id": None, "user_hash": OWNER.user}]
    assert [(each["user_id"], each["id"]) for each in project.all("reviews")] == [(None, each) for each in held] != []

    kim.get("/memories")
    assert project.all("users") == [{"user_id": "kim", "user_hash": OWNER.user}]
    assert {each["user_id"] for each in project.all("reviews")} == {"kim"}
    assert list(released.backend.log.read(OWNER.key, 0)) == ledger
    kim.delete()
    assert project.all("users") == []


@on_sqlite
def test_a_start_lists_its_users_and_their_changes_can_be_read(released):
    deployment = deployed(released)
    with deployment.working():
        assert len(deployment.project(KEY).all("users")) == 1
    changes = deployment.user("kim", KEY).get("/changes")["changes"]
    assert {each["memory_id"] for each in changes} >= {each["id"] for page in PAGES for each in page["memories"]}


def test_it_migrates_to_postgres_whole_and_goes_on_there(released, database_store):
    assert Migration(released.backend, database_store.backend).run().left_out == {}
    deployment = deployed(database_store)
    kim = deployment.user("kim", KEY)

    assert deployment.project(KEY).all("users") == [{"user_id": None, "user_hash": OWNER.user}]
    assert holds(list(kim.pages()), PAGES) == PAGES
    kim.say(FORGOTTEN["content"], at=FORGOTTEN["at"])
    assert len(kim.export()["messages"]) == sum(len(page["messages"]) for page in PAGES)
