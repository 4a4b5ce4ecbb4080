import json
import socket
import threading
from datetime import UTC, datetime

import pytest
from graphql import parse

from beliefgraph.base import errors, shipped, transport
from beliefgraph.base.transport import Transport
from tests.support.loopback import http_server


def echo(request):
    seen = {"path": request.path, "key": request.headers["Authorization"], "port": request.client_address[1]}
    request.reply(200, json.dumps({"data": seen | json.loads(request.body)}).encode())


@pytest.fixture
def operations(tmp_path, monkeypatch):
    folder = tmp_path / "operations"
    (folder / "fragments").mkdir(parents=True)
    (folder / "one.graphql").write_text("# ...Unused\nquery One { a { ...Outer ... on A { ...Outer } } }")
    (folder / "fragments" / "all.graphql").write_text(
        "fragment Outer on A {\n  b { ... Inner }\n}\n\nfragment Unused on A { c }\nfragment Inner on B { d }"
    )
    monkeypatch.setattr(shipped, "folder", lambda _: tmp_path)
    for cached in (transport.operation, transport._fragments):
        cached.cache_clear()
    yield
    for cached in (transport.operation, transport._fragments):
        cached.cache_clear()


def test_a_named_operation_gets_just_the_fragments_that_it_needs(operations):
    with http_server(echo) as url, Transport(url, "k") as server:
        sent = server.call("one", name="x", at=datetime(2026, 1, 2, tzinfo=UTC), budget=None)
    assert [part.name.value for part in parse(sent["query"]).definitions] == ["One", "Outer", "Inner"]
    assert sent["variables"] == {"name": "x", "at": "2026-01-02T00:00:00+00:00"}
    with pytest.raises(errors.NotFound):
        transport.operation("two")


@pytest.mark.parametrize(
    ("suffix", "path"), [("", "/graphql"), ("/graphql", "/graphql"), ("/beliefs/", "/beliefs/graphql")]
)
def test_requests_carry_the_key_over_one_connection(suffix, path):
    with http_server(echo) as url, Transport(url + suffix, "k") as server:
        first, second = server.execute("{ a }"), server.execute("{ b }")
    assert (first["path"], first["key"]) == (path, "Bearer k")
    assert first["port"] == second["port"]


def test_a_connection_that_the_server_closed_is_replaced():
    closed = threading.Event()

    def reply_and_hang_up(request):
        echo(request)
        request.connection.shutdown(socket.SHUT_RDWR)
        closed.set()

    with http_server(reply_and_hang_up) as url, Transport(url, "k") as server:
        server.execute("{ a }")
        closed.wait()
        assert server.execute("{ b }")["query"] == "{ b }"


def test_a_request_without_a_reply_is_not_sent_again():
    received = []

    def hang_up(request):
        received.append(request.body)
        request.close_connection = True

    with http_server(hang_up) as url, pytest.raises(errors.Unavailable, match="may still have been stored"):
        Transport(url, "k").execute("mutation { a }")
    assert len(received) == 1


@pytest.mark.parametrize("kind", [errors.BeliefGraphError, *errors.BeliefGraphError.__subclasses__()])
def test_each_code_raises_its_error(kind):
    reply = json.dumps({"data": None, "errors": [{"message": "Why.", "extensions": {"code": kind.code}}]})
    with (
        http_server(lambda request: request.reply(200, reply.encode())) as url,
        Transport(url, "k") as server,
        pytest.raises(errors.BeliefGraphError, match="Why") as raised,
    ):
        server.execute("{ a }")
    assert raised.value.code == kind.code


@pytest.mark.parametrize(
    ("status", "content", "kind"),
    [
        (502, b"<html>", errors.Unavailable),
        (200, b"[1]", errors.Unavailable),
        (200, b"\xff", errors.Unavailable),
        (413, b"", errors.LimitExceeded),
        (401, b"{}", errors.Unauthenticated),
    ],
)
def test_a_reply_that_is_not_graphql_is_explained(status, content, kind):
    with (
        http_server(lambda request: request.reply(status, content)) as url,
        Transport(url, "k") as server,
        pytest.raises(kind, match=f"HTTP {status}"),
    ):
        server.execute("{ a }")


def test_a_server_that_is_down_is_unavailable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(errors.Unavailable, match="Can't reach"):
            Transport(f"http://127.0.0.1:{closed.getsockname()[1]}", "k").execute("{ a }")


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("localhost:8747", "secret"),
        ("http://localhost:port", "secret"),
        ("http://[::1", "secret"),
        ("http://me:secret@localhost", "secret"),
        ("http://localhost", "secret\r\nHost: other"),
        ("http://localhost", ""),
    ],
)
def test_a_bad_url_or_key_is_refused_without_showing_it(url, key):
    with pytest.raises(errors.BadInput) as raised:
        Transport(url, key)
    assert "secret" not in str(raised.value)
