"""What one key may take of a server: requests, threads and subscriptions."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from beliefgraph import claude_code_hook
from beliefgraph.api import admission, websocket
from beliefgraph.api.admission import Settings
from beliefgraph.base import limits, transport
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.engine import Session
from tests.support.api import fact
from tests.support.client import client_of
from tests.support.command_line import CommandLine
from tests.support.feed import REVISIONS, following, signed_in
from tests.support.processes import eventually

ME = "{ me { id } }"


def outcome(reply):
    codes = [error["extensions"]["code"] for error in reply.json().get("errors", ())]
    return reply.status_code, reply.headers.get("Retry-After"), codes


BUSY, FINE = (429, "1", ["LIMIT_EXCEEDED"]), (200, None, [])


@pytest.fixture
def time(monkeypatch, limited):
    """One clock for the server's count of requests and the client's waits. Only sleeping moves it."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    limited()
    for module in (admission, transport):
        monkeypatch.setattr(module, "time", clock)
    return clock


@contextmanager
def held_up(monkeypatch):
    """`{ namespaces }` waits until the block ends. Yields the requests that have reached a thread."""
    release, running = threading.Event(), []

    def namespaces(session):
        running.append(session)
        release.wait(60)
        return []

    monkeypatch.setattr(Session, "namespaces", namespaces)
    try:
        yield running
    finally:
        release.set()


def subscribe(socket, api, id):
    payload = {"query": REVISIONS % "seq", "variables": {"scope": api.scope, "afterSeq": 0}}
    socket.send(id=id, type="subscribe", payload=payload)
    message = socket.receive()
    return message["payload"][0]["extensions"]["code"] if message["type"] == "error" else "open"


def test_tickets_count_toward_a_keys_rate(api, limited, time):
    headers = {"Authorization": f"Bearer {api.as_role('READER').key}"}
    limited(max_key_rate=1)
    assert [outcome(api.server.http.post("/tickets", headers=headers)) for _ in range(2)] == [FINE, BUSY]


def test_a_key_past_its_rate_is_told_when_to_come_back_and_others_are_served(api, limited, time):
    hasty, other = api.as_role("HARNESS"), api.as_role("READER")
    limited(max_key_rate=2)
    assert [outcome(hasty.post(ME)) for _ in range(3)] == [FINE, FINE, BUSY]
    assert outcome(other.post(ME)) == FINE
    with signed_in(hasty) as socket:
        assert subscribe(socket, hasty, "1") == "LIMIT_EXCEEDED"
    time.sleep(0.5)
    assert [outcome(hasty.post(ME)) for _ in range(2)] == [FINE, BUSY]
    time.sleep(3600)
    assert [outcome(hasty.post(ME)) for _ in range(3)] == [FINE, FINE, BUSY]


def test_the_client_and_commands_wait_their_turn(api, limited, time, monkeypatch, capsys):
    api.claim(fact("a"))
    limited(max_key_rate=1)
    with client_of(api) as beliefs:
        assert [beliefs.get("a").id for _ in range(3)] == ["a"] * 3
    assert CommandLine(api, monkeypatch, capsys).json("retract", "a")["seq"] == 2
    assert time.now >= 3


def test_the_client_gives_up_on_a_server_that_stays_busy(api, limited, time):
    limited(max_key_requests=0)
    with (
        transport.Transport(api.server.url, api.key) as line,
        pytest.raises(LimitExceeded, match="in flight"),
    ):
        line.execute(ME)
    assert 10 < time.now <= 15


def test_a_hook_that_is_turned_away_says_so_and_will_catch_up(api, limited, tmp_path):
    limited(max_key_requests=0)
    config = tmp_path / "hook.json"
    config.write_text(json.dumps({"url": api.server.url, "key": api.key, "namespace": api.namespace}))
    with pytest.raises(claude_code_hook.Trouble, match="in flight"):
        claude_code_hook.Hook(str(config), {"session_id": "s", "cwd": str(tmp_path)}).answer()
    assert (tmp_path / "sessions" / "s.behind").exists()


