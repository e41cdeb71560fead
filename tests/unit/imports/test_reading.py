import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from steadfact.client import BadInput
from steadfact.client.steps import as_json
from steadfact.imports import files
from steadfact.imports.reading import read_file
from steadfact_core.schemas.fields import MAX_BODY_BYTES, MAX_MESSAGE_CHARS, MAX_MESSAGES

SAMPLES = Path(__file__).parents[2] / "fixtures" / "imports"
LINES = (SAMPLES / "messages.jsonl").read_text(encoding="utf-8")
ROWS = [json.loads(line) for line in LINES.splitlines()]
HELLO = {"role": "user", "content": "Hello"}
STORY = [
    ("user", "My city is Leeds.", "2025-03-14T09:00:00+00:00"),
    ("assistant", "Noted.", "2025-03-14T09:00:05.500000+00:00"),
    ("user", "My city is now York.", "2025-06-02T18:30:00+00:00"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="chat.json"):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_file(tmp_path / name)

    return read


def messages(contents):
    return [message for batch in contents.batches for message in batch.messages]


def said(contents):
    return [(each["role"], each["content"], each["chat_time"].isoformat()) for each in messages(contents)]


@pytest.mark.parametrize("sample", ["chatgpt.json", "claude.json"])
def test_an_assistants_export_gives_what_was_said_on_the_last_branch_oldest_first(sample):
    contents = read_file(SAMPLES / sample)
    assert said(contents) == STORY
    assert contents.left_out["messages on abandoned branches"] == 1


def test_a_zip_is_read_across_its_numbered_files(tmp_path):
    with ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("user.json", "{}")
        archive.writestr("__MACOSX/export/._conversations-000.json", b"\0\5")
        for number, chat in enumerate(json.loads((SAMPLES / "chatgpt.json").read_bytes())):
            archive.writestr(f"export/conversations-{number:03}.json", json.dumps([chat]))
    assert read_file(tmp_path / "export.zip") == read_file(SAMPLES / "chatgpt.json")


def test_a_zip_that_is_broken_foreign_or_huge_is_refused(tmp_path, read, monkeypatch):
    with pytest.raises(BadInput, match="cannot be unzipped"):
        read(b"PK\3\4", "cut.zip")
    with ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("notes.json", "[]")
    with pytest.raises(BadInput, match=r"no conversations\.json"):
        read_file(tmp_path / "other.zip")
    with ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("conversations.json", " " * 101)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    with pytest.raises(BadInput, match="more than 100 bytes"):
        read_file(tmp_path / "other.zip")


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
        [{**row, "id": number} for number, row in enumerate(ROWS)],
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved) == read_file(SAMPLES / "messages.jsonl")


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
        ('{"id": "c", "mapping": {"a": {"parent": "b"}, "b": {"parent": "a"}}}', "loop"),
        ('{"id": "c", "mapping": {"a": {"message": {}}}}', "mapping.a.message.author"),
        ('{"uuid": "c", "chat_messages": [{"uuid": "m"}]}', r"chat_messages\[0\].sender"),
        ('{"memories": [{"id": "m"}]}', r"memories\[0\].kind"),
        ('{"memories": [], "format": 2}', "format"),
        ('{"memories": [], "cursor": "more"}', "cut short"),
        ("[" * 200_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(read, last_line, cause):
    with pytest.raises(BadInput, match=rf"line [34]\b.*{cause}"):
        read(LINES + last_line)


def test_a_fault_in_a_list_is_at_its_items_line(read):
    with pytest.raises(BadInput, match="line 6: a message needs"):
        read([HELLO, {"role": "user"}])


def test_other_encodings_and_empty_files_are_refused(read):
    with pytest.raises(BadInput, match="line 2: this is not UTF-8"):
        read(LINES.encode("cp1252"))
    with pytest.raises(BadInput, match="is empty"):
        read("\n")


def test_ids_never_change_between_releases():
    ids = [messages(read_file(SAMPLES / name))[0]["id"] for name in ("messages.jsonl", "chatgpt.json", "claude.json")]
    assert ids == [
        "import_aeae901f3737dd13746d76894bc55ff5",
        "chatgpt_857becf15f7a27af4e5344482a5944c2",
        "claude_857becf15f7a27af4e5344482a5944c2",
    ]


def test_ids_outlast_renaming_and_growth_and_tell_repeats_apart(read):
    before, after = messages(read([HELLO, HELLO], "a.json")), messages(read([HELLO, HELLO, HELLO], "b.json"))
    assert after[:2] == before
    assert len({message["id"] for message in after}) == 3


def test_conversations_that_open_alike_stay_apart(read):
    assert read([{"messages": [HELLO]}, {"messages": [HELLO]}]).counts()["conversations"] == 2
    assert read(f"{json.dumps([HELLO])}\n" * 2).counts()["conversations"] == 2


def test_a_message_without_a_time_stays_beside_its_neighbours(read):
    texts = [{**HELLO, "content": text} for text in "abcd"]
    texts[1]["time"], texts[3]["time"] = "2025-01-01", "2025-01-02"
    assert [(text, time[:10]) for _, text, time in said(read(texts))] == [
        ("a", "2025-01-01"),
        ("b", "2025-01-01"),
        ("c", "2025-01-01"),
        ("d", "2025-01-02"),
    ]


def test_a_private_message_stays_private(read):
    contents = read([HELLO, {**HELLO, "agent_id": "coach", "visibility": "agent"}])
    assert [batch.options.get("visibility") for batch in contents.batches] == [None, "agent"]


def test_what_is_left_out_is_counted(read):
    parts = [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "Look"}]
    contents = read([{"role": "user", "content": parts, "when": "today"}, {"role": "ai", "content": None}])
    assert [message["content"] for message in messages(contents)] == ["Look"]
    assert contents.counts()["undated"] == 1
    assert contents.left_out == {
        "values of the unknown field 'when'": 1,
        "parts that are not text": 1,
        "messages with no text": 1,
    }


def test_half_an_emoji_does_not_stop_an_import(read):
    assert messages(read([{**HELLO, "content": "Hi \ud83d"}]))[0]["content"] == "Hi \ufffd"


def test_batches_keep_within_the_limits_and_lose_nothing(read):
    texts = [*map(str, range(MAX_MESSAGES + 1)), *["长" * MAX_MESSAGE_CHARS] * 22, "x" * (MAX_MESSAGE_CHARS + 1)]
    contents = read([{**HELLO, "content": text} for text in texts])
    assert "".join(message["content"] for message in messages(contents)) == "".join(texts)
    for batch in contents.batches:
        assert len(batch.messages) <= MAX_MESSAGES
        assert len(as_json(batch.messages).encode()) < MAX_BODY_BYTES / 3
    assert contents.batches[-1].options["infer"] is False
