"""Requests drawn from the OpenAPI document, valid and not. FUZZ_EXAMPLES=100 makes a longer run."""

import os
import re
from datetime import UTC, datetime

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from requests import Session
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from steadfact.local import bundle
from tests.support.routes import ROUTES, USER
from tests.support.serving import served

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "12"))


@pytest.fixture(scope="module")
def document():
    # Most of the years that JSON Schema allows would have the whole request refused.
    times = st.datetimes(datetime(1899, 12, 31), datetime(3000, 1, 2), timezones=st.just(UTC))  # noqa: DTZ001
    schemathesis.openapi.format("date-time", times.map(datetime.isoformat))
    return schemathesis.openapi.from_path(bundle.functions()["Portal"].source.with_name("openapi.json"))


@pytest.fixture
def send(deployment):
    with served(deployment.gateway) as url, Session() as session:
        session.trust_env = False
        authorization = {"Authorization": f"Bearer {deployment.key}"}
        yield lambda case: case.call_and_validate(url, session, authorization, CHECKS)


@pytest.mark.parametrize("route", ROUTES)
def test_no_request_gets_a_server_error_or_an_undocumented_reply(deployment, requests, document, send, route):
    method, path = route.split(" ")
    operation, good = document[USER + path][method], requests[route]
    # Ids that were drawn at random would seldom get past a 404.
    known = {"user_id": "kim"} | re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", path), good.path).groupdict()
    cases = [operation.as_strategy(path_parameters=known), operation.as_strategy()]
    if good.body:
        cases.append(operation.as_strategy(GenerationMode.NEGATIVE, path_parameters=known))

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(st.one_of(cases))
    def fuzz(case):
        send(case)

    assert send(operation.Case(path_parameters=known, **{"body": good.body} if good.body else {})).status_code < 300
    fuzz()
    deployment.drain()
    send(document[f"{USER}/export"]["GET"].Case(path_parameters={"user_id": "kim"}))
