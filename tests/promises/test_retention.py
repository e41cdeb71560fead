"""What a policy has kept for long enough goes by itself, and nothing else does."""

from datetime import timedelta
from unittest.mock import patch

import pytest

from steadfact.local.stores import folder_store
from steadfact_core.usecases.operating.migrating import Migration
from steadfact_judge import Kind, Reading
from tests.support.api import Deployment
from tests.support.fakes import sure_of


def wait(site, days):
    site.clock.advance(days=days)
    site.sweep()


def test_nothing_expires_by_default(site):
    site.talk("My city is Leeds.")
    wait(site, 36_500)
    assert site.texts() == ["My city is Leeds."]


def test_a_message_goes_in_time_and_its_memory_outlives_it(any_site):
    site = any_site.restart("retain_messages: 30")
    site.kim.say("Lovely drizzle today. My city is Leeds. Just this once use haiku.", id="m")
    wait(site, 29)
    site.kim.say("Good evening.")
    assert len(site.texts()) == 2

    with patch.object(site.store.backend.log, "owners", side_effect=AssertionError("it scans the table")):
        wait(site, 2)

    assert site.texts() == ["Good evening."]
    assert not site.holding("drizzle")
    assert not site.holding("haiku")
    [hit] = site.kim.search("city", types=["memory"], filter={"conversation_id": "a"})
    assert (hit["text"], hit["message_ids"]) == ("My city is Leeds.", ["m"])
    assert site.container().user().export() == site.kim.export()


def test_users_who_were_stored_before_the_policy_are_reached_in_every_project(any_site):
    site = any_site
    keys = [site.first.key, site.first.add_key("other", project="shop")]
    users = [site.first.user(user_id, key) for key in keys for user_id in ("ann", "bo", "cy")]
    for user in users:
        user.say("Lovely drizzle today.")
    site.restart("retain_messages: 30")
    with patch("steadfact_core.usecases.operating.rounds._USERS_AT_ONCE", 2):
        for _ in range(4):
            site.sweep()
    assert all(user.export()["messages"] for user in users)
    wait(site, 31)
    assert not site.holding("drizzle")


def test_nobody_is_looked_at_until_something_of_theirs_is_due(site):
    site.restart("retain_messages: 30").talk("Hello.")
    site.sweep()
    for days, woken in [(29, False), (2, True), (100, False)]:
        site.clock.advance(days=days)
        site.first.sweep()
        assert site.first.refine_next() == woken
        site.sweep()


def test_a_shorter_or_a_renewed_policy_and_a_lost_queue_leave_nobody_out(site):
    site.restart("retain_messages: 300").talk("Lovely drizzle today.")
    wait(site, 40)
    site.restart("retain_messages: 30").first.sweep()
    wait(site.restart("retain_messages: 30"), 1)
    assert not site.holding("drizzle")

    site.restart("").talk("Lovely sleet today.")
    site.sweep()
    wait(site.restart("retain_messages: 30"), 31)
    assert not site.holding("sleet")


def test_a_message_that_arrives_too_old_is_refined_first(site):
    long_ago = (site.clock.now() - timedelta(days=400)).isoformat()
    site.restart("retain_messages: 30").kim.say("My city is Leeds.", at=long_ago)
    assert (site.texts(), site.kim.versions()) == ([], [[("My city is Leeds.", "active")]])


def test_a_memory_counts_from_when_it_was_last_stated_and_goes_with_its_sentences(site):
    site.restart("retain_memories: 30")
    site.talk("My city is Leeds. My pet is Quill. Good evening.", ("assistant", "Noted, Leeds."))
    site.kim.post("/memories", text="My car is Saab.", source="form", valid_from="2001-01-01T00:00:00Z", pinned=True)
    wait(site, 20)
    site.talk("My pet is still Quill.")
    assert len(site.kim.memories()) == 3
    wait(site, 11)
    assert site.kim.versions() == [[("My pet is Quill.", "active")]]
    assert site.texts()[0].endswith("█ My pet is Quill. Good evening.")
    assert not site.holding("Leeds")
    assert not site.holding("Saab")
    site.talk("My city is Leeds.")
    assert len(site.kim.memories()) == 2


def test_what_the_user_said_since_is_no_echo_of_an_expired_memory(site):
    site.restart("retain_memories: 30").talk("My city is Leeds.")
    wait(site, 20)
    site.talk("Is it raining in my city, Leeds?")
    wait(site, 11)
    assert (site.kim.memories(), site.texts()) == ([], ["Is it raining in my city, Leeds?"])


