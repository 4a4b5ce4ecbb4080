"""What a model can find out with the tools alone."""

import asyncio

import pytest
from mcp import Client

from beliefgraph.base.scope import SPACE
from beliefgraph.mcp.access import Access
from beliefgraph.mcp.tools import build
from tests.support.api import derived, fact, seen
from tests.support.client import environment_for


@pytest.fixture
def tools(api, monkeypatch, tmp_path):
    for name, value in environment_for(api, tmp_path).items():
        monkeypatch.setenv(name, value)
    return build(Access(api.namespace, SPACE, None))


@pytest.fixture
def call(tools):
    async def run(name, arguments):
        async with Client(tools) as client:
            result = await client.call_tool(name, arguments)
        assert len(result.content[0].text) < 3_000
        return result.content[0].text if result.is_error else result.structured_content

    return lambda name, /, **arguments: asyncio.run(run(name, arguments))


def propose(api, *beliefs, reversibility="COMPENSABLE"):
    api.call("decide", decision={"id": "buy", "question": "Buy?", "choice": "Buy", "reliesOn": beliefs})
    action = {"id": "pay", "intent": "Pay the deposit", "decision": "buy", "reversibility": reversibility}
    api.call("proposeAction", action=action)


def test_there_are_at_most_fifteen_tools(tools):
    assert len(asyncio.run(tools.list_tools())) <= 15


def test_why_names_the_one_check_that_frees_a_held_action(api, call):
    api.claim(fact("account"), fact("stock"), derived("payee", "account"), derived("safe", "payee", "stock"))
    propose(api, "safe")
    call("add_evidence", id="account", stance="CONTRADICTS", source="https://forum.example/7")
    assert "pay" in call("read")["warnings"][0]
    why = call("why", id="pay")
    assert (why["verdict"], "forum.example" in why["disputes"][0]["sides"]) == ("HOLD", True)
    assert [belief["id"] for belief in why["freed_by_checking_any_one_of"]] == ["account"]
    assert call("suppose", holds=["stock"]) == {"result": "Nothing would differ."}
    compared = call("suppose", holds=["account"], or_fails=["account"])
    assert "actions" in compared, compared
    (row,) = compared["actions"]
    assert (row["first"], row["second"][:4]) == ("ALLOW.", "DENY")
    assert call("why", id="buy")["actions"][0]["verdict"] == "HOLD"

    api.claim({"id": "account", "evidence": [seen()]})
    assert call("why", id="pay")["verdict"] == "ALLOW"
    assert "no belief, decision or action" in call("why", id="nothing")


@pytest.mark.parametrize(
    ("reversibility", "advice"), [("COMPENSABLE", "several checks"), ("IRREVERSIBLE", "No check would")]
)
def test_why_says_when_no_single_check_is_enough(api, call, reversibility, advice):
    api.claim(*(fact(id, quality="EXTERNAL_DOCUMENT") for id in "ab"), derived("both", "a", "b"))
    propose(api, "both", reversibility=reversibility)
    assert advice in call("why", id="pay")["next"]


def test_a_belief_takes_a_triple_dates_an_excerpt_and_a_group(api, call):
    said = {"source": "registry", "excerpt": "Revenue: 40m", "group": "state"}
    dates = {"observed_at": "2020-01-01", "valid_until": "2999-01-01T00:00:00+01:00"}
    made = call("believe", text="It is 40.", subject="Acme", predicate="revenue", value=40, **said, **dates)
    selection = "value evidence { nodes { source excerpt group observedAt validUntil } }"
    times = {"observedAt": "2020-01-01T00:00:00+00:00", "validUntil": "2998-12-31T23:00:00+00:00"}
    assert api.call("belief", selection, id=made["id"]) == {
        "value": "40",
        "evidence": {"nodes": [said | times]},
    }
    assert "together" in call("believe", text="It is.", predicate="revenue")


@pytest.mark.parametrize("blank", [None, ""])
def test_nulls_and_empty_strings_mean_not_given(api, tools, call, blank):
    api.claim(fact("a"), fact("b"))
    needed = {
        "read": {},
        "next_moves": {},
        "believe": {"text": "It is so."},
        "add_evidence": {"id": "a", "stance": "SUPPORTS"},
        "record_conflict": {"ids": ["a", "b"]},
        "suppose": {"fails": ["a", blank]},
        "request_action": {"intent": "Go", "relies_on": ["a"], "reversibility": "REVERSIBLE"},
    }
    for tool in asyncio.run(tools.list_tools()):
        if tool.name in needed:
            answer = call(
                tool.name, **dict.fromkeys(tool.input_schema["properties"], blank) | needed[tool.name]
            )
            assert isinstance(answer, dict), (tool.name, answer)
    assert isinstance(call("believe", text=blank), str)
