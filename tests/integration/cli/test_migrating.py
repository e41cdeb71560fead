"""Moving a whole store to another backend."""

import json
from dataclasses import replace
from itertools import count, permutations

import boto3
import pytest

from steadfact.local.stores import folder_store
from steadfact_core.domain.errors import Unavailable
from steadfact_core.domain.owners import Owner
from steadfact_core.usecases.access.keys import revoke_key
from steadfact_core.usecases.operating.migrating import Migration, Report
from tests.support.api import Deployment
from tests.support.remains import holding, in_folder

STORES = ["local_store", "moto_store", "database_store"]
EXCHANGES = [{"id": "e1", "call": "read quince.txt", "result": "quince"}]
SAID = {"content": "My fruit is medlar.", "at": "2025-01-01T00:00:00Z"}


@pytest.fixture(autouse=True)
def commits_go_to_blobs(monkeypatch):
    monkeypatch.setattr("steadfact_core.ledger.commits.MAX_INLINE_BYTES", 300)


def fill(store):
    """Two projects, a review, a deletion, an erasure, a user with only a plan, and work that waits."""
    deployment = Deployment(store)
    kim, gone = deployment.user("kim"), deployment.user("gone")
    for text in ("My city is Leeds.", "My city is Hull."):
        kim.say(text)
    kim.delete(f"/memories/{kim.say(**SAID)['decisions'][0]['memory_id']}")
    gone.say("My pet is Rex.")
    gone.delete()
    deployment.user("planner").post("/plans", task="Read.", exchanges=EXCHANGES)
    deployment.shop = deployment.add_key("shop", project="shop")
    deployment.user("张三", deployment.shop).say("My car is a van.", mode="async")
    return deployment


def seen(deployment, source):
    """All that callers with the source's keys can read."""
    found = [deployment.user(name, source.key).export() for name in ("kim", "gone", "planner")]
    found += [deployment.user("张三", source.shop).export(), deployment.user("kim", source.key).get("/changes")]
    projects = [deployment.project(key) for key in (source.key, source.shop)]
    return found + [each.all(name) for each in projects for name in ("users", "reviews")]


@pytest.mark.parametrize(("origin", "destination"), list(permutations(STORES, 2)))
def test_everything_moves_between_any_two_backends_and_deletions_still_hold(request, origin, destination):
    source, store = fill(request.getfixturevalue(origin)), request.getfixturevalue(destination)

    assert Migration(source.store.backend, store.backend).run() == Report(copied=4, keys=2)
    assert Migration(source.store.backend, store.backend).run() == Report(present=4)

    target = Deployment(store)
    assert seen(target, source) == seen(source, source)
    target.user("kim").say(**SAID)
    assert "medlar" not in json.dumps(target.user("kim").export())
    target.sweep()
    target.drain()
    assert target.user("张三", source.shop).versions() == [[("My car is a van.", "active")]]


class Interrupted:
    """A part of a backend that fails from one write on."""

    def __init__(self, real, writes_left):
        self._real, self._writes_left = real, writes_left

    def __getattr__(self, name):
        if name in ("append", "put", "rewrite", "delete", "remove") and self._writes_left() < 0:
            raise Unavailable("interrupted")
        return getattr(self._real, name)


def interrupted(backend, after):
    left = count(after - 1, -1).__next__
    parts = {name: Interrupted(getattr(backend, name), left) for name in ("log", "blobs", "keys", "directory")}
    return replace(backend, **parts)


def test_it_resumes_wherever_it_was_interrupted(local_store, tmp_path):
    source = fill(local_store)
    expected = seen(source, source)
    for writes in count(0, 4):
        with folder_store(tmp_path / f"target-{writes}") as store:
            try:
                Migration(local_store.backend, interrupted(store.backend, writes)).run()
                break
            except Unavailable:
                assert Migration(local_store.backend, store.backend).run().left_out == {}
            assert seen(Deployment(store), source) == expected
    assert writes > 30


def test_a_later_run_carries_over_what_was_said_deleted_and_erased_meanwhile(local_store, tmp_path):
    source = fill(local_store)
    kim, lee = source.user("kim"), source.user("lee@example.org")
    lee.say("My tree is a walnut.")
    lee.post("/plans", task="Read.", exchanges=[{"id": "e1", "call": "read", "result": "walnut"}])
    with folder_store(tmp_path / "target") as store:
        Migration(local_store.backend, store.backend).run()
        lee.delete()
        kim.say("Forget my city.")
        kim.say("My tea is green.")

        assert Migration(local_store.backend, store.backend).run() == Report(copied=2, present=3)

        assert seen(Deployment(store), source) == seen(source, source)
        assert [holding(in_folder(tmp_path / "target"), each) for each in ("Leeds", "walnut", "lee@")] == [[]] * 3


