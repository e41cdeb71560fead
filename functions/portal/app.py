"""What needs no token: the health check, the OpenAPI document and the console's page."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

from aws_lambda_powertools.event_handler import Response

from steadfact_core.http import Api

app = Api()
handler = app.resolve

_HERE = Path(__file__).parent
_STYLES = ("base.css", "layout.css")
_SCRIPTS = (
    "dom.js",
    "api.js",
    "timeline.js",
    "memories.js",
    "profile.js",
    "review.js",
    "settings.js",
    "trial.js",
    "project.js",
    "main.js",
)
_POLICY = (
    "default-src 'none'; script-src {script}; style-src {style}; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


@app.get("/health", security=[])
def health() -> dict[str, str]:
    """Answers while the API is up. `steadfact serve` answers 503 when its store or a model cannot be used."""
    return {"status": "ok"}


@app.get("/openapi.json", include_in_schema=False, enable_validation=False)
def openapi() -> Response[str]:
    return Response(200, "application/json", (_HERE / "openapi.json").read_text(encoding="utf-8"))


@app.get("/console", include_in_schema=False, enable_validation=False)
def console() -> Response[str]:
    """One document, whose policy lets nothing run but its own script."""
    style, script = _joined(*_STYLES), _joined(*_SCRIPTS)
    page = Template(_joined("page.html")).substitute(style=style, script=script)
    headers = {
        "Content-Security-Policy": _POLICY.format(script=_hash(script), style=_hash(style)),
        "Cache-Control": "no-store",  # so that the Back button does not bring back a page that holds a token
        "X-Content-Type-Options": "nosniff",
    }
    return Response(200, "text/html; charset=utf-8", page, headers=headers)


def _joined(*names: str) -> str:
    return "\n".join((_HERE / "console" / name).read_text(encoding="utf-8") for name in names)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
