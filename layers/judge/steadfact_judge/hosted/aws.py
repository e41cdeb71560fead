"""AWS clients that keep to a judge's budget and log no bodies."""

from typing import TYPE_CHECKING

import boto3
from botocore.config import Config

from steadfact_judge.hosted.budget import keep_bodies_out_of, time_left

if TYPE_CHECKING:
    from mypy_boto3_bedrock_runtime import BedrockRuntimeClient

keep_bodies_out_of("botocore.endpoint", "botocore.parsers")


def bedrock_client(seconds: float) -> "BedrockRuntimeClient":
    return _session().client("bedrock-runtime", config=_config(seconds))


def read_secret(arn: str, seconds: float) -> str:
    secrets = _session().client("secretsmanager", config=_config(seconds))
    return secrets.get_secret_value(SecretId=arn)["SecretString"]


def _session() -> boto3.Session:
    session = boto3.Session()
    session.events.register("before-send", _refuse_late_attempt)
    return session


def _config(seconds: float) -> Config:
    return Config(connect_timeout=seconds, read_timeout=seconds, retries={"mode": "standard", "total_max_attempts": 3})


def _refuse_late_attempt(**_: object) -> None:
    time_left()
