"""`python -m tests.benchmarks.deleting` times these."""

from datetime import timedelta

from steadfact_core.domain.records.messages import Message
from steadfact_core.usecases.call import Call
from steadfact_core.usecases.remembering.intake import accept


def store_finches(site, count):
    """Straight into the ledger, since only the deletion is on trial. Some bodies go to blobs, and some do not."""
    now = site.clock.now()
    call = Call(site.first.service, site.owner, now, now + timedelta(seconds=20))
    for start in range(0, count, 500):
        text, task_id = "Finches sing." + " ~" * (400 if start % 10_000 == 0 else 0), call.new_id("task")
        said = [Message(f"m{n}", 0, "a", "user", text, now, now) for n in range(start, start + 500)]
        call.write(lambda state, said=said, id=task_id: (id, accept(state, id, "messages", said, infer=True, now=now)))


def test_erasing_50_000_messages_completes_and_counts_them(site):
    store_finches(site, 50_000)
    assert {name.partition("/")[0] for name in site.holding("finches")} >= {"blobs", "steadfact.sqlite"}

    receipt = site.container(indexes_messages=False).user("kim").delete()

    assert receipt["messages"] == 50_000
    site.sweep()
    assert site.holding("finches") == []
    assert not any(site.kim.export().values())


def test_forgetting_a_long_conversation_completes_and_counts_its_messages(site):
    store_finches(site, 5_000)
    site.kim.say("Good night.", conversation="b", mode="async")

    receipt = site.kim.post("/forget", conversation_id="a")

    assert receipt["messages"] == 5_000
    assert site.holding("finches") == []
    assert [each["content"] for each in site.container().user("kim").get("/messages")["messages"]] == ["Good night."]
