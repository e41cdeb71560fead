"""The console in headless Chromium, on the toy models, under a stage prefix as on AWS."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.serving import served

USER = "kim/张 #1?"
MARKUP = "<img src=x onerror=alert(1)>"


class Stage:
    def __init__(self, gateway):
        self.gateway = gateway

    def send(self, method, target, *rest):
        return self.gateway.send(method, target.removeprefix("/live") if target.startswith("/live/") else "/", *rest)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the console's tests need `chromium` on PATH")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def user(deployment):
    return deployment.user(USER)


@pytest.fixture
def page(browser, deployment):
    """At the entrance. A script error, a breach of the page's policy or a request elsewhere fails the test."""
    faults = []
    with served(Stage(deployment.gateway)) as url, browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(f"{url}/live/") or faults.append(request.url))
        page.goto(f"{url}/live/console")
        yield page
    assert faults == []


def enter(page, user):
    page.get_by_label("Token").fill(user.key)
    page.get_by_label("User id").fill(user.id)
    page.keyboard.press("Enter")


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)


def row(page, text):
    return page.locator("#memories > li", has=page.locator(".summary", has_text=text))


def listed(page):
    return page.locator("#memories .summary .words")


def say(page, sentence):
    page.get_by_label("Sentence").fill(sentence)
    page.keyboard.press("Enter")
    expect(page.locator("#turns .words").last).to_have_text(sentence)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def test_the_token_is_checked_and_kept_nowhere(page, user, deployment):
    enter(page, deployment.user(USER, key="wrong"))
    expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    enter(page, user)
    expect(page.get_by_text("Nothing is remembered yet.")).to_be_visible()
    assert page.url.endswith("/live/console")
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert page.evaluate("sessionStorage.length") == 0
    button(page, "Switch user").click()
    expect(page.get_by_label("Token")).to_have_value("")


def test_sentences_are_decided_reviewed_and_shown_in_the_prompt(page, user):
    enter(page, user)
    for sentence in ("My city is Leeds.", "Is York nicer?", "My city is York.", "My city is Hull."):
        say(page, sentence)
    outcomes = ["Remembered", "Not remembered", "Held for review", "Held for review"]
    expect(page.locator("#turns .badge")).to_have_text(outcomes)
    expect(page.locator("#prompt")).to_contain_text("My city is Leeds.")

    newest = page.locator("#held > li").first
    expect(newest.locator(".words")).to_have_text(["My city is Leeds.", "My city is Hull."])
    button(newest, "Reject").press("Enter")
    expect(page.locator("#review-heading")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_contain_text("My city is York.")
    expect(page.locator("#review")).to_be_hidden()
    assert [status for _, status in user.versions()[0]] == ["superseded", "active", "rejected"]


def test_a_memory_shows_its_source_and_is_searched_edited_and_deleted(page, user):
    user.say("Hello 😀😀! My city is Leeds. My dog is Rex.", id="a/b?c")
    enter(page, user)
    button(row(page, "Leeds"), "Why").click()
    expect(page.locator("mark")).to_have_text("My city is Leeds.")

    button(row(page, "Rex"), "Delete").click()
    page.keyboard.press("Enter")  # on the safe answer
    assert len(user.memories()) == 2
    button(row(page, "Rex"), "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_role("status")).to_have_text("Deleted 1 version and 1 sentence.")
    assert "Rex" not in page.content()

    button(row(page, "Leeds"), "Edit").click()
    page.get_by_role("textbox", name="Memory").fill("My city is Bath.")
    user.say("My city is now York. My car is red.")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Meanwhile it has become “My city is now York.”")
    button(page, "Save").click()
    expect(listed(page)).to_have_text(["My city is Bath.", "My car is red."])

    page.get_by_label("Search memories").fill("red cars")
    expect(listed(page)).to_have_text(["My car is red."])


def test_a_setting_and_a_chat_change_one_memory(page, user, deployment):
    enter(page, user)
    page.get_by_text("Add a setting").click()
    page.get_by_label("Key").fill("report_channel")
    page.get_by_label("Choices").fill("email, Slack，fax")
    page.get_by_label("Value").select_option("email")
    button(page, "Save setting").click()
    setting = page.get_by_role("group", name="Report channel", exact=True)
    expect(setting.get_by_role("button", pressed=True)).to_have_text("email")
    button(setting, "fax").press("Space")
    expect(setting.get_by_role("button", name="fax", pressed=True)).to_be_focused()

    [memory] = user.memories()
    assert [version["value"] for version in memory["versions"]] == ["email", "fax"]
    deployment.models.judge.relations["Report channel: fax", "Always use Slack for my report channel."] = "update"
    say(page, "Always use Slack for my report channel.")
    expect(setting.get_by_role("button", pressed=True)).to_have_text("Slack")


def test_text_stays_text_and_fits_a_phone(page, user):
    text = f"My motto is {MARKUP}{'w' * 300}"
    user.say(text, conversation=MARKUP, name=MARKUP, tags=[MARKUP])
    user.post("/memories", text=f"Always {MARKUP}", source=MARKUP, key=MARKUP, title=MARKUP, choices=[MARKUP])
    page.set_viewport_size({"width": 320, "height": 640})
    enter(page, user)
    say(page, f"My motto is not {MARKUP}")
    button(row(page, "My motto"), "Why").click()
    expect(page.locator("mark").last).to_have_text(text)
    expect(page.locator("#held .words").first).to_have_text(text)
    expect(page.locator("img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
