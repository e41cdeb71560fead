"""What an application brings along: messages with pictures, and memories that have long been true."""

import pytest

PICTURE = "iVBORw0KGgoAAAANSUhEUg"


@pytest.mark.parametrize(
    ("part", "noted"),
    [
        ({"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}}, "[image]"),
        ({"type": "image", "source": {"type": "base64", "data": PICTURE}}, "[image]"),
        ({"type": "input_audio", "input_audio": {"data": PICTURE, "format": "wav"}}, "[audio]"),
        ({"type": "input_file", "file_data": PICTURE, "text": PICTURE}, "[file]"),
    ],
)
def test_media_are_noted_and_the_text_beside_them_is_remembered(kim, part, noted):
    kim.say([part, {"type": "text", "text": "My dog is Rex."}])
    kim.say([part])

    assert [each["content"] for each in kim.export()["messages"]] == [f"{noted}\nMy dog is Rex.", noted]
    assert kim.versions() == [[("My dog is Rex.", "active")]]


def write(user, text, since, **more):
    memory = user.post("/memories", text=text, source="crm", valid_from=f"{since}-01-01T00:00:00Z", **more)
    return [(each["text"], each["status"], each["valid_from"][:4]) for each in memory["versions"]]


def test_a_memory_holds_from_its_valid_from(kim):
    assert write(kim, "My city is Leeds.", 2020) == [("My city is Leeds.", "active", "2020")]
    found = [len(kim.search("city", as_of=f"{year}-06-01T00:00:00Z")) for year in (2019, 2020)]
    assert found == [0, 1]


def test_an_older_memory_takes_its_place_in_history(kim):
    write(kim, "My city is York.", 2022)
    assert write(kim, "My city is now Leeds.", 2020) == [
        ("My city is now Leeds.", "superseded", "2020"),
        ("My city is York.", "active", "2022"),
    ]


def test_a_write_to_a_key_comes_last_whatever_its_date(kim):
    write(kim, "Plan: free", 2020, key="plan")
    write(kim, "Plan: team", 2022, key="plan")
    assert write(kim, "Plan: pro", 2021, key="plan") == [
        ("Plan: free", "superseded", "2020"),
        ("Plan: team", "superseded", "2022"),
        ("Plan: pro", "active", "2022"),
    ]


def test_nothing_is_valid_from_the_future(kim):
    write(kim, "My city is Leeds.", 2999)
    [version] = kim.memories()[0]["versions"]
    assert version["valid_from"] == version["recorded_at"]
