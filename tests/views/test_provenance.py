"""provenance, impact, contradictions, and the relations of a belief."""

import pytest

from beliefgraph.base import limits
from tests.support.api import Refused, derived, fact, seen

JANUARY, FEBRUARY, MARCH = (f"2024-0{month}-01T00:00:00Z" for month in (1, 2, 3))


class Graph:
    def __init__(self, api, field, id, **arguments):
        fields = "truncated nodes { id kind belief { truth } warrant { valid } } edges { source kind target }"
        reply = api.call(field, fields, id=id, **arguments)
        self.truncated, self.nodes = reply["truncated"], reply["nodes"]
        self.edges = [(edge["source"], edge["kind"], edge["target"]) for edge in reply["edges"]]
        ids = [node["id"] for node in self.nodes]
        assert len(set(ids)) == len(ids)
        assert len(set(self.edges)) == len(self.edges)
        assert {end for edge in self.edges for end in edge[::2]} == set(ids) or len(ids) == 1

    def of(self, kind):
        return [node for node in self.nodes if node["kind"] == kind]

    def count(self, *kinds):
        return tuple(len(self.of(kind)) for kind in kinds)

    @property
    def truths(self):
        return {node["id"]: node["belief"]["truth"] for node in self.of("CLAIM")}

    @property
    def claims(self):
        return set(self.truths)


def value(id, at):
    return fact(id, subject="db", predicate="is", value=id, evidence=[seen(observedAt=at)])


def diamond(api):
    api.claim(
        fact("root"), derived("left", "root"), derived("right", "root"), derived("top", "left", "right")
    )


def test_an_action_leads_down_to_its_sources_and_a_source_up_to_its_outcomes(api):
    diamond(api)
    api.claim(fact("aside", source="other"))
    api.call("decide", decision={"id": "d", "question": "Q", "choice": "C", "reliesOn": ["top"]})
    api.call(
        "proposeAction", action={"id": "a", "intent": "Do", "decision": "d", "reversibility": "REVERSIBLE"}
    )
    api.call("startAction", id="a")
    api.call("recordOutcome", action="a", result="SUCCESS")
    kinds = ("OUTCOME", "ACTION", "DECISION", "CLAIM", "WARRANT", "EVIDENCE", "SOURCE")

    down = Graph(api, "provenance", "a")
    assert (down.nodes[0]["id"], down.count(*kinds), down.truncated) == ("a", (1, 1, 1, 4, 4, 1, 1), False)
    assert {("a", "EXECUTES", "d"), ("d", "RELIES_ON", "top"), ("top", "DERIVED_FROM", "left")} < set(
        down.edges
    )
    assert len(down.of("REVISION")) == sum(kind == "REVISES" for _, kind, _ in down.edges) > 0
    assert Graph(api, "provenance", "a", revisions=False).count("REVISION") == (0,)

    up = Graph(api, "impact", "probe")
    assert (up.count(*kinds), up.truncated) == ((1, 1, 1, 4, 3, 1, 1), False)
    assert Graph(api, "impact", "left").claims == {"left", "top"}


def test_depth_cuts_a_walk_and_says_so(api):
    diamond(api)
    for field, start in (("provenance", "top"), ("impact", "root")):
        walks = [Graph(api, field, start, depth=depth) for depth in range(3)]
        assert [(len(walk.claims), walk.truncated) for walk in walks] == [(1, True), (3, True), (4, False)]
        with pytest.raises(Refused, match="BAD_INPUT"):
            Graph(api, field, start, depth=-1)
        with pytest.raises(Refused, match="NOT_FOUND"):
            Graph(api, field, "nothing")
    assert Graph(api, "impact", "root", depth=1).count("WARRANT") == (2,)


def test_a_ladder_of_diamonds_that_closes_into_a_circle_is_walked_once(api):
    rungs = [derived(f"{side}{n + 1}", f"a{n}", f"b{n}") for n in range(30) for side in "ab"]
    api.claim(fact("a0"), derived("b0", "a30"), *rungs)
    assert len(Graph(api, "provenance", "a30", revisions=False).claims) == 61
    assert len(Graph(api, "impact", "a0").claims) == 62


def test_a_graph_past_the_limit_is_cut_and_still_joined_up(api, monkeypatch):
    monkeypatch.setattr(limits, "SUBGRAPH_NODES", 250)
    api.claim(fact("hub"), *(derived(f"c{n}", "hub") for n in range(150)))
    graph = Graph(api, "impact", "hub")
    assert graph.truncated
    assert 200 < len(graph.nodes) <= 250


