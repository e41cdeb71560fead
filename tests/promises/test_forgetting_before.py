"""`POST /forget` with `before`."""

from datetime import timedelta


def days_ago(site, days):
    return (site.clock.now() - timedelta(days=days)).isoformat()


def test_all_that_was_said_earlier_goes_and_what_was_said_again_stays(either_site):
    site, kim = either_site, either_site.kim
    kim.say("My city is Leeds. My pet is Quill.", at=days_ago(site, 9))
    kim.say("My pet is still Quill.", at=days_ago(site, 2), conversation="b")

    receipt = kim.post("/forget", before=days_ago(site, 5))

    assert (receipt["messages"], receipt["memories"]) == (1, 1)
    assert kim.versions() == [[("My pet is still Quill.", "active")]]
    assert site.texts() == ["My pet is still Quill."]
    assert not site.holding("Leeds")


def test_a_written_memory_counts_from_when_it_was_written(site):
    site.kim.post("/memories", text="My car is Saab.", source="form")
    site.clock.advance(days=9)
    site.kim.post("/memories", text="My pet is Quill.", source="form", valid_from=days_ago(site, 900))
    site.kim.post("/forget", before=days_ago(site, 5))
    assert site.kim.versions() == [[("My pet is Quill.", "active")]]
    assert not site.holding("Saab")


def test_a_conversation_narrows_it(site):
    site.kim.say("My city is Leeds.", at=days_ago(site, 9))
    site.kim.say("My car is Saab.", at=days_ago(site, 9), conversation="b")
    site.kim.say("My pet is Quill.")
    site.kim.post("/forget", before=days_ago(site, 5), conversation_id="a")
    assert site.texts() == ["My car is Saab.", "My pet is Quill."]


def test_a_later_repeat_that_still_waits_is_admitted(site):
    site.kim.post("/memories", text="My city is Leeds.", source="form")
    site.clock.advance(days=9)
    site.kim.say("My city is Leeds.", mode="async")
    site.kim.post("/forget", before=days_ago(site, 5))
    site.drain()
    assert site.kim.versions() == [[("My city is Leeds.", "active")]]


def test_a_time_before_everything_deletes_nothing_and_a_bad_one_is_refused(site):
    site.kim.say("My city is Leeds.")
    assert site.kim.post("/forget", before="2001-01-01T00:00:00")["messages"] == 0
    for body in ({"before": "last week"}, {"before": 5}, {"before": days_ago(site, 0), "query": "my city"}):
        reply = site.kim.send("POST", "/forget", body)
        assert reply.status in (400, 422)
        assert "before" in reply.json["detail"]
    assert site.texts() == ["My city is Leeds."]
