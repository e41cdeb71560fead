"""The routes that span a project, on every backend."""

import re
from dataclasses import replace

import pytest

from steadfact_core.backends import Entry
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.usecases import paging
from tests.support.api import Deployment
from tests.support.postgres import in_database
from tests.support.remains import InStack, holding, in_folder

NAMES = ["team1", "team10", "a#b", "a/b", "张三", "a\0b", "🙂" * 128]


def names(deployment, listing="users", **query):
    return sorted(each["user_id"] for each in deployment.project().all(listing, **query))


def fail(deployment, user, text="My tree is an oak."):
    deployment.models.judge.error = RuntimeError()
    task = user.say(text)
    deployment.models.judge.error = None
    return task["task_id"]


def dispute(user, subject="city"):
    user.say(f"My {subject} is Leeds.")
    return user.say(f"My {subject} is Hull.")["decisions"][0]["memory_id"]


def test_users_come_in_pages_each_once_and_only_to_their_own_project(either_deployment):
    deployment = either_deployment
    elsewhere = deployment.add_key("shop", project="default2")
    for name in NAMES:
        deployment.user(name).say("Hello.", mode="async")
    dispute(stranger := deployment.user("stranger", elsewhere))
    fail(deployment, stranger)
    stranger.say("Hello.", mode="async")

    assert names(deployment, limit=3) == sorted(NAMES)
    assert [each["user_id"] for each in deployment.project(elsewhere).all("users")] == ["stranger"]
    assert (
        names(deployment, "reviews") == names(deployment, "tasks") == names(deployment, "tasks", status="queued") == []
    )


def test_asking_about_someone_or_deleting_for_them_does_not_make_them_a_user(deployment, kim):
    kim.search("city")
    kim.get("/changes")
    kim.delete("/scopes/trip")
    kim.delete()
    assert names(deployment) == []


def test_a_memory_or_an_import_alone_makes_a_user(deployment, kim):
    kim.post("/memories", text="My colour is green.", source="settings")
    deployment.user("lee").post("/import", **kim.get("/export"))
    assert names(deployment) == ["kim", "lee"]


@pytest.fixture(params=["sqlite", "moto", "postgres"])
def searchable(request, tmp_path):
    """A deployment, and a way to read all that its store holds."""
    use = request.getfixturevalue
    if request.param == "sqlite":
        return Deployment(use("local_store")), lambda: in_folder(tmp_path / "data")
    if request.param == "moto":
        return Deployment(use("moto_store")), InStack(use("moto_stack"))
    return Deployment(use("database_store")), lambda: in_database(use("database_url"))


def test_an_erased_user_leaves_no_id_and_is_listed_again_when_they_return(searchable):
    deployment, remains = searchable
    quince = deployment.user("quince@example.org")
    dispute(quince)
    fail(deployment, quince)
    deployment.user("lee").say("Hello.")
    assert holding(remains(), "quince@")

    quince.delete()
    quince.search("city")
    assert (names(deployment), holding(remains(), "quince@")) == (["lee"], [])
    assert names(deployment, "reviews") == names(deployment, "tasks") == []

    quince.say("Hello again.")
    deployment.clock.advance(minutes=4)
    deployment.sweep()
    deployment.drain()
    assert names(deployment) == ["lee", "quince@example.org"]


def test_an_entry_that_lands_after_the_erasure_is_removed_by_the_recheck(deployment, kim):
    kim.say("Hello.")
    kim.delete()
    deployment.store.backend.directory.put("users", Entry(Owner.of("default", "kim").key, 1, "kim"))

    deployment.clock.advance(minutes=4)
    deployment.sweep()
    deployment.drain()
    assert names(deployment) == []


def test_a_write_is_not_acknowledged_unless_its_user_is_listed(deployment, kim, monkeypatch):
    def refuse(*_):
        raise Unavailable("throttled")

    monkeypatch.setattr(deployment.store.backend.directory, "put", refuse)
    body = {"conversation_id": "a", "messages": [{"role": "user", "content": "Hello."}]}
    assert (kim.send("POST", "/messages", body).status, kim.export()["messages"]) == (503, [])


