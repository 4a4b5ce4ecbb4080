"""What the server does with a request before GraphQL sees it."""

import pytest
from starlette.responses import Response
from starlette.testclient import TestClient
from websockets.exceptions import ConnectionClosed, InvalidStatus

from beliefgraph.api import http
from beliefgraph.api.guard import BrowserGuard
from beliefgraph.base import limits
from tests.support.api import OWNER_KEY, fact
from tests.support.feed import opened, signed_in


def post(server, content=b'{"query": "{ __typename }"}', **headers):
    return server.http.post(
        "/graphql", content=content, headers={"Authorization": f"Bearer {OWNER_KEY}"} | headers
    )


def outcome(reply):
    return reply.status_code, reply.json()["errors"][0]["extensions"]["code"]


@pytest.mark.parametrize("host", ["evil.example", "evil.example:8747", "localhost.evil.example", "[::1"])
def test_a_rebound_host_name_is_refused_even_with_a_key(server, host):
    assert outcome(post(server, Host=host, Origin=f"http://{host}")) == (403, "FORBIDDEN")
    assert server.http.get("/healthz", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST", "127.0.0.1:1", "[::1]:1"])
def test_loopback_names_are_answered(server, host):
    assert post(server, Host=host, Origin=f"http://{host}").status_code == 200


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1"])
def test_another_origin_is_refused_on_both_transports(server, origin):
    assert outcome(post(server, Origin=origin)) == (403, "FORBIDDEN")
    preflight = server.http.options("/graphql", headers={"Origin": origin})
    assert (preflight.status_code, preflight.headers.get("Access-Control-Allow-Origin")) == (403, None)
    with pytest.raises(InvalidStatus, match="403"), opened(server, origin=origin):
        pass


def test_the_servers_own_page_may_open_a_websocket(api):
    with signed_in(api, origin=api.server.url) as socket:
        socket.send(type="ping")
        assert socket.receive() == {"type": "pong"}


@pytest.mark.parametrize(
    ("allowed", "status"), [("Beliefs.example:443", 200), ("*", 200), ("other.example", 403)]
)
def test_further_host_names_can_be_allowed(allowed, status):
    client = TestClient(BrowserGuard(Response(), [allowed]))
    assert client.get("/", headers={"Host": "beliefs.example"}).status_code == status
    assert (
        client.get("/", headers={"Host": "beliefs.example", "Origin": "https://x.example"}).status_code == 403
    )


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"query=x",
        b"\xff",
        b"[]",
        b'{"query": 1}',
        b'{"query": ""}',
        b'{"query": "{a}", "variables": []}',
    ],
)
def test_a_body_that_is_no_operation_is_bad_input(server, body):
    assert outcome(post(server, body)) == (400, "BAD_INPUT")


def test_a_body_past_the_limit_is_refused_declared_or_not(server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_BYTES", 10)
    assert outcome(post(server)) == (413, "LIMIT_EXCEEDED")
    assert outcome(post(server, iter([b'{"query": ', b'"{ __typename }"}']))) == (413, "LIMIT_EXCEEDED")


def test_the_least_commit_is_a_number(api):
    seq = api.claim(fact("a"))["seq"]
    body = f'{{"query": "{{ slice(scope: {{namespace: \\"{api.namespace}\\"}}) {{ seq }} }}"}}'
    assert post(api.server, body, **{http.MIN_SEQ: str(seq)}).json() == {"data": {"slice": {"seq": seq}}}
    assert outcome(post(api.server, body, **{http.MIN_SEQ: "-1"})) == (400, "BAD_INPUT")


@pytest.mark.parametrize(
    "message",
    [
        "[]",
        "not json",
        '{"type": "subscribe", "id": [], "payload": {"query": "{ __typename }"}}',
        '{"type": "subscribe", "id": "1", "payload": {"query": 1}}',
        '{"type": "subscribe", "id": "1", "payload": "text"}',
    ],
)
def test_a_malformed_message_closes_the_socket_with_a_reason(api, message):
    with signed_in(api) as socket:
        socket.connection.send(message)
        with pytest.raises(ConnectionClosed, match="4400"):
            socket.receive()
