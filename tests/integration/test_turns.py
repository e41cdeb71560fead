"""A long message keeps nobody waiting. Work is counted in passages embedded, not timed."""

from threading import Event

import pytest

from steadfact_core.domain.owners import Owner
from steadfact_core.domain.records.events import Embedded
from steadfact_core.recall.messages import passages
from steadfact_core.refinement.embedding import embed_messages
from tests.support.api import Deployment
from tests.support.fakes import WordEncoder
from tests.support.tour import SlowEncoder

LONG = " ".join(f"Parcel number{number} went out with the others that morning." for number in range(1_750))
KIM = Owner.of("default", "kim")


class CountingEncoder(WordEncoder):
    def __init__(self):
        super().__init__()
        self.passages, self.has_begun = 0, Event()

    def encode(self, texts):
        self.passages += sum("Parcel" in text for text in texts)
        self.has_begun.set()
        return super().encode(texts)


@pytest.fixture
def deployment(local_store):
    """Each turn is one step."""
    deployment = Deployment(local_store, turn_seconds=0)
    deployment.models.encoder = CountingEncoder()
    return deployment


def send_long(user):
    return user.say(LONG, id="long", role="tool", mode="async")["task_id"]


def status(user, task_id):
    return user.get(f"/tasks/{task_id}")["status"]


def test_a_long_message_is_embedded_once_in_many_steps_and_as_if_in_one(deployment, kim):
    task_id, encoder, steps = send_long(kim), deployment.models.encoder, 0
    while deployment.refine_next():
        steps += 1
    commits = deployment.service.ledger.commits.read(KIM, after=0)
    with deployment.service.ledger.open(KIM) as ledger:
        message = ledger.state.messages["long"]
    assert (status(kim, task_id), encoder.passages) == ("completed", len(passages(message)))
    assert steps > 10
    embedded = [event for commit in commits for event in commit.events if isinstance(event, Embedded)]
    assert embedded == embed_messages([message], encoder)


@pytest.mark.parametrize("speaker", ["kim", "lee"])
def test_a_live_turn_goes_ahead_of_everyones_long_messages(deployment, speaker):
    for name in ("ann", "ben", "kim"):
        send_long(deployment.user(name))
    for _ in range(3):
        deployment.refine_next()
    user = deployment.user(speaker)
    task_id = user.say("My city is Leeds.", mode="async")["task_id"]
    deployment.refine_next()
    assert status(user, task_id) == "completed"


def test_a_long_message_is_not_starved_by_others_who_keep_talking(deployment, kim):
    send_long(kim)
    deployment.refine_next()
    before = deployment.models.encoder.passages
    for number in range(60):
        deployment.user(f"talker{number}").say("Hello.", mode="async")
        deployment.refine_next()
    assert deployment.models.encoder.passages > before


def test_a_long_message_ends_though_every_turn_is_in_a_new_container_and_runs_out_of_time(deployment, kim):
    task_id = send_long(kim)
    for _ in range(3):
        container = Deployment(deployment.store, turn_seconds=60)
        container.models.encoder = SlowEncoder(container.clock)
        container.refine_next()
    assert status(kim, task_id) == "completed"


def test_erasure_ends_the_work_on_a_long_message(deployment, kim):
    send_long(kim)
    deployment.refine_next()
    before = deployment.models.encoder.passages
    assert kim.send("DELETE").status == 200
    deployment.drain()
    assert deployment.models.encoder.passages == before


def test_stopping_leaves_a_long_message_to_the_next_start(deployment, kim, monkeypatch):
    task_id, encoder, stopping = send_long(kim), deployment.models.encoder, Event()
    monkeypatch.setattr("steadfact.local.runtime.Event", lambda: stopping)
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: (encode(texts), stopping.wait(30))[0])
    with deployment.working():
        assert encoder.has_begun.wait(30)
    assert 0 < encoder.passages < 50

    restarted = Deployment(deployment.store)
    restarted.drain()
    assert status(restarted.user("kim"), task_id) == "completed"
