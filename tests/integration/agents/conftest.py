import httpx
import pytest

from steadfact import Steadfact
from steadfact.client import in_process


class Line(in_process.InProcess):
    """Notes the route of each request. While `down`, none arrives; while `deaf`, no reply comes back."""

    def __init__(self, gateway):
        super().__init__(gateway)
        self.routes, self.down, self.deaf = [], False, False

    def handle_request(self, request):
        self.routes.append(request.url.path.rpartition("/")[2])
        if self.down:
            raise httpx.ConnectError("refused", request=request)
        response = super().handle_request(request)
        if self.deaf:
            raise httpx.ReadTimeout("timed out", request=request)
        return response


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def line(deployment):
    return Line(deployment.gateway)


@pytest.fixture
def client(deployment, line, monkeypatch):
    monkeypatch.setattr("steadfact.outbox.RETRY_SECONDS", 3_600)
    with Steadfact(in_process.URL, deployment.key, transport=line, retries=0) as opened:
        yield opened
