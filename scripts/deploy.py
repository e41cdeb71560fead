"""`sam deploy`, with what CloudFormation cannot do: put the models in the stack's bucket, and make the first key."""

import re
import subprocess
import sys
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import takewhile

import boto3

from scripts.parameters import policy_parameters
from scripts.preflight import Stop, account_concurrency, arguments, describe, refines_share, stopping
from steadfact.local import bundle
from steadfact_core.backends.aws import aws_backend
from steadfact_core.backends.aws.clients import Clients
from steadfact_core.backends.aws.dynamodb import DynamoKeys
from steadfact_core.clock import Clock
from steadfact_core.usecases.access.keys import create_key
from steadfact_core.usecases.operating.upgrading import complete_directory
from steadfact_models import ModelStore

_MEMORY_CAP = re.compile(r"memorySize.*less than or equal to (\d+)", re.IGNORECASE)
_CLOCK_SKEW = timedelta(minutes=1)


def deploy(stack: str, create_or_update: Callable[[], object]) -> None:
    """Its standard output is for a shell to run."""
    if outputs := describe(stack)[1]:
        _upload_models(outputs["Bucket"])  # first, since new functions may want a new model at once
        _explaining(stack, create_or_update)
    else:
        _explaining(stack, create_or_update)
        outputs = describe(stack)[1]
        _upload_models(outputs["Bucket"])

    print(f"export STEADFACT_URL={outputs['Url']}")
    # After the update, when the old functions, which list nobody, have stopped writing.
    complete_directory(aws_backend(outputs["Table"], outputs["Bucket"], queue_url=""))
    keys = DynamoKeys(Clients(), outputs["Table"])
    if keys.all():
        print(f"The stack has a key already. For another: steadfact keys create --stack {stack}", file=sys.stderr)
    else:
        print(f"export STEADFACT_API_KEY={create_key(keys, 'default', 'first', Clock().now())}")
        print("Keep this key: it cannot be shown again.", file=sys.stderr)


def _explaining(stack: str, create_or_update: Callable[[], object]) -> None:
    started = Clock().now()
    try:
        create_or_update()
    except subprocess.CalledProcessError:
        if cap := _memory_cap(stack, since=started):
            needed = max(bundle.properties(name).get("MemorySize", 0) for name in bundle.functions())
            raise Stop(
                f"this account limits a Lambda function to {cap} MB, and the models need {needed:,} MB. "
                "The limit is not in Service Quotas: open a case with AWS Support, and ask for Lambda's "
                f"function memory to be raised to at least {needed:,} MB in {boto3.Session().region_name}"
            ) from None
        raise


def _memory_cap(stack: str, since: datetime) -> str | None:
    if not describe(stack)[0]:
        return None
    pages = boto3.Session().client("cloudformation").get_paginator("describe_stack_events").paginate(StackName=stack)
    newest_first = (event for page in pages for event in page["StackEvents"])
    events = takewhile(lambda event: event["Timestamp"] >= since - _CLOCK_SKEW, newest_first)
    caps = (_MEMORY_CAP.search(event.get("ResourceStatusReason", "")) for event in events)
    return next((cap[1] for cap in caps if cap), None)


def with_defaults(stack: str, parameters: list[str]) -> list[str]:
    """A first deployment fits refinement to the account. What the operator gives comes later, and so overrides it."""
    if describe(stack)[1] or (concurrency := account_concurrency()) is None:
        return parameters
    return [f"RefineConcurrency={refines_share(concurrency)}", *parameters]


def _upload_models(bucket: str) -> None:
    sent = ModelStore().upload(bucket, announce=lambda key: print(f"Uploading s3://{bucket}/{key}", file=sys.stderr))
    if not sent:
        print("The bucket has the models already.", file=sys.stderr)


def _sam_deploy(stack: str, parameters: list[str]) -> None:
    command = [".venv-sam/bin/sam", "deploy", "--stack-name", stack, "--region", boto3.Session().region_name]
    command += ["--resolve-s3", "--capabilities", "CAPABILITY_IAM", "--no-fail-on-empty-changeset"]
    command += ["--parameter-overrides", *parameters] if parameters else []
    subprocess.run(command, stdout=sys.stderr, check=True)


if __name__ == "__main__":
    given = arguments(__doc__)
    with stopping("deployment"), policy_parameters(given.policy) as policy:
        parameters = with_defaults(given.stack, [*given.parameters, *policy])
        deploy(given.stack, lambda: _sam_deploy(given.stack, parameters))
