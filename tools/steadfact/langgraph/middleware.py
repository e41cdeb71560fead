"""Recalls before each model call, shortens what is sent, and records each turn."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import takewhile
from typing import Annotated, Any, NotRequired, cast

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import ExtendedModelResponse, PrivateStateAttr
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.channels import UntrackedValue
from langgraph.runtime import Runtime
from langgraph.types import Command

from steadfact.client import Steadfact
from steadfact.langgraph.history import blocks, fetch, sendable, shortened
from steadfact.turns import Hook, Notes, checked_user
from steadfact_core.schemas.requests import Part

Request = ModelRequest[Any]


class _State(AgentState[Any]):
    steadfact_notes: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]
    steadfact_prompt: NotRequired[Annotated[str, UntrackedValue, PrivateStateAttr]]
    """It lasts one run. In a checkpoint it would outlive the deletion of what it quotes."""


class SteadfactMiddleware(AgentMiddleware[_State, Any]):
    """Gives an agent its users' long-term memory: `create_agent(model, middleware=[SteadfactMiddleware(...)])`."""

    state_schema = _State

    def __init__(
        self,
        client: Steadfact,
        user_id: str | Callable[[Runtime[Any]], str],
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
        self._hook = Hook(client, agent_id, shorten, max_tool_chars, strict, also, include, max_chars)
        self._user_id = user_id if callable(user_id) else checked_user(user_id)
        self.tools = [fetch] if shorten else []

    def wrap_model_call(self, request: Request, handler: Callable[[Request], ModelResponse]) -> ExtendedModelResponse:
        request, notes, prompt = self._prepare(request)
        try:
            return ExtendedModelResponse(handler(request), _saving(notes, prompt))
        except Exception:
            self._hook.record(notes)  # the run ends here, and its state may not be saved
            raise

    async def awrap_model_call(
        self, request: Request, handler: Callable[[Request], Awaitable[ModelResponse]]
    ) -> ExtendedModelResponse:
        request, notes, prompt = await asyncio.to_thread(self._prepare, request)
        try:
            return ExtendedModelResponse(await handler(request), _saving(notes, prompt))
        except Exception:
            await asyncio.to_thread(self._hook.record, notes)
            raise

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        notes, last = Notes.model_validate(state.get("steadfact_notes", {})), state["messages"][-1:]
        # With no prompt the model was never called: a guardrail has answered.
        if "steadfact_prompt" in state and last and isinstance(last[0], AIMessage) and not last[0].tool_calls:
            notes.hear(*self._speaking(runtime), last[0].id, "assistant", last[0].text)
        self._hook.record(notes)
        return {"steadfact_notes": notes.model_dump()}

    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _prepare(self, request: Request) -> tuple[Request, Notes, str]:
        state = cast("_State", request.state)
        notes = Notes.model_validate(state.get("steadfact_notes", {}))
        if (prompt := state.get("steadfact_prompt")) is None:
            prompt = self._begin(notes, state["messages"], request.runtime)
        messages = _with_prompt(shortened(self._hook, notes, request.messages), prompt, notes)
        return request.override(messages=sendable(notes, messages)), notes, prompt

    def _begin(self, notes: Notes, history: Sequence[AnyMessage], runtime: Runtime[Any]) -> str:
        """Notes the question now: after any redaction, and before a summary can take its place in the history."""
        user_id, conversation_id = self._speaking(runtime)
        unanswered = list(takewhile(lambda message: not isinstance(message, AIMessage), reversed(history)))[::-1]
        asked = list(filter(_is_users, unanswered))
        for message in asked:
            notes.hear(user_id, conversation_id, message.id, "user", message.text)
        latest = asked or list(filter(_is_users, history))[-1:]  # an interrupted turn goes on
        return self._hook.recall(user_id, conversation_id, "\n".join(message.text for message in latest))

    def _speaking(self, runtime: Runtime[Any]) -> tuple[str, str]:
        """The user and the conversation."""
        user_id = checked_user(self._user_id(runtime)) if callable(self._user_id) else self._user_id
        thread_id = runtime.execution_info and runtime.execution_info.thread_id
        return user_id, "default" if thread_id is None else str(thread_id)


def _is_users(message: AnyMessage) -> bool:
    """LangChain marks the messages that it writes in the user's role, such as a summary."""
    return isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs


def _saving(notes: Notes, prompt: str) -> Command[Any]:
    return Command(update={"steadfact_notes": notes.model_dump(), "steadfact_prompt": prompt})


def _with_prompt(messages: list[AnyMessage], prompt: str, notes: Notes) -> list[AnyMessage]:
    """In a question, not the system prompt, so that the provider's cache of earlier turns holds."""
    at = notes.place(prompt, [at for at, message in enumerate(messages) if isinstance(message, HumanMessage)])
    if at is None:
        return messages
    question = messages[at]
    is_text = isinstance(question.content, str)  # and stays so, since some models take nothing else
    content = f"{prompt}\n\n{question.content}" if is_text else [{"type": "text", "text": prompt}, *blocks(question)]
    return [*messages[:at], question.model_copy(update={"content": content}), *messages[at + 1 :]]
