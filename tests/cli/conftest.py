import os

import pytest

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir
from tests.support.command_line import CommandLine

# Where the jars and models come from is the machine's business, and stays as it is.
SETTINGS = ("URL", "KEY", "OWNER_KEY", "NAMESPACE", "ALLOWED_HOSTS", "DEBUG")


@pytest.fixture
def data_dir(tmp_path, monkeypatch):
    """An empty data directory for this process and its children, with no server left in it afterwards."""
    for name in SETTINGS:
        monkeypatch.delenv(f"BELIEFGRAPH_{name}", raising=False)
    path = tmp_path / "data"
    monkeypatch.setenv("BELIEFGRAPH_DATA_DIR", str(path))
    yield path
    server = DataDir(path).server()
    if server and server.pid != os.getpid():
        discovery.stop(path)


@pytest.fixture
def outside_database(neo4j, monkeypatch):
    """Makes servers use the tests' database rather than start their own."""
    for name, value in neo4j.as_environment().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def own_database(monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)


@pytest.fixture
def cli(api, monkeypatch, capsys):
    return CommandLine(api, monkeypatch, capsys)
