import re

import pytest

from steadfact.client import BadInput
from tests.unit.imports.reading import SAMPLES, Read, sample

STORY = [
    ("user", "My city is Leeds.", "2025-03-14T09:00:00+00:00"),
    ("assistant", "Noted.", "2025-03-14T09:00:05.500000+00:00"),
    ("user", "My city is now York.", "2025-06-02T18:30:00+00:00"),
]


def chatgpt(*turns):
    """One branch, of (role, text, seconds)."""
    mapping = {
        str(number): {
            "parent": str(number - 1),
            "message": {"author": {"role": role}, "content": {"parts": [text]}, "create_time": 1.7e9 + seconds},
        }
        for number, (role, text, seconds) in enumerate(turns)
    }
    return {"id": "chat", "mapping": mapping}


def claude(account, *blocks):
    message = {"uuid": "m", "sender": "human", "content": blocks or [{"type": "text", "text": f"I am {account}."}]}
    return {"uuid": f"chat of {account}", "account": {"uuid": account}, "chat_messages": [message]}


@pytest.mark.parametrize("name", ["chatgpt.json", "claude.json"])
def test_an_export_gives_what_was_said_on_the_last_branch_oldest_first(name):
    found = Read(SAMPLES / name)
    assert found.said == STORY
    assert found.left_out["messages on abandoned branches"] == 1


def test_the_order_of_a_branch_wins_over_its_times(read):
    turns = [("assistant", "Fax?", 0), ("user", "No.", 10), ("assistant", "PDF?", 30), ("user", "Yes, always.", 5)]
    said = read([chatgpt(*turns)]).said
    assert [text for _, text, _ in said] == ["Fax?", "No.", "PDF?", "Yes, always."]
    assert said[3][2] == said[2][2]


@pytest.mark.parametrize(
    ("marker", "shown"),
    [
        ('entity|["restaurant","Bundobust",0]', "Bundobust"),
        ('entity|["place", "Caf\\u00e9 \\"Blå\\"", "Oslo"]', 'Café "Blå"'),
        ('product_entity|["turn0product1","Pixel 9"]', "Pixel 9"),
        ("url|the menu|turn0search0", "the menu"),
        ("cite|turn0search1|turn0search2", ""),
        ('image_group|{"query":["curry"]}', ""),
        ('entity|["cut sho', ""),
    ],
)
def test_a_marker_gives_way_to_what_chatgpt_showed(read, marker, shown):
    text = "Try \ue200" + marker.replace("|", "\ue202") + "\ue201!"
    assert read([chatgpt(("assistant", text, 0))]).texts == {"me": [f"Try {shown}!"]}


def test_a_voice_note_is_the_users_words(read):
    note = {"type": "voice_note", "title": "Diet", "text": "I am vegan."}
    assert read([claude("a", note)]).texts == {"me": ["I am vegan."]}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"id": "c", "mapping": None}, "mapping: "),
        ({"id": "c", "mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}}, "loop"),
        ({"id": "c", "mapping": {"a": {"message": {}}}}, "mapping.a.message.author"),
        ({"id": "c", "mapping": {}, "create_time": "soon"}, "cannot read the time"),
        ({"uuid": "c", "chat_messages": None}, "chat_messages: "),
        ({"uuid": "c", "chat_messages": [{"uuid": "m"}]}, r"chat_messages\[0\].sender"),
        ({"id": "c", "messages": None}, "messages are null"),
        ({"id": "c", "title": "No mapping"}, "no (conversation|export)"),
        (None, "no (conversation|export)"),
    ],
)
def test_a_bad_conversation_is_reported_and_costs_no_other(read, bad, cause):
    found = read([bad, *sample("chatgpt.json")])
    assert found.said == STORY
    [fault] = found.unreadable
    assert re.search(f"item 1: .*{cause}", fault)
    with pytest.raises(BadInput, match=cause):
        read([bad])


def test_each_account_of_a_team_is_a_person(read):
    team = [claude("a"), claude("b"), claude(None)]
    found = read(team)
    assert found.texts == {"a": ["I am a."], "b": ["I am b."]}
    assert found.left_out == {"messages and memories that name no person, beside others that do": 1}
    assert read(team, user="kim", person="b").texts == {"kim": ["I am b."]}
    assert read(team, user="a").texts == {"a": ["I am a."]}
    with pytest.raises(BadInput, match=r"2 people \(a, b\).*--person"):
        read(team, user="kim")
    with pytest.raises(BadInput, match="names nobody"):
        read(team, person="c")


def test_a_single_account_is_the_user(read):
    assert read([claude("a")]).texts == {"me": ["I am a."]}
    assert read([claude("a")], user="kim").texts == {"kim": ["I am a."]}


def test_claudes_manifest_says_what_to_fetch_and_keeps_its_links_private(read):
    links = [
        {"filename": f"{kind}-000.zip", "export_url": "https://x.test/k3y"} for kind in ("conversations", "memories")
    ]
    with pytest.raises(BadInput, match=r"export_url of conversations-000\.zip in a browser") as refusal:
        read({"data_files": links})
    assert "k3y" not in str(refusal.value)
