"""Importing what other memory layers stored. `samples/` has their own output."""

import csv
import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest

SAMPLES = Path(__file__).with_name("samples")
MEM0, LATER, HISTORY, MCP = (
    SAMPLES / name for name in ("mem0.json", "mem0-later.json", "mem0-history.json", "memory.jsonl")
)
ALICE = {"Lives in Zürich", "Is allergic to peanuts", "Owns a car"}


def loaded(path):
    return json.loads(path.read_text("utf-8"))


def saved(value):
    Path("export").write_text(json.dumps(value))
    return "export"


def beliefs(api, **layer):
    selection = "nodes { id text truth holds evidence { nodes { observedAt excerpt source } } }"
    return {each["text"]: each for each in api.within(**layer).call("beliefs", selection)["nodes"]}


def holding(api, **layer):
    return {text for text, each in beliefs(api, **layer).items() if each["holds"]}


def held_at(api, text, moment, **layer):
    id = beliefs(api, **layer)[text]["id"]
    return api.within(**layer).truth(id, asOf={"validAt": moment}) == "UNVERIFIED"


def test_mem0_keeps_users_times_and_expiry(cli, api, clock):
    done = cli.json("import", MEM0)
    assert (done["format"], done["claims"], done["ended"], done["warnings"]) == ("mem0", 7, 1, [])
    assert (holding(api), holding(api, user="alice")) == (set(), ALICE)
    assert holding(api, user="bob") == {"Prefers aisle seats", "Has a rail pass"}
    assert holding(api, agent="travel", user="bob", thread="trip-1") == {"Recommended the night train"}
    (sighting,) = beliefs(api, user="alice")["Owns a car"]["evidence"]["nodes"]
    assert (sighting["source"], sighting["observedAt"][:10]) == ("mem0", "2026-01-02")
    days = ("2026-01-31T23:00:00Z", "2026-02-01T01:00:00Z")
    assert [held_at(api, "Has a parking permit", day, user="bob") for day in days] == [True, False]
    assert not cli.json("import", MEM0)["changed"]
    assert api.problems() == []
    clock.advance(days=365 * 80)
    assert holding(api, user="bob") == {"Prefers aisle seats"}


@pytest.mark.parametrize("files", [(MEM0, LATER), (LATER, MEM0)], ids=["in order", "newest first"])
def test_a_reworded_memory_ends_its_earlier_words(cli, api, files):
    for file in files:
        cli.json("import", file)
    assert holding(api, user="alice") == ALICE - {"Lives in Zürich"} | {"Lives in Porto"}


def test_a_missing_memory_ends_only_on_request(cli, api):
    cli.json("import", MEM0, "--quality", "HUMAN_ASSERTION")
    assert "lacks 1 claim" in cli.json("import", LATER)["warnings"][0]
    assert cli.json("import", LATER, "--overwrite", "--dry-run")["changes"] == 1
    assert "Owns a car" in holding(api, user="alice")
    cli.json("import", LATER, "--overwrite")
    assert holding(api, user="alice") == {"Lives in Porto", "Is allergic to peanuts"}


def test_what_the_assistant_said_stays_weak(cli, api):
    cli.json("import", MEM0, "--quality", "HUMAN_ASSERTION")
    assert beliefs(api, user="alice")["Owns a car"]["truth"] == "SUPPORTED"
    (said,) = beliefs(api, agent="travel", user="bob", thread="trip-1").values()
    assert said["truth"] == "UNVERIFIED"


def test_history_brings_earlier_words_and_reaches_only_their_user(cli, api):
    done = cli.json("import", saved({**loaded(LATER), "history": loaded(HISTORY)}))
    assert "Left out 2 rows" in done["warnings"][0]
    assert held_at(api, "Lives in Zürich", "2026-01-02T08:38:15Z", user="alice")
    assert (holding(api, user="alice"), beliefs(api)) == ({"Lives in Porto", "Is allergic to peanuts"}, {})

    assert "Give --user" in cli.refusal("import", HISTORY)
    cli.json("import", HISTORY, "--user", "carol")
    assert {text: each["holds"] for text, each in beliefs(api, user="carol").items()} == {
        "Lives in Zürich": False,
        "Lives in Porto": True,
        "Owns a car": False,
    }


def as_table(rows):
    with Path("export").open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, ["id", "memory", "user_id", "created_at"], "", "ignore", delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


SHAPES = {
    "list": saved,
    "by user": lambda rows: saved({"alice": {"count": 3, "next": None, "results": rows}}),
    "lines": lambda rows: Path("export").write_text("\n".join(map(json.dumps, rows))),
    "table": as_table,
}


@pytest.mark.parametrize("save", SHAPES.values(), ids=SHAPES)
def test_mem0_is_read_however_it_was_saved(cli, api, save):
    save([row for row in loaded(MEM0)["results"] if row["user_id"] == "alice"])
    cli.json("import", "export", "--agent", "support")
    assert holding(api, agent="support", user="alice") == ALICE


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"created_at": "soon"}, "item 2: created_at, 'soon', is no valid date"),
        ({"user_id": ["a"]}, "item 2: user_id must be text"),
        ({"user_id": "x" * 300}, "item 2: "),
        ({"memory": None}, "item 2: this is unlike"),
        ({"memory": "x" * 30_000}, "item 2: "),
    ],
    ids=range(5),
)
def test_a_faulty_memory_is_named_and_nothing_is_stored(cli, api, fault, message):
    rows = [{"memory": "Sound", "user_id": "a"}, {"memory": "Faulty", "user_id": "b", **fault}]
    assert message in cli.refusal("import", saved({"results": rows}))
    assert beliefs(api, user="a") == {}


