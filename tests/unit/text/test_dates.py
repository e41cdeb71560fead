import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadfact_core.text.dates import MAX_PHRASES, Dates, Mention, annotate, resolve

SHANGHAI = timezone(timedelta(hours=8))
WEDNESDAY = datetime(2025, 3, 5, 1, 30, tzinfo=SHANGHAI)  # still Tuesday in UTC


@pytest.mark.parametrize("text", ["I get my shopping delivered on Sunday evenings.", "We met on Friday nights."])
def test_a_recurring_time_of_day_is_no_date(text):
    assert resolve(text, WEDNESDAY) == Dates()


def test_a_rules_deadline_in_the_month_comes_round_again():
    text = "I want claims filed before the 20th."

    assert resolve(text, WEDNESDAY, is_a_rule=True) == Dates()
    assert resolve(text, WEDNESDAY).period_end.date() == date(2025, 3, 20)
    assert resolve("Use Slack until the 20th.", WEDNESDAY, is_a_rule=True).period_end.date() == date(2025, 3, 21)


@pytest.mark.parametrize(
    ("text", "is_period"),
    [
        ("Print this month's invoice.", False),
        ("这个月的发票打印出来。", False),
        ("Decline all this month's invitations.", True),
        ("这个月的邀请都推掉。", True),
    ],
)
def test_a_date_that_only_names_one_thing_is_no_period(text, is_period):
    assert (resolve(text, WEDNESDAY).period_end is not None) == is_period


def test_a_mention_has_its_span_and_days():
    assert resolve("I moved last month.", WEDNESDAY) == Dates((Mention((8, 18), date(2025, 2, 1), date(2025, 2, 28)),))


@pytest.mark.parametrize(
    ("phrase", "iso"),
    [
        ("yesterday", "2025-03-04"),
        ("last night", "2025-03-04"),
        ("the day after tomorrow", "2025-03-07"),
        ("last Friday", "2025-02-28"),
        ("last Tuesday", "2025-02-25"),
        ("last Wednesday", "2025-02-26"),
        ("this Wednesday", "2025-03-05"),
        ("this Friday", "2025-03-07"),
        ("next Monday", "2025-03-10"),
        ("next Sunday", "2025-03-16"),
        ("Friday next week", "2025-03-14"),
        ("this week", "2025-03-03/2025-03-09"),
        ("last weekend", "2025-03-01/2025-03-02"),
        ("next month", "2025-04"),
        ("next quarter", "2025-04-01/2025-06-30"),
        ("last May", "2024-05"),
        ("last March", "2024-03"),
        ("next March", "2026-03"),
        ("two years ago", "2023"),
        ("a couple of days ago", "2025-03-03"),
        ("I left on Monday", "2025-03-03"),
        ("I'm flying on Monday", "2025-03-10"),
        ("I will leave in three days", "2025-03-08"),
        ("昨天", "2025-03-04"),
        ("大前天", "2025-03-02"),
        ("下周三", "2025-03-12"),
        ("上礼拜天", "2025-03-02"),
        ("这周一", "2025-03-03"),
        ("这周", "2025-03-03/2025-03-09"),
        ("上个月", "2025-02"),
        ("前年", "2023"),
        ("两年前", "2023"),
        ("半年前", "2024-09"),
        ("二十一天后", "2025-03-26"),
        ("去年十二月", "2024-12"),
    ],
)
def test_a_relative_phrase_is_counted_from_the_speakers_day(phrase, iso):
    expected = f"{phrase} ({iso})" if phrase.isascii() else f"{phrase}（{iso}）"
    assert annotate(phrase, resolve(phrase, WEDNESDAY)) == expected


