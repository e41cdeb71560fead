from uuid import uuid4

from steadfact_core.backends.aws.clients import Clients, reaching
from steadfact_core.schemas.events import Wake


class SqsQueue:
    def __init__(self, clients: Clients, url: str) -> None:
        self._clients, self._url = clients, url

    def wake(self, owner_key: str, mark: int | None = None, *, resuming: bool = False) -> None:
        with reaching("SQS"):
            self._clients.sqs.send_message(
                QueueUrl=self._url,
                MessageBody=Wake(owner=owner_key, mark=mark).model_dump_json(),
                MessageGroupId=owner_key,
                # A repeated id would be swallowed for five minutes, even after the first message is done with.
                MessageDeduplicationId=uuid4().hex,
            )
