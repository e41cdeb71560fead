"""A Strands agent that remembers. Needs steadfact[local,strands], and no key."""

import os
from collections.abc import AsyncGenerator
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from strands import Agent
from strands.models import Model
from strands.types.content import Messages
from strands.types.streaming import StreamEvent

from steadfact import Steadfact
from steadfact.strands import SteadfactPlugin

os.environ["OTEL_SDK_DISABLED"] = "true"


class StandIn(Model):
    """Prints what a real model would be asked. Put yours in its place."""

    async def stream(self, messages: Messages, *_: Any, **__: Any) -> AsyncGenerator[StreamEvent]:
        print(*(block["text"] for block in messages[-1]["content"]), sep="\n\n")
        yield {"messageStart": {"role": "assistant"}}
        yield {"contentBlockDelta": {"delta": {"text": "Try a lentil curry."}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "end_turn"}}

    def get_config(self) -> dict[str, Any]:
        return {}

    def update_config(self, **_: Any) -> NoReturn:
        raise NotImplementedError

    def structured_output(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError


with TemporaryDirectory() as folder, Steadfact.local(folder) as client:
    client.add("kim", "I am a vegetarian.", wait=True)

    agent = Agent(StandIn(), plugins=[SteadfactPlugin(client, "kim")], callback_handler=None)
    agent("What should I cook for dinner?")

    print("\nRecorded:", [message.content for message in client.list_messages("kim", conversation_id=agent.session_id)])
