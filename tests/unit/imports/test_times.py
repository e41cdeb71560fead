from datetime import UTC, datetime

import pytest

from steadfact.imports.times import read_time


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-04T09:00:00Z",
        "2025-03-04 09:00",
        "2025-03-04T17:00:00+08:00",
        "2025/3/4 9:00",
        "2025.03.04 09:00:00",
        "20250304T090000Z",
        "2025年3月4日 09:00",
        "4 March 2025 09:00",
        "Mar 4, 2025, 9:00 AM",
        "Tue, 04 Mar 2025 09:00:00 GMT",
        "Tue Mar 04 2025 10:00:00 GMT+0100 (Central European Standard Time)",
        "2025-03-04 11:00 UTC+2",
        " 1741078800 ",
        1741078800,
        1741078800.0,
        1741078800000,
    ],
)
def test_each_spelling_of_a_time_reads_the_same(written):
    assert read_time(written) == datetime(2025, 3, 4, 9, tzinfo=UTC)


def test_the_speakers_offset_is_kept():
    assert read_time("2025-03-04T17:00:00+08:00").isoformat() == "2025-03-04T17:00:00+08:00"


def test_day_and_month_are_never_guessed():
    with pytest.raises(ValueError, match=r"'01/02/2025'.*--day-first"):
        read_time("01/02/2025")
    assert read_time("01/02/2025", day_first=True).month == 2
    assert read_time("01/02/2025", day_first=False).month == 1
    assert read_time("14/02/2025") == read_time("02/14/2025")
    assert read_time("2025-01-02", day_first=True).month == 1


@pytest.mark.parametrize(
    "written",
    ["09:00", "March 2025", "4 March", "14/02/25", "2025-03-04 09:00 CST", "soon", 45720, 1e30, True, {}, "9" * 5000],
)
def test_what_is_not_one_whole_time_is_refused(written):
    with pytest.raises(ValueError, match="2025-03-01T09:00:00"):
        read_time(written)
