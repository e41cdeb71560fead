import pytest


def pages(user, listing):
    yield (page := user.get(listing))
    while page["cursor"]:
        yield (page := user.get(f"{listing}&cursor={page['cursor']}"))


def message(message_id, day):
    return {"id": message_id, "role": "user", "content": f"Hello {message_id}.", "chat_time": f"{day}T00:00:00Z"}


@pytest.mark.parametrize("limit", [1, 2, 5, 6])
def test_messages_come_in_the_order_said_and_equal_times_in_the_order_sent(kim, limit):
    kim.post("/messages", conversation_id="a", messages=[message(each, "2025-01-02") for each in "zyx"])
    kim.post("/messages", conversation_id="b", messages=[message("w", "2025-01-02"), message("old", "1960-01-01")])

    listed = list(pages(kim, f"/messages?limit={limit}"))

    assert [each["id"] for page in listed for each in page["messages"]] == ["old", "z", "y", "x", "w"]
    assert all(0 < len(page["messages"]) <= limit for page in listed)
    assert [each["id"] for page in pages(kim, "/messages?limit=1&conversation_id=b") for each in page["messages"]] == [
        "old",
        "w",
    ]


def test_deleting_what_was_listed_skips_nothing_on_the_next_page(kim):
    kim.say(" ".join(f"My item{number} is thing{number}." for number in range(7)))
    seen = []

    for page in pages(kim, "/memories?limit=2"):
        seen += [memory["id"] for memory in page["memories"]]
        kim.delete(f"/memories/{seen[-1]}")

    assert len(set(seen)) == len(seen) == 7


def test_memories_are_picked_by_status_and_key_before_the_limit(kim):
    kim.say("My city is Leeds. My fruit is quince.")
    kim.say("My fruit is pear.")
    keyed = kim.post("/memories", text="My theme is dark.", source="app", key="a,b c")

    [held] = kim.get("/memories?status=held&limit=1")["memories"]
    assert [each["status"] for each in held["versions"]] == ["active", "held"]
    assert kim.get("/memories?key=a,b+c&limit=1") == {"memories": [keyed], "cursor": None}


def test_an_export_is_the_same_in_pages_of_any_size(kim, requests, monkeypatch):
    kim.say("My city is Leeds.", id="gone")
    kim.post("/forget", message_ids=["gone"])
    whole = kim.export()

    monkeypatch.setattr("steadfact_core.usecases.moving.exporting.PAGE_ITEMS", 1)

    assert all(whole.values())
    assert kim.export() == whole
    assert len(list(kim.pages())) == sum(map(len, whole.values()))
