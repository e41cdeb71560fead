"""What the built-in signals archive, and what they leave."""

import json

import pytest

from steadfact_judge.planner import Exchange, Planner


def history(*pairs):
    return [Exchange(f"e{n}", call, result) for n, (call, result) in enumerate(pairs)]


def unneeded(*pairs):
    return Planner().plan("Finish the job.", history(*pairs)).reasons


SOURCE = "import os\n\ndef load_config():\n    return os.environ\n\ndef save_config():\n    pass"


@pytest.mark.parametrize(
    ("pairs", "reason"),
    [
        ([("ls src", "a.py"), ("ls  src", "a.py")], "Repeated by e1"),
        ([("fetch(url)", "Error: timed out"), ("fetch(url)", "hello")], "retry in e1"),
        ([("make", "exit code 2"), ("pwd", "/app"), ("make", "built")], "retry in e2"),
        ([("cat app/src/utlis.py", "No such file"), ("cat app/src/utils.py", "x = 1")], "retry in e1"),
        ([("pip install numpy", "ERROR: denied"), ("pip install numpy --user", "done")], "retry in e1"),
        ([({"tool": "stock"}, {"error": "busy"}), ({"tool": "stock"}, {"left": 4})], "retry in e1"),
        ([("查询库存(仓库=上海)", "错误：连接超时"), ("查询库存(仓库=上海)", "库存充足")], "retry in e1"),
        ([("read(a.ini)", "port=80"), ("write(a.ini, port=90)", "ok"), ("read(a.ini)", "port=90")], "Out of date: e2"),
        ([("job(7)", "job seven is queued now"), ("job(7)", "job seven is running now")], "Out of date: e1"),
        ([("head -4 app/config.py", SOURCE[:52]), ("cat app/config.py", SOURCE)], "also in e1"),
    ],
)
def test_an_exchange_that_a_later_one_replaces_goes_with_its_reason(pairs, reason):
    reasons = unneeded(*pairs)
    assert list(reasons) == ["e0"]
    assert reason in reasons["e0"]


@pytest.mark.parametrize(
    "pairs",
    [
        pytest.param([("weather(Oslo)", "rain"), ("ls", "a.py")], id="off topic"),
        pytest.param([("next_page()", "items: A1001, A1002"), ("next_page()", "items: A1003, A1004")], id="paging"),
        pytest.param([("roll()", "4"), ("roll()", "6")], id="chance"),
        pytest.param([("charge(card, 5)", "ok"), ("charge(card, 5)", "ok")], id="done twice"),
        pytest.param([("stop(a)", "ok"), ("stop(b)", "ok")], id="same answer"),
        pytest.param([("read(a.ini)", "port=80"), ("read(a.ini)", "Error: timed out")], id="the later one failed"),
        pytest.param([("read(a.ini)", "port=80"), ("edit(a.ini, 80, 90)", "ok")], id="the only view of a file"),
        pytest.param(
            [("mail the weekly report to bob", "Error: mailbox full"), ("mail the weekly report to ann", "sent")],
            id="success elsewhere",
        ),
        pytest.param([("poll()", {"error": None, "id": "A1001"}), ("poll()", {"id": "B2002"})], id="no error"),
        pytest.param([("head -4 old/config.py", SOURCE[:52]), ("cat app/config.py", SOURCE)], id="another file"),
    ],
)
def test_without_a_budget_the_unsure_stay(pairs):
    assert unneeded(*pairs) == {}


def kept(task, exchanges, room_for):
    budget = sum(exchange.size for exchange in exchanges if exchange.id in room_for) + 10
    return Planner().plan(task, exchanges, budget=budget)


@pytest.mark.parametrize("escaped", [False, True])
def test_chinese_that_bears_on_the_task_outlasts_newer_chinese_that_does_not(escaped):
    pairs = [
        ("查询政策", "退款政策：签收后七天内可以申请退款，运费由买家承担。"),
        ("查询天气", "北京明天多云转晴，最高气温二十度，适合出门散步。"),
        ("查询新闻", "本市地铁新线路今日开通，沿途共设十八座车站。"),
    ]
    exchanges = history(*((call, json.dumps({"text": text}, ensure_ascii=escaped)) for call, text in pairs))
    plan = kept("帮客户申请退款，并说明运费由谁承担", exchanges, {"e0"})
    assert plan.retained == ["e0"]
    assert plan.reasons["e1"] == "Over budget, and it has little bearing on the task."


def test_prose_that_bears_on_the_task_outlasts_noise_full_of_codes():
    policy = "Refunds are paid to the original card within five days. Shipping is refunded only for damaged goods. " * 3
    noise = [(f"metrics(shard={n})", " ".join(f"node{n}x{k:03}" for k in range(30))) for n in range(8)]
    exchanges = history(("policy(refunds)", policy), *noise)
    assert kept("Is shipping refunded for damaged goods?", exchanges, {"e0"}).retained == ["e0"]


def test_a_code_found_nowhere_else_outlasts_newer_copies_of_another():
    copies = [(f"parcel(view={view})", "parcel PX88123 is at the depot") for view in ("one", "two", "six")]
    exchanges = history(("parcel(locker)", "parcel locker opens with QK4471"), *copies)
    plan = kept("Help me collect my parcel.", exchanges, {"e0", "e3"})
    assert plan.retained == ["e0", "e3"]
    assert "in an exchange that stays" in plan.reasons["e1"]


def test_of_two_like_reads_the_one_that_an_edit_outdated_goes_first():
    exchanges = history(
        ("read(north.txt)", "the notes say keep left"),
        ("read(south.txt)", "the notes say keep west"),
    )
    exchanges.append(Exchange("e2", "edit(south.txt)", "ok", pinned=True))
    plan = kept("Tidy the notes.", exchanges, {"e0", "e2"})
    assert plan.reasons == {"e1": "Over budget, and e2 has since changed what it read."}


def test_an_excerpt_stays_when_what_contains_it_cannot():
    exchanges = history(("head -4 app/config.py", SOURCE[:52]), ("cat app/config.py", SOURCE + "\n# more" * 50))
    plan = kept("Fix load_config.", exchanges, {"e0"})
    assert plan.retained == ["e0"]
    assert "alone is larger" in plan.reasons["e1"]
