"""Replays, imports, queued work and the races around a deletion."""

from datetime import timedelta

import pytest

from steadfact_core.domain.errors import Unavailable
from steadfact_core.ledger.snapshots import pack
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.forgetting import deleting
from steadfact_judge import JudgeError

THEN = "2025-01-01T00:00:00Z"
BULK = [("tool", "~" * 90_000)] * 4


def throttle(*_):
    raise Unavailable("throttled")


@pytest.mark.parametrize(
    "replay",
    [
        {"content": "My hobby is finches.", "id": "m1"},
        {"content": "My hobby is finches.", "at": THEN},
        {"content": "MY HOBBY IS  FINCHES!", "id": "m2", "at": "2025-06-01T00:00:00Z"},
        {"content": "Hello again. My hobby is finches.", "at": THEN},
    ],
    ids=["same id", "same time", "other spelling", "within another message"],
)
def test_a_replay_brings_nothing_back(site, replay):
    site.kim.say("My hobby is finches.", id="m1", at=THEN)
    site.delete("finches")
    assert site.container().user("kim").say(**replay)["status"] == "completed"
    assert site.kim.memories() == site.holding("finches") == []


def test_a_message_that_went_in_two_deletions_is_not_stored_again(site):
    site.kim.say("My hobby is finches. Good night.", id="m1", at=THEN)
    site.delete("finches")
    site.kim.post("/forget", message_ids=["m1"])
    site.kim.say("My hobby is finches. Good night.", at=THEN)
    assert site.texts() == []


def test_what_is_said_again_after_the_deletion_is_remembered_afresh(site):
    site.kim.say("My hobby is finches.")
    site.delete("finches")
    site.kim.say("My hobby is finches.")
    assert site.kim.versions() == [[("My hobby is finches.", "active")]]


@pytest.mark.parametrize("is_refined", [True, False])
def test_an_import_of_an_earlier_export_brings_nothing_back(either_site, is_refined):
    site, kim = either_site, either_site.kim
    turns = ("My hobby is finches. My pet is Rex.", ("assistant", "Finches sing."), "My hobby is now parrots.")
    site.talk(*turns, mode="sync" if is_refined else "async")
    pages = list(kim.pages())
    site.drain()
    site.delete("finches")

    for page in pages:
        kim.call("POST", "/import", page)
    site.drain()

    assert site.holding("finches") == site.holding("parrots") == []
    assert kim.versions() == [[("My pet is Rex.", "active")]]


def test_work_queued_before_an_erasure_writes_nothing(either_site):
    site = either_site
    site.talk("My hobby is finches.", mode="async")
    assert site.holding("finches")
    site.kim.delete()
    site.sweep()
    assert site.holding("finches") == []
    assert not any(site.kim.export().values())


@pytest.mark.parametrize(
    "delete",
    [lambda user: user.delete(), lambda user: user.post("/forget", message_ids=["m1"])],
    ids=["erasure", "message"],
)
def test_a_judgement_under_way_during_a_deletion_is_thrown_away(either_site, before, delete):
    site, other = either_site, either_site.container().user("kim")
    site.kim.say("My hobby is finches.", id="m1", mode="async")
    before(site.judge, "read", lambda: delete(other))
    site.drain()
    assert site.kim.memories() == site.holding("finches") == []


def test_a_paraphrase_queued_before_the_deletion_holds_it_open_and_goes_with_it(either_site):
    site = either_site
    site.talk("My hobby is finches.")
    site.talk("My hobby is now parrots. My pet is Rex.", ("assistant", "Parrots talk."), mode="async")

    reply = site.delete("finches")

    assert (reply.status, reply.json["status"]) == (202, "running")
    assert site.kim.memories() == []
    site.drain()
    assert site.status(reply.json) == "completed"
    assert site.holding("finches") == site.holding("parrots") == []
    assert site.kim.versions() == [[("My pet is Rex.", "active")]]


def test_a_spoken_deletion_reaches_the_backlog_that_it_overtakes(site):
    site.kim.say("My hobby is finches. My pet is Rex.", at=THEN, mode="async")
    assert site.kim.say("Forget my hobby.")["status"] == "completed"
    assert site.holding("finches") == []
    assert site.kim.versions() == [[("My pet is Rex.", "active")]]


