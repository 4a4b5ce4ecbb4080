"""Middleware for LangChain's `create_agent`, whose agents are LangGraph graphs and can be nodes of others."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.types import Command, interrupt

from beliefgraph.client.actions import ActionRun, Held
from beliefgraph.client.beliefs import Beliefs
from beliefgraph.client.ingesting import Classes
from beliefgraph.client.messages import read_messages
from beliefgraph.client.results import Action
from beliefgraph.integrations.core import Client, Gate, Harness, Step
from beliefgraph.integrations.gate import Call, Refused

_Result = ToolMessage | Command[Any]


class BeliefMiddleware(AgentMiddleware[Any, Any, Any]):
    """`beliefs` may be a function of the run's `Runtime`.

    A held call interrupts the graph. Resume it with `{"type": "approve"}` or `{"type": "reject"}`.
    """

    def __init__(
        self, beliefs: Client, *, gate: Gate = (), tools: Classes | None = None, budget: int = 250
    ) -> None:
        self._harness = Harness(beliefs, gate, tools, budget)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        step = self._before(request)
        response = handler(_prompted(request, step))
        self._after(step, response)
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        step = await asyncio.to_thread(self._before, request)
        response = await handler(_prompted(request, step))
        await asyncio.to_thread(self._after, step, response)
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        beliefs, call = self._harness.client(request.runtime), _call(request.tool_call)
        try:
            run = self._start(beliefs, call)
        except Refused as refusal:
            return _refusal(call, refusal)
        try:
            result = handler(request)
        except BaseException as error:
            self._harness.end(run, error)
            raise
        self._finish(beliefs, call, run, result)
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        beliefs, call = self._harness.client(request.runtime), _call(request.tool_call)
        try:
            run = await asyncio.to_thread(self._start, beliefs, call)
        except Refused as refusal:
            return _refusal(call, refusal)
        try:
            result = await handler(request)
        except BaseException as error:
            await asyncio.to_thread(self._harness.end, run, error)
            raise
        await asyncio.to_thread(self._finish, beliefs, call, run, result)
        return result

    def _before(self, request: ModelRequest[Any]) -> Step:
        self._harness.check_names(tool.name for tool in request.tools if isinstance(tool, BaseTool))
        # The state's messages, since other middleware may add to the request what no person said.
        messages = read_messages(request.state["messages"])
        return self._harness.before_model(self._harness.client(request.runtime), messages)

    def _after(self, step: Step, response: ModelResponse[Any]) -> None:
        for message in response.result:
            if isinstance(message, AIMessage):
                self._harness.after_model(step, message.text, map(_call, message.tool_calls))

    def _start(self, beliefs: Beliefs, call: Call) -> ActionRun | None:
        # A resumed node runs from its start. Its answer is read first, so that a rejection always counts.
        action = self._harness.waiting(beliefs, call)
        while True:
            if action:
                _ask(call, action)
            try:
                return self._harness.start(beliefs, call, approved=action is not None)
            except Held as held:
                action = held.action

    def _finish(self, beliefs: Beliefs, call: Call, run: ActionRun | None, result: _Result) -> None:
        update = result.update if isinstance(result, Command) else {"messages": [result]}
        messages = update.get("messages", ()) if isinstance(update, dict) else ()
        own = next((m for m in messages if isinstance(m, ToolMessage) and m.tool_call_id == call.id), None)
        failed = own is not None and own.status == "error"
        self._harness.end(run, failed=failed)
        if own and not failed:
            self._harness.remember(beliefs, call, run, own.content)


def _ask(call: Call, action: Action) -> None:
    """Returns on approval. The request and its answers are those of LangChain's own review of one call."""
    request = {"type": "tool_approval", "tool_call_id": call.id, "name": call.tool, "args": call.arguments}
    about = {"description": " ".join(action.reasons), "action": action.id, "reasons": action.reasons}
    while True:
        match interrupt(request | about):
            case {"type": "approve"} | True:
                return
            case {"type": "reject", "message": str(message)}:
                raise Refused(f"{call.tool} was not run. It was rejected: {message}")
            case {"type": "reject"} | False:
                raise Refused(f"{call.tool} was not run. It was rejected.")
        # Raising would stick: the graph gives the same answer at every later resume.
        about["description"] = 'Resume with {"type": "approve"} or {"type": "reject"}.'


def _call(call: Any) -> Call:
    return Call(call["id"] or "", call["name"], call["args"])


def _refusal(call: Call, refusal: Refused) -> ToolMessage:
    return ToolMessage(str(refusal), tool_call_id=call.id, name=call.tool, status="error")


def _prompted(request: ModelRequest[Any], step: Step) -> ModelRequest[Any]:
    if not step.prompt:
        return request
    system = request.system_message or SystemMessage("")
    content: Any = (
        f"{system.content}\n\n{step.prompt}".lstrip()
        if isinstance(system.content, str)
        else [*system.content, {"type": "text", "text": step.prompt}]
    )
    return request.override(system_message=system.model_copy(update={"content": content}))
