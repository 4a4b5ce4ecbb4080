"""Every adapter keeps the same promises, on its real framework."""

import subprocess
import sys
from contextlib import closing

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from beliefgraph import AsyncBeliefs, BadInput, Forbidden
from beliefgraph.integrations import action_for
from tests.support.client import Relay, client_of
from tests.support.frameworks import CALL_ID, INSTRUCTIONS, LangChain, OpenAIAgents, PydanticAI, Use

ASK = "Can you refund order 7?"
PAID = "Order 7 was paid."
each_mode = pytest.mark.parametrize("mode", ["sync", "async", "stream"])


@pytest.fixture(params=[LangChain, OpenAIAgents, PydanticAI])
def framework(request):
    return request.param


@pytest.fixture
def beliefs(api):
    with client_of(api, agent="support", user="nora", thread="ticket") as client:
        yield client


@pytest.fixture
def paid(beliefs):
    return beliefs.add(PAID, source="payments", quality="TOOL_RESULT").id


def observed(api):
    rows = api.call("observations", "nodes { source quality content actionId }", layers=["ALL"])["nodes"]
    return [tuple(row.values()) for row in rows]


@each_mode
def test_the_prompt_follows_a_fact_that_changes(api, framework, mode):
    beliefs = client_of(api, AsyncBeliefs, user="nora") if mode == "async" else client_of(api, user="nora")
    shop = framework(lambda _: beliefs, mode)
    shop.say("I live in Porto.", "Good to know.")
    shop.say("Where do I live?", "You live in Porto.")
    shop.say("I have moved to Leeds.", "Good to know.")
    shop.say("Where do I live?", "Let me think.")
    before, after = shop.prompts[1], shop.prompts[3]
    assert before.startswith(INSTRUCTIONS)
    assert "I live in Porto" in before
    assert "Leeds" in after
    assert all(
        "may be outdated" in line or "warning" in line for line in after.splitlines() if "Porto" in line
    )
    assert [row[:2] for row in observed(api)] == [
        ("person:nora", "HUMAN_ASSERTION"),
        ("agent", "MODEL_INFERENCE"),
    ] * 4


@each_mode
def test_a_held_tool_pauses_is_approved_and_runs_once(api, beliefs, paid, framework, mode):
    shop = framework(beliefs, mode, gate=["refund"])
    assert shop.say(ASK, Use("refund", 7), "The money is on its way.")
    held = action_for(beliefs, CALL_ID)
    assert (shop.refunds, held.verdict, held.tool, held.arguments) == ([], "HOLD", "refund", {"order": 7})
    assert not shop.resume(True)
    assert (shop.refunds, beliefs.get_action(held.id).result) == ([7], "SUCCESS")
    assert observed(api) == [
        ("person:nora", "HUMAN_ASSERTION", ASK, None),
        ("tool:refund", "TOOL_RESULT", "Order 7 was refunded.", held.id),
        ("agent:support", "MODEL_INFERENCE", "The money is on its way.", None),
    ]


@each_mode
def test_a_tool_never_runs_on_a_belief_that_fell_while_it_waited(beliefs, paid, framework, mode):
    shop = framework(beliefs, mode, gate=["refund"])
    assert shop.say(ASK, Use("refund", 7), "Sorry.")
    beliefs.retract(paid)
    assert not shop.resume(True)
    assert shop.refunds == []
    assert "undermined" in shop.results[-1]


def test_nor_on_one_that_fell_while_the_model_thought(api, beliefs, paid, framework):
    shop = framework(beliefs, gate={"refund": "COMPENSABLE"})
    assert not shop.say(ASK, lambda: beliefs.retract(paid) and Use("refund", 7), "Sorry.")
    assert shop.refunds == []
    assert "undermined" in shop.results[-1]
    assert not [row for row in observed(api) if "not run" in row[2]]
    # The model uses its call's id again.
    beliefs.reinstate(paid)
    assert not shop.say(ASK, Use("refund", 8), "Thanks.")
    assert shop.refunds == [8]


def test_a_saved_pause_that_is_resumed_twice_runs_its_tool_once(beliefs, paid):
    shop = PydanticAI(beliefs, gate="refund")
    shop.say(ASK, Use("refund", 7), "Done.", "Done.")
    pause = shop.saved
    shop.resume(True)
    shop.saved = pause
    shop.resume(True)
    assert shop.refunds == [7]
    assert "already started" in shop.results[-1]


def test_a_rejection_counts_whatever_the_gate_says_and_leaves_the_queue(beliefs, paid, framework):
    shop = framework(beliefs, gate=["refund"])
    shop.say(ASK, Use("refund", 7), "Sorry.")
    beliefs.approve(action_for(beliefs, CALL_ID))
    assert not shop.resume(False)
    assert (shop.refunds, action_for(beliefs, CALL_ID).status) == ([], "REJECTED")


