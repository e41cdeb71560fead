"""moto's DynamoDB, S3 and SQS on a loopback port, holding the template's table, bucket and queue."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Thread
from uuid import uuid4

import boto3
from botocore.loaders import create_loader
from botocore.session import get_session
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from steadfact.local import bundle
from steadfact.local.stores import Store
from steadfact_core.backends.aws import aws_backend
from steadfact_core.backends.aws.clients import Clients

REGION = "us-east-1"
DUMMY_CREDENTIAL = "testing"
_POLL_SECONDS = 0.05
_SERVICE_MODELS = create_loader()
"""Shared, since reading them is most of what a new client costs."""


@dataclass(frozen=True)
class Stack:
    endpoint: str
    table: str
    bucket: str
    queue_url: str

    def store(self) -> Store:
        """Each store has its own clients, as each container would."""
        clients = connect(self.endpoint)
        return Store(aws_backend(self.table, self.bucket, self.queue_url, clients), SqsInbox(clients, self.queue_url))


class SqsInbox:
    def __init__(self, clients: Clients, url: str) -> None:
        self._sqs, self._url = clients.sqs, url

    def receive(self, wait: float) -> tuple[str, str] | None:
        # A long poll would occupy moto's only thread.
        for message in self._sqs.receive_message(QueueUrl=self._url).get("Messages", ()):
            return message["ReceiptHandle"], message["Body"]
        time.sleep(min(wait, _POLL_SECONDS))
        return None

    def acknowledge(self, receipt: str) -> None:
        self._sqs.delete_message(QueueUrl=self._url, ReceiptHandle=receipt)


@contextmanager
def moto_server(port: int = 0) -> Iterator[str]:
    """It answers one request at a time, since moto's conditional writes are not atomic across threads."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", port, DomainDispatcherApplication(create_backend_app), threaded=False)
    Thread(target=server.serve_forever, args=(_POLL_SECONDS,), name="moto", daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def connect(endpoint: str) -> Clients:
    core = get_session()
    core.register_component("data_loader", _SERVICE_MODELS)
    session = boto3.Session(DUMMY_CREDENTIAL, DUMMY_CREDENTIAL, region_name=REGION, botocore_session=core)
    return Clients(session, endpoint)


def create_stack(endpoint: str, name: str | None = None) -> Stack:
    name, session = name or f"steadfact-{uuid4().hex[:8]}", connect(endpoint).session
    # moto imports a service on its first request, which on a new or busy machine outlasts the functions' timeouts.
    client = partial(session.client, endpoint_url=endpoint)
    table, queue = bundle.properties("Table"), bundle.properties("Queue")
    shape = ("BillingMode", "AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes")
    client("dynamodb").create_table(TableName=name, **{key: table[key] for key in shape})
    client("s3").create_bucket(Bucket=name)
    created = client("sqs").create_queue(
        QueueName=f"{name}.fifo", Attributes={"FifoQueue": "true", "VisibilityTimeout": str(queue["VisibilityTimeout"])}
    )
    return Stack(endpoint, name, name, created["QueueUrl"])


@contextmanager
def moto_store() -> Iterator[Store]:
    with moto_server() as endpoint:
        yield create_stack(endpoint).store()
