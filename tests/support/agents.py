"""Each framework's real agent loop around a scripted model, behind one interface.

A script's step is an answer, a list of files to read in parallel, a `Use` of any tool, or an exception to raise.
"""

import asyncio
import json
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

import strands
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from strands.models import Model

from steadfact.langgraph import SteadfactMiddleware
from steadfact.strands import SteadfactPlugin
from tests.support.thinking import Claude


def read(path: str) -> str:
    """Read a file."""
    return "\n".join(f"{path} line {number}: " + "words " * 10 for number in range(12))


class Use(NamedTuple):
    tool: str
    arguments: dict


class Script:
    def __init__(self):
        self.steps, self.sent, self.tools = [], [], []
        self.ids = (f"call{number}" for number in count(1))
        self.claude = None

    def thinks(self):
        """From now on each reply opens with signed thinking, and an edit before any is refused."""
        self.claude = Claude()
        return self.claude

    def play(self, messages):
        """Text, and calls as (id, tool, arguments)."""
        self.sent.append(deepcopy(messages))
        match self.steps.pop(0):
            case Exception() as error:
                raise error
            case Use(tool, arguments):
                return "", [(next(self.ids), tool, arguments)]
            case list(paths):
                return "", [(next(self.ids), "read", {"path": path}) for path in paths]
            case answer:
                return answer, []


class StrandsModel(Model):
    def __init__(self, script):
        self.script = script

    def get_config(self):
        return {}

    def update_config(self, **config):
        raise NotImplementedError

    def structured_output(self, *args, **kwargs):
        raise NotImplementedError

    async def stream(self, messages, tool_specs=None, system_prompt=None, **_):
        self.script.tools = [spec["name"] for spec in tool_specs or ()]
        signature = self.script.claude and self.script.claude.answer(messages)
        text, calls = self.script.play(messages)
        yield {"messageStart": {"role": "assistant"}}
        if signature:
            yield {"contentBlockDelta": {"delta": {"reasoningContent": {"text": "Hm."}}}}
            yield {"contentBlockDelta": {"delta": {"reasoningContent": {"signature": signature}}}}
            yield {"contentBlockStop": {}}
        if text:
            yield {"contentBlockDelta": {"delta": {"text": text}}}
            yield {"contentBlockStop": {}}
        for id, tool, arguments in calls:
            yield {"contentBlockStart": {"start": {"toolUse": {"toolUseId": id, "name": tool}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(arguments)}}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if calls else "end_turn"}}


class LangChainModel(BaseChatModel):
    script: Any
    _llm_type = property(lambda self: "scripted")

    def bind_tools(self, tools, **_):
        self.script.tools = [tool.name for tool in tools]
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        plain = [{"role": m.type, "content": m.content, "calls": getattr(m, "tool_calls", [])} for m in messages]
        signature = self.script.claude and self.script.claude.answer(plain)
        content, calls = self.script.play(messages)
        if signature:
            thinking = {"type": "thinking", "thinking": "Hm.", "signature": signature}
            content = [thinking, {"type": "text", "text": content}] if content else [thinking]
        message = AIMessage(content, tool_calls=[{"id": id, "name": tool, "args": args} for id, tool, args in calls])
        return ChatResult(generations=[ChatGeneration(message=message)])


class Strands:
    def __init__(self, client, user_id="kim", *, awaits=False, agent=None, **options):
        self.script, self.awaits = Script(), awaits
        settings = {"tools": [strands.tool(read)], "plugins": [SteadfactPlugin(client, user_id, **options)]}
        self.agent = strands.Agent(StrandsModel(self.script), callback_handler=None, **settings | (agent or {}))
        self.conversation_id = self.agent.session_id

    def ask(self, question, *steps):
        self.script.steps = list(steps)
        return str(asyncio.run(self.agent.invoke_async(question)) if self.awaits else self.agent(question)).strip()

    @property
    def history(self):
        return self.agent.messages

    @property
    def saved(self):
        return repr((self.agent.messages, self.agent.state.get()))

    @staticmethod
    def questions(messages):
        texts = ("\n\n".join(b["text"] for b in m["content"] if "text" in b) for m in messages if m["role"] == "user")
        return list(filter(None, texts))

    @staticmethod
    def results(messages):
        results = [block["toolResult"] for m in messages for block in m["content"] if "toolResult" in block]
        return {result["toolUseId"]: "".join(block["text"] for block in result["content"]) for result in results}


class LangGraph:
    def __init__(self, client, user_id="kim", *, awaits=False, others=(), saves=True, **options):
        self.script, self.awaits, self.saver, self.conversation_id = Script(), awaits, InMemorySaver(), "thread"
        middleware = [*others, SteadfactMiddleware(client, user_id, **options)]
        model = LangChainModel(script=self.script)
        self.agent = create_agent(model, [read], middleware=middleware, checkpointer=self.saver if saves else None)

    def ask(self, question, *steps, **more):
        return self.run({"messages": [HumanMessage(question)]}, *steps, **more)["messages"][-1].text

    def run(self, given, *steps, **more):
        self.script.steps = list(steps)
        if self.awaits:
            return asyncio.run(self.agent.ainvoke(given, self.config, **more))
        return self.agent.invoke(given, self.config, **more)

    @property
    def config(self):
        return {"configurable": {"thread_id": self.conversation_id}}

    @property
    def history(self):
        return self.agent.get_state(self.config).values["messages"]

    @property
    def saved(self):
        return repr((self.saver.storage, self.saver.writes, self.saver.blobs))

    @staticmethod
    def questions(messages):
        return [message.text for message in messages if isinstance(message, HumanMessage)]

    @staticmethod
    def results(messages):
        return {message.tool_call_id: message.text for message in messages if isinstance(message, ToolMessage)}


def recorded(user):
    return [(message["role"], message["content"]) for message in user.export()["messages"]]
