import pytest

from steadfact.client import BadInput
from steadfact.imports import sources
from tests.unit.imports.reading import HELLO, SAMPLES, Read, sample, zipped

CHATS = sample("chatgpt.json")
LINES = (SAMPLES / "messages.jsonl").read_bytes()
EXPORT = {
    **{f"export/conversations-{number:03}.json": [chat] for number, chat in enumerate(CHATS)},
    "export/group_chats.json": {"chats": []},
    "export/memories.json": [{"conversations_memory": "A summary."}],
    "export/file-upload.json": [HELLO],
    "export/file-upload.zip": zipped({"conversations.json": [HELLO]}),
    "export/chat.html": "<html>",
    "__MACOSX/export/._conversations-000.json": b"\0\5",
}


@pytest.mark.parametrize("form", ["zip", "renamed zip", "zip in a zip", "folder", "zip in a folder"])
def test_an_export_reads_the_same_however_it_is_wrapped_and_the_rest_is_reported(save, form):
    wrap = {
        "zip": lambda: save(zipped(EXPORT), "export.zip"),
        "renamed zip": lambda: save(zipped(EXPORT), "download.json"),
        "zip in a zip": lambda: save(zipped({"Online Activity/Conversations.zip": zipped(EXPORT)}), "portal.zip"),
        "folder": lambda: next(iter([save(content, name) for name, content in EXPORT.items()])).parent,
        "zip in a folder": lambda: save(zipped(EXPORT), "downloads/export.zip").parent,
    }
    found = Read(wrap[form]())
    assert found.share == Read(SAMPLES / "chatgpt.json").share
    assert {what: count for what, count in found.left_out.items() if what.startswith("files")} == {
        "files named group_chats.json": 1,
        "files named memories.json": 1,
        "files named file-upload.json": 1,
        "files named file-upload.zip": 1,
        "files that are not JSON": 1,
    }


def test_a_zip_of_logs_is_read_whatever_their_names(read):
    found = read(zipped({"logs/March.JSONL": LINES, "logs/settings.json": {"theme": "dark"}}), "logs.zip")
    assert found.share == Read(SAMPLES / "messages.jsonl").share
    [fault] = found.unreadable
    assert "logs/settings.json" in fault


def test_an_exports_other_files_may_be_named_beside_it(save):
    summary, users = save([{"conversations_memory": "A."}], "memories.json"), save([{"uuid": "a"}], "users.json")
    found = Read(SAMPLES / "claude.json", summary, users)
    assert (len(found.messages), len(found.unreadable)) == (3, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\3\4", "other.zip cannot be unzipped"),
        (zipped({"inner.zip": b"PK\3\4"}), "inner.zip cannot be unzipped"),
        (zipped({"notes.txt": "Hello"}), r"no conversations\.json"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.json": [HELLO]})})})}), "no other JSON"),
        (zipped({"a.json": " " * 60, "b.zip": zipped({"b.json": " " * 60})}), "more than 100 bytes"),
    ],
    ids=["broken", "broken within", "foreign", "endless", "huge"],
)
def test_a_zip_that_cannot_be_used_is_refused(read, monkeypatch, content, cause):
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    with pytest.raises(BadInput, match=cause):
        read(content, "other.zip")
