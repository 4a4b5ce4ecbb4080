"""Gives an agent of the OpenAI Agents SDK beliefs, through its instructions, hooks and tools."""

import asyncio
import copy
import inspect
import json
import uuid
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakSet

from agents import Agent, AgentHooks, FunctionTool, ModelResponse, RunContextWrapper, Tool, ToolApprovalItem
from agents.tool import (
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext
from pydantic_core import to_jsonable_python

from beliefgraph.base.errors import BadInput
from beliefgraph.client.actions import ActionRun, Held
from beliefgraph.client.ingesting import Classes
from beliefgraph.client.messages import Message, read_messages
from beliefgraph.integrations.core import Client, Gate, Harness, Step
from beliefgraph.integrations.gate import Call, Refused

T = TypeVar("T")
_Context = RunContextWrapper[Any]


def with_beliefs(
    agent: Agent[T], beliefs: Client, *, gate: Gate = (), tools: Classes | None = None, budget: int = 250
) -> Agent[T]:
    """A copy of `agent`. `beliefs` may be a function of the `RunContextWrapper`.

    A held call shows in the result's `interruptions`. The gate takes function tools in `agent.tools`.
    """
    harness = Harness(beliefs, gate, tools, budget)
    functions = {tool.name: tool for tool in agent.tools if isinstance(tool, FunctionTool)}
    for name in harness.gate:
        if name not in functions:
            raise BadInput(f"The gate names {name!r}, which is no function tool of {agent.name!r}.")
        if callable(functions[name].needs_approval):
            raise BadInput(
                f"{name!r} has a needs_approval function. Use that or the gate, or set it to True."
            )
    hooks = _Hooks(harness, agent)
    watched = [hooks.watched(tool) if isinstance(tool, FunctionTool) else tool for tool in agent.tools]
    return agent.clone(instructions=hooks.instructions, hooks=hooks, tools=watched)


@dataclass
class _Run:
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    step: Step | None = None
    results: list[Message] = field(default_factory=list)


class _Hooks(AgentHooks[Any]):
    """It passes every event on to the agent's own hooks."""

    def __init__(self, harness: Harness, agent: Agent[Any]) -> None:
        self._harness, self._agent, self._own = harness, agent, agent.hooks or AgentHooks()
        self._runs: WeakKeyDictionary[_Context, _Run] = WeakKeyDictionary()
        # By the context of one tool call.
        self._started: WeakKeyDictionary[_Context, ActionRun | None] = WeakKeyDictionary()
        self._failed: WeakSet[_Context] = WeakSet()

    async def instructions(self, context: _Context, agent: Agent[Any]) -> str:
        run = self._runs.setdefault(context, _Run())
        given = read_messages(context.turn_input)
        messages = [m._replace(id=m.id or f"{run.id}-{at}") for at, m in enumerate(given)] + run.results
        # A run that was resumed has heard its input, and an agent used as a tool gets a model's words.
        step = run.step = await asyncio.to_thread(
            self._harness.before_model,
            self._harness.client(context),
            messages,
            hear=not context.usage.requests,
        )
        own: Any = self._agent.instructions
        own = own(context, agent) if callable(own) else own
        return "\n\n".join(filter(None, (await own if inspect.isawaitable(own) else own, step.prompt)))

    async def on_llm_start(
        self, context: _Context, agent: Agent[Any], system_prompt: str | None, input_items: list[Any]
    ) -> None:
        if self._harness.gate and (step := self._runs[context].step):
            await asyncio.to_thread(self._harness.drop_unrun, step, read_messages(input_items))
        await self._own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: _Context, agent: Agent[Any], response: ModelResponse) -> None:
        run = self._runs[context]
        calls = [Call(item.call_id, item.name) for item in response.output if item.type == "function_call"]
        run.results += (Message("result", "", id=call.id) for call in calls)
        said = read_messages(item for item in response.output if item.type == "message")
        if run.step:
            await asyncio.to_thread(
                self._harness.after_model, run.step, "\n".join(m.text for m in said), calls
            )
        await self._own.on_llm_end(context, agent, response)

    async def on_start(self, context: Any, agent: Agent[Any]) -> None:
        await self._own.on_start(context, agent)

    async def on_end(self, context: Any, agent: Agent[Any], output: Any) -> None:
        await self._own.on_end(context, agent, output)

    async def on_handoff(self, context: _Context, agent: Agent[Any], source: Agent[Any]) -> None:
        await self._own.on_handoff(context, agent, source)

    async def on_tool_start(self, context: _Context, agent: Agent[Any], tool: Tool) -> None:
        await self._own.on_tool_start(context, agent, tool)

    async def on_tool_end(self, context: _Context, agent: Agent[Any], tool: Tool, result: object) -> None:
        """It comes after the tool's guardrails, so what they hold back isn't stored."""
        if isinstance(context, ToolContext) and context not in self._failed:
            call, run = Call(context.tool_call_id, tool.name), self._started.pop(context, None)
            value = to_jsonable_python(result, bytes_mode="base64", fallback=str)
            await asyncio.to_thread(self._harness.remember, self._harness.client(context), call, run, value)
        await self._own.on_tool_end(context, agent, tool, result)

    def watched(self, tool: FunctionTool) -> FunctionTool:
        """A copy whose errors are noticed, since the SDK turns them into results."""

        async def explain(context: _Context, error: Exception) -> Any:
            self._failed.add(context)
            return await maybe_invoke_function_tool_failure_error_function(
                function_tool=tool, context=context, error=error
            )

        watched = set_function_tool_failure_error_function(copy.copy(tool), explain)
        return self._gated(watched) if tool.name in self._harness.gate else watched

    def _gated(self, tool: FunctionTool) -> FunctionTool:
        harness = self._harness

        async def needs_approval(context: _Context, arguments: dict[str, Any], call_id: str) -> bool:
            call = Call(call_id, tool.name, arguments)
            is_held = await asyncio.to_thread(harness.is_held, harness.client(context), call)
            return is_held or tool.needs_approval is True

        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            beliefs, call = harness.client(context), Call(context.tool_call_id, tool.name, _parsed(arguments))
            try:
                run = await asyncio.to_thread(harness.start, beliefs, call, approved=_is_approved(context))
            except (Held, Refused) as stop:
                # The SDK can't pause a second time for one call.
                self._failed.add(context)
                return f"{tool.name} was not run. {stop}" if isinstance(stop, Held) else str(stop)
            try:
                result = await tool.on_invoke_tool(context, arguments)
            except BaseException as error:
                await asyncio.to_thread(harness.end, run, error)
                raise
            self._started[context] = run
            await asyncio.to_thread(harness.end, run, failed=context in self._failed)
            return result

        gated = copy.copy(tool)
        gated.on_invoke_tool, gated.needs_approval = invoke, needs_approval
        return gated


def _is_approved(context: ToolContext[Any]) -> bool:
    name, namespace, agent = context.tool_name, context.tool_namespace, context.agent
    if not isinstance(agent, Agent) or context.tool_call is None:
        return False
    item = ToolApprovalItem(agent, context.tool_call, tool_name=name, tool_namespace=namespace)
    return bool(
        context.get_approval_status(
            name, context.tool_call_id, tool_namespace=namespace, current_invocation=item
        )
    )


def _parsed(arguments: str) -> Any:
    try:
        return json.loads(arguments or "{}")
    except ValueError:
        return {"unreadable": arguments}
