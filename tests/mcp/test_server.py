import asyncio
import json
import stat
import subprocess
import sys

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from beliefgraph.base.errors import Forbidden
from beliefgraph.base.scope import SPACE
from beliefgraph.cli.app import main
from beliefgraph.mcp import installation
from beliefgraph.mcp.access import Access
from tests.support.api import fact
from tests.support.client import environment_for


@pytest.fixture
def use(monkeypatch, tmp_path):
    """Points this process at the server, with an Api's key."""

    def point(api):
        for name, value in environment_for(api, tmp_path).items():
            monkeypatch.setenv(name, value)
        return Access(api.namespace, SPACE, None)

    return point


def test_a_session_over_stdio_from_the_installed_entry(api, tmp_path):
    api.claim(fact("paid", "Order 7 was paid by card"))
    installation.add_server(tmp_path / ".mcp.json", ["--namespace", api.namespace])
    entry = json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]["beliefgraph"]
    launch = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=environment_for(api, tmp_path)
    )

    async def session(client):
        used = set()

        async def call(name, /, **arguments):
            result = await client.call_tool(name, arguments)
            used.add(name)
            assert len(result.content[0].text) < 1_500
            return result.content[0].text if result.is_error else result.structured_content

        page = await call("believe", text="Refunds take five days", source="https://shop.example/faq")
        plan = await call("believe", text="Order 7 is refunded by Friday", requires=["paid", page["id"]])
        gap = await call("believe", text="Which card was it?", type="gap")
        assert (page["truth"], gap["type"]) == ("UNVERIFIED", "gap")
        assert "paid" in [belief["id"] for belief in (await call("read", query="order 7"))["beliefs"]]
        assert (await call("resolve", id=gap["id"]))["marks"] == ["closed"]

        refund = {"intent": "Refund", "relies_on": [plan["id"]], "reversibility": "COMPENSABLE"}
        held = await call("request_action", **refund)
        assert held["verdict"] == "HOLD"
        assert await call("disputes", id=held["id"]) == {"disputes": []}
        (move,) = (await call("next_moves", limit=1))["moves"]
        assert "1 held action" in move["why"]
        await call("answer_move", id=move["id"], answer="accept")
        assert await call("next_moves") == {"moves": []}
        api.call("approveAction", id=held["id"])
        assert (await call("request_action", **refund, id=held["id"]))["verdict"] == "ALLOW"
        assert "already started" in await call("request_action", **refund, id=held["id"])

        assert (await call("impact", id=page["id"]))["count"] == 3
        assert (await call("retract", id=page["id"]))["also_changed"][0]["now"] == "UNSUPPORTED"
        assert "Refunds take five days" in (await call("why", id=plan["id"]))["explanation"]
        assert "undermined" in (await call("read"))["warnings"][0]

        (rival,) = (await call("observe", text="The parcel never left the depot."))["beliefs"]
        await call("record_conflict", ids=["paid", rival["id"]])
        denied = await call("add_evidence", id="paid", stance="CONTRADICTS", source="depot", group="")
        assert denied["beliefs"][0]["marks"] == ["disputed"]
        assert (await call("suppose", fails=["paid"]))["beliefs"][0]["supposed"] == "RETRACTED"
        assert "FORBIDDEN" in await call("retract", id="paid")
        assert api.truth("paid") == "SUPPORTED"

        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == used
        for tool in tools:
            assert tool.description
            assert all(field["description"] for field in tool.input_schema["properties"].values())

    async def run():
        async with Client(launch) as client:
            await session(client)

    asyncio.run(run())


def test_http_admits_only_the_agent_key(api, tmp_path):
    api.claim(fact("a"))
    command = [sys.executable, "-m", "beliefgraph", "mcp", "--http", "--port", "0", "--json"]
    with subprocess.Popen(command, env=environment_for(api, tmp_path), stdout=subprocess.PIPE) as child:
        try:
            served = json.loads(child.stdout.readline())
            url, key = served["url"], (tmp_path / served["keyFile"]).read_text().strip()
            for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": f"Bearer {api.key}"}):
                assert (
                    httpx.post(url, json={}, headers=headers, trust_env=False, timeout=60).status_code == 401
                )

            def status(**headers):
                headers |= {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"}
                ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
                return httpx.post(url, json=ping, headers=headers, trust_env=False, timeout=60).status_code

            assert [status(Host="mcp.example"), status(Origin="https://other.example")] == [200, 403]

            async def read_over_http():
                headers = {"Authorization": f"Bearer {key}"}
                async with (
                    httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
                    Client(streamable_http_client(url, http_client=http)) as client,
                ):
                    return (await client.call_tool("read", {})).structured_content

            assert [belief["id"] for belief in asyncio.run(read_over_http())["beliefs"]] == ["a"]
        finally:
            child.terminate()


def test_an_owner_key_yields_one_kept_agent_key(api, use):
    grant = use(api).grant()
    me = grant.beliefs.execute("{ me { id role namespaces } }")["me"]
    assert (me["role"], me["namespaces"]) == ("AGENT", [api.namespace])
    assert stat.S_IMODE(grant.key_file.stat().st_mode) == 0o600
    assert use(api).grant().endpoint.key == grant.endpoint.key

    api.call("revokeKey", id=me["id"])
    assert use(api).grant().endpoint.key != grant.endpoint.key
    grant.key_file.write_text(api.key)
    assert use(api).grant().endpoint.key != api.key


def test_an_agent_key_is_used_as_it_is_in_its_own_layer(api, use):
    agent = api.as_role("AGENT", agent="scout")
    grant = use(agent).grant()
    assert (grant.endpoint.key, grant.key_file) == (agent.key, None)
    assert grant.beliefs.add("Mine").agent == "scout"


@pytest.mark.parametrize("role", ["HARNESS", "READER"])
def test_other_keys_are_refused(api, use, role):
    with pytest.raises(Forbidden, match="AGENT key"):
        use(api.as_role(role)).grant()


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code or 0, capsys.readouterr().out


def test_the_moves_command(api, use, capsys):
    use(api)
    api.within(thread="t").claim(fact("a", "Red \x1b[31m text", quality="EXTERNAL_DOCUMENT"))
    assert run(capsys, "moves")[1].endswith("No moves.\n")
    _, text = run(capsys, "moves", "--all-layers")
    assert "verify_premise:a" in text
    assert "\x1b" not in text

    assert run(capsys, "moves", "--dismiss", "verify_premise:a")[0] == 0
    (move,) = json.loads(run(capsys, "moves", "--thread", "t", "--answered", "--json")[1])["moves"]
    assert move["status"] == "DISMISSED"
    assert run(capsys, "moves", "--accept", "x", "--snooze", "y")[0] == 1
    assert run(capsys, "mcp", "--port", "1")[0] == 1
