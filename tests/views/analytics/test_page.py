import random
import re
from pathlib import Path

from neo4j import Query

from beliefgraph.base.vocabulary import Edge
from beliefgraph.store.analytics import analyses
from beliefgraph.store.codec import RECORD_TYPES
from tests.support.api import derived, fact, seen
from tests.support.worlds import random_evidence, today

PAGE = (Path(__file__).parents[3] / "docs" / "analytics.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"```cypher\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_names_every_analysis_label_and_edge():
    assert {*analyses(), *RECORD_TYPES, *Edge} - set(re.findall(r"\w[\w-]*\w", PAGE)) == set()


def test_its_examples_run(api):
    (query,) = re.findall(r"```graphql\n(.*?)```", PAGE, re.DOTALL)
    assert api.run(query.replace("shop", api.namespace))["analyze"]["columns"][0] == "premise"
    api.claim(fact("a"), derived("b", "a"))
    walk = RECIPES[-1]
    assert [row["dependant"]["id"] for row in api.cypher(walk, id="a")] == ["b"]


def test_the_recipe_for_voices_agrees_with_the_engine(api):
    rng, start = random.Random(1), today()
    api.claim(*(fact(f"c{n}", evidence=[random_evidence(rng, start) for _ in range(6)]) for n in range(40)))
    api.claim(fact("c0", evidence=[seen(f"http{s}://a.example/", "EXTERNAL_DOCUMENT") for s in ("", "s")]))
    for belief in api.call("beliefs", "nodes { evidence(first: 1) { nodes { id } } }", first=10)["nodes"]:
        api.call("withdraw", "seq", id=belief["evidence"]["nodes"][0]["id"])
    api.call("quarantineSource", source="s1")
    api.call("declareCopy", source="s2", of="s3")
    counts = {b["id"]: b["evidenceCount"] for b in api.call("beliefs", "nodes { id evidenceCount }")["nodes"]}
    assert {row["claim"]: len(row["voices"]) for row in api.cypher(RECIPES[0])} == {
        id: count for id, count in counts.items() if count
    }


def test_the_recipe_for_an_old_action_finds_what_it_rested_on_then(api):
    def withdraw_warrant(id):
        api.call(
            "withdraw",
            "seq",
            id=api.call("belief", "warrants { nodes { id } }", id=id)["warrants"]["nodes"][0]["id"],
        )

    claims = [fact("j0"), fact("before"), fact("after"), fact("needed")]
    for n in range(20):
        claims += derived(f"l{n}", f"j{n}"), derived(f"r{n}", f"j{n}"), derived(f"j{n + 1}", f"l{n}", f"r{n}")
    api.claim(*claims, derived("top", "before"), derived("top", "j20"))
    withdraw_warrant("top")
    api.call("decide", decision={"id": "d", "question": "Go?", "choice": "Go", "reliesOn": ["top"]})
    action = {"id": "a", "intent": "Go", "decision": "d", "reversibility": "REVERSIBLE"}
    api.call("proposeAction", action=action | {"preconditions": ["needed"]})
    api.claim(derived("top", "after"))
    withdraw_warrant("j20")
    expected = {claim["id"] for claim in claims} - {"before", "after"} | {"top"}
    assert {row["premise"] for row in api.cypher(Query(RECIPES[1], timeout=30), id="a")} == expected
