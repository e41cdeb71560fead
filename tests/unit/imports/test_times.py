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
        "2025-03-04 17:00 (UTC+8)",
        "2025-03-04 05:30 (GMT-3:30)",
        "2025-03-04 01:00 (PST)",
        "Tue Mar 04 2025 17:00:00 GMT+0800 (CST)",
        "Tue Mar 04 11:00:00 +0200 2025",
        "2025年3月4日 下午5:00 (UTC+8)",
        "2025年3月4号 上午9:00",
        "2025-03-04 14.30 +05:30",
        "4. März 2025 09:00",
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


@pytest.mark.parametrize("written", ["2025-03-04 09:00 (CST)", "2025-03-04 09:00 (Beijing)", "2025-13-04", "yesterday"])
def test_nothing_that_is_unclear_is_read_as_something_else(written):
    with pytest.raises(ValueError, match="write it like"):
        read_time(written)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("晚上12:30", "05 00:30"),
        ("夜里2点", "05 02:00"),
        ("晚上11:59:30", "04 23:59"),
        ("晚上20:00", "04 20:00"),
        ("傍晚6：05", "04 18:05"),
        ("凌晨12:30", "04 00:30"),
        ("中午11:30", "04 11:30"),
        ("中午12:30", "04 12:30"),
        ("中午1点", "04 13:00"),
        ("下午三点半", "04 15:30"),
        ("15时5分", "04 15:05"),
        ("15时05分30秒", "04 15:05"),
        ("午後3:00", "04 15:00"),
    ],
)
def test_a_part_of_the_day_means_what_a_speaker_means(written, read):
    assert f"{read_time(f'2025年3月4日 {written}'):%d %H:%M}" == read