def test_one_key_cannot_take_every_thread(api, limited, monkeypatch):
    greedy, other = api.as_role("READER"), api.as_role("READER")
    shares = limited(max_key_requests=50)._shares
    with ThreadPoolExecutor(50) as pool:
        with held_up(monkeypatch) as running:
            replies = [pool.submit(greedy.post, "{ namespaces { name } }") for _ in range(50)]
            eventually(
                lambda: len(running) >= admission.THREADS_A_KEY and shares[greedy.key_id].requests == 50
            )
            assert outcome(greedy.post(ME)) == BUSY
            assert outcome(other.post(ME)) == FINE
            assert len(running) == admission.THREADS_A_KEY
        assert [outcome(reply.result()) for reply in replies] == [FINE] * 50
    assert outcome(greedy.post(ME)) == FINE


def test_a_keys_bodies_in_flight_are_bounded(api, limited, monkeypatch):
    limited()
    monkeypatch.setattr(admission, "BODY_BYTES_A_KEY", 1_000)
    with ThreadPoolExecutor(1) as pool, held_up(monkeypatch) as running:
        first = pool.submit(api.post, "{ namespaces { name } }".ljust(600))
        eventually(lambda: running)
        assert [outcome(api.post(ME.ljust(size))) for size in (600, 100)] == [BUSY, FINE]
    assert [outcome(first.result()), outcome(api.post(ME.ljust(600)))] == [FINE, FINE]


def test_a_query_that_a_socket_abandons_counts_until_it_ends(api, limited, monkeypatch):
    limited(max_key_requests=1)
    with held_up(monkeypatch) as running, signed_in(api) as socket:
        socket.subscribe("{ namespaces { name } }")
        eventually(lambda: running)
        socket.send(id="1", type="complete")
        socket.send(type="ping")
        assert socket.receive() == {"type": "pong"}
        assert outcome(api.post(ME)) == BUSY
    eventually(lambda: outcome(api.post(ME)) == FINE)


def test_subscriptions_are_bounded_by_key_and_by_server_and_freed_when_they_end(api, limited):
    api.claim(fact("a"))
    ann, bob = api.as_role("READER"), api.as_role("READER")
    counts = limited(max_key_subscriptions=2, max_subscriptions=3)
    with signed_in(ann) as first, signed_in(ann) as second, signed_in(bob) as third:
        assert [subscribe(first, ann, "1"), subscribe(second, ann, "1")] == ["open", "open"]
        assert subscribe(second, ann, "2") == "LIMIT_EXCEEDED"
        assert [subscribe(third, bob, "1"), subscribe(third, bob, "2")] == ["open", "LIMIT_EXCEEDED"]
        first.send(id="1", type="complete")
        eventually(lambda: counts.subscriptions == 2)
        assert subscribe(second, ann, "2") == "open"
    eventually(lambda: counts.subscriptions == 0)


def test_a_socket_bounds_its_operations_and_its_messages(api, monkeypatch):
    api.claim(fact("a"))
    monkeypatch.setattr(websocket, "OPERATIONS_A_SOCKET", 1)
    with signed_in(api) as socket:
        assert [subscribe(socket, api, id) for id in "12"] == ["open", "LIMIT_EXCEEDED"]
        socket.send(type="ping", payload={"padding": "x" * limits.MESSAGE_BYTES})
        with pytest.raises(ConnectionClosed, match=r"1009.*LIMIT_EXCEEDED"):
            socket.receive()


def test_feeds_that_share_a_poll_outlive_each_other(api):
    api.claim(fact("a"))
    with following(api, afterSeq=0) as staying:
        with following(api, afterSeq=0) as leaving:
            assert leaving.revision() == staying.revision()
        api.claim(fact("b"))
        assert staying.revision()["targetId"] == "b"


@pytest.mark.parametrize("given", ["0", "-1", "1.5", "many", "²"])
def test_a_setting_is_a_whole_number_above_zero(given):
    assert Settings.from_environment({"BELIEFGRAPH_MAX_KEY_RATE": " 7 "}) == Settings(max_key_rate=7)
    with pytest.raises(BadInput, match="BELIEFGRAPH_MAX_COST takes"):
        Settings.from_environment({"BELIEFGRAPH_MAX_COST": given})
