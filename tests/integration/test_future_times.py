"""A `chat_time` later than the request's arrival counts as its arrival."""

from datetime import datetime, timedelta
from unittest.mock import patch

import pytest

from tests.support.api import Deployment


@pytest.fixture(params=["sent now", "stored in format 1", "imported"])
def ahead(request, deployment, local_store):
    """A user who said where they live, by a clock that is eight hours ahead."""
    kim, clock = deployment.user("kim"), deployment.clock
    if request.param == "sent now":
        kim.say("My city is Leeds.", at=(clock.now() + timedelta(hours=8)).isoformat())
        return kim
    with (
        patch("steadfact_core.ledger.commits.FORMAT", 1),
        patch("steadfact_core.usecases.remembering.adding.min", lambda said_at, _: said_at, create=True),
        patch("steadfact_core.ledger.commits.no_later_than", lambda _, event: event),
    ):
        kim.say("My city is Leeds.", at=(clock.now() + timedelta(hours=8)).isoformat())
        [page] = kim.pages()
    assert datetime.fromisoformat(page["memories"][0]["versions"][0]["valid_from"]) > clock.now()
    upgraded = Deployment(local_store, clock=clock)
    if request.param == "stored in format 1":
        return upgraded.user("kim")
    upgraded.user("lee").call("POST", "/import", page)
    return upgraded.user("lee")


def test_it_is_shown_as_its_arrival(ahead):
    [message] = ahead.export()["messages"]
    assert message["chat_time"] == message["recorded_at"]


def test_a_later_change_replaces_it(ahead):
    ahead.say("My city is now York.")
    assert ahead.context("my city") == ["My city is now York."]


def test_feedback_replaces_it(ahead):
    ahead.post("/feedback", conversation_id="a", content="My city is York.", mode="sync")
    assert ahead.context("my city") == ["My city is York."]


def test_it_can_be_forgotten_and_then_said_anew(ahead):
    ahead.say("Forget my city.")
    assert ahead.versions() == []
    ahead.say("My city is Leeds.")
    assert ahead.versions() == [[("My city is Leeds.", "active")]]
