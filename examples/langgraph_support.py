"""A LangChain agent, which is a LangGraph graph, that pauses until a person approves a refund."""

import uuid

from langchain.agents import create_agent
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from beliefgraph import Beliefs
from beliefgraph.integrations.langchain import BeliefMiddleware


class Scripted(FakeMessagesListChatModel):
    def bind_tools(self, tools, **_):
        return self


def refund(order: int) -> str:
    """Pays an order back."""
    print(f"Paid out: order {order}")
    return f"Order {order} was refunded."


call = {"id": "call_1", "name": "refund", "args": {"order": 1042}}
model = Scripted(responses=[AIMessage("", tool_calls=[call]), AIMessage("Your refund is on its way.")])
beliefs = Beliefs(agent="support", user="maya", thread=f"ticket-{uuid.uuid4().hex[:8]}")

agent = create_agent(
    model, [refund], middleware=[BeliefMiddleware(beliefs, gate=["refund"])], checkpointer=InMemorySaver()
)

config = {"configurable": {"thread_id": beliefs.thread}}
state = agent.invoke({"messages": [("user", "Order 1042 arrived broken.")]}, config)
print(f"Paused: {state['__interrupt__'][0].value['description']}")
print("Approved.")
print(agent.invoke(Command(resume={"type": "approve"}), config)["messages"][-1].text)
