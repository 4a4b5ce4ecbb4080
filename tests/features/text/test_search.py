import time

import numpy as np
import pytest

from beliefgraph.store.embeddings import Embedded
from beliefgraph.truth.records import Observation
from beliefgraph.views.models import Models
from beliefgraph.views.vectors import Among, Vectors
from tests.support.api import Refused, fact
from tests.support.command_line import CommandLine
from tests.support.feed import PATIENCE
from tests.support.observing import observe, other_server

ALLERGY, FOOD = "Mira is allergic to peanuts.", "Which food allergies matter?"
CAR, VEHICLE = "The car needs new tyres.", "vehicle maintenance"


def found(api, text, **more):
    return [b["id"] for b in api.call("beliefs", "nodes { id }", filter={"text": text, **more})["nodes"]]


def test_a_search_right_after_a_write_finds_by_meaning_on_every_server(api, neo4j):
    with other_server(api, neo4j, api.server.engine.models) as other:
        api.claim(fact("nuts", ALLERGY))
        assert found(other, VEHICLE) == []
        api.claim(fact("car", CAR))
        assert found(other, VEHICLE) == found(api, VEHICLE) == ["car"]
        assert other.lines(query=VEHICLE, asOf={"seq": 1}) == []
        api.call("erase", ids=["car"])
        assert found(other, VEHICLE) == []
        assert other.call("embeddings", "embedded")["embedded"] == 1


def test_reworded_claims_are_embedded_again(api):
    api.as_role("AGENT").claim(fact("x", ALLERGY, quality="MODEL_INFERENCE"))
    assert found(api, FOOD) == ["x"]
    api.claim(fact("x", CAR))
    assert (found(api, FOOD), found(api, VEHICLE)) == ([], ["x"])


def test_filters_come_before_the_cut(api):
    api.claim(*({"id": f"idle{n}", "text": f"Vehicle maintenance is due on day {n}."} for n in range(60)))
    api.claim(fact("car", CAR), fact("secret", "The truck needs repairs.", sensitivity="SECRET"))
    api.within(thread="t").claim(fact("van", "The van needs repairs."))
    api.claim(fact("hidden", "The bus needs repairs."))
    api.call("setRetrieval", id="hidden", retrieval="HIDDEN")
    assert api.as_role("READER").lines(query=VEHICLE) == [f"claim :: {CAR}"]
    assert set(found(api, VEHICLE, holds=True)) == {"car", "secret"}


def test_a_question_gets_every_hop(api):
    chain = ["The mailer is owned by Ida Berg.", "Ida Berg works at Vantor.", "Vantor is based in Porto."]
    api.claim(*(fact(f"c{n}", text) for n, text in enumerate([*chain, ALLERGY, CAR])))
    lines = api.lines(query="In which city is the employer of the mailer's owner?")
    assert set(lines) == {f"claim :: {text}" for text in chain}


@pytest.mark.parametrize(
    ("query", "best"), [("C++", ["cpp"]), ("a/b", ["ab"]), ('"', []), ("NOT (*:*)~", [])]
)
def test_search_text_is_literal(api, query, best):
    api.claim(
        fact("c", "The driver is in C."), fact("cpp", "The core is in C++."), fact("ab", "We run a/b tests.")
    )
    assert found(api, query)[:1] == best


def test_embeddings_catch_up_in_the_background(api):
    meanings = api.server.engine.meanings
    assert meanings.available()
    api.claim(fact("car", CAR))
    deadline = time.monotonic() + PATIENCE
    while api.call("embeddings", "pending")["pending"]:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    (row,) = api.cypher(
        "MATCH (e:Embedding {namespace: $namespace})-[:EMBEDS]->(c) RETURN e.model, e.vector, c.id"
    )
    assert (row[0], len(row[1]), row[2]) == (meanings.embedder.name, 4 * 384, "car")


