"""Recalls before each model call, shortens what is sent, and records each turn."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from strands import Agent, ToolContext, tool
from strands.hooks import AfterInvocationEvent, BeforeInvocationEvent
from strands.middleware import InvokeModelContext, InvokeModelStage
from strands.plugins import Plugin
from strands.types.content import Message, Messages
from strands.types.tools import ToolResult, ToolResultContent

from steadfact.client import Steadfact
from steadfact.strands.content import is_question, text_of
from steadfact.turns import FETCH_DESCRIPTION, NO_SUCH_EXCHANGE, Hook, Notes, checked_user
from steadfact_core.schemas.requests import Part
from steadfact_judge.planner import FETCH_TOOL
from steadfact_judge.planner.thinking import Thinking

_STATE_KEY = "steadfact"
_BLOCKED = ("guardrail_intervened", "content_filtered")


@dataclass(frozen=True)
class _Invocation:
    prompt: str
    question: Message | None
    """Held here, since a conversation manager may trim it from the history before the invocation ends."""


class SteadfactPlugin(Plugin):
    """Gives an agent one user's long-term memory: `Agent(plugins=[SteadfactPlugin(client, "kim")])`."""

    name = "steadfact"

    def __init__(
        self,
        client: Steadfact,
        user_id: str,
        *,
        agent_id: str | None = None,
        also: Sequence[str] | None = None,
        include: Sequence[Part] | None = None,
        max_chars: int | None = None,
        shorten: bool = True,
        max_tool_chars: int | None = None,
        strict: bool = False,
    ) -> None:
        """With `strict`, a failure of the service or the planner ends the turn. Otherwise it is logged."""
        super().__init__()
        self._hook = Hook(client, agent_id, shorten, max_tool_chars, strict, also, include, max_chars)
        self._user_id = checked_user(user_id)
        self._running: WeakKeyDictionary[object, _Invocation] = WeakKeyDictionary()
        if shorten:
            self.tools.append(_fetch)

    def init_agent(self, agent: Agent) -> None:
        agent.add_hook(self._begin, BeforeInvocationEvent)
        agent.add_middleware(InvokeModelStage.Input, self._prepare)
        agent.add_hook(self._record, AfterInvocationEvent)

    def _begin(self, event: BeforeInvocationEvent) -> None:
        self._running.pop(event.agent, None)

    async def _prepare(self, call: InvokeModelContext) -> InvokeModelContext:
        agent = call.agent
        if agent not in self._running:
            question = next(filter(is_question, reversed(agent.messages)), None)
            query = text_of(question) if question else ""
            prompt = await asyncio.to_thread(self._hook.recall, self._user_id, agent.session_id, query)
            is_new = question and question is agent.messages[-1]  # not so when an interrupted turn goes on
            self._running[agent] = _Invocation(prompt, question if is_new else None)

        notes = Notes.model_validate(agent.state.get(_STATE_KEY) or {})
        bare = [{"role": message["role"], "content": message["content"]} for message in call.messages]
        short = await asyncio.to_thread(self._hook.shorten, notes, bare, "bedrock-converse")
        sent = notes.sendable(_with_prompt(short, self._running[agent].prompt, notes), Thinking())
        agent.state.set(_STATE_KEY, notes.model_dump(mode="json"))
        return call.replace(
            messages=[{**old, "content": new["content"]} for old, new in zip(call.messages, sent, strict=True)]
        )

    async def _record(self, event: AfterInvocationEvent) -> None:
        agent, result = event.agent, event.result
        invocation = self._running.pop(agent, None)
        if not invocation or (result and result.stop_reason in _BLOCKED):
            return
        said = [_as_it_stands(invocation.question, agent.messages)] if invocation.question else []
        if result and result.stop_reason in ("end_turn", "stop_sequence"):
            said.append(result.message)
        notes = Notes.model_validate(agent.state.get(_STATE_KEY) or {})
        for message in said:
            notes.hear(self._user_id, agent.session_id, message.get("tracking_id"), message["role"], text_of(message))
        try:
            await asyncio.to_thread(self._hook.record, notes)
        finally:
            agent.state.set(_STATE_KEY, notes.model_dump(mode="json"))


def _with_prompt(messages: Sequence[Mapping[str, Any]], prompt: str, notes: Notes) -> list[Mapping[str, Any]]:
    """In a question, not the system prompt, so that the provider's cache of earlier turns holds."""
    informed = list(messages)
    at = notes.place(prompt, [at for at, message in enumerate(messages) if is_question(message)])
    if at is not None:
        informed[at] = {**messages[at], "content": [{"text": prompt}, *messages[at]["content"]]}
    return informed


def _as_it_stands(message: Message, history: Messages) -> Message:
    """Another hook may have redacted it since."""
    own_id = message.get("tracking_id")
    return next((each for each in history if own_id and each.get("tracking_id") == own_id), message)


@tool(name=FETCH_TOOL, description=FETCH_DESCRIPTION, context=True)
def _fetch(exchange_id: str, tool_context: ToolContext) -> ToolResult:
    """Read an archived exchange.

    Args:
        exchange_id: The id that the placeholder gives.
    """
    use_id, history = tool_context.tool_use["toolUseId"], tool_context.agent.messages
    for message in history:
        results = [block["toolResult"] for block in message["content"] if "toolResult" in block]
        if any(result["toolUseId"] == exchange_id for result in results):
            content: list[ToolResultContent] = []
            for result in results:
                content += [{"text": f"Call {result['toolUseId']} ({result['status']}):"}, *result["content"]]
            return {"toolUseId": use_id, "status": "success", "content": content}
    return {"toolUseId": use_id, "status": "error", "content": [{"text": NO_SUCH_EXCHANGE}]}
