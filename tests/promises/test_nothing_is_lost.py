"""Concurrent callers, and work that fails, dies or waits behind other work."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest

from steadfact.local.runtime import Runtime, local_settings
from steadfact_core.domain.errors import Unavailable
from steadfact_core.refinement.attempts import MAX_ATTEMPTS
from steadfact_core.refinement.worker import refine
from steadfact_core.usecases.remembering import intake
from steadfact_judge import JudgeError
from tests.promises.simulation.faults import Crash
from tests.support.api import User
from tests.support.fakes import ToyModels, WordEncoder

LONG_AGO = "2020-01-01T00:00:00Z"


def at_once(site, act, count=8):
    """Each caller has a container and a thread of its own, and all have read the ledger before any writes."""
    settings, log, ready = local_settings(), site.store.backend.log, Barrier(count)
    containers = [Runtime(site.store, settings, ToyModels(settings)) for _ in range(count)]
    append, first_writes = log.append, iter(range(count))

    def append_together(*given):
        if next(first_writes, None) is not None:
            ready.wait(timeout=60)
        return append(*given)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(count) as pool:
        patch.setattr(log, "append", append_together)
        return list(pool.map(act, containers, range(count)))


def kim_at(site, container):
    return User(container.gateway, site.first.key, "kim")


def take_a_turn(site, container, seconds=20):
    refine(container.service, site.owner, None, container.service.clock.now() + timedelta(seconds=seconds))


def failing_on(word, error, real):
    def call(texts):
        if any(word in text for text in texts):
            raise error
        return real(texts)

    return call


def throttle(*_):
    raise Unavailable("throttled")


def test_of_concurrent_edits_with_one_expected_version_exactly_one_wins(either_site):
    site = either_site
    site.talk("My city is Leeds.")
    path = f"/memories/{site.kim.memories()[0]['id']}"

    def edit(container, number):
        return kim_at(site, container).send("PATCH", path, {"text": f"City {number}.", "expected_version": 1}).status

    statuses = at_once(site, edit)

    assert sorted(statuses) == [200] + [409] * 7
    assert site.kim.versions() == [[("My city is Leeds.", "superseded"), (f"City {statuses.index(200)}.", "active")]]


@pytest.mark.parametrize("distinct", [8, 1], ids=["distinct ids", "one id"])
def test_concurrent_duplicates_and_concurrent_workers_make_one_memory(either_site, distinct):
    site = either_site
    tasks = at_once(site, lambda at, n: kim_at(site, at).say("My car is a van.", id=f"m{n % distinct}", mode="async"))
    at_once(site, lambda container, _: take_a_turn(site, container, seconds=600), count=3)

    [memory] = site.kim.memories()
    [version] = memory["versions"]
    assert sorted(source["message_id"] for source in version["sources"]) == [f"m{n}" for n in range(distinct)]
    assert len(site.texts()) == distinct
    assert set(map(site.status, tasks)) == {"completed"}


@pytest.mark.parametrize(
    ("error", "cause"),
    [(JudgeError("BACKEND"), "The judge failed"), (ValueError("cannot read hemlock"), "failed with ValueError")],
)
def test_a_poisoned_task_blocks_nobody_fails_visibly_and_can_be_retried(either_site, monkeypatch, error, cause):
    site, kim, lee = either_site, either_site.kim, either_site.first.user("lee")
    with monkeypatch.context() as patch:
        patch.setattr(site.judge, "read", failing_on("hemlock", error, site.judge.read))
        poisoned = kim.say("My tea is hemlock.", mode="async")
        kim.say("My pet is Rex.", mode="async")
        lee.say("My city is Leeds.", mode="async")
        site.drain()

    task = kim.get(f"/tasks/{poisoned['task_id']}")
    assert task["status"] == "failed"
    assert cause in task["error"]
    assert "hemlock" not in task["error"] + site.log.getvalue()
    assert kim.versions() + lee.versions() == [[("My pet is Rex.", "active")], [("My city is Leeds.", "active")]]

    kim.post(f"/tasks/{task['task_id']}/retry")
    site.drain()
    assert site.status(task) == "completed"
    assert kim.context("tea") == ["My tea is hemlock."]


def test_a_text_that_the_encoder_fails_on_holds_up_no_queue_and_no_other_vector(site, monkeypatch):
    encoder = site.first.models.encoder
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "encode", failing_on("hemlock", RuntimeError(), encoder.encode))
        task = site.talk(*[{"role": "tool", "content": text, "id": text} for text in ("oak", "hemlock", "elm")])
        take_a_turn(site, site.first)

    assert site.status(task) == "failed"
    with site.first.service.ledger.open(site.owner) as ledger:
        assert ledger.state.unembedded == {"hemlock"}
    site.sweep()
    with site.first.service.ledger.open(site.owner) as ledger:
        assert not ledger.state.has_work


def test_a_task_that_kills_its_worker_each_time_runs_out_of_attempts(either_site):
    site = either_site
    deadly, next_in_line = (site.kim.say(text, mode="async") for text in ("My tea is hemlock.", "My pet is Rex."))

    def start_a_worker():
        judge = (container := site.container()).models.judge
        judge.read = failing_on("hemlock", Crash, judge.read)
        take_a_turn(site, container)

    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(Crash):
            start_a_worker()
    start_a_worker()

    assert (site.status(deadly), site.status(next_in_line)) == ("failed", "completed")
    assert "stopped" in site.kim.get(f"/tasks/{deadly['task_id']}")["error"]


def test_a_task_that_only_runs_out_of_turns_never_fails(site):
    subjects = ["city", "pet", "car", "tea", "bank", "gym"]
    site.talk(*[f"My {each} is secret." for each in subjects])
    task = site.talk(*[f"Forget my {each}." for each in subjects], mode="async")
    for _ in range(3 * len(subjects)):
        take_a_turn(site, site.first, seconds=0)
    assert (site.status(task), site.kim.memories()) == ("completed", [])


def test_a_throttled_worker_carries_on_and_one_without_storage_gives_up(site, before, monkeypatch):
    task, log = site.kim.say("My pet is Rex.", mode="async"), site.store.backend.log
    site.clock.meanwhile = lambda: None
    with monkeypatch.context() as patch, pytest.raises(Unavailable):  # noqa: PT012
        patch.setattr(log, "append", throttle)
        take_a_turn(site, site.first)
    before(log, "append", throttle)
    take_a_turn(site, site.first)
    assert site.status(task) == "completed"


def test_a_stored_message_is_acknowledged_though_the_queue_and_the_next_read_fail(site, before):
    log = site.store.backend.log
    before(site.store.backend.queue, "wake", lambda: (before(log, "read", throttle), throttle()))
    task = site.kim.say("My pet is Rex.")
    assert task["status"] == "queued"
    site.sweep()
    assert site.status(task) == "completed"


def test_live_conversation_waits_for_no_more_than_one_slice_of_an_import(site, before):
    old = [{"role": "user", "content": f"Old remark number {n}.", "chat_time": LONG_AGO} for n in range(300)]
    site.talk(*old, mode="async")
    other, read, batches = site.container().user("kim"), site.judge.read, []
    site.judge.read = lambda texts: batches.append(texts) or read(texts)
    before(site.judge, "read", lambda: other.say("My pet is Rex.", mode="async"))

    site.drain()

    assert len(batches[0]) < 30
    assert batches[1] == ["My pet is Rex."]
    assert site.kim.post("/context", query="pet")["unrefined"] == 0


def test_an_import_yields_to_other_users_when_its_turn_is_over(site, before):
    old = [{"role": "user", "content": f"Old remark number {n}.", "chat_time": LONG_AGO} for n in range(300)]
    backlog, lee = site.talk(*old, mode="async"), site.first.user("lee")
    lee.say("My pet is Rex.", mode="async")
    before(site.judge, "read", lambda: site.clock.advance(seconds=site.first.service.settings.turn_seconds))

    assert site.first.refine_next() and site.first.refine_next()  # noqa: PT018

    assert (site.status(backlog), lee.context("pet")) == ("running", ["My pet is Rex."])


def test_a_full_backlog_refuses_more_history_and_still_takes_conversation(site, monkeypatch):
    monkeypatch.setattr(intake, "MAX_WAITING", 30)
    body = {"conversation_id": "a", "messages": [{"role": "user", "content": "Hello.", "chat_time": LONG_AGO}] * 30}
    assert [site.kim.send("POST", "/messages", body).status for _ in range(2)] == [202, 429]
    assert site.kim.say("My pet is Rex.")["status"] == "completed"


def test_work_ends_after_an_encoder_is_changed_and_changed_back(site):
    site.talk("My pet is Rex.")
    take_a_turn(site, site.container(models=ToyModels(local_settings(), encoder=WordEncoder("other"))), seconds=0)
    take_a_turn(site, site.first, seconds=0.001)
    with site.first.service.ledger.open(site.owner) as ledger:
        assert (ledger.state.encoder, ledger.state.has_work) == ("words", False)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:10],
        lambda data: data[:500],
        lambda data: data[:-10],
        lambda data: data.replace(b"My pet", b"My p\xfft"),
        lambda data: data.replace(b"Remark number 7", b"Remark numb\xffr 7"),
        lambda data: data.replace(b"Rex", b"Rey"),
    ],
    ids=[
        "empty",
        "no header",
        "half a state",
        "cut short",
        "a memory not UTF-8",
        "a message not UTF-8",
        "another letter",
    ],
)
def test_a_damaged_snapshot_is_passed_over(site, damage):
    site.talk("My pet is Rex.", *[f"Remark number {number}." for number in range(45)])
    blobs = site.store.backend.blobs
    keys = list(blobs.keys("snapshots/"))
    assert keys
    for key in keys:
        blobs.put(key, damage(blobs.get(key)))
    kim = site.container().user("kim")
    assert kim.search("Rex", types=["message"])[0]["text"] == "My pet is Rex."
    assert kim.export() == site.kim.export()
