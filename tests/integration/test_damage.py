"""A data folder that others could read, or that the disk has damaged."""

import os
import sqlite3
from contextlib import closing

import pytest

from steadfact.local.stores import folder_store
from steadfact_core.domain.owners import Owner
from tests.support.api import Deployment
from tests.support.remains import holding, in_folder

PAGE = 512
KIM = Owner.of("default", "kim")
LONG = "My city is Leeds. " + "quince " * 400


@pytest.fixture
def lax_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    return [path.name for path in folder.rglob("*") if path.stat().st_mode & 0o077]


@pytest.mark.usefixtures("lax_umask")
def test_our_files_are_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    with folder_store(tmp_path) as store:
        Deployment(store).user().post("/plans", task="Look.", exchanges=[{"id": "a", "call": "b", "result": "c"}])
        assert {"steadfact.sqlite-wal", "blobs"} <= {path.name for path in tmp_path.iterdir()}
        assert open_to_others(tmp_path) == []

        for path in tmp_path.rglob("*"):  # as the first release left them
            path.chmod(0o755)
        (tmp_path / "theirs.txt").write_text("")
        with folder_store(tmp_path):
            assert open_to_others(tmp_path) == ["theirs.txt"]
    assert tmp_path.stat().st_mode & 0o777 == 0o755


@pytest.fixture
def folder(tmp_path):
    with folder_store(tmp_path) as store:
        deployment = Deployment(store)
        for name, text in (("ann", "My city is Oslo."), ("kim", LONG), ("lee", "My city is Rome.")):
            for said in (text, "Hello.", "Hello again."):
                deployment.user(name).say(said)
    return tmp_path


def damage(folder, words, byte):
    """Overwrites the second page that holds the words."""
    file = folder / "steadfact.sqlite"
    data = file.read_bytes()
    start = [at for at in range(0, len(data), PAGE) if words in data[at : at + PAGE]][1]
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(byte * PAGE)


def assert_only_kim_is_gone(folder, deployment):
    kim = deployment.user("kim")
    assert holding(in_folder(folder), "quince") == holding(in_folder(folder), "Leeds") == []
    assert kim.export()["messages"] == []
    kim.say("My city is York.")
    afresh = Deployment(deployment.store)
    assert [afresh.user(name).context("my city") for name in ("ann", "kim", "lee")] == [
        [f"My city is {city}."] for city in ("Oslo", "York", "Rome")
    ]
    with closing(sqlite3.connect(folder / "steadfact.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("byte", [b"\0", b"\xff"])
def test_a_damaged_page_is_named_and_its_user_can_be_erased(folder, byte):
    damage(folder, b"quince", byte)
    with folder_store(folder) as store, folder_store(folder) as another:
        deployment, other_process = Deployment(store), Deployment(another)
        reply = deployment.user("kim").send("GET", "/memories")
        assert (reply.status, "damaged" in reply.json["detail"]) == (503, True)
        assert deployment.user("lee").context("my city") == ["My city is Rome."]

        assert deployment.user("kim").send("DELETE").status == 200
        assert other_process.user("lee").say("Hello.")["status"] == "completed"
        assert_only_kim_is_gone(folder, deployment)


def test_erasure_ends_though_the_damage_came_after_the_user_was_read(folder):
    with folder_store(folder) as store:
        service = Deployment(store).service
        with service.ledger.open(KIM):
            pass
    damage(folder, b"quince", b"\xff")
    with folder_store(folder) as store:
        deployment = Deployment(store)
        deployment.service.ledger.cache = service.ledger.cache
        assert deployment.user("kim").delete()["messages"] == 3
        assert_only_kim_is_gone(folder, deployment)


def with_page_overwritten(folder, choose):
    file = folder / "steadfact.sqlite"
    with closing(sqlite3.connect(file)) as db:
        roots = {name: (page - 1) * PAGE for name, page in db.execute("SELECT name, rootpage FROM sqlite_master")}
    data = file.read_bytes()
    start = choose(roots, data)
    file.write_bytes(data[:start] + b"\xff" * PAGE + data[start + PAGE :])
    return folder_store(folder)


def an_index(roots, data):
    return roots["sqlite_autoindex_commits_1"]


def a_leaf(roots, data):
    leaves = (at for at in range(0, len(data), PAGE) if data[at] == 13)
    return max(leaves, key=lambda at: data[at : at + PAGE].count(KIM.key.encode()))


@pytest.mark.parametrize("page", [an_index, a_leaf])
def test_erasure_goes_through_other_kinds_of_page(folder, page):
    with with_page_overwritten(folder, page) as store:
        kim = Deployment(store).user("kim")
        assert kim.send("DELETE").status == 200
        assert (kim.export()["messages"], holding(in_folder(folder), "quince")) == ([], [])


def test_erasing_one_user_does_not_destroy_what_could_be_recovered_of_the_others(folder):
    with with_page_overwritten(folder, lambda roots, _: roots["commits"]) as store:
        reply = Deployment(store).user("kim").send("DELETE")
    assert (reply.status, ".recover" in reply.json["detail"]) == (503, True)
    assert holding(in_folder(folder), "Oslo")


def test_another_damaged_user_is_still_told_so_afterwards(folder):
    with folder_store(folder) as store:
        Deployment(store).user("ben").say("medlar " * 400)
    damage(folder, b"quince", b"\xff")
    damage(folder, b"medlar", b"\xff")
    with folder_store(folder) as store:
        deployment = Deployment(store)
        deployment.user("kim").delete()
        assert "commit 1 of this user's ledger is damaged" in deployment.user("ben").send("GET", "/export").text
        assert deployment.user("ben").send("DELETE").status == 200


def test_a_user_whose_large_commit_has_lost_its_body_can_be_erased(store):
    messages = [{"role": "tool", "content": f"{number} " + "quince " * 14_000} for number in range(4)]
    Deployment(store).user().post("/messages", conversation_id="a", messages=messages, infer=False)
    store.backend.blobs.delete(list(store.backend.blobs.keys("commits/")))
    kim = Deployment(store).user()
    assert "missing from the bucket" in kim.send("GET", "/export").json["detail"]
    assert kim.send("DELETE").status == 200
    assert kim.export()["messages"] == []
