import csv
import io

import pytest
from filelock import FileLock

from beliefgraph.base import shipped
from beliefgraph.store.analytics import analyses
from beliefgraph.store.local import home
from beliefgraph.store.local.attach import running_in
from tests.support.api import derived, fact

CLAIMS = "MATCH (c:Claim {namespace: $namespace}) RETURN c.text AS text ORDER BY c.id"

pytestmark = pytest.mark.usefixtures("outside_database")


def test_analyze_lists_runs_and_prints_analyses(api, cli):
    api.within(agent="ann").claim(fact("a", "[red]Odd[/] \x1b[2J text"), derived("b", "a"))
    assert [analysis["name"] for analysis in cli.json("analyze")] == list(analyses())
    assert "-p minFlips=2" in cli.text("analyze")
    assert cli.text("analyze", "belief-counts", "--cypher") == analyses()["belief-counts"].cypher
    assert "[red]Odd[/] \\x1b[2J text" in cli.text("analyze", "load-bearing-premises")
    assert cli.json("analyze", "load-bearing-premises", "--agent", "bob")["rows"] == []
    assert cli.json("analyze", "source-reliability", "-p", "minClaims=2")["rows"] == []
    assert cli.text("analyze", "circular-support", "--csv") == '"claim","text","size","holding","circle"\n'
    assert "NAME=VALUE" in cli.refusal("analyze", "belief-counts", "-p", "x")


def test_a_table_too_wide_for_the_terminal_becomes_blocks(cli, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    wide = ", ".join(f"'{letter * 30}' AS {letter}" for letter in "abcd")
    assert cli.text("cypher", f"RETURN {wide}").splitlines() == [
        f"{letter}  {letter * 30}" for letter in "abcd"
    ]


def test_cypher_takes_a_file_parameters_and_any_type(api, cli):
    api.claim(fact("a"), derived("b", "a"))
    file = shipped.folder("cypher") / "analytics" / "source-reliability.cypher"
    assert cli.json("cypher", "-f", file, "-p", "minClaims=1")["rows"][0]["source"] == "probe"
    query = (
        "MATCH p = (c:Claim {namespace: $namespace, id: $id})-[r:DERIVED_FROM]->() "
        "RETURN c, r, p, date('2026-01-02') AS day, duration('P1D') AS span, 0.0 / 0 AS nan"
    )
    (row,) = cli.json("cypher", query, "-p", "id=b")["rows"]
    assert (row["c"]["properties"]["id"], row["r"]["type"], len(row["p"]["nodes"])) == (
        "b",
        "DERIVED_FROM",
        2,
    )
    assert (row["day"], row["span"], row["nan"]) == ("2026-01-02", "P1D", "nan")
    assert "Claim" in cli.text("cypher", "CALL db.labels()")
    assert "beliefgraph_record" in cli.text("cypher", "SHOW INDEXES YIELD name")


def test_csv_is_safe_for_spreadsheets(api, cli):
    texts = ["=1+1", "+1", "-1 is low", "@SUM(A1)", "  =2", 'plain, "quoted";=3\nsecond line']
    api.claim(*(fact(f"c{n}", text) for n, text in enumerate(texts)))
    rows = list(csv.reader(io.StringIO(cli.text("cypher", CLAIMS, "--csv"))))
    assert [text for (text,) in rows[1:]] == [*(f"'{text}" for text in texts[:-1]), texts[-1]]
    assert cli.text("cypher", "RETURN -1 AS `=n`", "--csv") == '"\'=n"\n-1\n'


def test_cypher_has_a_row_cap_and_a_time_out(cli):
    result = cli.json("cypher", "UNWIND range(1, 50000000) AS n RETURN n", "--limit", 2)
    assert (result["rows"], result["truncated"]) == ([{"n": 1}, {"n": 2}], True)
    slow = "UNWIND range(1, 50000000) AS n MATCH (m:Namespace {name: toString(n)}) RETURN count(m)"
    assert cli.refusal("cypher", slow, "--timeout", 0.01).startswith("LIMIT_EXCEEDED")


def test_cypher_only_reads_the_graph(api, cli, tmp_path):
    api.claim(fact("a", "Kept."))
    (file := tmp_path / "rows.csv").write_text("a\n")
    with api.server.engine.database.transaction() as mine:
        query = f"SHOW TRANSACTIONS YIELD transactionId, currentQuery AS q WHERE q CONTAINS '{api.namespace}'"
        ((id, _),) = mine.run(query)
        for statement in (
            "MATCH (c:Claim {namespace: $namespace}) SET c.text = 'Changed.'",
            f"CALL () {{ LOAD /* hidden */ CSV FROM '{file.as_uri()}' AS row RETURN row }} RETURN row",
            f"TERMINATE TRANSACTIONS '{id}'",
            "CALL dbms.listConfig()",
        ):
            assert cli.refusal("cypher", statement).startswith("FORBIDDEN"), statement
        assert mine.run("RETURN 1")
    assert cli.json("cypher", CLAIMS)["rows"] == [{"text": "Kept."}]
    assert cli.json("cypher", "RETURN 'LOAD CSV' AS words")["rows"] == [{"words": "LOAD CSV"}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["RETURN 1\nMATCH ("], "(line 2,"),
        (["RETURN $missing"], "missing"),
        (["RETURN 1; RETURN 2"], "one statement"),
        (["RETURN 1 / 0"], "by zero"),
        (["RETURN $n", "-p", f"n={2**70}"], "64 bits"),
        ([" "], "empty"),
        ([], "Give one of"),
        (["RETURN 1", "--csv"], "Choose one of"),
    ],
)
def test_cypher_explains_a_bad_query(cli, arguments, message):
    refusal = cli.refusal("cypher", *arguments)
    assert refusal.startswith("BAD_INPUT")
    assert message in refusal


def test_connection_keeps_an_outside_password_off_the_screen(cli, neo4j, monkeypatch, tmp_path):
    text = cli.text("cypher", "--connection")
    assert neo4j.uri in text
    assert neo4j.password not in text
    monkeypatch.delenv("NEO4J_URI")
    assert "Set NEO4J_URI" in cli.refusal("cypher", "RETURN 1", "--data-dir", tmp_path)


def test_the_local_database_is_offered_only_while_it_runs(tmp_path):
    folder = tmp_path / "neo4j"
    assert running_in(tmp_path) is None
    password = home.password(folder)
    home.configure(folder, 7000, "128m")
    assert running_in(tmp_path) is None
    with FileLock(folder / "starter.lock"):
        connection = running_in(tmp_path)
    assert (connection.uri, connection.password) == ("bolt://127.0.0.1:7000", password)
