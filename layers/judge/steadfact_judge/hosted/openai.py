"""A chat model on any server that speaks OpenAI's chat completions: OpenAI, Azure, Ollama, vLLM or llama.cpp."""

import json
import os
import re
from collections.abc import Collection
from threading import Lock

import httpx2
import openai

from steadfact_judge import usage
from steadfact_judge.hosted.budget import keep_bodies_out_of, time_left
from steadfact_judge.hosted.llm.judge import BUDGET, MAX_TOKENS, LlmJudge, Request
from steadfact_judge.judge import Failure

keep_bodies_out_of("openai._base_client")

_NO_KEY = "none"
"""The SDK insists on a key, and a local server needs none."""
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|::1")


class OpenAIJudge(LlmJudge):
    """`url` is the server's base URL. The key is the text of the secret `secret_arn`, or else `OPENAI_API_KEY`."""

    settings = {"temperature": "temperature", "max_completion_tokens": "max_(completion_)?tokens|in the completion"}

    def __init__(self, model: str, url: str, *, secret_arn: str | None = None, budget: float = BUDGET) -> None:
        if not model.strip():
            raise ValueError("the openai judge needs a model: its name on the server")
        super().__init__(f"openai:{model}", budget)
        self._model, self._url, self._secret_arn = model, _checked(url), secret_arn
        self._key: str | None = None
        self._reading_key = Lock()
        # Users' text goes to the server that was named: not where it redirects, nor by proxy to this machine.
        http = openai.DefaultHttpxClient(
            follow_redirects=False,
            mounts={"all://" + self._url.netloc.decode(): None} if _THIS_MACHINE.fullmatch(self._url.host) else None,
            event_hooks={"request": [lambda _: time_left()], "response": [_retry_only_in_time]},
        )
        self._client = openai.OpenAI(base_url=self._url, api_key=self._current_key, http_client=http)

    def _send(self, request: Request, without: Collection[str]) -> str | None:
        try:
            reply = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[
                    {"role": "system", "content": f"{request.instructions}\n\nReply only with JSON."},
                    {"role": "user", "content": request.data},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "report", "schema": request.schema, "strict": True},
                },
                temperature=openai.omit if "temperature" in without else 0,
                max_completion_tokens=openai.omit if "max_completion_tokens" in without else MAX_TOKENS,
                timeout=time_left(),
            )
        except openai.AuthenticationError:
            self._key = None  # it may have been rotated, so the next call reads it again
            raise
        return _content(reply.text)

    def _complaint(self, error: Exception) -> str:
        return str(error) if isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError) else ""

    def _diagnose(self, error: Exception) -> Failure:
        return "TIMEOUT" if isinstance(error, openai.APITimeoutError) else "BACKEND"

    def _current_key(self) -> str:
        if not self._secret_arn:
            return os.environ.get("OPENAI_API_KEY", "").strip() or _NO_KEY
        from steadfact_judge.hosted.aws import read_secret  # a laptop with a key of its own needs no boto3

        with self._reading_key:
            key = self._key = self._key or read_secret(self._secret_arn, time_left()).strip()
            return key


def _checked(text: str) -> httpx2.URL:
    """It has no default, so that no text goes to a server that nobody named. A bad one may hold a key."""
    try:
        url = httpx2.URL(text.strip())
    except httpx2.InvalidURL:
        url = httpx2.URL()
    has_host = re.fullmatch(r"[\w.:-]+", url.host)
    if url.scheme not in ("http", "https") or not has_host or url.userinfo or url.query or url.fragment:
        raise ValueError(
            "the openai judge needs its server's URL, as http(s)://, a host and a path: http://localhost:11434/v1"
        )
    return url


def _content(body: str) -> str | None:
    """The SDK checks no reply, and servers that are only compatible leave fields out."""
    try:
        reply = json.loads(body)
    except ValueError:
        return None
    match reply:
        case {"usage": {"prompt_tokens": read, "completion_tokens": written}}:
            usage.count(input_tokens=read, output_tokens=written)
    match reply:
        case {"choices": [{"finish_reason": "stop", "message": {"content": str(content), **rest}}]}:
            return None if rest.get("refusal") else content
    return None


def _retry_only_in_time(response: httpx2.Response) -> None:
    """The SDK would wait up to two minutes, long after the caller has gone."""
    wait = response.headers.get("retry-after", "")
    if wait.isdecimal() and int(wait) >= time_left():
        response.headers["x-should-retry"] = "false"
