"""A plan comes back with its secrets, though neither the store nor an export holds them."""

import json
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact.local.stores import folder_store
from steadfact_core.domain.owners import Owner
from steadfact_core.plans.archive import Archive
from steadfact_core.plans.records import Manifest, Pack, Packed, Ref, digest
from steadfact_core.plans.sealing import Seal
from steadfact_core.usecases.operating.migrating import Migration
from steadfact_core.usecases.operating.upgrading import complete_directory
from steadfact_judge.planner import Plan
from steadfact_judge.planner.history import Entry
from tests.fixtures.make_format import clock_of_that_day
from tests.integration.test_plans import TASK, lookups, path, plan, restored, stored
from tests.support.api import Deployment

SECRET = "Fake77Otter"
LOGIN = {"id": "login", "call": f"psql postgres://bob:{SECRET}@db/x", "result": "Connected to the orders."}


@pytest.mark.parametrize(
    ("call", "secret"),
    [
        (LOGIN["call"], SECRET),
        ({"user": "bob", "password": "two words"}, "two words"),
        ({"pin": 48219377}, "48219377"),
        ({"env": [{"name": "DB_PASSWORD", "value": SECRET}]}, SECRET),
        ({"arguments": json.dumps({"password": f'😀"\n{SECRET}', "pin": 4821}, indent=3)}, SECRET),
        ({f"redis://:{SECRET}@cache": "up"}, SECRET),
    ],
)
def test_a_secret_is_restored_and_is_neither_stored_nor_exported(deployment, kim, call, secret):
    exchanges = [LOGIN | {"call": call}]
    made = plan(kim, exchanges)
    assert json.dumps(restored(kim, made)) == json.dumps(exchanges)
    assert kim.get(f"{path(made)}/exchanges/login") == exchanges[0]
    for kept in (stored(deployment), json.dumps(kim.export())):
        assert LOGIN["result"] in kept
        assert not any(each in kept for each in (secret, made["plan_id"][-32:], digest(exchanges[0])))


def test_an_import_restores_secrets_to_whoever_has_the_id(deployment, kim):
    made, lee = plan(kim, lookups(1), plan(kim, [LOGIN])), deployment.user("lee")
    assert sum(lee.post("/import", **page)["plans"] for page in kim.pages()) == 2
    assert restored(lee, made) == [LOGIN, *lookups(1)]
    assert SECRET not in stored(deployment)


def test_an_id_with_another_key_or_none_opens_nothing(kim):
    made = plan(kim, [LOGIN])
    keyless = made["plan_id"][:-32]
    for plan_id in (keyless, keyless + "0" * 32):
        assert kim.send("GET", f"/plans/{plan_id}").status == 404
        assert kim.send("POST", "/plans", {"task": TASK, "exchanges": [], "previous_plan_id": plan_id}).status == 404
    assert kim.send("DELETE", f"/plans/{keyless}{'0' * 32}").status == 404
    assert kim.delete(f"/plans/{keyless}") == {"plans": 1}


def test_a_retry_gets_the_same_key(kim):
    body, key = {"task": TASK, "exchanges": [LOGIN | {"call": {"a": 1, "password": SECRET}}]}, {"Idempotency-Key": "k"}
    first = kim.call("POST", "/plans", body, key)
    reordered = body | {"exchanges": [LOGIN | {"call": {"password": SECRET, "a": 1}}]}
    assert kim.call("POST", "/plans", reordered, key) == first
    assert restored(kim, first) == body["exchanges"]


def test_a_plan_that_holds_its_own_export_comes_back_as_it_was_sent(kim):
    first = plan(kim, [LOGIN])
    reading = {"id": "export", "call": "export", "result": kim.export()["plans"]}
    assert restored(kim, plan(kim, [reading], first)) == [LOGIN, reading]


def of_format_1(deployment):
    now, place, key = deployment.clock.now(), {"format": 1, "lineage": "a" * 16, "name": "b" * 16}, digest(LOGIN)
    archive = Archive(deployment.store.backend.blobs, Owner.of("default", "kim"), now)
    archive.write(Pack(**place, written_at=now, bodies={key: LOGIN}))
    archive.write(
        Manifest(
            **place,
            expires_at=now.replace(year=now.year + 1),
            request=None,
            transcript=None,
            plan=Plan(("login",)),
            history=[Entry(Ref(key, 100), "exchange", "login")],
            packs={"b" * 16: Packed(written_at=now, digests=[key])},
        )
    )
    return {"plan_id": f"plan_{'a' * 16}{'b' * 16}"}


