"""What any release has stored opens whole, however its migration goes. This takes a database of its own."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.transport import Transport
from beliefgraph.engine import Engine
from beliefgraph.server.features import FEATURES
from beliefgraph.store import migrations
from beliefgraph.store.database import Database
from beliefgraph.store.local import LocalNeo4j
from tests.store.keeping import graphs, story
from tests.support.api import Api, Refused, derived, fact, serving

FORMATS = range(1, migrations.format_version() + 1)


def fixture_file(format, name):
    return Path(__file__).parent / f"format_{format}" / name


def stored_nodes(format):
    return [json.loads(line) for line in fixture_file(format, "database.jsonl").read_text().splitlines()]


@contextmanager
def expecting(format, server):
    """Sets the clock back to the fixture's day, since its evidence ages."""
    expected = json.loads(fixture_file(format, "expected.json").read_text())
    clock = server.engine.clock
    before, clock.ahead = clock.ahead, datetime.fromisoformat(expected["now"]) - datetime.now(UTC)
    try:
        yield expected
    finally:
        clock.ahead = before


def believed(view):
    """What a slice says, less its warnings and marks, whose wording a release may improve."""
    lines = (line for line in view["text"].splitlines() if not line.startswith("warning ::"))
    return sorted(re.sub(r"( \([^()]*\))+$", "", line) for line in lines)


def check_whole_and_writable(api, expected):
    was, now = dict(expected["data"]), api.run(expected["query"], namespace=api.namespace)
    audit, seq = was.pop("audit"), now.pop("audit")["seq"]
    earlier, revisions = was.pop("revisions")["nodes"], now.pop("revisions")["nodes"]
    # The first use may judge conflicts by newer rules, in one commit that changes no truth.
    assert seq - audit["seq"] in (0, 1)
    assert revisions[: len(earlier)] == earlier
    assert {(r["actor"], r["after"]) for r in revisions[len(earlier) :]} <= {("clock", None)}
    for name, stored in was.items():
        assert (believed(now[name]) == believed(stored)) if "text" in stored else (now[name] == stored), name
    by_parts = api.cypher(
        "MATCH (c:Claim {namespace: $namespace}) WHERE c.text CONTAINS 'cart.py' RETURN c.terms"
    )
    assert any("cart" in (terms or "").split() for (terms,) in by_parts)
    delta = api.claim(derived("later", "cache"))
    assert (delta["seq"], delta["beliefs"][0]["holds"]) == (seq + 1, True)
    fallen = {change["id"] for change in api.call("retract", id="daily")["changes"]["nodes"]}
    assert fallen == {"daily", "cache", "reply", "later"}
    assert api.call("audit", "problems", head=audit["head"]) == {"problems": []}


class Killed(Exception):
    pass


class Dying(Database):
    """Its process ends just after the given number of writing statements."""

    def __init__(self, connection, statements):
        super().__init__(connection)
        self._left = statements

    def execute(self, cypher, /, **parameters):
        rows = super().execute(cypher, **parameters)
        self._left -= 1
        if not self._left:
            raise Killed
        return rows


def migrate(database):
    with closing(database):
        migrations.migrate(database)


def schema_names(database):
    return {row[0] for row in database.run("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE'")}


@pytest.fixture(scope="module", params=FORMATS)
def upgraded(request, tmp_path_factory):
    """A format's fixture, on a server, after one migration was cut short and two more ran at once."""
    with LocalNeo4j(tmp_path_factory.mktemp("data")) as connection, closing(Database(connection)) as database:
        nodes = stored_nodes(request.param)
        for node in nodes:
            if node["labels"] == ["Format"]:
                # A dump holds no indexes, so every migration has to run.
                node["properties"]["applied"] = []
        graphs.load(database, nodes)
        for statements in (2, 3, 7):
            with pytest.raises(Killed):
                migrate(Dying(connection, statements))
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(migrate, [Database(connection), Database(connection)]))
        with serving(connection) as server:
            yield request.param, connection, server


def test_migrations_that_are_cut_short_or_run_at_once_are_each_applied_once(upgraded):
    database, files = upgraded[2].engine.database, migrations._migrations()
    ((version, applied),) = database.run("MATCH (f:Format) RETURN f.version, f.applied")
    assert (version, sorted(applied)) == (FORMATS[-1], [path.stem for path in files])
    words = {word for path in files for word in path.read_text().split() if word.startswith("beliefgraph_")}
    assert {name for name in schema_names(database) if name.startswith("beliefgraph_")} == words - {
        "beliefgraph_claim_words",
        "beliefgraph_claim_terms",
    }


def test_a_stored_database_opens_whole_with_its_keys_and_receipts(upgraded):
    format, _, server = upgraded
    with expecting(format, server) as expected:
        api = Api(server, {"namespace": expected["namespace"]})
        assert story.first_writes(api) == (1, 1)
        check_whole_and_writable(api, expected)
        agent = Api(server, api.scope, expected["agentKey"])
        assert agent.call("me", "role") == {"role": "AGENT"}
        with pytest.raises(Refused, match="FORBIDDEN"):
            agent.call("erase", ids=["open"])


def test_a_newer_database_is_refused_untouched(upgraded):
    _, connection, server = upgraded
    database = server.engine.database
    database.execute("MATCH (f:Format) SET f.version = f.version + 1, f.applied = f.applied[1..]")
    before = graphs.dump(database, "MATCH (n:Format)")
    try:
        with (
            closing(Engine(connection, features=FEATURES)) as engine,
            pytest.raises(Unavailable, match="Upgrade beliefgraph"),
        ):
            engine.open()
        assert graphs.dump(database, "MATCH (n:Format)") == before
        assert server.http.get("/healthz").status_code == 503
        with pytest.raises(Refused, match=r"UNAVAILABLE.*Upgrade beliefgraph"):
            Api(server, {"namespace": "late"}).claim(fact("a"))
        assert not database.run("MATCH (n:Namespace {name: 'late'}) RETURN n")
    finally:
        database.execute("MATCH (f:Format) SET f.version = f.version - 1")
        migrations.migrate(database)


@pytest.mark.parametrize("format", FORMATS)
def test_a_stored_backup_restores_whole(api, format):
    with Transport(api.server.url, api.key) as transport, expecting(format, api.server) as expected:
        with fixture_file(format, "namespace.backup").open("rb") as file:
            transport.upload("restore", file, namespace=api.namespace)
        check_whole_and_writable(api, expected)


def test_the_newest_fixture_holds_every_kind_of_node():
    nodes = stored_nodes(FORMATS[-1])
    assert graphs.missing_kinds(nodes) == set()
    labels = {label for node in nodes for label in node["labels"]}
    assert labels >= {"Format", "Key", "Namespace", "Layer", "Census", "Commit", "Revision", "Embedding"}


@pytest.mark.parametrize(
    ("version", "supported"),
    [("5.26.0", True), ("5.27-aura", True), ("2025.01.0", True), ("5.25.1", False), ("5.9.0", False)],
)
def test_a_neo4j_before_5_26_is_refused(server, monkeypatch, version, supported):
    statement = migrations.statement
    told = {"migrate/server": f"RETURN '{version}' AS version"}
    monkeypatch.setattr(migrations, "statement", lambda name: told.get(name) or statement(name))
    if supported:
        assert migrations.require_supported_neo4j(server.engine.database) == version
    else:
        with pytest.raises(Unavailable, match=rf"Neo4j {version}, and beliefgraph needs 5\.26 or later"):
            migrations.migrate(server.engine.database)