def test_a_memory_with_no_text_is_reported(cli):
    rows = loaded(MEM0)["results"][:2]
    done = cli.json("import", saved([rows[0] | {"memory": ""}, rows[1]]))
    assert (done["claims"], done["warnings"]) == (
        1,
        ["export, item 1: this memory has no text, and is left out."],
    )


def test_a_memory_dated_ahead_waits_for_its_day(cli, api, clock):
    cli.json("import", saved([{"memory": "Is retired", "created_at": "2099-01-01"}]))
    assert holding(api) == set()
    clock.advance(days=365 * 80)
    assert holding(api) == {"Is retired"}


def test_options_that_dont_fit_are_refused(cli):
    assert "belongs to the user 'alice', not 'bob'" in cli.refusal("import", MEM0, "--user", "bob")
    assert "there is no --group" in cli.refusal("import", MEM0, "--group", "alice")
    assert "first page" in cli.text("import", saved({"next": "?page=2", "results": [{"memory": "One"}]}))


def test_the_mcp_servers_file_becomes_claims_that_stand_alone(cli, api):
    expected = {
        "Zoë_Keller is of the type person",
        "Zoë_Keller: Speaks Portuguese",
        "Zoë_Keller: Prefers morning meetings",
        "Northwind is of the type organization",
        "Northwind ships from Rotterdam",
        "Zoë_Keller works at Northwind",
    }
    assert cli.json("import", MCP, "--user", "zoe")["warnings"] == []
    assert (holding(api, user="zoe"), holding(api)) == (expected, set())
    assert not cli.json("import", MCP, "--user", "zoe")["changed"]

    *entities, _ = map(json.loads, MCP.read_text("utf-8").splitlines())
    cli.json("import", saved({"entities": entities, "relations": []}), "--user", "zoe", "--overwrite")
    assert holding(api, user="zoe") == expected - {"Zoë_Keller works at Northwind"}


@pytest.fixture
def graphiti(api, neo4j, monkeypatch):
    """The sample graph in the tests' Neo4j. Gives the address, and the names of its two groups."""
    mark = uuid.uuid4().hex[:8]
    text = (SAMPLES / "graphiti.jsonl").read_text("utf-8").replace('"group_id": "', f'"group_id": "{mark}')
    for line in text.splitlines():
        row = json.loads(line, object_hook=lambda o: datetime.fromisoformat(o["time"]) if "time" in o else o)
        if "label" in row:
            api.cypher(f"CREATE (n:{row['label']}) SET n = $row.properties", row=row)
        else:
            ends = "(a:Entity {uuid: $row.from}), (b:Entity {uuid: $row.to})"
            api.cypher(f"MATCH {ends} CREATE (a)-[e:{row['type']}]->(b) SET e = $row.properties", row=row)
    monkeypatch.delenv("NEO4J_URI", raising=False)
    monkeypatch.setenv("GRAPHITI_NEO4J_PASSWORD", neo4j.password)
    yield neo4j.uri, f"{mark}alice", f"{mark}bob"
    api.cypher("MATCH (n:Entity|Episodic) WHERE n.group_id STARTS WITH $mark DETACH DELETE n", mark=mark)


def test_graphiti_keeps_groups_periods_and_episodes(cli, api, graphiti):
    address, alice, bob = graphiti
    assert cli.json("import", address)["ended"] == 1
    assert (holding(api), holding(api, user=alice)) == (set(), {"Alice lives in Porto"})
    assert holding(api, user=bob) == {"Bob likes tea", "Bob likes green tea best"}
    days = ("2023-12-01T00:00:00Z", "2024-06-01T00:00:00Z", "2025-03-02T00:00:00Z")
    assert [held_at(api, "Alice lives in Zürich", day, user=alice) for day in days] == [False, True, False]
    (sighting,) = beliefs(api, user=bob)["Bob likes tea"]["evidence"]["nodes"]
    assert (sighting["observedAt"][:10], sighting["excerpt"][:9]) == ("2025-07-09", "Bob: I li")
    assert not cli.json("import", address)["changed"]


def test_graphitis_later_invalidation_follows_unless_another_fact_says_the_same(cli, api, graphiti):
    address, _, bob = graphiti
    cli.json("import", address, "--group", bob, "--quality", "HUMAN_ASSERTION")
    edge = "MATCH (a:Entity {group_id: $group})-[e:RELATES_TO]->(b)"
    api.cypher(f"{edge} SET e.invalid_at = $end", group=bob, end=datetime(2026, 2, 1, tzinfo=UTC))
    again = (
        "CREATE (a)-[:RELATES_TO {uuid: 'x', group_id: $group, fact: e.fact, valid_at: e.invalid_at}]->(b)"
    )
    api.cypher(f"{edge} WHERE e.fact = 'Bob likes tea' {again}", group=bob)
    cli.json("import", address, "--group", bob)
    assert holding(api) == {"Bob likes tea"}


def test_graphitis_faults_are_named_without_the_password(cli, graphiti, neo4j):
    address, *_ = graphiti
    assert "no facts of Graphiti's in the group 'none'" in cli.refusal("import", address, "--group", "none")
    with_password = address.replace("://", f"://neo4j:{neo4j.password}@")
    assert neo4j.password not in cli.text("import", with_password, "--dry-run")
    assert neo4j.password not in cli.refusal("import", with_password, "--follow")


def test_our_own_password_goes_to_no_other_address(monkeypatch):
    from beliefgraph.cli.importing.memories.graphiti import connection_to

    monkeypatch.setenv("NEO4J_URI", "bolt://ours.example:7687")
    monkeypatch.setenv("NEO4J_PASSWORD", "ours")
    assert connection_to("bolt://ours.example:7687").password == "ours"
    other = connection_to("bolt://theirs.example:7687/memory")
    assert (other.uri, other.password, other.database) == ("bolt://theirs.example:7687", "", "memory")
