"""Runs every minute, and queues again what was left unfinished."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from steadfact_core.observability import logger
from steadfact_core.schemas.events import ScheduledEvent
from steadfact_core.service import service_for
from steadfact_core.usecases.sweeping import sweep


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, int]:
    tick = ScheduledEvent.model_validate(event)
    queued = sweep(service_for(context))
    logger.info("swept", extra={"queued": queued, "event_id": tick.id})
    return {"queued": queued}
