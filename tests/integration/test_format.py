"""What an earlier release stored must keep opening. tests/fixtures/make_format.py made these files."""

import json
import re
import shutil
from base64 import b64decode
from contextlib import nullcontext
from pathlib import Path
from typing import get_args

import pytest
from msgspec import msgpack

from steadfact.local.moto_aws import connect
from steadfact.local.stores import folder_store
from steadfact_core.backends import Record
from steadfact_core.domain.events import Embedded, Event
from steadfact_core.domain.owners import Owner
from steadfact_core.ledger import snapshots
from tests.fixtures.make_format import FORGOTTEN, KEY, ONCE, OWNER, WAITING, clock_of_that_day
from tests.support.api import Deployment
from tests.support.fakes import WordEncoder

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"
PAGES, ITEMS, OBJECTS = (json.loads((FOLDER / f"{name}.json").read_bytes()) for name in ("export", "table", "bucket"))
FATES = ["kept", "missing", "of a later format", "with an index of another format"]
SNAPSHOTS = [key for key in OBJECTS if key.startswith("snapshots/")]


on_sqlite = pytest.mark.parametrize("released", ["sqlite"], indirect=True)


@pytest.fixture(params=["sqlite", "moto"])
def released(request, tmp_path):
    """The store as that release left it."""
    if request.param == "sqlite":
        shutil.copy(FOLDER / "steadfact.sqlite", tmp_path)
        opened = folder_store(tmp_path)
    else:
        stack = request.getfixturevalue("moto_stack")
        dynamodb = connect(stack.endpoint).dynamodb
        for item in ITEMS:
            body = {"body": {"B": b64decode(item["body"]["B"])}} if "body" in item else {}
            dynamodb.put_item(TableName=stack.table, Item=item | body)
        opened = nullcontext(stack.store())
    with opened as store:
        for key, data in OBJECTS.items():
            store.backend.blobs.put(key, b64decode(data))
        yield store


def deployed(store):
    deployment = Deployment(store, clock=clock_of_that_day())
    deployment.clock.advance(hours=1)
    return deployment


def holds(now, then):
    """Later releases may add fields, and word a reason otherwise."""
    if isinstance(then, dict):
        return {name: then[name] if name == "reason" else holds(now[name], then[name]) for name in then}
    return [holds(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@on_sqlite
def test_the_ledger_has_every_kind_of_event_and_a_body_in_the_bucket(released):
    commits = deployed(released).service.ledger.commits.read(OWNER, after=0)

    assert {type(event) for commit in commits for event in commit.events} == set(get_args(Event))
    assert any(key.startswith("commits/") for key in OBJECTS)


@pytest.mark.parametrize(
    ("released", "snapshot"),
    [("moto", "kept"), *(("sqlite", fate) for fate in FATES)],
    indirect=["released"],
)
def test_it_opens_whole_whatever_became_of_its_snapshot(released, snapshot):
    blobs = released.backend.blobs
    plain, indexed = (blobs.get(key) for key in sorted(SNAPSHOTS, key=lambda key: len(OBJECTS[key])))
    other = {
        "of a later format": b"SFSN\2\0\0\0" + indexed[8:],
        "with an index of another format": plain + b"later" * 20,
    }
    for key in SNAPSHOTS:
        if snapshot == "missing":
            blobs.delete([key])
        elif snapshot in other:
            blobs.put(key, other[snapshot])
    kim = deployed(released).user("kim", KEY)

    assert holds(list(kim.pages()), PAGES) == PAGES
    assert kim.search("书法", types=["message"])[0]["id"] == "york"
    assert kim.context("my city") == ["My city is now York."]


@on_sqlite
def test_the_snapshot_holds_what_the_ledger_did_at_its_revision(released):
    state, _ = snapshots.unpack(b64decode(OBJECTS[SNAPSHOTS[0]]))
    replayed, _ = deployed(released).service.ledger.replay(OWNER, state.revision)

    assert state.memories
    assert state == replayed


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
    log.append(OWNER.key, Record(number, "later", msgpack.encode([2, "unknown"])), None)

    for reply in (kim.send("GET", "/export"), kim.send("POST", "/messages", WAITING)):
        assert (reply.status, reply.json["detail"]) == (
            503,
            f"commit {number} has format 2; this release reads format 1",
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
    with ledger.open(OWNER) as book:
        encoders = {version.vector.encoder for memory in book.state.memories.values() for version in memory.versions}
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
    monkeypatch.setattr("steadfact_core.usecases.exporting.PAGE_ITEMS", 4)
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
