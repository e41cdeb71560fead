"""The console's view of a whole project."""

# ruff: noqa: F811 - the fixtures are imported

from playwright.sync_api import expect

from steadfact_core.backends import Entry
from steadfact_core.domain.owners import Owner
from tests.e2e.test_console import MARKUP, USER, browser, button, dispute, held, listed, page, say, stage  # noqa: F401


def enter(page, key):
    page.get_by_label("Token").fill(key)
    page.keyboard.press("Enter")


def test_a_user_is_picked_from_the_list_and_nothing_of_them_stays_for_the_next(page, deployment):
    deployment.user(USER).say("My city is Leeds.")
    deployment.user(MARKUP).say("My pet is Rex.")
    deployment.store.backend.directory.put("users", Entry(Owner.of("default", "unnamed").key, 1))
    enter(page, deployment.key)
    expect(page.locator("#all-users-count")).to_have_text("3")
    expect(page.locator("#users > li").last).to_contain_text("first release")

    button(page, USER).click()
    expect(listed(page)).to_have_text(["My city is Leeds."])
    say(page, "My tea is green.")
    button(page, "Whole project").click()
    page.get_by_label("Find a user").fill("<IMG")
    expect(page.locator("#users > li")).to_have_text([MARKUP])
    button(page, MARKUP).click()

    expect(listed(page)).to_have_text(["My pet is Rex."])
    expect(page.locator("#workspace")).not_to_contain_text("green")


def test_one_queue_counts_and_settles_every_users_reviews(page, deployment):
    kim, lee = deployment.user(USER), deployment.user("lee")
    dispute(kim, "city")
    dispute(lee, "pet", "car")
    enter(page, deployment.key)
    expect(page.locator("#all-reviews-count")).to_have_text("3")

    button(page.locator("#queue > li", has_text="My city"), "Accept").click()

    expect(page.locator("#all-reviews-count")).to_have_text("2")
    assert (held(kim), len(held(lee))) == ([], 2)


def test_a_failed_task_shows_its_cause_and_is_retried(page, deployment, kim):
    deployment.models.judge.error = RuntimeError()
    error = kim.say("My city is Leeds.")["error"]
    deployment.models.judge.error = None
    enter(page, deployment.key)
    expect(page.locator("#failures")).to_contain_text(error)

    button(page, "Retry").click()

    expect(page.get_by_text("No task has failed.")).to_be_visible()
    deployment.drain()
    assert kim.versions() == [[("My city is Leeds.", "active")]]
