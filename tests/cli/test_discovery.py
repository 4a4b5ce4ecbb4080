import json
import os
import socket
import subprocess
import sys

import pytest

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir, ServerState
from beliefgraph.base.discovery import Endpoint
from beliefgraph.base.errors import Unauthenticated, Unavailable
from tests.support.loopback import http_server


@pytest.fixture
def listening():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def local_url(data_dir, listening):
    with DataDir(data_dir).publish(ServerState(os.getpid(), listening, "owner")):
        yield listening


def test_the_local_server_is_found_with_its_owner_key(local_url, data_dir):
    assert discovery.find() == Endpoint(local_url, "owner")
    assert (data_dir / "server.json").stat().st_mode & 0o077 == 0


def test_a_given_key_is_used_in_place_of_the_owners(local_url, monkeypatch):
    monkeypatch.setenv("BELIEFGRAPH_KEY", "agent")
    assert discovery.find() == Endpoint(local_url, "agent")
    monkeypatch.setenv("BELIEFGRAPH_URL", "https://beliefs.example/")
    assert discovery.find() == Endpoint("https://beliefs.example", "agent")


def test_the_owner_key_goes_to_no_other_url(local_url, monkeypatch):
    monkeypatch.setenv("BELIEFGRAPH_URL", "https://beliefs.example")
    with pytest.raises(Unauthenticated, match="BELIEFGRAPH_KEY"):
        discovery.find()
    monkeypatch.setenv("BELIEFGRAPH_URL", local_url + "/graphql")
    assert discovery.find() == Endpoint(local_url, "owner")


def test_a_dead_servers_port_and_process_id_are_not_trusted(data_dir, listening):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        data_dir.mkdir()
        leftover = {"pid": stranger.pid, "url": listening, "owner_key": "owner"}
        (data_dir / "server.json").write_text(json.dumps(leftover))
        with pytest.raises(Unavailable, match="No server is running"):
            discovery.find(start=False)
        assert discovery.stop() is None
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_the_owner_key_is_private_and_lasts(data_dir):
    key = DataDir().owner_key()
    assert DataDir(data_dir).owner_key() == key != DataDir(data_dir / "other").owner_key()
    assert DataDir().owner_key_file.stat().st_mode & 0o077 == 0


def test_a_detached_start_relays_its_progress_and_its_failure(data_dir, own_database, monkeypatch):
    lines = []
    with http_server(lambda request: request.reply(404)) as mirror:
        monkeypatch.setenv("BELIEFGRAPH_NEO4J_MIRROR", mirror)
        monkeypatch.setenv("BELIEFGRAPH_CACHE_DIR", str(data_dir / "cache"))
        monkeypatch.delenv("BELIEFGRAPH_NEO4J_JARS", raising=False)
        with pytest.raises(Unavailable, match=r"^Couldn't download Neo4j's"):
            discovery.find(report=lines.append)
    assert any(line.startswith("Downloading Neo4j") for line in lines)
    assert DataDir().server() is None
