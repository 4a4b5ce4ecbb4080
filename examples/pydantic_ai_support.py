"""A Pydantic AI agent whose tool runs on the carrier's word, and is held on a rumour."""

import uuid

from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.models.test import TestModel

from beliefgraph import Beliefs
from beliefgraph.integrations.pydantic_ai import BeliefCapability


def resend() -> str:
    """Sends the ticket's parcel again."""
    return "A replacement for parcel 77 was sent."


agent = Agent(
    TestModel(custom_output_text="A replacement is on its way."),
    tools=[resend],
    deps_type=Beliefs,
    output_type=[str, DeferredToolRequests],
    capabilities=[BeliefCapability(lambda run: run.deps, gate={"resend": "COMPENSABLE"})],
)

for source, quality in (("a forum post", "EXTERNAL_DOCUMENT"), ("the carrier's API", "TOOL_RESULT")):
    beliefs = Beliefs(agent="support", thread=f"ticket-{uuid.uuid4().hex[:8]}")
    beliefs.add("Parcel 77 was lost in transit", source=source, quality=quality)
    output = agent.run_sync("Was parcel 77 lost?", deps=beliefs).output
    if isinstance(output, DeferredToolRequests):
        output = " ".join(["Held.", *output.metadata[output.approvals[0].tool_call_id]["reasons"]])
    print(f"On the word of {source}: {output}")