def test_a_search_doesnt_wait_for_a_backlog_and_still_finds_the_newest(api, neo4j):
    with other_server(api, neo4j, api.server.engine.models) as other:
        other.claim(*({"id": f"c{n}", "text": f"Shelf {n} is empty."} for n in range(510)), fact("car", CAR))
        assert (found(other, VEHICLE), found(other, "shelf 17")[0]) == (["car"], "c17")
        assert other.call("embeddings", "pending")["pending"] > 500


def test_a_structured_write_loads_no_model(api, neo4j):
    models = Models()
    with other_server(api, neo4j, models) as other:
        other.claim(fact("car", CAR))
        other.server.engine.meanings.catch_up()
        assert other.lines() == [f"claim :: {CAR}"]
    assert not models.embedder.loaded


def test_a_changed_model_is_detected_and_reindex_mends_it(api, neo4j, monkeypatch, capsys):
    models = api.server.engine.models
    # This server does no background work, which could store an embedding after the change.
    with other_server(api, neo4j, models) as earlier:
        observe(earlier, f"{CAR} Tomas lives in Porto.")
    api.cypher("MATCH (e:Embedding {namespace: $namespace}) SET e.model = 'an-older-model'")
    with other_server(api, neo4j, models) as first, other_server(api, neo4j, models) as second:
        assert found(second, VEHICLE) == []
        reply = observe(first, "Tomas lives in Oslo.")
        assert (reply.relations, "beliefgraph reindex" in reply["warnings"][0]) == (["UPDATES"], True)
        with pytest.raises(Refused, match="FORBIDDEN"):
            first.as_role("HARNESS").call("reindex", "stale")
        (done,) = CommandLine(first, monkeypatch, capsys).json("reindex", "-n", api.namespace)["namespaces"]
        assert (done["embedded"], done["stale"]) == (3, 0)
        assert len(found(second, VEHICLE)) == 1


def test_observations_have_embeddings_on_demand(api):
    engine, id = api.server.engine, observe(api, CAR).id
    for _ in range(2):
        vectors = engine.meanings.of_observations(api.namespace, [Observation(id=id)])
        assert vectors[id] @ engine.models.embedder.embed([CAR])[0] == pytest.approx(1, abs=1e-3)


def test_a_copy_stays_inside_its_bound_and_keeps_the_newest():
    rows = np.random.default_rng(0).normal(size=(13_000, 32)).astype("<f4")
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    vectors = Vectors(most_bytes=3_000_000)
    vectors.take(
        Embedded(str(n), n, "l", "s", None, False, False, False, "m", row.tobytes(), None)
        for n, row in enumerate(rows)
    )
    assert vectors.size <= 3_000_000
    assert len(vectors) + vectors.dropped == len(rows) > len(vectors)
    scan = vectors.scan(Among(["l"], ["s"]))
    assert [scan.near(rows[n], 0.99).nearest(3) for n in (0, 9_000)] == [{}, {"9000": 1.0}]
    vectors.take([Embedded("0", 0, "l", "s", None, False, False, False, "m", rows[0].tobytes(), None, 5)])
    assert vectors.of(["0", "9000"]).keys() == {"9000"}


def test_the_command_observes_text_and_files(api, monkeypatch, capsys, tmp_path):
    cli, notes = CommandLine(api, monkeypatch, capsys), tmp_path / "notes.md"
    assert "Tomas lives in Porto.  (SUPPORTED" in cli.text("observe", "Tomas lives in Porto.")
    assert "Now SUPERSEDED: Tomas lives in Porto." in cli.text("observe", "Tomas lives in Oslo.", "--dry-run")
    notes.write_text("# Risks\n\n- The \x1b[2J lease may lapse.\n")
    assert "\x1b" not in cli.text("observe", "--file", notes)
    assert cli.json("observe", "--file", notes)["beliefs"][0]["truth"] == "UNVERIFIED"
    notes.write_bytes(b"\xff\xfe")
    for arguments in ([], ["--file", notes], ["--file", tmp_path]):
        assert cli.refusal("observe", *arguments).startswith("BAD_INPUT")
    assert cli.json("extract") == {"observations": []}
