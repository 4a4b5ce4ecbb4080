"""One shop agent in each framework, behind one interface. Its model follows a script.

Each run builds the agent afresh, so a pause is resumed only from what the framework saved.
"""

import asyncio
import json
from typing import NamedTuple

import agents
import pydantic_ai
from agents import testing
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic_ai import messages as pydantic_messages
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from beliefgraph.integrations.langchain import BeliefMiddleware
from beliefgraph.integrations.openai_agents import with_beliefs
from beliefgraph.integrations.pydantic_ai import BeliefCapability

INSTRUCTIONS = "You work for a shop."
CALL_ID = "call_0"
agents.set_tracing_disabled(True)


class Use(NamedTuple):
    tool: str
    order: int
    id: str = CALL_ID


class Shop:
    """A step of the script is a reply, a `Use`, or a function that gives one."""

    def __init__(self, beliefs, mode="sync", **options):
        self.beliefs, self.mode, self.options = beliefs, mode, options
        self.refunds, self.prompts, self.results, self.script = [], [], [], []
        self.saved = None

        def refund(order: int) -> str:
            """Pays an order back."""
            if order < 0:
                raise self.failure("The bank refused the transfer.")
            self.refunds.append(order)
            return f"Order {order} was refunded."

        def lookup(order: int) -> dict:
            """Finds an order."""
            return {"order_id": order, "courier": "Zephyr"}

        self.tools = [refund, lookup]

    def answer(self, prompt, result):
        self.prompts.append(prompt)
        self.results.append(result)
        step = self.script.pop(0)
        return step() if callable(step) else step

    def say(self, text, *script):
        """Begins a conversation. True if it paused."""
        self.script, self.saved = list(script), None
        return self.run(text, None)

    def resume(self, approved):
        return self.run(None, approved)


class LangChain(Shop):
    failure = RuntimeError

    def run(self, text, approved):
        shop = self

        class Model(BaseChatModel):
            _llm_type = "scripted"

            def bind_tools(self, tools, **_):
                return self

            def _generate(self, messages, *_, **__):
                last = messages[-1]
                step = shop.answer(messages[0].text, last.text if isinstance(last, ToolMessage) else None)
                calls = [] if isinstance(step, str) else [step]
                calls = [{"name": use.tool, "args": {"order": use.order}, "id": use.id} for use in calls]
                reply = AIMessage("" if calls else step, tool_calls=calls)
                return ChatResult(generations=[ChatGeneration(message=reply)])

        self.saved = self.saved or InMemorySaver()
        middleware = [BeliefMiddleware(self.beliefs, **self.options)]
        self.agent = agent = create_agent(
            Model(), self.tools, system_prompt=INSTRUCTIONS, middleware=middleware, checkpointer=self.saved
        )
        answer = {"type": "approve" if approved else "reject"}
        given = {"messages": [("user", text)]} if text else Command(resume=answer)
        config = {"configurable": {"thread_id": "1"}}
        if self.mode == "sync":
            agent.invoke(given, config)
        elif self.mode == "async":
            asyncio.run(agent.ainvoke(given, config))
        else:
            assert list(agent.stream(given, config, stream_mode=["messages", "updates"]))
        self.interrupts = agent.get_state(config).interrupts
        return bool(self.interrupts)


class OpenAIAgents(Shop):
    failure = RuntimeError

    def run(self, text, approved):
        def respond(call):
            step = self.answer(call.system_instructions, call.input[-1].get("output"))
            if isinstance(step, str):
                return [testing.assistant_message(step)]
            return [testing.function_call(step.tool, {"order": step.order}, call_id=step.id)]

        model = testing.ScriptedModel([testing.ModelStep.respond(respond) for _ in self.script])
        tools = [agents.function_tool(tool) for tool in self.tools]
        plain = agents.Agent("shop", instructions=INSTRUCTIONS, model=model, tools=tools)
        agent = with_beliefs(plain, self.beliefs, **self.options)

        async def go():
            given = text or await agents.RunState.from_string(agent, self.saved)
            for item in () if text else given.get_interruptions():
                (given.approve if approved else given.reject)(item)
            if self.mode != "stream":
                return await agents.Runner.run(agent, given)
            result = agents.Runner.run_streamed(agent, given)
            assert [event async for event in result.stream_events()]
            return result

        result = agents.Runner.run_sync(agent, text) if text and self.mode == "sync" else asyncio.run(go())
        self.saved = result.to_state().to_string()
        return bool(result.interruptions)


class PydanticAI(Shop):
    failure = pydantic_ai.ModelRetry

    def run(self, text, approved):
        def next_step(messages, info):
            last = messages[-1].parts[-1]
            is_prompt = isinstance(last, pydantic_messages.UserPromptPart)
            return self.answer(info.instructions, None if is_prompt else str(last.content))

        def respond(messages, info):
            if isinstance(step := next_step(messages, info), str):
                return pydantic_messages.ModelResponse([pydantic_messages.TextPart(step)])
            call = pydantic_messages.ToolCallPart(step.tool, {"order": step.order}, step.id)
            return pydantic_messages.ModelResponse([call])

        async def stream(messages, info):
            if isinstance(step := next_step(messages, info), str):
                yield step[:5]
                yield step[5:]
            else:
                yield {0: DeltaToolCall(step.tool, json.dumps({"order": step.order}), tool_call_id=step.id)}

        agent = pydantic_ai.Agent(
            FunctionModel(respond, stream_function=stream),
            instructions=INSTRUCTIONS,
            tools=self.tools,
            output_type=[str, pydantic_ai.DeferredToolRequests],
            capabilities=[BeliefCapability(self.beliefs, **self.options)],
        )
        given = {}
        if not text:
            given["message_history"] = pydantic_messages.ModelMessagesTypeAdapter.validate_json(self.saved)
            given["deferred_tool_results"] = pydantic_ai.DeferredToolResults(approvals={CALL_ID: approved})

        async def streamed():
            async with agent.run_stream(text, **given) as result:
                return await result.get_output(), result

        if self.mode == "stream":
            output, result = asyncio.run(streamed())
        else:
            is_sync = self.mode == "sync"
            result = agent.run_sync(text, **given) if is_sync else asyncio.run(agent.run(text, **given))
            output = result.output
        self.saved = result.all_messages_json()
        return isinstance(output, pydantic_ai.DeferredToolRequests)
