import pytest

from tests.support.routes import BODIES

[MESSAGE] = BODIES["POST /import"]["messages"]


@pytest.fixture
def lee(deployment):
    return deployment.user("lee")


def test_what_was_imported_is_recalled_and_can_be_forgotten_with_its_sentences(deployment, kim, lee):
    kim.say("My fruit is quince. My city is Leeds.", id="m1")
    lee.call("POST", "/import", kim.get("/export"))
    deployment.drain()
    [hit] = lee.post("/context", query="fruit")["items"]

    lee.delete(f"/memories/{hit['id']}")

    assert lee.get("/messages/m1")["content"] == f"{'█' * 19} My city is Leeds."
    assert kim.context("fruit") == ["My fruit is quince."]


def test_a_speakers_own_block_characters_are_not_taken_for_forgotten_ones(kim, lee):
    kim.say("My progress is ███ nearly done.")

    lee.call("POST", "/import", kim.get("/export"))

    assert lee.versions() == [[("My progress is ███ nearly done.", "active")]]


def test_an_import_is_redacted_like_anything_else(lee):
    lee.post("/import", messages=[MESSAGE | {"content": "My database password is plum-0000-fake."}])

    assert "plum" not in lee.send("GET", "/export").text


def test_the_source_of_an_imported_version_is_redacted_too(kim, lee):
    kim.say("My city is Leeds.")
    page = kim.get("/export")
    page["memories"][0]["versions"][0]["source"] = "postgres://bob:plum0000fake@db/crm"
    lee.call("POST", "/import", page)

    [version] = lee.memories()[0]["versions"]
    assert ("plum" in version["source"], version["source"].endswith("@db/crm")) == (False, True)


def test_a_page_with_one_conflict_stores_none_of_it(deployment, kim, requests, lee):
    lee.say("Something else.", id="m2")
    before = lee.export()

    assert lee.send("POST", "/import", kim.get("/export")).status == 409
    assert lee.export() == before


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"status": "active"}, "more than one active version"),
        ({"version": 1}, "repeats a version number"),
        ({"text": " "}, "blank text"),
        ({"text": "pwd=a1b2c3 " * 36_000}, "too long once its secrets are redacted"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_memory_that_breaks_a_rule_is_refused(kim, lee, change, named):
    kim.say("My fruit is quince.")
    kim.say("My fruit is pear.")
    page = kim.get("/export")
    page["memories"][0]["versions"][1] |= change

    reply = lee.send("POST", "/import", page)

    assert (reply.status, reply.json["detail"].startswith("memories[0]"), named in reply.text) == (400, True, True)
    assert not any(lee.export().values())