def test_a_listed_users_requests_do_not_touch_the_directory(local_store):
    Deployment(local_store).user("kim").say("Hello.")
    kim = Deployment(local_store._replace(backend=replace(local_store.backend, directory=None))).user("kim")
    kim.say("My city is Leeds.")
    assert kim.context("my city") == ["My city is Leeds."]


def test_a_task_is_listed_by_its_status_until_it_completes(either_deployment):
    deployment, project = either_deployment, either_deployment.project()
    failed = [fail(deployment, deployment.user(name)) for name in ("kim", "kim", "lee")]
    waiting = deployment.user("sam").say("Hello.", mode="async")["task_id"]

    listed = project.all("tasks", status="failed", limit=1)
    assert sorted(each["task_id"] for each in listed) == sorted(failed)
    assert all(each["error"] and each["can_retry"] for each in listed)
    assert project.send("POST", f"/tasks/{failed[2]}/retry").status == 202
    assert names(deployment, "tasks", status="failed") == ["kim", "kim"]
    assert {each["task_id"] for each in project.all("tasks", status="queued", limit=1)} == {failed[2], waiting}
    deployment.drain()
    assert names(deployment, "tasks", status="queued") == names(deployment, "tasks", status="running") == []


def test_another_projects_task_cannot_be_retried(deployment, kim):
    other = deployment.project(deployment.add_key("shop", project="shop"))
    assert other.send("POST", f"/tasks/{fail(deployment, kim)}/retry").status == 404


def test_a_memory_is_under_review_until_it_is_settled_or_deleted(either_deployment):
    deployment = either_deployment
    kim, lee = deployment.user("kim"), deployment.user("lee")
    city, pet, lees = dispute(kim), dispute(kim, "pet"), dispute(lee)
    listed = {each["id"]: each for each in deployment.project().all("reviews", limit=1)}
    assert listed.keys() == {city, pet, lees}
    assert listed[lees] == lee.get(f"/memories/{lees}") | {
        "user_id": "lee",
        "user_hash": Owner.of("default", "lee").user,
    }

    kim.post(f"/memories/{city}/resolve", version=2, accept=True)
    lee.delete(f"/memories/{lees}")
    assert [each["id"] for each in deployment.project().all("reviews")] == [pet]
    assert len(deployment.store.backend.directory.page("held", "default", "", 10)) == 1
    dispute(lee, "car")
    assert names(deployment, "reviews") == ["kim", "lee"]


def test_a_page_that_runs_out_of_time_ends_early_and_skips_nobody(deployment, monkeypatch):
    for name in NAMES[:3]:
        dispute(deployment.user(name))
    monkeypatch.setattr("steadfact_core.usecases.operating.listing._TIME_FOR_A_PAGE", deployment.clock.time.resolution)

    assert len(deployment.project().get("/reviews")["reviews"]) == 1
    assert names(deployment, "reviews") == sorted(NAMES[:3])


@pytest.mark.parametrize(
    ("target", "status", "names_it"),
    [
        ("/users?cursor=nonsense", 400, "cursor"),
        (f"/users?cursor={paging.cursor_at('default', 'users', (0, 0, 'no hash'))}", 400, "cursor"),
        (f"/users?cursor={paging.cursor_at('default', 'users', (0, 0, 'f' * 32 + '/x'))}", 400, "cursor"),
        (f"/users?cursor={paging.cursor_at('shop', 'users', (0, 0, ''))}", 400, "another listing"),
        (f"/reviews?cursor={paging.cursor_at('default', 'users', (0, 0, ''))}", 400, "another listing"),
        ("/users?limit=0", 422, "limit"),
        ("/users?project=shop", 422, "project"),
        ("/tasks?status=completed", 422, "status"),
    ],
)
def test_bad_input_is_refused_by_name(deployment, target, status, names_it):
    reply = deployment.project().send("GET", target)
    assert (reply.status, bool(re.search(names_it, reply.json["detail"]))) == (status, True)
