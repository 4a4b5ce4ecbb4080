"""Which hosts and pages reach MCP over HTTP, whatever address it listens on."""

import pytest
from starlette.responses import Response
from starlette.testclient import TestClient

from beliefgraph.mcp.serving import Guard


@pytest.mark.parametrize(
    ("listed", "host", "origin", "status"),
    [
        ([], "proxy.example", None, 200),
        ([], "127.0.0.1:8748", "http://localhost:6274", 200),
        ([], "rebound.example", "http://rebound.example", 403),
        ([], "127.0.0.1:8748", "null", 403),
        (["*"], "proxy.example", "https://other.example", 403),
        (["proxy.example"], "Proxy.example:443", "https://proxy.example", 200),
        (["proxy.example"], "proxy.example", "https://proxy.example.other.example", 403),
        (["proxy.example"], "other.example", None, 403),
        (["proxy.example"], "own.example:8748", None, 200),
    ],
)
def test_hosts_and_origins(listed, host, origin, status):
    client = TestClient(Guard(Response(), "k", listed, ["own.example"]))
    headers = {"Host": host, "Authorization": "Bearer k"} | ({"Origin": origin} if origin else {})
    assert client.post("/mcp", headers=headers).status_code == status
