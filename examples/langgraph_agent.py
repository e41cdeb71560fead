"""A LangGraph agent that remembers. Needs steadfact[local,langgraph], and no key."""

import os
from tempfile import TemporaryDirectory
from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage, HumanMessage

from steadfact import Steadfact
from steadfact.langgraph import SteadfactMiddleware, SteadfactStore

os.environ["LANGSMITH_TRACING_V2"] = "false"


class StandIn(SimpleChatModel):
    """Prints what a real model would be asked. Put yours in its place."""

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        print(messages[-1].text)
        return "Try a lentil curry."

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    @property
    def _llm_type(self) -> str:
        return "stand-in"


with TemporaryDirectory() as folder, Steadfact.local(folder) as client:
    store = SteadfactStore(client)
    store.put(("memories", "kim"), "diet", {"text": "I am a vegetarian."})

    agent = create_agent(StandIn(), middleware=[SteadfactMiddleware(client, "kim")], store=store)
    agent.invoke({"messages": [HumanMessage("What should I cook for dinner?")]})

    print("\nRecorded:", [message.content for message in client.list_messages("kim")])
