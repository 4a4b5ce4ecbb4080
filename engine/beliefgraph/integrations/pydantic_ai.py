"""A capability for Pydantic AI's `Agent`."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import ApprovalRequired, RunContext, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability, WrapModelRequestHandler, WrapToolExecuteHandler
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelResponse,
    TextContent,
    ToolCallPart,
    ToolReturn,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from beliefgraph.client.actions import Held
from beliefgraph.client.ingesting import Classes
from beliefgraph.client.messages import Message
from beliefgraph.integrations.core import Client, Gate, Harness
from beliefgraph.integrations.gate import Call, Refused


class BeliefCapability(AbstractCapability[Any]):
    """`beliefs` may be a function of the `RunContext`.

    A held call ends the run with `DeferredToolRequests`, which must be among the agent's output types.
    """

    def __init__(
        self, beliefs: Client, *, gate: Gate = (), tools: Classes | None = None, budget: int = 250
    ) -> None:
        self._harness = Harness(beliefs, gate, tools, budget)

    @classmethod
    def get_serialization_name(cls) -> None:
        """A client can't be written in an agent's spec."""

    async def wrap_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, handler: WrapModelRequestHandler
    ) -> ModelResponse:
        harness, parameters = self._harness, request_context.model_request_parameters
        harness.check_names(tool.name for tool in parameters.function_tools)
        messages = [*_messages(request_context.messages, ctx.prompt)]
        step = await asyncio.to_thread(harness.before_model, harness.client(ctx), messages)
        if step.prompt:
            parts = [*(parameters.instruction_parts or ()), InstructionPart(step.prompt, dynamic=True)]
            request_context.model_request_parameters = replace(parameters, instruction_parts=parts)
        response = await handler(request_context)
        calls = [Call(call.tool_call_id, call.tool_name) for call in response.tool_calls]
        await asyncio.to_thread(harness.after_model, step, response.text or "", calls)
        return response

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: WrapToolExecuteHandler,
    ) -> Any:
        harness, beliefs = self._harness, self._harness.client(ctx)
        made = Call(call.tool_call_id, call.tool_name, call.args_as_dict())
        try:
            run = await asyncio.to_thread(harness.start, beliefs, made, approved=ctx.tool_call_approved)
        except Held as held:
            raise ApprovalRequired({"action": held.action.id, "reasons": held.reasons}) from None
        except Refused as refusal:
            raise ToolFailed(str(refusal)) from None
        try:
            result = await handler(args)
        except BaseException as error:
            await asyncio.to_thread(harness.end, run, error)
            raise
        await asyncio.to_thread(harness.end, run)
        value = result.return_value if isinstance(result, ToolReturn) else result
        text = ToolReturnPart(call.tool_name, value).model_response_str()
        await asyncio.to_thread(harness.remember, beliefs, made, run, text)
        return result


def _messages(history: Sequence[ModelMessage], prompt: object) -> Iterator[Message]:
    for message in history:
        if isinstance(message, ModelResponse):
            yield Message("reply", "")
            continue
        has_results = any(isinstance(part, ToolReturnPart) for part in message.parts)
        for part in message.parts:
            if isinstance(part, ToolReturnPart):
                yield Message("result", "", part.tool_name, part.tool_call_id)
            # A tool's extra content comes as a user's prompt too, and is no person's word.
            elif isinstance(part, UserPromptPart) and (not has_results or part.content == prompt):
                items = [part.content] if isinstance(part.content, str) else part.content
                texts = (item.content if isinstance(item, TextContent) else item for item in items)
                if text := "\n".join(text for text in texts if isinstance(text, str)):
                    yield Message("person", text, id=part.timestamp.isoformat())
