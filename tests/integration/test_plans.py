import json
import re
import zlib
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote

import pytest

from steadfact_core.domain.errors import Unavailable
from steadfact_core.plans.records import LIFETIME, RENEW_AFTER
from steadfact_core.usecases.planning.stored import sweep_plans

TASK = "Find the parcel."


def lookups(count, size=90):
    return [
        {"id": f"e{n}", "call": f"look({n:04})", "result": f"found item_{n:04}".ljust(size, ".")} for n in range(count)
    ]


def chat(count):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": TASK}]
    for each in lookups(count, size=900):
        call = {"id": each["id"], "type": "function", "function": {"name": "look", "arguments": "{}"}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": each["id"], "content": each["result"]})
    return messages


def plan(user, exchanges, after=None, **more):
    return user.post("/plans", task=TASK, exchanges=exchanges, previous_plan_id=after and after["plan_id"], **more)


def path(made):
    return f"/plans/{made['plan_id']}"


def restored(user, made, part="exchanges"):
    pages = [user.get(path(made))]
    while pages[-1]["cursor"]:
        pages.append(user.get(f"{path(made)}?cursor={pages[-1]['cursor']}"))
    return [item for page in pages for item in page[part]]


def stored(deployment):
    blobs = deployment.store.backend.blobs
    return "".join(zlib.decompress(blobs.get(key)).decode() for key in blobs.keys("plans/"))


def test_a_plan_fits_its_budget_restores_everything_and_can_be_deleted(either_deployment):
    kim, exchanges = either_deployment.user(), lookups(120)
    made = plan(kim, exchanges, max_chars=1050)
    assert (len(made["retained"]), len(made["archived"]), made["over_budget"]) == (10, 110, False)
    assert list(made["reason"]) == made["archived"]
    assert restored(kim, made) == exchanges
    assert kim.get(f"{path(made)}/exchanges/e7") == exchanges[7]
    assert kim.export()["memories"] == kim.export()["messages"] == []

    assert kim.delete(path(made)) == {"plans": 1}
    assert [kim.send(method, path(made)).status for method in ("GET", "DELETE")] == [404, 404]
    assert stored(either_deployment) == ""


@pytest.mark.parametrize(
    "value",
    [
        "",
        False,
        [None, 1.0, 0.1, -0.0, 10**40],
        {"z": None, "_salt": {"_sample": 1}, "a": "password=plum-0000-fake"},
        [{"type": "thinking", "thinking": "", "signature": "sig "}, "你好 😀\x00\u2028\\n"],
    ],
)
def test_any_json_comes_back_unaltered(kim, value):
    exchange = {"id": "a/b #%你", "call": value, "result": value, "pinned": True}
    made = plan(kim, [exchange], max_chars=0)
    assert json.dumps(restored(kim, made)) == json.dumps([exchange])
    assert json.dumps(kim.get(f"{path(made)}/exchanges/{quote(exchange['id'], safe='')}")) == json.dumps(exchange)


@pytest.mark.parametrize(("mode", "archived"), [("off", 0), ("shadow", 2)])
def test_only_enforce_stores(deployment, kim, mode, archived):
    made = plan(kim, lookups(3), max_chars=100, mode=mode)
    assert (made["plan_id"], len(made["archived"]), stored(deployment)) == (None, archived, "")
    assert kim.post("/plans", messages=chat(5), format="openai-chat", max_chars=0, mode=mode)["messages"] == chat(5)


def test_a_plan_belongs_to_its_user(deployment, kim):
    made, lee = plan(kim, lookups(2)), deployment.user("lee")
    assert lee.send("GET", path(made)).status == lee.send("GET", f"{path(made)}/exchanges/e0").status == 404
    assert lee.send("DELETE", path(made)).status == lee.send("DELETE", f"{path(made)}?lineage=true").status == 404
    assert (
        lee.send("POST", "/plans", {"task": TASK, "exchanges": [], "previous_plan_id": made["plan_id"]}).status == 404
    )
    assert kim.send("GET", "/plans/None").status == kim.send("GET", f"{path(made)}/exchanges/e9").status == 404
    assert restored(kim, made) == lookups(2)


@pytest.mark.parametrize("fails_on", ["/pack-", "/plan-"])
def test_if_storing_fails_all_are_retained_and_the_reply_says_why(deployment, kim, monkeypatch, fails_on):
    put = deployment.store.backend.blobs.put

    def failing(key, data):
        if fails_on in key:
            raise Unavailable("the disk is full")
        put(key, data)

    monkeypatch.setattr(deployment.store.backend.blobs, "put", failing)
    made = kim.post("/plans", messages=chat(5), format="openai-chat", max_chars=10)
    assert (made["plan_id"], made["error"], made["archived"], made["messages"]) == (None, "STORAGE", [], chat(5))

    deployment.clock.advance(days=RENEW_AFTER.days)
    sweep_plans(deployment.service)
    assert stored(deployment) == ""


def test_if_the_judge_fails_all_are_retained_and_the_reply_says_why(deployment, kim):
    class Broken:
        def needed(self, task, exchanges):
            raise TimeoutError

    deployment.models.exchange_judge = Broken()
    made = plan(kim, lookups(3), max_chars=10)
    assert (made["error"], made["archived"], made["over_budget"]) == ("TIMEOUT", [], True)
    assert restored(kim, made) == lookups(3)


def test_a_budget_may_be_in_the_callers_own_unit(kim):
    exchanges = [each | {"cost": cost} for each, cost in zip(lookups(3), (2, 50, 3), strict=True)]
    made = plan(kim, exchanges, max_cost=5)
    assert (made["archived"], restored(kim, made)) == (["e1"], exchanges)


def test_replanning_stores_each_exchange_once_and_restores_the_whole(deployment, kim):
    exchanges, made = lookups(12), None
    for count in range(3, 13, 3):
        sent = [each for each in exchanges[:count] if not made or each["id"] not in made["archived"]]
        made = plan(kim, sent, made, max_chars=400)
        assert restored(kim, made) == exchanges[:count]
    assert restored(kim, plan(kim, [each | {"pinned": True} for each in exchanges], made))[0]["pinned"]
    assert [stored(deployment).count(each["result"]) for each in exchanges] == [1] * 12


@pytest.mark.parametrize("placeholders", [False, True])
def test_an_agent_loop_sends_back_what_it_got_and_loses_nothing(deployment, kim, placeholders):
    whole, made = chat(8), {"plan_id": None, "messages": chat(0)}
    for start in range(2, len(whole), 2):
        made = kim.post(
            "/plans",
            messages=made["messages"] + whole[start : start + 2],
            format="openai-chat",
            max_chars=4500,
            placeholders=placeholders,
            previous_plan_id=made["plan_id"],
        )
    gone = made["archived"][0]
    assert (made["fetch_tool"]["function"]["name"] in json.dumps(made["messages"])) == placeholders
    assert len(json.dumps(made["messages"][2:], separators=(",", ":"))) <= 4500
    assert restored(kim, made, "messages") == whole
    fetched = kim.get(f"{path(made)}/exchanges/{gone}")
    assert fetched["call"] + fetched["result"] == [each for each in whole if f'"{gone}"' in json.dumps(each)]
    assert stored(deployment).count("found item_") == 8


def test_deleting_one_plan_takes_only_what_no_other_holds(deployment, kim):
    messages = chat(3)
    first = kim.post("/plans", messages=[*messages, {"role": "user", "content": "oboe"}], format="openai-chat")
    edited = [*messages, {"role": "user", "content": "flute"}]
    second = kim.post("/plans", messages=edited, format="openai-chat", previous_plan_id=first["plan_id"])
    kim.delete(path(first))
    assert restored(kim, second, "messages") == edited
    assert "oboe" not in stored(deployment)
    kim.delete(path(second))
    assert stored(deployment) == ""


def test_a_whole_lineage_goes_in_one_request(kim):
    first, other = plan(kim, lookups(1)), plan(kim, lookups(1))
    second = plan(kim, lookups(2), first)
    assert kim.delete(f"{path(second)}?lineage=true") == {"plans": 2}
    assert [kim.send("GET", path(each)).status for each in (first, second, other)] == [404, 404, 200]


def test_a_deletion_cut_short_is_finished_by_the_next(deployment, kim, monkeypatch):
    made = plan(kim, lookups(2))

    def failing(keys):
        raise Unavailable("the disk is busy")

    with monkeypatch.context() as patch:
        patch.setattr(deployment.store.backend.blobs, "delete", failing)
        assert kim.send("DELETE", path(made)).status == 503
    kim.send("DELETE", path(made))
    assert stored(deployment) == ""


def test_a_plan_whose_predecessor_is_deleted_meanwhile_is_refused_not_broken(deployment, kim):
    first = plan(kim, lookups(2))

    class Interrupts:
        def needed(self, task, exchanges):
            kim.delete(path(first))
            return [0.0] * len(exchanges)

    deployment.models.exchange_judge = Interrupts()
    reply = kim.send("POST", "/plans", {"task": TASK, "exchanges": lookups(3), "previous_plan_id": first["plan_id"]})
    assert (reply.status, stored(deployment)) == (404, "")


def test_a_plan_expires_and_a_later_one_outlives_it(deployment, kim):
    first = plan(kim, lookups(2))
    deployment.clock.advance(days=20)
    second = plan(kim, lookups(3)[2:], first)
    deployment.clock.advance(days=10)
    assert kim.send("GET", path(first)).status == 404
    assert sweep_plans(deployment.service) == 1
    assert restored(kim, second) == lookups(3)
    deployment.clock.advance(days=20)
    assert (sweep_plans(deployment.service), stored(deployment)) == (1, "")


def test_the_buckets_lifecycle_rule_never_takes_what_a_live_plan_needs(deployment, kim, monkeypatch):
    blobs, written = deployment.store.backend.blobs, {}
    put = blobs.put
    monkeypatch.setattr(blobs, "put", lambda key, data: (put(key, data), written.update({key: deployment.clock.now()})))
    rule = timedelta(days=lifecycle_days())
    assert rule >= LIFETIME + RENEW_AFTER

    made = None
    for count in range(1, 13):
        made = plan(kim, lookups(count)[-1:], made)
        deployment.clock.advance(days=4)
    deployment.clock.advance(days=25.9)
    blobs.delete([key for key, at in written.items() if at + rule <= deployment.clock.now()])
    assert restored(kim, made) == lookups(12)


def lifecycle_days():
    template = (Path(__file__).parents[2] / "template.yaml").read_text()
    return int(re.search(r"Prefix: plans/,\s+ExpirationInDays: (\d+)", template)[1])


def test_an_idempotency_key_repeats_the_first_reply(deployment, kim):
    body, key = {"messages": chat(5), "format": "openai-chat", "max_chars": 3000}, {"Idempotency-Key": "k"}
    first, before = kim.call("POST", "/plans", body, key), stored(deployment)
    deployment.clock.advance(days=0.5)
    assert (kim.call("POST", "/plans", body, key), stored(deployment)) == (first, before)
    assert kim.send("POST", "/plans", body | {"max_chars": 1}, key).status == 409
    assert deployment.user("lee").call("POST", "/plans", body, key)["plan_id"] != first["plan_id"]


def test_erasing_a_user_counts_and_takes_their_plans_alone(deployment, kim):
    lee = deployment.user("lee")
    theirs, mine = plan(lee, lookups(1)), plan(kim, lookups(3), plan(kim, lookups(2)))
    assert kim.delete()["plans"] == 2
    assert kim.send("GET", path(mine)).status == 404
    assert "item_0001" not in stored(deployment)
    assert restored(lee, theirs) == lookups(1)


def test_a_history_larger_than_one_reply_is_restored_and_exported_in_pages(deployment, kim):
    exchanges, made = lookups(3, size=2_500_000), None
    for exchange in exchanges:
        made = plan(kim, [exchange | {"pinned": True}], made)
    assert kim.get(path(made))["cursor"]
    assert kim.send("GET", f"{path(made)}?cursor=9").status == 400

    lee = deployment.user("lee")
    pages = list(kim.pages())
    assert [sum(lee.post("/import", **page)["plans"] for page in pages) for _ in range(2)] == [3, 0]
    kim.delete()
    assert [each["result"] for each in restored(lee, made)] == [each["result"] for each in exchanges]


@pytest.mark.parametrize("change", [{"lineage": "../../other"}, {"format": 3}, {"bodies": {"0": {"id": "x"}}}])
def test_an_altered_export_is_refused(deployment, kim, change):
    plan(kim, lookups(1))
    reply = deployment.user("lee").send("POST", "/import", {"plans": [kim.export()["plans"][0] | change]})
    assert (reply.status, "plans[0]" in reply.json["detail"]) == (400, True)


def test_a_history_that_contradicts_the_previous_plan_is_a_conflict(kim):
    exchanges = {"task": TASK, "previous_plan_id": plan(kim, lookups(1))["plan_id"]}
    transcript = {"format": "openai-chat"}
    transcript["previous_plan_id"] = kim.post("/plans", messages=chat(2), **transcript)["plan_id"]
    for body, named in [
        (exchanges | {"exchanges": lookups(1, size=20)}, "exchanges[0].id"),
        (exchanges | {"messages": chat(1), "format": "openai-chat"}, "format"),
        (transcript | {"messages": chat(1)}, "messages[4]"),
    ]:
        reply = kim.send("POST", "/plans", body)
        assert (reply.status, named in reply.json["detail"]) == (409, True)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"exchanges": [{"id": "a", "call": "c"}]}, "result"),
        ({"exchanges": lookups(1) * 2}, "duplicate"),
        ({"exchanges": lookups(5001, size=0)}, "5000"),
        ({"exchanges": [{"id": "a", "call": json.loads("[" * 120 + "]" * 120), "result": ""}]}, "100 deep"),
        ({"exchanges": [], "task": None}, "task"),
        ({"exchanges": [], "max_chars": -1}, "max_chars"),
        ({"exchanges": [], "placeholders": True}, "placeholders"),
        ({"exchanges": lookups(1), "max_cost": 5}, "cost"),
        ({"exchanges": [lookups(1)[0] | {"cost": 1}], "max_chars": 5}, "max_cost"),
        ({"exchanges": [], "messages": []}, "either"),
        ({"messages": chat(1)}, "format"),
        ({"messages": chat(1)[:3] + chat(0), "format": "openai-chat"}, "result is missing"),
    ],
)
def test_bad_input_is_refused_by_name_and_stores_nothing(deployment, kim, body, named):
    reply = kim.send("POST", "/plans", {"task": TASK, **body})
    assert reply.status in (400, 422)
    assert named in reply.json["detail"]
    assert stored(deployment) == ""


def test_what_could_not_come_back_is_refused(deployment, kim):
    body = json.dumps({"task": TASK, "exchanges": [{"id": "a", "call": "c", "result": "?"}]})
    assert kim.send("POST", "/plans", body.replace('"?"', "1e999").encode()).status in (400, 422)
    assert kim.send("POST", "/plans", body.replace("?", "." * 6_050_000).encode()).status == 413
    assert stored(deployment) == ""