@pytest.mark.parametrize(
    "annotated",
    [
        "I adopted a dog yesterday (2025-03-04).",
        "Today's (2025-03-05) talk is tomorrow (2025-03-06).",
        "我昨天（2025-03-04）领养了狗。",
    ],
)
def test_a_date_is_never_annotated_twice(annotated):
    assert annotate(annotated, resolve(annotated, WEDNESDAY)) == annotated


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("No meetings this week.", "03-10"),
        ("Answer in French today.", "03-06"),
        ("I'm in Paris next week.", "03-17"),
        ("Use Slack until Friday.", "03-08"),
        ("Use Slack until Wednesday.", "03-06"),
        ("Send my weekly report by Slack until Friday.", "03-08"),
        ("I booked the room until Friday.", "03-08"),
        ("No calls before Friday.", "03-07"),
        ("No calls until next month.", "04-01"),
        ("No calls for the next two weeks.", "03-20"),
        ("I'm away for ten days.", "03-16"),
        ("My lease runs until August.", "09-01"),
        ("I'm on leave through March.", "04-01"),
        ("I'm on leave until March 20th.", "03-21"),
        ("I'm on leave until 2025-04-02.", "04-03"),
        ("Be brief for the rest of the month.", "04-01"),
        ("Be brief until the end of the month.", "04-01"),
        ("I'm away from next Monday to Thursday.", "03-14"),
        ("I'm away from March 10 to March 14.", "03-15"),
        ("Starting tomorrow, no sugar for a week.", "03-14"),
        ("I won't take calls this week.", "03-10"),
        ("I broke my leg, so no runs this week.", "03-10"),
        ("I'm in Denver till the 20th.", "03-21"),
        ("I'm in Denver till the 2nd.", "04-03"),
        ("No coffee until the blood test on Thursday.", "03-07"),
        ("這個月不要排加班。", "04-01"),
        ("十五号之前别发日报。", "03-16"),
        ("提醒停半个月。", "03-21"),
        ("这周不开会。", "03-10"),
        ("这周一直用英文回答。", "03-10"),
        ("月底前别安排出差。", "04-01"),
        ("月底前每天提醒我喝水。", "04-01"),
        ("接下来三天我在上海。", "03-09"),
        ("周五之前用邮件联系我。", "03-08"),
        ("我休假到3月20号。", "03-21"),
        ("下周一到周三我出差。", "03-13"),
    ],
)
def test_a_period_ends_at_the_speakers_midnight(text, end):
    assert resolve(text, WEDNESDAY).period_end == datetime.fromisoformat(f"2025-{end}T00:00+08:00")


def test_a_period_of_hours_ends_by_the_clock():
    assert resolve("No pings for the next two hours.", WEDNESDAY).period_end == WEDNESDAY + timedelta(hours=2)


@pytest.mark.parametrize(
    "text",
    [
        "I adopted a dog today.",
        "I moved to Cork this week.",
        "I was in Rome until Monday.",
        "From next week on, use Slack.",
        "Starting today, use Slack.",
        "As of Monday I lead the team.",
        "I'm moving to Berlin next month.",
        "Tomorrow is my birthday.",
        "我今天领养了一只狗。",
        "从下周开始用飞书。",
        "今天起不喝咖啡。",
        "我下个月搬去成都。",
    ],
)
def test_an_event_or_a_beginning_has_a_date_and_never_lapses(text):
    dates = resolve(text, WEDNESDAY)
    assert len(dates.mentions) == 1
    assert dates.period_end is None


@pytest.mark.parametrize(
    "text",
    [
        "I may need a second opinion; I sat on 3 boards in 2 cities.",
        "May and April are my sisters.",
        "I got this bracelet from May.",
        "I swim every Friday and on Mondays.",
        "Our standup is on Monday.",
        "I work Monday through Friday.",
        "I work from Monday to Friday.",
        "I teach from September to June every year.",
        "Always send invoices before Friday.",
        "We meet on the last Friday of the month.",
        "I met her in my last year at school.",
        "Wait for the next 0 hours.",
        "Wait for the next ſix hours.",
        "Keep logs for 30 days.",
        "I've been vegan for two years.",
        "I learned it in two weeks.",
        "Always show me tomorrow's weather.",
        "I read USA Today.",
        "Open notes/today.md.",
        "I'm off until February 30.",
        "我每周三晚上练书法。",
        "我周一到周五上班。",
        "每个月月底前交报告。",
        "我每年六月到九月在农场。",
        "我坐到2号线终点。",
        "I lived there until the 5th grade.",
        "我以前天天跑步。",
        "看一下周报，这周围很吵。",
        "我常去日本周边旅行。",
    ],
)
def test_recurring_days_and_lookalikes_are_not_dates(text):
    assert resolve(text, WEDNESDAY) == Dates()


def test_a_day_off_the_calendar_is_no_date():
    assert (
        resolve("No calls this year, next year or for the next 30 hours.", datetime(9999, 12, 31, tzinfo=UTC))
        == Dates()
    )


def test_only_so_many_phrases_are_read():
    assert len(resolve("yesterday " * 10_000, WEDNESDAY).mentions) == MAX_PHRASES


def test_reading_a_date_does_not_load_the_slow_date_library():
    script = (
        "import sys, datetime; from steadfact_core.text.dates import resolve;"
        "resolve('I swam last Friday.', datetime.datetime.now(datetime.UTC)); sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


PIECES = [
    "until ",
    "from ",
    "last ",
    "next ",
    "the 31st ",
    "May ",
    "Friday ",
    "999 years ago ",
    "for 0 days ",
    "I was ",
]
HAN_PIECES = [*"到前后半十两0月号年天周下个", "接下来", "１２"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES + HAN_PIECES), max_size=6).map("".join),
    st.datetimes(timezones=st.just(SHANGHAI)),
)
def test_days_run_forwards_and_no_period_ends_before_it_is_stated(text, said_at):
    dates = resolve(text, said_at)
    assert all(mention.first <= mention.last for mention in dates.mentions)
    assert dates.period_end is None or dates.period_end > said_at
