"""DynamoDB, S3 and SQS."""

from steadfact_core.backends import Backend
from steadfact_core.backends.aws.clients import Clients
from steadfact_core.backends.aws.directory import DynamoDirectory
from steadfact_core.backends.aws.dynamodb import DynamoKeys, DynamoLog
from steadfact_core.backends.aws.s3 import S3Blobs
from steadfact_core.backends.aws.sqs import SqsQueue


def aws_backend(table: str, bucket: str, queue_url: str, clients: Clients | None = None) -> Backend:
    clients = clients or Clients()
    return Backend(
        DynamoLog(clients, table),
        S3Blobs(clients, bucket),
        SqsQueue(clients, queue_url),
        DynamoKeys(clients, table),
        DynamoDirectory(clients, table),
    )
