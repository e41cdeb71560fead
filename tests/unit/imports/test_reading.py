import json

import pytest

from steadfact.client import BadInput
from steadfact.client.steps import as_json
from steadfact_core.schemas.fields import MAX_BODY_BYTES, MAX_MESSAGE_CHARS, MAX_MESSAGES
from tests.unit.imports.reading import HELLO, SAMPLES, Read

LINES = (SAMPLES / "messages.jsonl").read_text(encoding="utf-8")
ROWS = [json.loads(line) for line in LINES.splitlines()]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + LINES,
        LINES.replace("\n", "\r\n"),
        "\n" + LINES.replace("\n", "\n  \n"),
        LINES.rstrip(),
        LINES.encode("utf-16"),
        ROWS,
        {"messages": ROWS},
        [{"id": row["conversation_id"], "messages": [{**row, "conversation_id": None}]} for row in ROWS],
        LINES.replace('"chat_time"', '"createdAt"').replace('"content"', '"Text"').replace('"user"', '"Human"'),
        LINES.replace("2025-03-14T", "14 March 2025 "),
        LINES.replace('"assistant"', '"bot"'),
        LINES.replace('"chat_time"', '"date"').replace("T09", '", "time": "09').replace("T18", '", "time": "18'),
        LINES.replace("T18:30:00", '", "time": "6:30 PM').replace('"chat_time"', '"date"'),
        [{**row, "date": row["chat_time"][:10]} for row in ROWS],
        {"contents": [{**row, "content": None, "parts": [{"text": row["content"]}]} for row in ROWS]},
        [{**row, "content": None, "parts": [{"text": "Hmm.", "thought": True}, row["content"]]} for row in ROWS],
        [{**row, "parts": [{"type": "text", "text": row["content"]}]} for row in ROWS],
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        [{**row, "id": number} for number, row in enumerate(ROWS)],
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved).share == Read(SAMPLES / "messages.jsonl").share


@pytest.mark.parametrize(
    ("last_line", "cause"),
    [
        ('{"role": "user", "content": "cut', "not JSON"),
        ('{"role": "user"}', "needs a role and content"),
        ('{"role": "boss", "content": "x"}', "role: Input should be"),
        ('{"role": "user", "content": 7}', "content must be text"),
        ('{"role": "user", "content": "x", "time": "01/02/2025"}', "--day-first"),
        ('{"role": "user", "content": "x", "time": "1492-10-12"}', "must be from 1900"),
        ('{"role": "user", "content": "x", "text": "y"}', "content and text both"),
        ('{"role": "user", "content": "x", "visibility": "agent"}', "needs an agent_id"),
        ('{"messages": [{"role": "user", "content": "x"}, 3]}', r"messages\[1\]: .* JSON object"),
        ('{"messages": [{"user_id": "a", "role": "user", "text": "x"}, {"user_id": "b"}]}', "for one user"),
        ('[{"id": "a", "role": "user", "text": "x"}, {"id": "a", "role": "user", "text": "y"}]', "another message"),
        ('[{"role": "user", "content": "x"}', "not JSON"),
        ('{"memories": [{"id": "m"}]}', r"memories\[0\].kind"),
        ('{"memories": [], "format": 3}', "format"),
        ('{"memories": [], "cursor": "more"}', "cut short"),
        ("[" * 200_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(read, last_line, cause):
    with pytest.raises(BadInput, match=rf"line [34]\b.*{cause}"):
        read(LINES + last_line)


def test_a_fault_in_a_list_is_at_its_item(read):
    with pytest.raises(BadInput, match="item 2: a message needs"):
        read([HELLO, {"role": "user"}])


def test_other_encodings_and_empty_files_are_refused(read):
    with pytest.raises(BadInput, match="line 2: this is not UTF-8"):
        read(LINES.encode("cp1252"))
    with pytest.raises(BadInput, match="is empty"):
        read("\n")


def test_ids_never_change_between_releases():
    ids = [Read(SAMPLES / name).messages[0]["id"] for name in ("messages.jsonl", "chatgpt.json", "claude.json")]
    assert ids == [
        "import_aeae901f3737dd13746d76894bc55ff5",
        "chatgpt_857becf15f7a27af4e5344482a5944c2",
        "claude_857becf15f7a27af4e5344482a5944c2",
    ]


def test_ids_outlast_renaming_and_growth_and_tell_repeats_apart(read):
    before, after = read([HELLO, HELLO], "a.json").messages, read([HELLO, HELLO, HELLO], "b.json").messages
    assert after[:2] == before
    assert len({message["id"] for message in after}) == 3


def test_conversations_that_open_alike_stay_apart(read):
    assert read([{"messages": [HELLO]}, {"messages": [HELLO]}]).share.counts()["conversations"] == 2
    assert read(f"{json.dumps([HELLO])}\n" * 2).share.counts()["conversations"] == 2


def test_a_message_without_a_time_stays_beside_its_neighbours(read):
    texts = [{**HELLO, "content": text} for text in "abcd"]
    texts[1]["time"], texts[3]["time"] = "2025-01-01", "2025-01-02"
    assert [(text, time[:10]) for _, text, time in read(texts).said] == [
        ("a", "2025-01-01"),
        ("b", "2025-01-01"),
        ("c", "2025-01-01"),
        ("d", "2025-01-02"),
    ]


def test_a_private_message_stays_private(read):
    contents = read([HELLO, {**HELLO, "agent_id": "coach", "visibility": "agent"}])
    assert [batch.options.get("visibility") for batch in contents.share.batches] == [None, "agent"]


def test_what_is_left_out_is_counted(read):
    parts = [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "Look"}]
    contents = read([{"role": "user", "content": parts, "when": "today"}, {"role": "ai", "content": None}])
    assert [message["content"] for message in contents.messages] == ["Look"]
    assert contents.share.counts()["undated"] == 1
    assert contents.left_out == {
        "values of the unknown field 'when'": 1,
        "parts that are not text": 1,
        "messages with no text": 1,
    }


def test_half_an_emoji_does_not_stop_an_import(read):
    assert read([{**HELLO, "content": "Hi \ud83d"}]).messages[0]["content"] == "Hi \ufffd"


def test_batches_keep_within_the_limits_and_lose_nothing(read):
    texts = [*map(str, range(MAX_MESSAGES + 1)), *["长" * MAX_MESSAGE_CHARS] * 22, "x" * (MAX_MESSAGE_CHARS + 1)]
    contents = read([{**HELLO, "content": text} for text in texts])
    assert "".join(message["content"] for message in contents.messages) == "".join(texts)
    for batch in contents.share.batches:
        assert len(batch.messages) <= MAX_MESSAGES
        assert len(as_json(batch.messages).encode()) < MAX_BODY_BYTES / 3
    assert contents.share.batches[-1].options["infer"] is False


def test_an_id_may_return_in_another_conversation(read):
    chats = [{"id": name, "messages": [{**HELLO, "id": "m1", "content": text}]} for name, text in ("ax", "bx", "cy")]
    assert read(chats).texts == {"me": ["x", "x", "y"]}


def test_files_read_together_as_they_do_apart_and_an_overlap_counts_once(save):
    first, second = save([HELLO, HELLO], "a.json"), save(ROWS, "b.json")
    assert Read(first, second, first).messages == Read(second).messages + Read(first).messages


def test_files_of_different_users_stay_apart(save):
    files = [save([{**HELLO, "content": user, "user_id": user}], f"{user}.json") for user in ("kim", "lee")]
    assert Read(*files).texts == {"kim": ["kim"], "lee": ["lee"]}
    assert Read(files[0]).texts == {"me": ["kim"]}
