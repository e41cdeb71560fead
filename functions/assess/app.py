"""The gate's advice on a statement. Its role has no permission to write."""

from steadfact_core.http import USER, Api, replies
from steadfact_core.schemas.replies import Assessment
from steadfact_core.schemas.requests import Assess
from steadfact_core.usecases.remembering import assessing

app = Api()
handler = app.resolve


@app.post(f"{USER}/assess", responses=replies({200: Assessment}))
def assess(user_id: str, body: Assess) -> Assessment:
    """Says whether a statement would be admitted, and stores nothing."""
    return assessing.assess(app.call(user_id), body)
