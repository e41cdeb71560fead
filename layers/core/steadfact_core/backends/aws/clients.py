"""boto3 clients, each made when first needed, and the one place where their errors become ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from steadfact_core.domain.errors import Unavailable

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_sqs import SQSClient

# The default timeouts, a minute each, would outlast API Gateway's 29 seconds.
_CONFIG = Config(connect_timeout=2, read_timeout=6, retries={"mode": "standard", "total_max_attempts": 3})


class Clients:
    def __init__(self, session: boto3.Session | None = None, endpoint_url: str | None = None) -> None:
        self.session = session or boto3.Session()
        self._endpoint_url = endpoint_url
        self._making = Lock()  # a client may be shared between threads, and a session may not

    @cached_property
    def dynamodb(self) -> "DynamoDBClient":
        with self._making:
            return self.session.client("dynamodb", config=_CONFIG, endpoint_url=self._endpoint_url)

    @cached_property
    def s3(self) -> "S3Client":
        with self._making:
            return self.session.client("s3", config=_CONFIG, endpoint_url=self._endpoint_url)

    @cached_property
    def sqs(self) -> "SQSClient":
        with self._making:
            return self.session.client("sqs", config=_CONFIG, endpoint_url=self._endpoint_url)


@contextmanager
def reaching(service: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        raise Unavailable(f"{service} refused the request: {error.response['Error']['Code']}") from error
    except BotoCoreError as error:
        raise Unavailable(f"{service} could not be reached: {type(error).__name__}") from error
