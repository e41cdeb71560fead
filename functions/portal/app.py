"""What needs no token: the health check, the OpenAPI document and the console's page."""

from pathlib import Path

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http import Api

app = Api()
handler = app.resolve

_HERE = Path(__file__).parent


@app.get("/health", security=[])
def health() -> dict[str, str]:
    """Answers while the API is up."""
    return {"status": "ok"}


@app.get("/openapi.json", include_in_schema=False, enable_validation=False)
def openapi() -> Response[str]:
    return Response(200, "application/json", (_HERE / "openapi.json").read_text(encoding="utf-8"))
