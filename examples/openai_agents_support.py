"""An agent of the OpenAI Agents SDK whose refund is approved, but whose premise has fallen meanwhile."""

import uuid

from agents import Agent, Runner, function_tool, set_tracing_disabled
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

from beliefgraph import Beliefs
from beliefgraph.integrations import action_for
from beliefgraph.integrations.openai_agents import with_beliefs


@function_tool
def refund(order: int) -> str:
    """Pays an order back."""
    return f"Order {order} was refunded."


set_tracing_disabled(True)
report = ModelStep.respond(lambda call: [assistant_message(call.input[-1]["output"])])
model = ScriptedModel([[function_call("refund", {"order": 1042}, call_id="call_1")], report])
beliefs = Beliefs(agent="support", thread=f"ticket-{uuid.uuid4().hex[:8]}")

agent = with_beliefs(Agent("Support", model=model, tools=[refund]), beliefs, gate=["refund"])

paid = beliefs.add("Order 1042 was paid", source="payments", quality="TOOL_RESULT")
state = Runner.run_sync(agent, "Can you refund order 1042?").to_state()
(request,) = state.get_interruptions()
print("Paused:", *action_for(beliefs, request.call_id).reasons)

beliefs.retract(paid.id, "The payment bounced")
state.approve(request)
print(Runner.run_sync(agent, state).final_output)
