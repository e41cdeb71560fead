import json

import pytest

from steadfact.client.steps import as_json
from steadfact_core.schemas.exports import PAGE_ITEMS, ImportPage
from steadfact_core.schemas.fields import MAX_BODY_BYTES
from tests.unit.imports.reading import SAMPLES, Read, sample

RECORDS = sample("mem0.json")["results"]
KIMS = ["Is allergic to peanuts", "Prefers a café table by the window"]


@pytest.mark.parametrize(
    "saved",
    [
        RECORDS,
        {"results": RECORDS},
        {"memories": RECORDS},
        [{"count": 3, "next": "?page=2", "results": RECORDS[:2]}, {"count": 3, "next": None, "results": RECORDS[2:]}],
        "\n".join(map(json.dumps, RECORDS)),
        RECORDS + RECORDS,
    ],
)
def test_each_record_goes_to_its_user_however_it_was_saved(read, saved):
    found = read(saved)
    assert found.texts == {"kim": KIMS, "lee": ["Lives in Hull"]}
    assert (found.shares, found.left_out) == (Read(SAMPLES / "mem0.json").shares, {})


def test_one_users_records_go_to_the_user_that_is_asked_for(read):
    assert read(RECORDS[:2]).texts == {"kim": KIMS}
    assert read(RECORDS[:2], user="kim2").texts == {"kim2": KIMS}
    assert read([{**each, "user_id": None} for each in RECORDS[:2]]).texts == {"me": KIMS}
    found = read(RECORDS, user="kim")
    assert (found.texts, found.left_out) == ({"kim": KIMS}, {"messages and memories of other people": 1})


def test_bad_records_and_missing_pages_are_reported(read):
    found = read({"count": 10, "next": "?page=2", "results": [{"memory": " "}, {"memory": "Has a cat \ud83d"}, None]})
    assert found.texts == {"me": ["Has a cat \ufffd"]}
    assert [fault.split(", ")[2][:10] for fault in found.unreadable] == ["results[0]", "results[2]"]
    assert found.left_out == {"records on pages of Mem0's that were not given": 7}
    assert found.share.counts()["undated"] == 1


def test_pages_keep_within_the_limits(read):
    texts = [*map(str, range(PAGE_ITEMS + 1)), *(f"{number}{'长' * 90_000}" for number in range(25))]
    found = read([{"memory": text} for text in texts])
    assert found.texts == {"me": texts}
    for page in map(as_json, found.share.pages):
        ImportPage.model_validate_json(page)
        assert len(page.encode()) < MAX_BODY_BYTES / 3
