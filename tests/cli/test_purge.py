"""`purge`, on a managed Neo4j of its own."""

import json
import os
import subprocess
from contextlib import nullcontext

import pytest

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import Unavailable
from beliefgraph.base.transport import Transport
from beliefgraph.engine import Session
from beliefgraph.kernel.authority import OWNER
from beliefgraph.server import purging
from beliefgraph.store import moving
from tests.cli.test_serve import COMMAND
from tests.store.keeping import graphs, story
from tests.support.api import fact
from tests.support.processes import eventually

# Neo4j packs a short string into fewer bits, so only a long one can be searched for.
GONE = "Quillon hides the zanzibarite under the third floorboard of the attic, next to the old chimney."
KEPT = "The gelatinous shop opens at nine on every weekday, and at ten on Saturdays; on Sundays it is shut."
TOOL = {"tool": "refund", "reversibility": "IRREVERSIBLE"}
ASSERT = "mutation ($s: Scope!, $c: [ClaimInput!]!) { assertClaims(scope: $s, claims: $c) { seq } }"
STATE = """{ namespaces { name seq } audit(namespace: "shop") { head problems }
  beliefs(scope: {namespace: "shop"}) { nodes { id text truth } } }"""


def files_with(word, folder):
    return [file for file in folder.rglob("*") if file.is_file() and word.encode() in file.read_bytes()]


@pytest.mark.thorough
def test_erased_words_leave_every_file_and_all_else_stays(data_dir, own_database, monkeypatch):
    monkeypatch.setenv("BELIEFGRAPH_MODELS", "off")
    endpoint = discovery.find(data_dir)
    with Transport(endpoint.url, endpoint.key) as line:
        for name in ("shop", "closed"):
            line.execute(
                ASSERT, {"s": {"namespace": name}, "c": [fact("a", KEPT), fact("b", GONE, source="q")]}
            )
        line.execute('mutation { eraseSource(namespace: "shop", source: "q") { seq } }')
        line.execute('mutation { eraseNamespace(namespace: "closed") { seq } }')
        key = line.execute('mutation { createKey(name: "r", role: READER, namespaces: ["*"]) { secret } }')
        before = line.execute(STATE)
    assert files_with("zanzibarite", data_dir)

    # It costs two more starts of Neo4j.
    if killing := bool(os.environ.get("BELIEFGRAPH_FUZZ")):
        with subprocess.Popen([*COMMAND, "purge"], stdin=subprocess.DEVNULL) as killed:
            eventually(lambda: (data_dir / "neo4j/scratch/neo4j/data/databases").exists())
            killed.kill()
    done = subprocess.run([*COMMAND, "purge", "--json"], stdin=subprocess.DEVNULL, capture_output=True)
    assert json.loads(done.stdout) == {"stopped": not killing, "kept": ["shop"], "dropped": ["closed"]}
    assert DataDir(data_dir).server() is None
    assert files_with("zanzibarite", data_dir) == []
    assert files_with("gelatinous", data_dir)

    with Transport(discovery.find(data_dir).url, key["createKey"]["secret"]) as line:
        assert line.execute(STATE) == before | {"namespaces": before["namespaces"][1:]}


@pytest.mark.parametrize(
    ("settings", "refusal"),
    [
        ({"NEO4J_URI": "bolt://127.0.0.1:1"}, "BAD_INPUT: purge clears the managed Neo4j"),
        ({"BELIEFGRAPH_NEO4J_CONFIG": "server.directories.data=/d"}, "BAD_INPUT: BELIEFGRAPH_NEO4J_CONFIG"),
        ({"BELIEFGRAPH_DATA_DIR": ""}, "BAD_INPUT: purge works on files"),
        ({}, "NOT_FOUND: There is no managed Neo4j"),
    ],
)
def test_it_refuses_what_it_cannot_clear(
    data_dir, own_database, cli, tmp_path, monkeypatch, settings, refusal
):
    monkeypatch.setattr("platformdirs.user_data_path", lambda _: tmp_path / "default")
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert cli.refusal("purge").startswith(refusal)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("erase", "dropped"),
    [
        (lambda api: api.call("eraseNamespace", "seq"), True),
        (lambda api: api.call("eraseLayer", "seq", recursive=True), True),
        (lambda api: api.call("eraseSource", "seq", source="person:ann"), False),
        (lambda api: api.call("eraseUser", "seq", user="ann"), False),
        (lambda api: api.call("eraseThread", "seq", user="ann", thread="t"), False),
        (lambda api: (api.call("eraseNamespace", "seq"), api.call("declareTool", **TOOL)), False),
    ],
)
def test_only_a_namespace_that_was_erased_whole_and_left_alone_is_dropped(api, erase, dropped):
    api.call("declarePredicate", "seq", predicate="owner", singleValued=True)
    api.within(user="ann", thread="t").claim(fact("a", source="person:ann"))
    erase(api)
    assert moving.is_erased(api.server.engine.database, api.namespace) is dropped


def test_so_is_one_that_format_1_erased(api):
    api.claim(fact("a"))
    api.call("eraseNamespace", "seq")
    api.cypher("MATCH (c:Commit {namespace: $namespace, seq: 2}) SET c.operation = 'eraseLayer'")
    assert moving.is_erased(api.server.engine.database, api.namespace)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        pytest.param(None, None, marks=pytest.mark.thorough),
        ("MATCH (c:Claim {namespace: $namespace, id: 'open'}) SET c.text = 'Forged.'", "fails its audit"),
        ("CREATE (:Note {namespace: $namespace})", "that beliefgraph didn't write"),
    ],
)
def test_a_copy_is_accepted_only_if_it_is_whole(api, tmp_path, monkeypatch, damage, reason):
    """Within one database, so the namespace is deleted in between, and nothing else is looked at."""
    story.tell(api) if damage is None else api.claim(fact("open"))
    if damage:
        api.cypher(damage)
    sizes, session = moving.sizes, Session(api.server.engine, OWNER)
    monkeypatch.setattr(moving, "sizes", lambda database: {api.namespace: sizes(database)[api.namespace]})
    monkeypatch.setattr(moving, "shared_nodes", lambda _: [])
    monkeypatch.setattr(purging, "list_namespaces", lambda *_: [(api.namespace, 0)])
    contents = purging._read(session, tmp_path, purging.Purged())
    graphs.lose(api)
    # Another test may revoke one meanwhile.
    contents.keys.clear()
    with pytest.raises(Unavailable, match=reason) if damage else nullcontext():
        purging._fill(session, contents)