@pytest.mark.parametrize("user_id", ["kim", "only plans"])
def test_a_later_run_deletes_a_plan_that_was_deleted_meanwhile_and_none_of_the_targets(local_store, tmp_path, user_id):
    source = fill(local_store).user(user_id)
    made = source.post("/plans", task="Read.", exchanges=EXCHANGES)["plan_id"]
    with folder_store(tmp_path / "target") as store:
        Migration(local_store.backend, store.backend).run()
        target = Deployment(store).user(user_id)
        own = target.post("/plans", task="Read.", exchanges=EXCHANGES)["plan_id"]
        source.delete(f"/plans/{made}")

        Migration(local_store.backend, store.backend).run()

        assert [target.send("GET", f"/plans/{each}").status for each in (made, own)] == [404, 200]
        assert len(target.export()["plans"]) == 2  # its own plan, and that plan's pack


def test_it_brings_back_nothing_that_the_target_has_since_erased(local_store, database_store):
    source = fill(local_store)
    source.user("kim").post("/plans", task="Read.", exchanges=EXCHANGES)
    Migration(local_store.backend, database_store.backend).run()
    kim = Deployment(database_store).user("kim")
    kim.delete()

    assert Migration(local_store.backend, database_store.backend).run().copied == 0
    assert not any(kim.export().values())


def test_the_command_moves_a_folder_to_a_stack_to_postgres(shell, moto_stack, database_url, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto_stack.endpoint)
    outputs = {"Table": {"Value": moto_stack.table}, "Bucket": {"Value": moto_stack.bucket}}
    template = {"Resources": {"Q": {"Type": "AWS::SQS::Queue"}}, "Outputs": outputs}
    boto3.Session().client("cloudformation").create_stack(StackName="memory", TemplateBody=json.dumps(template))
    with folder_store(shell.folder) as store:
        fill(store)

    for source, target in ((shell.folder, "aws:memory"), ("aws:memory", database_url)):
        ran = shell.run("migrate", "--from", source, "--to", target)
        assert (ran.exit_code, ran.stdout) == (0, "Users copied: 4. Already there: 0. Keys copied: 2.\n")
    assert "shop" in shell.run("keys", "list", "--database", database_url).stdout
    assert shell.run("upgrade", "aws:memory").stdout == "Users entered: 0.\n"

    # The same stack, whether its region is given or is the default.
    keys = moto_stack.store().backend.keys
    keys.delete(next(key.digest for key in keys.all() if key.project == "shop"))
    shell.run("migrate", "--from", "aws:memory", "--to", database_url, "--region", boto3.Session().region_name)
    assert "shop" not in shell.run("keys", "list", "--database", database_url).stdout


def test_a_user_with_another_history_in_the_target_is_named_and_left_alone(shell, tmp_path):
    with folder_store(shell.folder) as source, folder_store(tmp_path / "target") as target:
        fill(source)
        kim = Deployment(target).user("kim")
        kim.say("My city is Bath.")

        ran = shell.run("migrate", "--from", shell.folder, "--to", tmp_path / "target")

        assert (ran.exit_code, ran.stdout.split(".")[0]) == (1, "Users copied: 3")
        assert f"{Owner.of('default', 'kim').key} was left out: the target has another history" in ran.stderr
        assert kim.versions() == [[("My city is Bath.", "active")]]


@pytest.mark.parametrize(
    ("place", "cause"), [("typo", "no steadfact.sqlite"), ("mysql://a", "postgresql://"), ("", "aws:")]
)
def test_a_source_that_is_no_store_is_refused_and_nothing_is_made(shell, tmp_path, monkeypatch, place, cause):
    monkeypatch.chdir(tmp_path)
    code, line = shell.failure("migrate", "--from", place, "--to", "target")
    assert (code, cause in line, list(tmp_path.iterdir())) == (2, True, [])


def test_a_key_revoked_since_the_last_run_is_revoked_in_the_target_whose_own_keys_stay(local_store, tmp_path):
    source = Deployment(local_store)
    with folder_store(tmp_path / "target") as store:
        target = Deployment(store)
        Migration(local_store.backend, store.backend).run()
        assert target.user("kim", source.key).send("GET", "/memories").status == 200

        revoke_key(local_store.backend.keys, source.key)
        Migration(local_store.backend, store.backend).run()

        assert [target.user("kim", key).send("GET", "/memories").status for key in (source.key, target.key)] == [
            401,
            200,
        ]


def test_two_folders_with_one_relative_name_do_not_pass_for_one_source(shell, tmp_path, monkeypatch):
    for name in ("shop", "clinic"):
        with folder_store(tmp_path / name / "data") as store:
            Deployment(store).add_key(name, project=name)
        monkeypatch.chdir(tmp_path / name)
        assert shell.run("migrate", "--from", "data", "--to", tmp_path / "target").exit_code == 0

    with folder_store(tmp_path / "target") as target:
        assert {"shop", "clinic"} <= {key.name for key in target.backend.keys.all()}