def outlived(site):
    site.restart("retain_messages: 30")
    site.talk("My city is Leeds.", "My pet is Quill.")
    site.talk("My car is Saab.", conversation="b")
    wait(site, 31)
    assert not site.texts()


def test_a_memory_that_has_outlived_its_message_can_be_moved_changed_and_forgotten(site):
    outlived(site)
    lee = site.first.user("lee")
    for page in site.kim.pages():
        lee.post("/import", **page)
    assert sorted(lee.versions()) == sorted(site.kim.versions())
    lee.delete()

    site.talk("My city is now York.", conversation="c")
    site.talk("Forget my city.", conversation="c")
    assert site.kim.post("/forget", conversation_id="a")["memories"] == 1
    assert site.kim.versions() == [[("My car is Saab.", "active")]]
    assert site.kim.post("/forget", before=site.clock.now().isoformat())["memories"] == 1
    assert not [place for word in ("Leeds", "York", "Quill", "Saab") for place in site.holding(word)]


def test_a_version_that_has_outlived_its_message_survives_the_one_that_lent_its_subject(site):
    site.restart("retain_messages: 30").talk("Always send reports by email.")
    site.clock.advance(days=2)
    between = site.clock.now().isoformat()
    site.judge.relations["Always send reports by email.", "Always send by Slack."] = "update"
    site.talk("Always send by Slack.")
    assert site.kim.versions()[0][1] == ("reports: Always send by Slack.", "active")
    wait(site, 31)
    site.kim.post("/forget", before=between)
    assert site.kim.versions() == [[("Always send by Slack.", "active")]]


def test_users_who_are_migrated_in_are_reached(site, tmp_path):
    wait(site.restart("retain_messages: 30"), 1)
    with folder_store(tmp_path / "other") as other:
        Deployment(other).user("lee").say("Lovely drizzle today.")
        Migration(other.backend, site.store.backend).run()
    wait(site, 31)
    assert not site.holding("drizzle")


def test_users_are_reached_whose_migration_was_stopped_at_its_very_end(site, tmp_path):
    site.restart("retain_messages: 30").sweep()
    with folder_store(tmp_path / "source") as source:
        Deployment(source, clock=site.clock).user("kim").say("Lovely drizzle today.")
        with patch.object(Migration, "_copy_keys", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
            Migration(source.backend, site.store.backend).run()
        assert Migration(source.backend, site.store.backend).run().copied == 0
    wait(site, 31)
    assert not site.texts()


def test_a_preview_names_no_expired_message_and_so_can_be_confirmed(site):
    site.restart("retain_messages: 30").kim.say("My city is Leeds.")
    wait(site, 31)
    preview = site.kim.post("/forget", query="Forget my city.")
    receipt = site.kim.post("/forget", memory_ids=preview["memory_ids"], message_ids=preview["message_ids"])
    assert receipt["memories"] == 1


@pytest.mark.parametrize(
    ("goes", "left"), [("Anouk", "She says my illness is lupus."), ("lupus", "My sister is Anouk.")]
)
def test_a_deleted_fact_leaves_the_memory_that_quoted_it_though_their_message_has_expired(site, goes, left):
    site.restart("retain_messages: 30")
    site.judge.readings["She says my illness is lupus."] = Reading(sure_of("fact", Kind), dependent=1.0)
    site.talk("My sister is Anouk. She says my illness is lupus.")
    first, second = sorted(site.kim.memories(), key=lambda memory: len(memory["versions"][0]["text"]))
    assert second["versions"][0]["text"] == "My sister is Anouk. → She says my illness is lupus."
    wait(site, 31)

    site.kim.delete(f"/memories/{(first if goes == 'Anouk' else second)['id']}")

    assert site.kim.versions() == [[(left, "active")]]
    assert not site.holding(goes)


def test_a_memory_that_was_kept_apart_leaves_no_copy_though_its_message_has_expired(site):
    site.restart("retain_messages: 30").talk("My pet is Rex.")
    site.talk("My pet is Tiddles.")
    second = site.kim.post(f"/memories/{site.kim.memories()[0]['id']}/resolve", version=2, accept=True, keep_both=True)
    wait(site, 31)

    site.kim.delete(f"/memories/{second['id']}")

    assert site.kim.versions() == [[("My pet is Rex.", "active")]]
    assert not site.holding("Tiddles")