def upgraded(deployment, _tmp_path):
    complete_directory(deployment.store.backend)
    yield deployment


def imported(deployment, tmp_path):
    with folder_store(tmp_path / "other") as store:
        other = Deployment(store)
        for page in [*deployment.user().pages()] * 2:
            other.user().call("POST", "/import", page | {"format": 1})
        yield other


def migrated(deployment, tmp_path):
    with folder_store(tmp_path / "other") as store:
        Migration(deployment.store.backend, store.backend).run()
        yield Deployment(store)


@pytest.mark.parametrize("arrival", [upgraded, imported, migrated])
def test_a_plan_of_format_1_is_sealed_on_arrival_and_its_id_still_opens_it(deployment, tmp_path, arrival):
    old = of_format_1(deployment)
    with contextmanager(arrival)(deployment, tmp_path) as there:
        kim = there.user()
        for kept in (stored(there), json.dumps(kim.export())):
            assert [each in kept for each in (LOGIN["result"], SECRET, digest(LOGIN), "a" * 16)] == [True, *[False] * 3]
        assert restored(kim, old) == [LOGIN]
        assert restored(kim, plan(kim, [LOGIN, *lookups(1)], old)) == [LOGIN, *lookups(1)]
        assert kim.delete(f"{path(old)}?lineage=true") == {"plans": 2}
        assert stored(there) == ""


@pytest.mark.parametrize("sent_again", [[], [LOGIN]])
def test_a_plan_of_format_1_restores_and_the_next_one_seals_what_it_held(deployment, kim, sent_again):
    old = of_format_1(deployment)
    new = plan(kim, [*sent_again, *lookups(1)], old)
    assert restored(kim, old) == [LOGIN]
    kim.delete(path(old))
    assert restored(kim, new) == [LOGIN, *lookups(1)]
    assert SECRET not in stored(deployment)


def test_the_plan_that_the_first_release_stored_restores_by_its_id(deployment, kim):
    objects = json.loads((Path(__file__).parents[1] / "fixtures/format-1/bucket.json").read_bytes())
    for key, data in objects.items():
        deployment.store.backend.blobs.put(key, b64decode(data))
    [(lineage, name)] = [key.replace("plan-", "").split("/")[2:] for key in objects if "/plan-" in key]
    deployment.clock = deployment.service.clock = clock_of_that_day()
    assert kim.get(f"/plans/plan_{lineage}{name}")["exchanges"] == [
        {"id": "e1", "call": {"read": "a.txt"}, "result": "甲"}
    ]


def test_a_hosted_judge_is_shown_no_secret(deployment, kim):
    shown = []

    class Listens:
        def needed(self, task, exchanges):
            shown.extend(exchanges)
            return [1.0] * len(exchanges)

    deployment.models.exchange_judge = Listens()
    plan(kim, [LOGIN])
    assert [(LOGIN["result"] in each, SECRET in each) for each in shown] == [(True, False)]


def test_what_sealing_makes_too_large_to_export_is_refused(deployment, kim):
    large = LOGIN | {"result": {"password": "ab" * 1_600_000}}
    reply = kim.send("POST", "/plans", {"task": TASK, "exchanges": [large]})
    assert (reply.status, stored(deployment)) == (413, "")


WORDS = st.sampled_from(["password", "pin", "name", "value", "-p", "mysql", " is ", "=", '"', "\\", "😀", "\n", SECRET])
TEXTS = st.lists(WORDS, max_size=4).map("".join)
VALUES = st.recursive(
    TEXTS | st.integers() | st.none() | st.booleans() | st.just(1.5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3) | inner.map(json.dumps),
    max_leaves=8,
)


@settings(max_examples=300)
@given(VALUES)
def test_whatever_is_sealed_opens_as_it_was(value):
    seal, body = Seal("0" * 32), {"call": value}
    assert json.dumps(seal.opened(seal.closed(body))) == json.dumps(body)
