from datetime import date

import pytest

from steadfact_core.text.open_periods import awaited


@pytest.mark.parametrize(
    "sentence",
    [
        "No takeaways until payday.",
        "Until my exams are over, don't suggest parties.",
        "Hold my calls till I'm back from Lisbon.",
        "Use Slack until further notice.",
        "发工资之前别给我推荐外卖。",
        "考试结束前都不要安排聚会。",
        "报告先发飞书，直到项目上线。",
    ],
)
def test_an_event_ends_the_period(sentence):
    assert awaited(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Email this one.",
        "No calls until 3pm.",
        "Hold my calls until after lunch.",
        "Keep trying until the tests pass.",
        "Shorten the text until it fits.",
        "Hold this one until Sam replies.",
        "目前先用邮件。",
        "下午三点之前别打电话。",
        "一直重试，直到成功为止。",
    ],
)
def test_an_hour_or_the_end_of_a_task_opens_no_period(sentence):
    assert not awaited(sentence)


TUESDAY = date(2025, 3, 4)
PAYDAY, EXAMS, AWAY = (
    "No takeaways until payday.",
    "Until my exams are over, no parties.",
    "No calls till I'm back from Rome.",
)


@pytest.mark.parametrize(
    ("instruction", "news", "day"),
    [
        (PAYDAY, "It's payday!", 4),
        (PAYDAY, "I finally got paid today, so let's eat.", 4),
        (PAYDAY, "I got paid yesterday.", 3),
        (PAYDAY, "Payday is on Friday.", 7),
        (PAYDAY, "I get paid on the 25th of every month.", 25),
        (EXAMS, "My exams have finished.", 4),
        (EXAMS, "My exams end on 21 March.", 21),
        (AWAY, "I'm back.", 4),
        (AWAY, "I'm back from Rome tomorrow (2025-03-05).", 5),
        ("发工资之前别给我推荐外卖。", "今天终于发工资了！", 4),
        ("发工资之前别给我推荐外卖。", "我每个月15号发工资。", 15),
        ("考试结束前都不要安排聚会。", "考完试了。", 4),
        ("报告先发飞书，直到项目上线。", "项目下周一上线。", 10),
    ],
)
def test_a_clause_that_says_only_that_the_event_comes_gives_its_day(instruction, news, day):
    assert awaited(instruction).day_in(news, TUESDAY) == date(2025, 3, day)


@pytest.mark.parametrize(
    ("instruction", "talk"),
    [
        (PAYDAY, "Is it payday?"),
        (PAYDAY, "It isn't payday."),
        (PAYDAY, "I can't wait for payday."),
        (PAYDAY, "Sam got paid today."),
        (PAYDAY, "I get paid monthly."),
        (PAYDAY, PAYDAY),
        (EXAMS, "My exams are tomorrow."),
        (EXAMS, "I studied for my exams."),
        (EXAMS, "When my exams are over, I'll rest."),
        (EXAMS, "After my exams are over, I'll rest."),
        (AWAY, "I'm back from lunch."),
        (AWAY, "I'm in Rome."),
        ("发工资之前别给我推荐外卖。", "还没发工资。"),
        ("发工资之前别给我推荐外卖。", "发工资了吗"),
    ],
)
def test_other_talk_of_the_event_gives_none(instruction, talk):
    assert awaited(instruction).day_in(talk, TUESDAY) is None