def test_provenance_keeps_what_no_longer_counts_and_impact_drops_it(api):
    api.claim(fact("old"), fact("new"), derived("c", "old"), derived("c", "new"), fact("rival"))
    api.claim({"id": "c", "evidence": [seen("critic", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})
    first = api.call("belief", "warrants { nodes { id } }", id="c")["warrants"]["nodes"][0]["id"]
    api.call("withdraw", id=first)
    api.call("recordConflict", "__typename", claims=["old", "rival"])

    graph = Graph(api, "provenance", "c")
    assert graph.truths == {"c": "SUPPORTED", "new": "SUPPORTED", "old": "CONTESTED", "rival": "CONTESTED"}
    assert [node["warrant"] for node in graph.of("WARRANT") if node["id"] == first] == [{"valid": False}]
    assert graph.count("CONFLICT", "SOURCE") == (2, 2)
    assert Graph(api, "impact", "old").claims == {"old"}
    assert Graph(api, "impact", "old", asOf={"seq": 2}).truths == {"old": "SUPPORTED", "c": "SUPPORTED"}
    assert Graph(api, "provenance", "c", asOf={"seq": 1}).count("CONFLICT", "SOURCE") == (0, 1)


def test_walks_show_a_moment_in_the_world(api):
    api.call("declarePredicate", predicate="is", singleValued=True)
    api.claim(value("up", JANUARY), value("down", MARCH), derived("ready", "up"))
    then = {"validAt": FEBRUARY}
    assert Graph(api, "provenance", "ready").truths == {
        "ready": "UNSUPPORTED",
        "up": "SUPERSEDED",
        "down": "SUPPORTED",
    }
    past = Graph(api, "provenance", "ready", asOf=then)
    assert past.truths == {"ready": "SUPPORTED", "up": "SUPPORTED", "down": "UNSUPPORTED"}
    assert past.count("EVIDENCE") == (1,)
    assert Graph(api, "impact", "up", asOf=then).truths == {"up": "SUPPORTED", "ready": "SUPPORTED"}
    assert Graph(api, "contradictions", "up", asOf=then).truths == {"up": "SUPPORTED", "down": "UNSUPPORTED"}


def test_a_dispute_is_walked_by_depth_kind_and_commit(api):
    api.call("declarePredicate", predicate="is", singleValued=True)
    api.claim(value("a", JANUARY), value("b", MARCH), fact("premise"), derived("c", "premise"), fact("d"))
    recorded = [
        api.call("recordConflict", "conflict { id }", claims=[*pair])["conflict"]["id"]
        for pair in ("bc", "cd")
    ]

    whole = Graph(api, "contradictions", "a")
    assert whole.claims == {"a", "b", "c", "d", "premise"}
    assert (whole.count("CONFLICT", "EVIDENCE", "SOURCE"), whole.truncated) == ((3, 3, 1), False)
    near = Graph(api, "contradictions", "a", depth=1)
    assert (near.claims, near.count("CONFLICT"), near.truncated) == ({"a", "b"}, (1,), True)
    assert Graph(api, "contradictions", "b", kinds=["RIVAL_VALUES"]).claims == {"a", "b"}
    assert Graph(api, "contradictions", "a", asOf={"seq": 3}).claims == {"a", "b", "c", "premise"}

    api.call("withdraw", id=recorded[0])
    assert Graph(api, "contradictions", "a").claims == {"a", "b"}
    assert {"b", "c"} < Graph(api, "contradictions", recorded[0]).claims
    with pytest.raises(Refused, match="BAD_INPUT"):
        Graph(api, "contradictions", "probe")


def relations(api, id, **arguments):
    names = ("premises", "exceptions", "dependants", "rivals")
    fields = " ".join(f"{name} {{ totalCount nodes {{ id }} }}" for name in names)
    belief = api.call("belief", f"{fields} supersededBy {{ id }}", id=id, **arguments)
    assert all(belief[name]["totalCount"] == len(belief[name]["nodes"]) for name in names)
    found = {name: [node["id"] for node in belief[name]["nodes"]] for name in names}
    return {name: ids for name, ids in (found | {"supersededBy": belief["supersededBy"]}).items() if ids}


def test_a_belief_leads_to_its_neighbours_at_any_moment(api):
    api.call("declarePredicate", predicate="is", singleValued=True)
    api.claim(
        value("up", JANUARY), fact("freeze"), derived("go", "up", unless=["freeze"]), derived("go", "up")
    )
    api.claim(value("down", MARCH), derived("loop", "loop", "up"))
    assert relations(api, "go") == {"premises": ["up"], "exceptions": ["freeze"]}
    assert relations(api, "loop") == {"premises": ["up", "loop"], "dependants": ["loop"]}
    both = {"dependants": ["go", "loop"], "rivals": ["down"]}
    assert relations(api, "up") == both | {"supersededBy": {"id": "down"}}
    assert relations(api, "up", asOf={"validAt": FEBRUARY}) == both
    assert relations(api, "up", asOf={"seq": 2}) == {"dependants": ["go"]}


def test_a_conflict_suggests_its_least_entrenched_member(api):
    api.claim(fact("firm", evidence=[seen("a"), seen("b")]), fact("frail"), derived("c", "firm"))
    api.call("recordConflict", "__typename", claims=["firm", "frail"], description="Not both")
    fields = "nodes { kind open description suggestedLoser { id } }"
    expected = {
        "kind": "RECORDED",
        "open": True,
        "description": "Not both",
        "suggestedLoser": {"id": "frail"},
    }
    assert api.call("conflicts", fields, about="c") == {"nodes": [expected]}
    assert api.call("belief", f"conflicts {{ {fields} }}", id="frail") == {"conflicts": {"nodes": [expected]}}
    assert api.call("conflicts", fields, about="c", asOf={"seq": 1}) == {"nodes": []}
