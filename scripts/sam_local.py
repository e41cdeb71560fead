"""Runs moto as the AWS of `sam local`: the template's storage, the models, and the key that `events/` uses."""

import argparse
import json
import os
import signal
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from steadfact.local import bundle
from steadfact.local.moto_aws import DUMMY_CREDENTIAL, REGION, Stack, create_stack, moto_server
from steadfact.local.runtime import PROJECT
from steadfact_core.clock import Clock
from steadfact_core.usecases.access.keys import create_key
from steadfact_models import ModelStore

SAMPLE_KEY = "sf_sample"
ENV_VARS = Path(".aws-sam/env-vars.json")
DOCKER_HOST = "host.docker.internal"


def aws_variables(endpoint: str) -> dict[str, str]:
    """They point every boto3 client at moto."""
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": DUMMY_CREDENTIAL,
        "AWS_SECRET_ACCESS_KEY": DUMMY_CREDENTIAL,
        "AWS_DEFAULT_REGION": REGION,
    }


def furnish(endpoint: str, models: ModelStore) -> Stack:
    stack = create_stack(endpoint, "steadfact")
    with patch.dict(os.environ, aws_variables(endpoint), clear=True):  # so that no profile can lead to a real account
        models.upload(stack.bucket)
    create_key(stack.store().backend.keys, PROJECT, "sample", Clock().now(), SAMPLE_KEY)
    return stack


def env_vars(stack: Stack) -> dict[str, dict[str, str]]:
    """The file for `--env-vars`. To a container, 127.0.0.1 is the container itself."""
    overrides = {
        "AWS_ENDPOINT_URL": stack.endpoint,
        "STEADFACT_TABLE": stack.table,
        "STEADFACT_BUCKET": stack.bucket,
        "STEADFACT_QUEUE_URL": stack.queue_url,
    }
    return {"Parameters": {name: value.replace("127.0.0.1", DOCKER_HOST) for name, value in overrides.items()}}


def main(port: int) -> None:
    with moto_server(port) as endpoint, suppress(KeyboardInterrupt):
        stack = furnish(endpoint, ModelStore())
        (bundle.ROOT / ENV_VARS).write_text(json.dumps(env_vars(stack), indent=2), encoding="utf-8")
        options = f"--env-vars {ENV_VARS} --region {REGION} --add-host {DOCKER_HOST}:host-gateway"
        print(
            f"moto is on {endpoint} until Ctrl-C, and the key is {SAMPLE_KEY}. In another terminal:\n",
            f"  .venv-sam/bin/sam local invoke Add --event events/add.json {options}",
            f"  .venv-sam/bin/sam local start-api --warm-containers lazy {options}\n",
            "Without Docker Desktop, containers need a relay to this port: see docs/deployment.md.",
            sep="\n",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=5555)
    main(parser.parse_args().port)
