"""Reads the queue, whose messages each say: look at this user."""

from datetime import timedelta
from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from steadfact_core.domain.owners import Owner
from steadfact_core.observability import log_failure
from steadfact_core.refinement.worker import refine
from steadfact_core.schemas.events import Wake
from steadfact_core.service import service_for

_TIME_FOR_A_LAST_STEP = timedelta(seconds=50)

processor = SqsFifoPartialProcessor(skip_group_on_error=True)


def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    return process_partial_response(event, look_at_user, processor, context)


def look_at_user(record: SQSRecord, lambda_context: LambdaContext) -> None:
    service = service_for(lambda_context)
    left = timedelta(milliseconds=lambda_context.get_remaining_time_in_millis()) - _TIME_FOR_A_LAST_STEP
    deadline = service.clock.now() + min(left, timedelta(seconds=service.settings.turn_seconds))
    try:
        wake = Wake.model_validate_json(record.body)
        refine(service, Owner.from_key(wake.owner), wake.mark, deadline)
    except Exception as error:  # noqa: BLE001 - Lambda would log its message, which may quote the user
        log_failure("refinement was interrupted", error, message_id=record.message_id)
        raise RuntimeError(type(error).__name__) from None
