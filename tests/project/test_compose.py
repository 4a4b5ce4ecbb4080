"""What docker-compose.yml gives Neo4j. No container is started."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from beliefgraph.store.local import home

NEO4J = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]["neo4j"]


@pytest.mark.parametrize("password", ["a/b+c/true", "-starts with $HOME \"'`id`"])
def test_any_password_reaches_neo4j_whole(tmp_path, password):
    for name, script in {
        "neo4j-admin": 'printf "%s\\n" "$@"',
        "neo4j": "echo \"echo 'now running'\"",
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    (variable,) = (name for name, value in NEO4J["environment"].items() if "NEO4J_PASSWORD" in value)
    # The image would take a variable with that prefix for a setting, or split it at a slash.
    assert not variable.startswith("NEO4J_")
    command = [part.replace("$$", "$") for part in NEO4J["command"]]
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", variable: password}
    said = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert said.splitlines() == ["dbms", "set-initial-password", "--", password, "now running"]


def test_transaction_logs_are_kept_no_longer_than_by_the_managed_neo4j():
    managed = {k: v for k, v in home._CONFIGURATION.items() if k.startswith(("db.tx_log", "db.checkpoint"))}
    names = {"NEO4J_" + name.replace("_", "__").replace(".", "_"): value for name, value in managed.items()}
    assert len(names) >= 3
    assert names.items() <= NEO4J["environment"].items()
