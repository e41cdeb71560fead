"""The console in headless Chromium, on the toy models, under a stage prefix as on AWS."""

import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from steadfact.local.gateway import Reply
from tests.support.api import Deployment
from tests.support.issuer import issuing, signed
from tests.support.serving import served

USER = "kim/张 #1?"
MARKUP = "<img src=x onerror=alert(1)>"


class Stage:
    """API Gateway's part: it serves under a path, and may lose the reply to a write that has been made."""

    def __init__(self, gateway, path):
        self.gateway, self.path = gateway, path
        self.instead_of_next_write = None
        self.write_keys = []

    def send(self, method, target, headers, body):
        inner = target.removeprefix(self.path) if target.startswith(f"{self.path}/") else "/"
        reply = self.gateway.send(method, inner, headers, body)
        if method != "GET" and not target.endswith(("/search", "/context")):
            self.write_keys.append(headers.get("IDEMPOTENCY-KEY"))
            reply, self.instead_of_next_write = self.instead_of_next_write or reply, None
        return reply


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
def stage(deployment, request):
    return Stage(deployment.gateway, getattr(request, "param", "/live"))


@pytest.fixture
def page(browser, stage):
    """At the entrance. A script error, a breach of the page's policy, a request elsewhere or a write without a key
    fails the test."""
    faults = []
    with served(stage) as url, browser.new_context() as context:
        page, root = context.new_page(), f"{url}{stage.path}/"
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(root) or faults.append(request.url))
        page.goto(f"{root}console")
        yield page
    assert faults == []
    assert all(stage.write_keys)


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


def add_setting(page, key, choices, value):
    page.get_by_text("Add a setting").click()
    page.get_by_label("Key").fill(key)
    page.get_by_label("Choices").fill(choices)
    page.get_by_label("Value").select_option(value)
    button(page, "Save setting").click()


def dispute(user, *subjects):
    for subject in subjects:
        user.say(f"My {subject} is old.")
        user.say(f"My {subject} is new.")


def held(user):
    return [text for memory in user.versions() for text, status in memory if status == "held"]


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
    for _ in ("Reject", "Keep both", "Accept"):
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
    add_setting(page, "report_channel", "email, Slack，fax", "email")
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


@pytest.mark.parametrize("stage", ["", "/memory/v2", "/console"], indirect=True)
def test_the_page_finds_the_api_under_any_path(page, user):
    user.say("My city is Leeds.")
    enter(page, user)
    expect(listed(page)).to_have_text(["My city is Leeds."])


class TestAnEndUsersToken:
    @pytest.fixture
    def deployment(self, local_store, monkeypatch):
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with issuing() as issuer:
            yield Deployment(local_store, jwt_issuer=issuer, jwt_audience="app")

    def test_it_opens_its_own_user_and_no_other_until_it_expires(self, page, user, deployment):
        issuer = deployment.service.settings.jwt_issuer
        token = signed({"iss": issuer, "aud": "app", "sub": USER, "exp": int(time.time()) + 600})
        enter(page, stranger := deployment.user("lee", token))
        expect(page.get_by_role("alert")).to_have_text(stranger.send("GET", "/memories").json["detail"])
        expect(page.locator("#workspace")).to_be_hidden()

        enter(page, deployment.user("me", token))
        say(page, "My city is Leeds.")
        assert user.versions() == [[("My city is Leeds.", "active")]]

        deployment.clock.advance(seconds=700)
        button(page, "Show").click()
        expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")


@pytest.mark.parametrize(("gap", "counted_as"), [(0, 2), (250, 2), (250, 1), (900, 2)])
def test_a_double_click_settles_one_card(page, user, gap, counted_as):
    dispute(user, "city", "club", "bank")
    enter(page, user)
    button(page, "Accept").first.click()
    page.wait_for_timeout(gap)
    page.mouse.down(click_count=counted_as)
    page.mouse.up(click_count=counted_as)
    expect(page.get_by_role("status")).to_have_text("Accepted.")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert held(user) == ["My city is new.", "My club is new."]


