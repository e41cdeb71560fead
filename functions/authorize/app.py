"""Says who holds a token. API Gateway caches the answer for every route, so the handlers check the user themselves."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from steadfact_core.domain.errors import Unauthenticated
from steadfact_core.observability import logger
from steadfact_core.schemas.events import TokenEvent
from steadfact_core.service import service_for
from steadfact_core.usecases.access.identifying import identify


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    request = TokenEvent.model_validate(event)
    try:
        identity = identify(service_for(context), request.token)
    except Unauthenticated as refusal:
        logger.info("a token was refused", extra={"cause": str(refusal)})
        raise PermissionError("Unauthorized") from None  # API Gateway answers 401 to exactly this word
    api, stage, *_ = request.method_arn.split("/")
    allow = {"Action": "execute-api:Invoke", "Effect": "Allow", "Resource": f"{api}/{stage}/*"}
    return {
        "principalId": identity.project,
        "policyDocument": {"Version": "2012-10-17", "Statement": [allow]},
        "context": identity.model_dump(),
    }