def test_an_approval_does_not_cover_a_dispute_that_arose_after_the_pause(beliefs, paid, framework):
    shop = framework(beliefs, gate=["refund"])
    shop.say(ASK, Use("refund", 7), "Sorry.")
    beliefs.add(PAID, id=paid, source="a forum", quality="EXTERNAL_DOCUMENT", stance="CONTRADICTS")
    assert not shop.resume(True)
    assert shop.refunds == []
    assert "New doubts" in shop.results[-1]


def test_a_key_that_may_not_approve_waits_for_one_that_may(api, beliefs, paid, framework):
    harness = client_of(api.as_role("HARNESS"), **beliefs.scope)
    shop = framework(harness, gate=["refund"])
    shop.say(ASK, Use("refund", 7), "Sorry.")
    assert shop.resume(True) == (framework is not OpenAIAgents)
    assert shop.refunds == []
    if framework is OpenAIAgents:
        shop.say(ASK, Use("refund", 7), "Done.")
    beliefs.approve(action_for(beliefs, CALL_ID))
    assert not shop.resume(True)
    assert shop.refunds == [7]


def test_a_result_has_its_tools_class_and_what_follows_rests_on_it(api, beliefs, paid, framework):
    shop = framework(beliefs, gate={"refund": "COMPENSABLE"}, tools={"lookup": "EXTERNAL_DOCUMENT"})
    assert shop.say("Can you help?", Use("lookup", 7, "call_1"), Use("refund", 7))
    assert observed(api)[1][:2] == ("tool:lookup", "EXTERNAL_DOCUMENT")
    assert any(
        "unverified" in reason and "Zephyr" in reason for reason in action_for(beliefs, CALL_ID).reasons
    )


def test_a_failure_is_an_outcome_and_no_evidence(api, beliefs, paid, framework):
    shop = framework(beliefs, gate={"refund": "REVERSIBLE"})
    if framework is LangChain:
        with pytest.raises(RuntimeError):
            shop.say(ASK, Use("refund", -1))
    else:
        shop.say(ASK, Use("refund", -1), "Sorry.")
    assert action_for(beliefs, CALL_ID).result == "FAILURE"
    assert "tool:refund" not in [row[0] for row in observed(api)]


def test_without_the_server_the_agent_goes_on_and_gated_tools_do_not(api, framework, caplog):
    with closing(Relay(api.server.url)) as relay:
        relay.lose = 1_000
        shop = framework(client_of(api, url=relay.url, retries=0), gate={"refund": "REVERSIBLE"})
        assert not shop.say(ASK, Use("lookup", 7, "call_1"), Use("refund", 7), "Sorry.")
        assert (shop.prompts, shop.refunds) == ([INSTRUCTIONS] * 3, [])
        assert "Zephyr" in shop.results[1]
        assert "could not be checked" in shop.results[2]
        assert "called without beliefs" in caplog.text

        def recover():
            relay.lose = 0
            return Use("refund", 7)

        shop.say(ASK, recover, "Sorry.")
        assert shop.refunds == []


def test_faults_of_the_set_up_are_not_passed_over(api, beliefs, framework, caplog):
    with pytest.raises(Forbidden):
        framework(client_of(api.as_role("AGENT"))).say(ASK, "No.")
    for options in ({"gate": {"refund": "RISKY"}}, {"tools": {"lookup": "GOOD"}}):
        with pytest.raises(BadInput):
            framework(beliefs, **options).say(ASK, "No.")
    if framework is OpenAIAgents:
        with pytest.raises(BadInput, match="refnud"):
            framework(beliefs, gate=["refnud"]).say(ASK, "No.")
    else:
        framework(beliefs, gate=["refnud"]).say(ASK, "No.")
        assert "refnud" in caplog.text


def test_a_langchain_agent_pauses_a_graph_that_it_is_a_node_of(beliefs, paid):
    shop = LangChain(beliefs, gate=["refund"])
    shop.say("Hello!", "Hello!", Use("refund", 7), "Done.")
    outer = StateGraph(MessagesState).add_node("agent", shop.agent).add_edge(START, "agent")
    graph, config = outer.compile(shop.saved), {"configurable": {"thread_id": "2"}}
    (pause,) = graph.invoke({"messages": [("user", ASK)]}, config)["__interrupt__"]
    assert (pause.value["args"], pause.value["reasons"]) == ({"order": 7}, ["The action is irreversible."])
    assert "__interrupt__" in graph.invoke(Command(resume="perhaps"), config)
    assert shop.refunds == []
    assert graph.invoke(Command(resume={"type": "approve"}), config)["messages"][-1].text == "Done."
    assert shop.refunds == [7]


def test_the_package_imports_no_framework():
    code = "import sys, beliefgraph.integrations.core; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"langchain", "langchain_core", "agents", "pydantic_ai", "opentelemetry.sdk"} & set(
        loaded.split()
    )
