import http.client
import json
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from beliefgraph.base import discovery
from beliefgraph.base.errors import BadInput, Unauthenticated, Unavailable
from beliefgraph.base.transport import Transport
from beliefgraph.server.listener import Listener
from tests.support.processes import eventually, is_alive

COMMAND = [sys.executable, "-m", "beliefgraph"]
QUERY = '{ belief(scope: {namespace: "serve"}, id: "absent") { id } }'


def beliefgraph(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=180)


@contextmanager
def serving(*arguments):
    """Yields the process of a server that is ready, and what it announced."""
    command = [*COMMAND, "serve", "--port=0", "--json", *arguments]
    with psutil.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield server, json.loads(server.stdout.readline())
        finally:
            if server.poll() is None:
                server.terminate()


def ask(url, key):
    with Transport(url, key) as transport:
        return transport.execute(QUERY)


def metrics(url, key):
    with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {key}"})
        return connection.getresponse().read().decode()


def only_error(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.thorough
def test_two_clients_start_one_server_and_stop_ends_all_of_it(data_dir, own_database):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(discovery.find, [data_dir, data_dir])
    assert first == second
    assert first.key == (data_dir / "owner.key").read_text().strip()
    assert ask(first.url, first.key) == {"belief": None}
    assert f"is in use by the server at {first.url}" in only_error(beliefgraph("serve", "--port=0"))

    server = psutil.Process(json.loads((data_dir / "server.json").read_text())["pid"])
    processes = [server, *server.children(recursive=True)]
    assert [process.name() for process in processes].count("java") == 1
    assert json.loads(beliefgraph("stop", "--json").stdout) == {"stopped": True, "url": first.url}
    assert not any(map(is_alive, processes))
    assert not (data_dir / "server.json").exists()
    assert first.key not in (data_dir / "server.log").read_text()
    assert (data_dir / "neo4j" / "logs" / "neo4j.log").read_text().rstrip().endswith("Stopped.")


def test_sigterm_lets_a_request_in_flight_finish(data_dir, outside_database, monkeypatch):
    key = "a-key-from-the-environment"
    monkeypatch.setenv("BELIEFGRAPH_OWNER_KEY", key)
    with serving() as (server, announced):
        assert discovery.find(start=False) == discovery.Endpoint(announced["url"], key)
        assert not (data_dir / "owner.key").exists()
        assert not (data_dir / "neo4j").exists()

        body = json.dumps({"query": QUERY}).encode()
        slow = http.client.HTTPConnection(urlsplit(announced["url"]).netloc)
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        slow.request("POST", "/graphql", body[:5], headers | {"Content-Length": str(len(body))})
        # A later request that has been answered shows that the server has begun on the slow one.
        with pytest.raises(Unauthenticated):
            ask(announced["url"], "another-key")
        server.send_signal(signal.SIGTERM)
        eventually(lambda: not discovery.is_listening(announced["url"]))
        slow.send(body[5:])
        assert json.load(slow.getresponse())["data"] == {"belief": None}
        slow.close()
        assert server.wait() == 0


@pytest.mark.thorough
def test_servers_of_one_database_run_side_by_side_and_workers_end_with_theirs(data_dir, outside_database):
    with serving() as (_, first), serving("--workers=2") as (server, second):
        endpoint = discovery.find(start=False)
        assert endpoint.url == first["url"]
        assert ask(second["url"], endpoint.key) == {"belief": None}
        workers = server.children()
        assert len(workers) >= 2
        # Each of these has a connection of its own, which either worker may take.
        for _ in range(19):
            ask(second["url"], endpoint.key)
        counted = 'beliefgraph_request_seconds_count{route="/graphql",status="200"} 20.0'
        eventually(lambda: counted in metrics(second["url"], endpoint.key), seconds=30)
        assert all(counted in metrics(second["url"], endpoint.key) for _ in range(10))
        server.kill()
        eventually(lambda: not any(map(is_alive, workers)))


@pytest.mark.parametrize("workers", [1, 2])
def test_an_unreachable_database_is_one_message(data_dir, monkeypatch, workers):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        result = beliefgraph("serve", "--port=0", f"--workers={workers}", "--json")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (1, "UNAVAILABLE")
    assert "Traceback" not in result.stderr


def test_a_wrong_password_is_one_message(data_dir, outside_database, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    line = only_error(beliefgraph("serve", "--port=0"))
    assert "password" in line.lower()
    assert "not-the-password" not in line


def test_a_taken_port_is_one_message_before_neo4j_starts(data_dir, own_database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is already in use" in only_error(
            beliefgraph("serve", f"--port={port}")
        )
    assert not (data_dir / "neo4j").exists()


def test_a_starting_server_holds_its_port_and_refuses_connections():
    with Listener("127.0.0.1", 0) as starting:
        port = urlsplit(starting.url).port
        assert not discovery.is_listening(starting.url)
        with pytest.raises(Unavailable, match="already in use"):
            Listener("127.0.0.1", port)
        with Listener("127.0.0.1", port, any_port=True) as other:
            assert other.url != starting.url


def test_a_host_that_is_no_address_is_refused():
    with pytest.raises(BadInput, match="--host"):
        Listener("two..dots", 0)
