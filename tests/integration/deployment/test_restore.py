"""A restore from backups. moto recovers a table as it is when asked, so the tests ask ahead of the harm."""

import time
from datetime import UTC, datetime

import boto3
import pytest

from scripts.preflight import Stop
from scripts.restore import Storage, recover_table, restore
from scripts.sam_local import aws_variables
from steadfact.local import bundle
from steadfact.local.moto_aws import create_stack
from steadfact_core.domain.owners import Owner
from steadfact_core.usecases.access.keys import revoke_key
from tests.support.api import Deployment

LARGE = [{"id": f"m{n}", "role": "tool", "content": f"{n} " + "quince " * 14_000} for n in range(4)]
EXCHANGES = [{"id": "a", "call": "look", "result": "found"}]


def storage(stack):
    return Storage(stack.table, stack.bucket)


@pytest.fixture
def new_stack(moto_stack, monkeypatch):
    for name, value in aws_variables(moto_stack.endpoint).items():
        monkeypatch.setenv(name, value)
    return create_stack(moto_stack.endpoint)


def back_up(stack):
    time.sleep(1.1)  # S3 dates its versions to the second
    recover_table(stack.table, moment := datetime.now(UTC))
    time.sleep(1.1)
    return moment


def keep_versions(stack):
    versioning = bundle.properties("Bucket")["VersioningConfiguration"]
    boto3.Session().client("s3").put_bucket_versioning(Bucket=stack.bucket, VersioningConfiguration=versioning)


def key_of(user_id):
    return Owner.of("default", user_id).key


def test_a_restore_brings_back_all_that_was_there_and_nothing_else(moto_stack, new_stack):
    keep_versions(moto_stack)
    dynamodb = boto3.Session().client("dynamodb")
    tables, old = dynamodb.list_tables()["TableNames"], Deployment(moto_stack.store())
    kim = old.user("kim")
    kim.post("/messages", conversation_id="a", messages=LARGE, infer=False, mode="sync")
    kept, deleted = (kim.post("/plans", task="Look.", exchanges=EXCHANGES)["plan_id"] for _ in range(2))
    kim.delete(f"/plans/{deleted}")
    kim.say("My city is Leeds.", mode="async")
    leaked = old.add_key("leaked")
    before, moment = kim.export(), back_up(moto_stack)

    revoke_key(old.store.backend.keys, leaked)
    kim.delete()
    kim.post("/plans", task="Look.", exchanges=EXCHANGES)
    assert list(old.store.backend.blobs.keys("commits/")) == []

    assert restore(storage(moto_stack), storage(new_stack), moment, erased_too=True) == ([], [key_of("kim")], [])
    new = Deployment(new_stack.store())
    kim = new.user("kim", old.key)
    assert kim.export() == before
    assert new.user("kim", leaked).send("GET", "/memories").status == 401
    assert kim.get(f"/plans/{kept}")["exchanges"] == EXCHANGES
    new.clock.advance(minutes=5)
    new.sweep()
    new.drain()
    assert kim.context("my city") == ["My city is Leeds."]
    assert dynamodb.list_tables()["TableNames"] == tables


def test_a_user_who_was_erased_since_stays_erased_and_other_deletions_are_named(moto_stack, new_stack):
    keep_versions(moto_stack)
    old = Deployment(moto_stack.store())
    kim, lee, max_, ana = map(old.user, ("kim@example.com", "lee", "max", "ana"))
    kim.post("/messages", conversation_id="a", messages=LARGE, infer=False, mode="sync")
    for user in (kim, ana):
        user.post("/plans", task="Look.", exchanges=EXCHANGES)
    max_.delete()
    for user in (kim, lee, max_):
        user.say("My city is Leeds.")
    moment = back_up(moto_stack)
    kim.delete()
    ana.delete()
    kim.say("My city is York.")
    lee.delete(f"/memories/{lee.get('/memories')['memories'][0]['id']}")

    report = restore(storage(moto_stack), storage(new_stack), moment)

    erased = sorted(map(key_of, ("kim@example.com", "ana")))
    assert report == (erased, [key_of("lee")], [])
    stored = repr(boto3.Session().client("dynamodb").scan(TableName=new_stack.table)["Items"])
    stored += repr(list(new_stack.store().backend.blobs.keys("")))
    assert [each for each in (*erased, "kim@example.com") if each in stored] == []
    assert Deployment(new_stack.store()).user("max").context("my city") == ["My city is Leeds."]


def test_a_body_that_went_before_the_bucket_kept_versions_is_reported(moto_stack, new_stack):
    old = Deployment(moto_stack.store())
    old.user("kim").post("/messages", conversation_id="a", messages=LARGE, infer=False)
    old.user("lee").say("My city is Oslo.")
    recover_table(moto_stack.table, moment := datetime.now(UTC))
    old.user("kim").delete()

    assert restore(storage(moto_stack), storage(new_stack), moment, erased_too=True).damaged == [key_of("kim")]
    assert Deployment(new_stack.store()).user("lee").context("my city") == ["My city is Oslo."]


def test_users_from_before_the_listings_are_listed_in_the_new_stack(moto_stack, new_stack):
    old, new = moto_stack.store().backend, new_stack.store().backend
    Deployment(moto_stack.store()).user("kim").say("My city is Leeds.")
    old.directory.remove("users", owner_key := Owner.of("default", "kim").key, through=1_000)
    new.directory.set_complete()  # as `make deploy` leaves it

    restore(storage(moto_stack), storage(new_stack), datetime.now(UTC))

    assert new.directory.get("users", owner_key)


def test_a_stack_that_is_in_use_is_not_overwritten(moto_stack, new_stack):
    Deployment(moto_stack.store()).user().say("My city is Leeds.")
    Deployment(new_stack.store()).user().say("My city is York.")
    for target in (new_stack, moto_stack):
        with pytest.raises(Stop):
            restore(storage(moto_stack), storage(target), datetime.now(UTC))
    assert Deployment(new_stack.store()).user().context("my city") == ["My city is York."]
