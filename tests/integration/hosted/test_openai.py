import logging

import pytest
from openai.lib._pydantic import to_strict_json_schema

from steadfact_judge import Fact, Gate
from steadfact_judge.choice import choose_judge
from steadfact_judge.hosted.llm.prompts import Answers, Links, Statements, schema_of
from steadfact_judge.hosted.openai import OpenAIJudge
from tests.support.chat import completion, found

ARN = "arn:aws:secretsmanager:us-east-1:123456789012:secret:judge"
TEA = Fact("I like tea.", "chat")


@pytest.fixture
def assess(service):
    def of_a_new_judge(**hosting):
        gate = Gate(OpenAIJudge("a-model", f"{service.url}/v1", **hosting))
        return lambda: gate.assess("ann", TEA)

    return of_a_new_judge


def test_the_schema_is_nested_where_servers_look_for_it(assess, service):
    assess()()
    nested = {"name": "report", "schema": schema_of(Statements), "strict": True}
    assert service.requests[0]["response_format"] == {"type": "json_schema", "json_schema": nested}


@pytest.mark.parametrize("form", [Statements, Links, Answers])
def test_a_schema_is_already_as_strict_as_the_sdk_would_make_it(form):
    assert to_strict_json_schema(form) == form.model_json_schema()
    assert "$ref" not in str(schema_of(form))


@pytest.mark.parametrize(
    ("complaint", "setting"),
    [
        ("Unsupported value: 'temperature' does not support 0 with this model.", "temperature"),
        ("'max_tokens' or 'max_completion_tokens' is too large: 8192.", "max_completion_tokens"),
    ],
)
def test_a_setting_that_is_refused_by_name_is_left_out_from_then_on(assess, service, complaint, setting):
    service.scripted, again = [(400, {"error": {"message": complaint}})], assess()
    assert [again().status, again().status] == ["PASS", "PASS"]
    assert [set(service.requests[0]) - set(each) for each in service.requests[1:]] == [{setting}, {setting}]


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None, "completion_tokens": "7"}])
def test_a_server_need_not_count_tokens(assess, service, usage):
    service.scripted = [(200, completion({"statements": [found(1, TEA.text)]}) | {"usage": usage})]
    assert (assess()().status, len(service.requests)) == ("PASS", 1)


def test_a_wait_that_would_outlast_the_budget_is_not_begun(assess, service):
    service.scripted, service.headers = [(429, {})], {"Retry-After": "60"}
    assert (assess()().error, len(service.requests)) == ("BACKEND", 1)


def test_a_redirect_is_not_followed(assess, service):
    service.scripted, service.headers = [(307, {})], {"Location": f"{service.url}/v1/chat/completions"}
    assert (assess()().error, len(service.requests)) == ("BACKEND", 1)


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(assess, service, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", service.url)  # which knows no path that begins with a scheme
    assert assess()().status == "PASS"


def test_the_key_comes_from_the_environment(assess, service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "local-key\n")
    assess()()
    assert service.keys == ["Bearer local-key"]


def test_a_secret_is_read_once_and_again_after_a_refusal_and_never_logged(assess, service, caplog):
    caplog.set_level(logging.DEBUG)
    again = assess(secret_arn=ARN)
    again()
    service.secret, service.scripted = "second-key", [(401, {})]
    assert [again().status, again().status] == ["ERROR", "PASS"]
    assert (service.keys, service.secrets_read) == (["Bearer first-key"] * 2 + ["Bearer second-key"], [ARN] * 2)
    assert "-key" not in caplog.text


def test_an_unreadable_secret_is_an_error_and_nothing_is_sent(assess, service):
    service.secret = None
    assert (assess(secret_arn=ARN)().error, service.requests) == ("BACKEND", [])


@pytest.mark.parametrize(
    "url", ["", " ", "127.0.0.1:8080", "ftp://127.0.0.1", "http://[", "http://me:hidden@127.0.0.1", "http://h?k=hidden"]
)
def test_a_server_must_be_named_by_a_plain_url(service, monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", service.url)
    with pytest.raises(ValueError, match="needs its server's URL") as raised:
        choose_judge("openai", model="a-model", url=url, store=None)
    assert "hidden" not in str(raised.value)


def test_a_model_must_be_named(service):
    with pytest.raises(ValueError, match="needs a model"):
        choose_judge("openai", url=service.url, store=None)
