"""`sam deploy`, with what CloudFormation cannot do: put the models in the stack's bucket, and make the first key."""

import argparse
import subprocess
import sys
from collections.abc import Callable

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from steadfact_core.backends.aws.clients import Clients
from steadfact_core.backends.aws.dynamodb import DynamoKeys
from steadfact_core.clock import Clock
from steadfact_core.usecases.keys import create_key
from steadfact_models import ModelStore


def deploy(stack: str, create_or_update: Callable[[], object]) -> None:
    """Its standard output is for a shell to run."""
    if outputs := _outputs(stack):
        _upload_models(outputs["Bucket"])  # first, since new functions may want a new model at once
        create_or_update()
    else:
        create_or_update()
        outputs = _outputs(stack)
        _upload_models(outputs["Bucket"])

    print(f"export STEADFACT_URL={outputs['Url']}")
    keys = DynamoKeys(Clients(), outputs["Table"])
    if keys.all():
        print(f"The stack has a key already. For another: steadfact keys create --stack {stack}", file=sys.stderr)
    else:
        print(f"export STEADFACT_API_KEY={create_key(keys, 'default', 'first', Clock().now())}")
        print("Keep this key: it cannot be shown again.", file=sys.stderr)


def _outputs(stack: str) -> dict[str, str]:
    try:
        [found] = boto3.Session().client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
    except ClientError as error:
        if error.response["Error"]["Code"] == "ValidationError":  # CloudFormation's word for no such stack
            return {}
        raise
    return {output["OutputKey"]: output["OutputValue"] for output in found.get("Outputs", ())}


def _upload_models(bucket: str) -> None:
    print(f"Uploading the models to s3://{bucket}/models/", file=sys.stderr)
    ModelStore().upload(bucket)


def _sam_deploy(stack: str, parameters: list[str]) -> None:
    command = [".venv-sam/bin/sam", "deploy", "--stack-name", stack, "--region", boto3.Session().region_name]
    command += ["--resolve-s3", "--capabilities", "CAPABILITY_IAM", "--no-fail-on-empty-changeset"]
    command += ["--parameter-overrides", *parameters] if parameters else []
    subprocess.run(command, stdout=sys.stderr, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stack")
    parser.add_argument("parameters", nargs="*", metavar="Name=value")
    given = parser.parse_args()
    try:
        deploy(given.stack, lambda: _sam_deploy(given.stack, given.parameters))
    except (BotoCoreError, ClientError, subprocess.CalledProcessError) as error:
        sys.exit(f"The deployment stopped: {error}")
