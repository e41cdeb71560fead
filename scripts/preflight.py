"""What can be known of a deployment before anything is built. It takes the arguments of `scripts.deploy`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError

from scripts.parameters import check_criteria, given_values, policy_values
from steadfact_core.domain.errors import BadInput

LEAST_CONCURRENCY = 5
"""Two for Refine, and one each for the sweeper, the authorizer and a request."""
_REFINES_SHARE, _LEAST_REFINES, _MOST_REFINES = 0.4, 2, 200
_NEVER_CREATED = ("ROLLBACK_COMPLETE", "ROLLBACK_FAILED", "CREATE_FAILED")


class Stop(Exception):
    """Says what the operator must do."""


def check(stack: str, parameters: Sequence[str] = (), policy: Path | None = None) -> None:
    given, of_policy = given_values(parameters), policy_values(policy) if policy else {}
    session = boto3.Session()
    if not session.region_name:
        raise Stop("no region is chosen: set AWS_DEFAULT_REGION, or give your AWS profile one")
    try:
        account = session.client("sts").get_caller_identity()["Account"]
    except (BotoCoreError, ClientError) as error:
        raise Stop(
            f"AWS could not tell who you are in {session.region_name} ({error}). "
            "Check the region's name, and sign in with `aws login` or set AWS_PROFILE"
        ) from None
    if (concurrency := account_concurrency()) is not None and concurrency < LEAST_CONCURRENCY:
        raise Stop(
            f"this account may run {concurrency} Lambda functions at once, and the stack needs {LEAST_CONCURRENCY}: "
            "in Service Quotas, ask for more of Lambda's 'Concurrent executions'"
        )
    if describe(stack)[0] in _NEVER_CREATED:
        raise Stop(
            f"the stack {stack} failed when it was first created, and CloudFormation cannot update it: "
            f"remove it with `aws cloudformation delete-stack --stack-name {stack}`"
        )
    if given is not None:  # an update keeps what it does not name
        kept = {each["ParameterKey"]: each["ParameterValue"] for each in _found(stack).get("Parameters", ())}
        check_criteria(kept | given | of_policy)
    print(f"Deploying {stack} to the account {account}, in {session.region_name}.", file=sys.stderr)


def account_concurrency() -> int | None:
    """What no other function has reserved. None when the deployer may not ask, which need not stop a deployment."""
    try:
        return boto3.Session().client("lambda").get_account_settings()["AccountLimit"]["UnreservedConcurrentExecutions"]
    except ClientError as error:
        if error.response["Error"]["Code"] == "AccessDeniedException":
            return None
        raise


def refines_share(concurrency: int) -> int:
    """The rest is left for the API."""
    return max(_LEAST_REFINES, min(_MOST_REFINES, int(_REFINES_SHARE * concurrency)))


def describe(stack: str) -> tuple[str | None, dict[str, str]]:
    """Its status, if it exists, and its outputs."""
    found = _found(stack)
    return found.get("StackStatus"), {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", ())}


def _found(stack: str) -> dict[str, Any]:
    try:
        return dict(boto3.Session().client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0])
    except ClientError as error:
        if error.response["Error"]["Code"] == "ValidationError":  # CloudFormation's word for no such stack
            return {}
        raise


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("stack")
    parser.add_argument("parameters", nargs="*", metavar="Name=value")
    parser.add_argument("--policy", type=Path)
    return parser.parse_args()


@contextmanager
def stopping(what: str) -> Iterator[None]:
    """Ends the script with one line for whatever an operator can mend."""
    try:
        yield
    except (Stop, BadInput, Boto3Error, BotoCoreError, ClientError, CalledProcessError) as error:
        sys.exit(f"The {what} stopped: {error}")


if __name__ == "__main__":
    asked = arguments(__doc__)
    with stopping("deployment"):
        check(asked.stack, asked.parameters, asked.policy)
