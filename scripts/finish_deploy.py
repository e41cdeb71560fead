"""What CloudFormation cannot do: put the models in the stack's bucket, and make the first key."""

import sys

import boto3

from steadfact_core.backends.aws.clients import Clients
from steadfact_core.backends.aws.dynamodb import DynamoKeys
from steadfact_core.clock import Clock
from steadfact_core.usecases.keys import create_key
from steadfact_models import ModelStore


def finish(stack_name: str) -> None:
    """Its standard output is for a shell to run."""
    described = boto3.Session().client("cloudformation").describe_stacks(StackName=stack_name)
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described["Stacks"][0]["Outputs"]}
    print(f"Uploading the models to s3://{outputs['Bucket']}/models/", file=sys.stderr)
    ModelStore().upload(outputs["Bucket"])

    print(f"export STEADFACT_URL={outputs['Url']}")
    keys = DynamoKeys(Clients(), outputs["Table"])
    if keys.all():
        print("The stack has a key already. `steadfact keys` makes and revokes others.", file=sys.stderr)
    else:
        print(f"export STEADFACT_API_KEY={create_key(keys, 'default', 'first', Clock().now())}")
        print("Keep the key: only its hash is stored.", file=sys.stderr)


if __name__ == "__main__":
    finish(sys.argv[1])