def test_retrying_a_task_that_failed_before_the_deletion_brings_nothing_back(site):
    site.talk("My hobby is finches.")
    site.judge.error = JudgeError("BACKEND")
    failed = site.talk("My hobby is still finches. My pet is Rex.")
    assert site.delete("finches").status == 200
    assert site.holding("finches") == []

    site.judge.error = None
    site.kim.post(f"/tasks/{failed['task_id']}/retry")
    site.drain()
    assert site.kim.versions() == [[("My pet is Rex.", "active")]]


@pytest.mark.parametrize("bulk", [[], BULK], ids=["item", "blob"])
def test_the_slower_of_two_scrubs_of_one_commit_restores_nothing(either_site, before, bulk):
    site, other = either_site, either_site.container().user("kim")
    site.talk("My hobby is finches. My pet is Rex. My city is Leeds.", *bulk)
    pet = site.kim.memories()[1]["id"]
    site.clock.meanwhile = lambda: None  # the loser of a race sleeps with its ledger open
    before(site.store.backend.log, "rewrite", lambda: other.delete(f"/memories/{pet}"))

    assert site.delete("finches").status == 200

    assert site.holding("finches") == site.holding("Rex") == []
    assert site.container().user("kim").versions() == [[("My city is Leeds.", "active")]]


def test_a_snapshot_and_a_blob_that_land_after_the_scrub_show_nothing_and_are_swept(either_site):
    site, ledger, blobs = either_site, either_site.first.service.ledger, either_site.store.backend.blobs
    site.talk("My hobby is finches.", *BULK)
    with ledger.open(site.owner) as opened:
        snapshot = pack(opened.fold)
    site.delete("finches")
    site.drain()

    ledger.snapshots.save(site.owner, snapshot)
    blobs.put(f"commits/{site.owner.key}/2-loser-0-a", b"My hobby is finches.")

    assert len(site.holding("finches")) == 3
    newcomer = site.container().user("kim")
    assert newcomer.memories() == []
    assert "finches" not in str(newcomer.search("finches"))
    site.sweep()
    assert site.holding("finches") == []


def test_a_reader_whose_blob_is_scrubbed_away_reads_the_commit_again(either_site, before):
    site = either_site
    site.talk("My hobby is finches. My pet is Rex.", *BULK)
    commits = site.first.service.ledger.commits
    before(site.store.backend.blobs, "get", lambda: site.delete("finches"))
    read = str(next(commits.read(site.owner, 0)).events[0])
    assert "Rex" in read
    assert "finches" not in read


def test_a_purge_that_is_interrupted_is_accepted_and_the_sweeper_finishes_it(site, before):
    site.talk("My hobby is finches.")
    before(site.store.backend.queue, "wake", throttle)
    before(site.store.backend.log, "rewrite", throttle)

    reply = site.delete("finches")

    assert reply.status == 202
    assert site.kim.memories() == site.texts() == []
    assert site.holding("finches")
    site.sweep()
    assert site.status(reply.json) == "completed"
    assert site.holding("finches") == []


def test_a_deletion_is_not_complete_while_an_earlier_one_holds_the_same_words(site):
    site.talk("My hobby is finches.", "Good night.")
    site.talk("My pet is Rex.", conversation="b", mode="async")
    assert site.delete("finches").status == 202

    task = site.kim.post("/forget", conversation_id="a")

    assert task["status"] == "running"
    site.drain()
    assert (site.status(task), site.holding("finches")) == ("completed", [])


def test_an_erasure_that_runs_out_of_time_stays_readable_and_spares_what_is_sent_next(site):
    site.talk("My hobby is finches.")
    site.talk("My city is Leeds.")
    now = site.clock.now()
    task = deleting.erase_user(Call(site.first.service, site.owner, now, now - timedelta(seconds=1))).model_dump()
    assert site.status(task) == "running"
    assert site.holding("Leeds")

    site.talk("My pet is Rex.")

    assert site.status(task) == "completed"
    assert site.holding("finches") == site.holding("Leeds") == []
    assert site.container().user("kim").versions() == [[("My pet is Rex.", "active")]]
