import errno
import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from beliefgraph.base import private
from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.database import Database
from beliefgraph.store.local import LocalNeo4j, Settings, home
from tests.support.processes import eventually, is_alive

# Starts the server from a thread that then ends, which a parent-death signal would take for the end.
STARTER = """
import json, sys, threading
from beliefgraph.store.local import LocalNeo4j
server = LocalNeo4j(sys.argv[1])
thread = threading.Thread(target=server.start)
thread.start()
thread.join()
print(json.dumps(server.start().as_environment()), flush=True)
sys.stdin.read()
"""


def run(connection, cypher):
    with (
        GraphDatabase.driver(connection.uri, auth=(connection.username, connection.password)) as driver,
        driver.session() as session,
    ):
        return session.run(cypher).values()


def notes_if_up(connection):
    try:
        return run(connection, "MATCH (n:Note) RETURN n.text ORDER BY n.text")
    except (DriverError, Neo4jError):
        return None


def java_under(process):
    return [child for child in process.children(recursive=True) if child.name() == "java"]


def check_privacy(connection, starter, data_dir):
    (java,) = java_under(starter)
    listening = [c.laddr for c in java.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [f"bolt://{a.ip.removeprefix('::ffff:')}:{a.port}" for a in listening] == [connection.uri]
    assert connection.uri.startswith("bolt://127.0.0.1:")
    for process in starter.children(recursive=True):
        assert connection.password not in repr((process.cmdline(), process.environ()))
    assert (data_dir / "neo4j" / "password").stat().st_mode & 0o077 == 0
    assert (data_dir / "neo4j").stat().st_mode & 0o077 == 0
    assert run(connection, "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value") == [["false"]]
    # Guesses are refused, and don't lock the real user out.
    for _ in range(4):
        with pytest.raises(AuthError):
            run(replace(connection, password="neo4j"), "RETURN 1")


@pytest.mark.thorough
def test_a_server_lives_through_crashes_and_ends_with_its_starter(tmp_path):
    """One story, because each start takes seconds."""
    data_dir = tmp_path / "my data é"
    command = [sys.executable, "-c", STARTER, data_dir]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as starter:
        first = Connection.from_environment(json.loads(starter.stdout.readline()))
        check_privacy(first, starter, data_dir)
        with pytest.raises(Unavailable, match="is in use by another process"):
            LocalNeo4j(data_dir).start()

        run(first, "CREATE (:Note {text: 'before Java was killed'})")
        (java,) = java_under(starter)
        java.kill()
        eventually(lambda: not is_alive(java))
        assert eventually(lambda: notes_if_up(first)) == [["before Java was killed"]]

        run(first, "CREATE (:Note {text: 'before the starter was killed'})")
        orphans = starter.children(recursive=True)
        assert len(orphans) == 2
        starter.kill()
        starter.wait()

    # At once, while the last Java may still be shutting down.
    others = set(psutil.Process().children(recursive=True))
    with LocalNeo4j(data_dir) as second:
        assert not any(map(is_alive, orphans))
        assert notes_if_up(second) == [["before Java was killed"], ["before the starter was killed"]]
        ours = set(psutil.Process().children(recursive=True)) - others
    assert len(ours) == 2
    assert not any(map(is_alive, ours))


def test_a_failed_start_gives_javas_reason_and_frees_the_directory(tmp_path):
    settings = replace(Settings.from_environment(os.environ), heap="1m")
    for _ in range(2):
        with pytest.raises(Unavailable, match="didn't start: Too small maximum heap"):
            LocalNeo4j(tmp_path, settings).start()


def test_a_users_settings_replace_ours_but_for_the_address(tmp_path):
    given = {"BELIEFGRAPH_NEO4J_CONFIG": "db.transaction.timeout=1m server.bolt.listen_address=:1"}
    home.configure(tmp_path, 7000, "1m", Settings.from_environment(given).configuration)
    lines = (tmp_path / "conf" / "neo4j.conf").read_text().splitlines()
    assert [line for line in lines if line.startswith(("db.transaction.timeout", "server.bolt.listen"))] == [
        "db.transaction.timeout=1m",
        "server.bolt.listen_address=127.0.0.1:7000",
    ]
    with pytest.raises(BadInput, match="name=value"):
        Settings.from_environment({"BELIEFGRAPH_NEO4J_CONFIG": "timeout"})


def test_a_lost_password_is_not_silently_replaced(tmp_path):
    (tmp_path / "neo4j" / "data" / "databases" / "system").mkdir(parents=True)
    with pytest.raises(Unavailable, match="Restore that file"):
        LocalNeo4j(tmp_path).start()


def test_a_file_is_no_data_directory(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="Choose a folder"):
        LocalNeo4j(tmp_path / "file").start()


def test_a_nearly_full_disk_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(Unavailable, match="is full"):
        LocalNeo4j(tmp_path).start()


def test_a_database_that_stops_on_a_full_disk_is_reported_as_that(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        connection = Connection(f"bolt://127.0.0.1:{closed.getsockname()[1]}", folder=tmp_path)
        # As a worker gets it.
        database = Database(Connection.from_environment(connection.as_environment()))
        with closing(database), pytest.raises(Unavailable, match="is full"):
            database.run("RETURN 1")


def test_a_write_to_a_full_disk_is_explained_and_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    private.write(tmp_path / "key", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Unavailable, match="is full"):
        private.write(tmp_path / "key", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"key": "old"}
