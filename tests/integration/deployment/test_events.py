"""The samples in events/."""

import pytest

from scripts.sam_local import SAMPLE_KEY
from steadfact.local import bundle
from tests.support.api import Deployment
from tests.support.samples import EVENTS, play_samples, sample


def test_every_function_has_a_sample_and_every_sample_a_function():
    assert {path.stem for path in EVENTS.glob("*.json")} == {name.lower() for name in bundle.functions()}


def test_the_samples_play_a_memory_s_whole_life_on_moto(moto_stack):
    deployment = Deployment(moto_stack.store())
    deployment.add_key("sample", SAMPLE_KEY)

    assert play_samples(deployment.functions) == set(bundle.functions())


@pytest.mark.parametrize("function", sorted({route.function.name for route in bundle.routes()}))
def test_a_request_s_sample_is_one_that_the_api_would_send_to_its_function(function):
    event = sample(function)
    [route] = [
        each
        for each in bundle.routes()
        if each.path == event["resource"] and each.method in (event["httpMethod"], "ANY")
    ]

    assert route.function.name == function
    assert route.pattern.fullmatch(event["path"]).groupdict() == (event["pathParameters"] or {})
    assert ("authorizer" in event["requestContext"]) == route.needs_token