def test_keep_both_leaves_two_memories_in_use(page, user):
    user.say("Maybe my hobby is chess.")
    dispute(user, "dog")
    enter(page, user)
    expect(page.locator("#held > li")).to_have_count(2)
    button(page, "Keep both").click()  # the doubtful one has no rival, and so no such button
    expect(page.get_by_role("status")).to_have_text("Both are kept.")
    active = {text for memory in user.versions() for text, status in memory if status == "active"}
    assert active == {"My dog is old.", "My dog is new."}


def test_every_held_version_can_be_reached_on_a_phone(page, user):
    dispute(user, *(f"thing{number}" for number in range(12)))
    page.set_viewport_size({"width": 320, "height": 640})
    enter(page, user)
    expect(page.locator("#review-count")).to_have_text("12")
    button(page, "Show more to decide").click()
    expect(page.locator("#held > li")).to_have_count(12)
    expect(button(page, "Show more to decide")).to_be_hidden()

    oldest = page.locator("#held > li").last
    in_use, disputing = (each.bounding_box() for each in oldest.locator(".side").all())
    assert disputing["y"] >= in_use["y"] + in_use["height"]
    assert oldest.locator(".actions").evaluate("row => row.scrollWidth <= row.clientWidth")
    button(oldest, "Reject").click()
    expect(page.locator("#held > li")).to_have_count(11)


def test_a_card_whose_memory_was_deleted_elsewhere_goes(page, user):
    dispute(user, "city")
    enter(page, user)
    expect(button(page, "Accept")).to_be_visible()
    user.delete(f"/memories/{user.memories()[0]['id']}")
    button(page, "Accept").click()
    expect(page.get_by_role("status")).to_have_text("That memory has been deleted meanwhile.")
    expect(page.locator("#review")).to_be_hidden()


def test_a_key_in_use_is_replaced_only_on_request(page, user):
    enter(page, user)
    expect(page.get_by_text("Nothing is remembered yet.")).to_be_visible()
    user.post("/memories", text="Units: metric", source="app", key="units", choices=["metric", "imperial"])
    add_setting(page, "units", "SI, cgs", "SI")
    expect(page.get_by_role("alert")).to_contain_text("holds “Units: metric”, with the choices metric, imperial")
    assert [each["choices"] for each in user.memories()] == [["metric", "imperial"]]

    button(page, "Replace its choices and value").click()
    expect(page.locator("#settings button")).to_have_text(["SI", "cgs"])


def test_a_stale_page_does_not_bring_back_a_deleted_setting(page, user):
    memory = user.post("/memories", text="Units: metric", source="app", key="units", choices=["metric", "imperial"])
    enter(page, user)
    expect(button(page, "imperial")).to_be_visible()
    user.delete(f"/memories/{memory['id']}")
    button(page, "imperial").click()
    expect(page.get_by_role("status")).to_have_text("That setting has been deleted meanwhile.")
    expect(button(page, "imperial")).to_be_hidden()
    assert user.memories() == []


@pytest.mark.parametrize(
    ("status", "body", "shown"),
    [
        (502, b"<html>Bad Gateway</html>", "gave no proper answer (502)"),
        (502, b'{"message": "Internal server error"}', "gave no proper answer (502)"),
        (504, b"", "took too long to answer (504)"),
    ],
)
def test_a_lost_reply_is_explained_and_trying_again_counts_once(page, user, stage, status, body, shown):
    enter(page, user)
    stage.instead_of_next_write = Reply(status, [], body)
    page.get_by_label("Sentence").fill("My city is Leeds.")
    button(page, "Send").click()
    expect(page.get_by_role("alert")).to_have_text(f"The service {shown}. It is safe to try again.")

    say(page, "My city is Leeds.")
    assert len(user.export()["messages"]) == 1
    say(page, "My city is Leeds.")
    expect(page.locator("#turns li")).to_have_count(2)
    assert len(user.export()["messages"]) == 2


def test_a_pinned_memory_heads_the_profile_and_reaches_any_prompt(page, user):
    user.say(f"My badge is {MARKUP}")
    user.say("My city is Leeds.")
    enter(page, user)
    expect(page.locator("#profile dt")).to_have_text(["location", "other"])
    button(row(page, "badge"), "Pin").click()

    expect(page.locator("#profile > *")).to_have_text(
        ["pinned", f"My badge is {MARKUP}", "location", "My city is Leeds."]
    )
    page.get_by_label("Task", exact=True).fill("Renew a passport")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_contain_text("(pinned;")
