import json
import os
import shutil
from types import SimpleNamespace

import pytest

from beliefgraph.base.data_dir import DataDir, ServerState
from beliefgraph.cli import main
from beliefgraph.store import migrations


@pytest.fixture
def doctor(data_dir, tmp_path, monkeypatch, capsys):
    """Runs it on a machine with nothing set up, and gives each check's `status: message`."""
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.delenv("BELIEFGRAPH_NEO4J_JARS", raising=False)
    monkeypatch.setenv("BELIEFGRAPH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("BELIEFGRAPH_MODELS", "off")

    def run(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        with pytest.raises(SystemExit) as ended:
            main(["doctor", "--json"])
        report = json.loads(capsys.readouterr().out)
        failed = any(check["status"] == "failed" for check in report["checks"])
        assert (report["ok"], bool(ended.value.code)) == (not failed, failed)
        return {check["check"]: "{status}: {message}".format(**check) for check in report["checks"]}

    return run


def test_on_a_new_machine_it_says_what_will_happen_and_starts_nothing(doctor, tmp_path):
    found = doctor()
    assert found["jars"].startswith("warning: 213 of Neo4j's 213 jars are missing")
    assert found["java"].startswith("ok: openjdk 21")
    assert found["server"].startswith("ok: None is running")
    assert not [text for text in found.values() if text.startswith("failed")]
    assert list(tmp_path.iterdir()) == []


def test_each_problem_is_named_with_its_remedy(doctor, data_dir, tmp_path, monkeypatch):
    DataDir(data_dir).owner_key()
    (data_dir / "owner.key").chmod(0o644)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    (empty := tmp_path / "empty").mkdir()
    found = doctor(
        BELIEFGRAPH_NEO4J_JARS=empty,
        BELIEFGRAPH_CALIBRATE_HOURS="daily",
        BELIEFGRAPH_MODELS="on",
        BELIEFGRAPH_EMBEDDING_MODEL=empty,
    )
    for check, (status, remedy) in {
        "settings": ("failed", "BELIEFGRAPH_CALIBRATE_HOURS must be"),
        "data directory": ("failed", "chmod go="),
        "disk": ("failed", "Free some space"),
        "jars": ("failed", "Copy them there again"),
        "models": ("warning", "set BELIEFGRAPH_EMBEDDING_MODEL"),
    }.items():
        assert found[check].startswith(status)
        assert remedy in found[check]


def test_it_checks_a_running_server_and_its_database(doctor, data_dir, server, api, neo4j, monkeypatch):
    with DataDir(data_dir).publish(ServerState(os.getpid(), server.url, api.key)):
        found = doctor(**neo4j.as_environment())
    assert found["server"] == f"ok: {server.url} answers, and takes the key as OWNER."
    assert found["neo4j"].endswith(f"answers, and has format {migrations.format_version()}.")
    assert not {"java", "jars", "disk"} & set(found)

    monkeypatch.setattr(migrations, "format_version", lambda: 0)
    assert "failed: The database has format" in doctor()["neo4j"]


def test_with_a_url_it_checks_that_server_and_the_key_alone(doctor, server):
    found = doctor(BELIEFGRAPH_URL=server.url, BELIEFGRAPH_KEY="not-a-key")
    assert list(found) == ["python", "server"]
    assert found["server"].startswith("failed: The key is unknown")
