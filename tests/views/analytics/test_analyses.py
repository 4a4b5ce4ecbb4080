import random
import re
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from beliefgraph.base.inputs import Scope
from beliefgraph.store.analytics import Analysis, analyses
from beliefgraph.store.tables import plain
from beliefgraph.views import analytics
from tests.support.api import Api, Refused, derived, fact, seen

every_analysis = pytest.mark.parametrize("name", list(analyses()))


def found(api, name, columns=None, **arguments):
    # The longest time-out, so that a busy machine fails no test.
    rows = api.call("analyze", "rows", name=name, **{"timeoutSeconds": 120} | arguments)["rows"]
    return [tuple(row[column] for column in columns.split()) for row in rows] if columns else rows


def decide(api, id, *relies_on):
    api.call("decide", decision={"id": id, "question": "Go?", "choice": f"Go {id}", "reliesOn": relies_on})


def act(api, id, decision, *, start=True):
    action = {"id": id, "intent": f"Do {id}", "decision": decision, "reversibility": "REVERSIBLE"}
    api.call("proposeAction", action=action)
    if start:
        api.call("startAction", id=id)


def either(id, *ways):
    return {**derived(id), "warrants": [{"requires": list(way), "quality": "TOOL_RESULT"} for way in ways]}


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def ageing(id, hours, **more):
    return fact(id, evidence=[seen(observedAt=hours_ago(hours), halfLifeSeconds=3600)], **more)


def test_load_bearing_premises_and_single_points_of_failure(api):
    api.claim(
        *map(fact, ("a", "b", "idle")),
        derived("left", "a"),
        derived("right", "a"),
        either("diamond", ["left"], ["right"]),
        either("spare", ["a"], ["b"]),
        derived("top", "spare"),
        {**derived("seen-too", "b"), "evidence": [seen("camera")]},
    )
    decide(api, "on-diamond", "diamond")
    decide(api, "on-top", "top")
    assert found(api, "load-bearing-premises", "premise beliefs decisions") == [("a", 5, 2), ("b", 3, 1)]
    assert found(api, "single-points-of-failure", "premise beliefs decisions") == [("a", 3, 1)]

    api.call("quarantineSource", source="camera")
    api.call("retract", id="a")
    assert found(api, "load-bearing-premises", "premise beliefs decisions") == [("b", 3, 1)]
    assert found(api, "single-points-of-failure", "premise beliefs decisions") == [("b", 3, 1)]


@pytest.mark.parametrize("seed", range(3))
def test_single_points_of_failure_agree_with_dry_runs(api, seed):
    choose = random.Random(seed)
    premises, conclusions = [f"p{n}" for n in range(4)], [f"c{n}" for n in range(14)]

    def ways(id):
        others = [other for other in premises * 2 + conclusions if other != id]
        return [set(choose.sample(others, choose.randint(1, 2))) for _ in range(choose.randint(1, 2))]

    api.claim(*map(fact, premises), *(either(id, *ways(id)) for id in conclusions))
    falling = {
        id: api.call("retract", id=id, options={"dryRun": True})["changes"]["totalCount"] - 1
        for id in premises
    }
    assert dict(found(api, "single-points-of-failure", "premise beliefs")) == {
        id: count for id, count in falling.items() if count
    }


def test_single_source_beliefs(api):
    changed_its_mind = [seen("y", observedAt=hours_ago(2)), seen("y", stance="CONTRADICTS")]
    api.claim(
        fact("repeated", evidence=[seen("x", observedAt=hours_ago(1)), seen("x")]),
        fact("two", evidence=[seen("x"), seen("y")]),
        fact("one-expired", evidence=[seen("x"), seen("y", observedAt=hours_ago(3), halfLifeSeconds=3600)]),
        fact("one-recalled", evidence=[seen("x"), seen("bad")]),
        fact(
            "overtaken",
            evidence=[seen("x"), *({**e, "quality": "MODEL_INFERENCE"} for e in changed_its_mind)],
        ),
        {**derived("also-derived", "repeated"), "evidence": [seen("x")]},
    )
    api.call("quarantineSource", source="bad")
    assert found(api, "single-source-beliefs", "belief source dependants") == [
        ("repeated", "x", 1),
        ("one-expired", "x", 0),
        ("one-recalled", "x", 0),
        ("overtaken", "x", 0),
    ]


def test_circular_support(api):
    api.claim(
        *(derived("a", "c"), derived("b", "a"), derived("c", "b"), derived("tail", "c")),
        *(fact("ground"), either("x", ["y"], ["ground"]), derived("y", "x")),
    )
    assert found(api, "circular-support", "circle holding") == [(["a", "c", "b"], 0), (["x", "y"], 2)]


def test_contradiction_clusters_and_decisions_at_risk(api):
    api.claim(*map(fact, "abcdxy"), derived("far", "near"), derived("near", "a"))
    decide(api, "risky", "far")
    decide(api, "safe", "x")
    ab, _, _, _, gone = (
        api.call("recordConflict", "conflict { id }", claims=list(pair))["conflict"]["id"]
        for pair in ("ab", "cd", "bc", "xy", "dx")
    )
    api.call("withdraw", id=gone)
    api.call("retract", id="y")
    clusters = partial(found, api, "contradiction-clusters", "claims conflicts open")
    assert clusters() == [(list("abcd"), 3, 3), (list("xy"), 1, 0)]
    assert clusters(parameters={"openOnly": True}) == [(list("abcd"), 3, 3)]
    assert found(api, "decisions-at-risk", "conflict path") == [(ab, ["a", "near", "far", "risky"])]
    assert found(api, "decisions-at-risk", "decision", parameters={"openOnly": False}) == [
        ("safe",),
        ("risky",),
    ]


def test_actions_on_fallen_beliefs_and_time_to_correction(api, clock):
    api.claim(fact("a"), derived("b", "a"), fact("page", source="web"), fact("mended"))
    api.call("retract", id="mended")
    api.call("reinstate", id="mended")
    for id in ("b", "page", "mended"):
        decide(api, f"on-{id}", id)
        act(api, f"did-{id}", f"on-{id}")
    act(api, "never-started", "on-b", start=False)
    clock.advance(hours=1)
    api.call("retract", id="a")
    clock.advance(hours=1)
    api.call("quarantineSource", source="web")

    assert found(api, "actions-on-fallen-beliefs", "action belief fellTo rootCause") == [
        ("did-page", "page", "UNSUPPORTED", "web"),
        ("did-b", "b", "UNSUPPORTED", "a"),
    ]
    corrections = found(api, "time-to-correction", "belief seconds decisions")
    assert [(id, round(seconds / 3600), n) for id, seconds, n in corrections] == [("page", 2, 1), ("a", 1, 0)]


def test_flip_flopping_beliefs_and_belief_counts(api):
    api.claim(*map(fact, ("often", "once", "never")), ageing("old", 1.5))
    for mutation in ("retract", "reinstate", "retract"):
        api.call(mutation, id="often")
    api.call("retract", id="once")
    assert found(api, "flip-flopping-beliefs", "belief flips") == [("often", 3)]
    assert found(api, "flip-flopping-beliefs", "flips", parameters={"minFlips": 1}) == [(3,), (1,)]
    assert found(api, "belief-counts", "truth claims stale") == [("RETRACTED", 2, 0), ("SUPPORTED", 2, 1)]


def test_stale_beliefs_in_use(api):
    api.claim(ageing("stale", 1.5), ageing("unused", 1.5), ageing("fresh", 0), derived("b", "stale", "fresh"))
    decide(api, "d", "b", "fresh")
    act(api, "x", "d", start=False)
    assert found(api, "stale-beliefs-in-use", "belief dependants decisions openActions") == [
        ("b", 0, 1, 1),
        ("stale", 1, 0, 0),
    ]


def test_source_reliability(api):
    against = partial(seen, stance="CONTRADICTS")
    api.claim(
        fact("agreed", evidence=[seen("good"), seen("poor"), against("contrary")]),
        fact("refuted", evidence=[seen("poor", "EXTERNAL_DOCUMENT"), against("good")]),
        *(fact(id, source="poor") for id in ("retracted", "unchecked")),
    )
    api.call("retract", id="retracted")
    assert found(api, "source-reliability", "source claims confirmed wrong reliability") == [
        ("contrary", 1, 0, 1, 0.0),
        ("poor", 4, 1, 2, 0.5),
        ("good", 2, 1, 0, 1.0),
    ]
    assert found(api, "source-reliability", "source", parameters={"minClaims": 3}) == [("poor",)]


def test_agents_that_disagree(api):
    api.call("declarePredicate", predicate="port", singleValued=True)
    for agent, port in (("ann", "80"), ("bob", "81"), ("cy", "80")):
        api.within(agent=agent).claim(
            fact(f"{agent}-port", subject="web", predicate="port", value=port),
            fact(f"{agent}-tag", subject="web", predicate="tag", value=agent),
        )
    disagreements = partial(found, api, "agents-that-disagree")
    assert disagreements("agent otherAgent", layers=["ALL"]) == [("ann", "bob"), ("bob", "cy")]
    assert len(disagreements(layers=["ALL"], parameters={"anyPredicate": True})) == 5

    other = api.as_role("HARNESS")
    api.claim(fact("a", "It is up."), fact("b"))
    other.claim(fact("a", "It is up.", evidence=[seen("ping", stance="CONTRADICTS")]), fact("c"))
    api.call("recordConflict", "conflict { id }", claims=["b", "c"])
    rows = {row["over"]: row for row in disagreements()}
    assert {rows["conflict"]["claim"], rows["conflict"]["otherClaim"]} == {"b", "c"}
    assert {rows["evidence"]["says"], rows["evidence"]["otherSays"]} == {"It is up.", "not: It is up."}
    assert {rows["evidence"]["agent"], rows["evidence"]["otherAgent"]} == {"owner", other.key_id}


def test_sources_that_only_copy(api):
    def cited(id, source, excerpt=None):
        return fact(id, evidence=[seen(source, "EXTERNAL_DOCUMENT", excerpt=excerpt)])

    words = "Acme today announced that its revenue rose to forty million in the year to June."
    api.claim(
        cited("a", "acme", words), cited("a", "wire", words), cited("a", "daily", words), cited("b", "daily")
    )
    api.claim(cited("c", "mirror"), cited("c", "acme"))
    api.call("declareCopy", source="mirror", of="acme")
    assert found(api, "sources-that-only-copy", "source declared originals") == [
        ("mirror", True, ["acme"]),
        ("wire", False, ["acme"]),
    ]
    assert found(api, "single-source-beliefs", "belief source") == [
        ("a", "acme"),
        ("b", "daily"),
        ("c", "acme"),
    ]


def test_unanswered_challenges_are_listed_from_their_last_opening(api):
    def challenge(id):
        api.claim({"id": id, "evidence": [seen("blog", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})

    api.claim(*map(fact, "abc"))
    for id in "abc":
        challenge(id)
    api.claim(fact("a"), fact("c"))
    challenge("a")
    assert found(api, "unanswered-challenges", "beliefs days") == [(["b"], 0), (["a"], 0)]


def test_beliefs_about_to_lapse_under_waiting_actions(api):
    def until(id, *days):
        ends = [seen(f"s{n}", validUntil=day and hours_ago(-24 * day)) for n, day in enumerate(days)]
        return fact(id, evidence=ends)

    api.claim(
        until("licence", 10),
        until("quote", 2, 5),
        until("far", 90),
        until("lasts", 3, None),
        until("idle", 1),
    )
    api.claim(derived("may-ship", "licence", "far"), ageing("stock", 0.5))
    decide(api, "ship", "may-ship", "quote", "lasts", "stock")
    act(api, "send", "ship", start=False)
    decide(api, "done", "idle")
    act(api, "sent", "done")
    assert found(api, "beliefs-about-to-lapse", "belief actions") == [
        (id, ["send"]) for id in ("stock", "quote", "licence")
    ]
    assert found(api, "beliefs-about-to-lapse", "belief", parameters={"withinDays": 4}) == [("stock",)]


def everything(api, mark, *, on=(), sensitivity="INTERNAL"):
    """A graph in which every analysis finds something. All of its words begin with `mark`."""

    def write(*claims, by=api):
        by.claim(*({**claim, "sensitivity": sensitivity} for claim in claims))

    a, b, old, x, y, p, q = ids = [f"{mark}-{name}" for name in ("a", "b", "old", "x", "y", "p", "q")]
    write(fact(a, source=f"{mark}-source"), derived(b, a, *on), ageing(old, 1.5))
    write(derived(x, y, *on), derived(y, x), fact(p))
    write(fact(q), by=api.as_role("HARNESS", clearance="SECRET"))
    decide(api, f"{mark}-d", b, old, p, *on)
    act(api, f"{mark}-act", f"{mark}-d")
    api.call("recordConflict", "conflict { id }", claims=[p, q])
    write(
        *(
            fact(f"{mark}-{n}", source=f"http{n}://{mark}.example/", quality="EXTERNAL_DOCUMENT")
            for n in ("", "s")
        )
    )
    decide(api, f"{mark}-e", old)
    act(api, f"{mark}-waits", f"{mark}-e", start=False)
    write(fact(f"{mark}-wrong"))
    for mutation in ("retract", "reinstate", "retract"):
        api.call(mutation, id=f"{mark}-wrong")
    return [*ids, f"{mark}-", f"{mark}-s", f"{mark}-wrong"]


def results(api, **arguments):
    return {name: found(api, name, **arguments) for name in analyses()}


@pytest.fixture(scope="module")
def full(server):
    api = Api(server, {"namespace": f"analytics-{random.randbytes(6).hex()}"})
    everything(api, "open")
    return api


@every_analysis
def test_each_file_runs_unchanged_with_the_same_answer(full, name):
    analysis = analyses()[name]
    defaults = {parameter.name: parameter.default for parameter in analysis.parameters}
    assert set(re.findall(r"\$(\w+)", analysis.cypher)) == {"namespace", *defaults}
    direct = full.cypher(analysis.cypher, **defaults)
    result = full.call("analyze", "columns rows exact", name=name, timeoutSeconds=120)
    assert result["rows"]
    assert result["exact"]
    assert [plain(dict(row)) for row in direct] == result["rows"]
    assert result["columns"] == list(direct[0].keys())


@pytest.mark.usefixtures("full")
def test_another_namespace_shows_nothing(api):
    assert not any(results(api).values())


def test_what_a_key_may_not_see_changes_no_result(api):
    everything(api, "open")
    reader, pinned = api.as_role("READER"), api.as_role("AGENT", agent="bob").within(agent="bob")
    before = results(reader)

    everything(api, "secret", on=["open-a", "open-old"], sensitivity="SECRET")
    everything(api.within(agent="ann"), "anns", on=["open-a", "open-old"])
    assert results(reader) == results(pinned) == before
    assert all(rows != before[name] for name, rows in results(api, layers=["ALL"]).items())
    with pytest.raises(Refused, match="FORBIDDEN"):
        found(pinned, "belief-counts", layers=["ALL"])


def test_hidden_claims_are_absent_and_end_a_walk(api):
    api.claim(fact("a"), derived("between", "a"), derived("beyond", "between"))
    decide(api, "d", "beyond")
    api.call("setRetrieval", id="between", retrieval="HIDDEN")
    assert found(api, "load-bearing-premises") == []
    for id in everything(api, "hush"):
        api.call("setRetrieval", id=id, retrieval="BLOCKED")
    assert "hush" not in str(results(api))


def test_erased_words_are_in_no_result(api):
    everything(api, "gone")
    api.call("eraseNamespace")
    text = str(results(api))
    assert "[erased]" in text
    assert not any(words in text for words in ("is so.", "follows.", "Go gone", "Do gone"))


@pytest.mark.thorough
def test_diamonds_and_chains_are_walked_once(api):
    """Listing the 2**40 paths would pass the time-out."""
    claims = [fact("j0"), fact("rival")]
    for n in range(40):
        claims += derived(f"l{n}", f"j{n}"), derived(f"r{n}", f"j{n}"), derived(f"j{n + 1}", f"l{n}", f"r{n}")
    claims += (derived(f"j{n + 1}", f"j{n}") for n in range(40, 1_000))
    api.claim(*claims)
    decide(api, "d", "j1000")
    api.call("recordConflict", "conflict { id }", claims=["j0", "rival"])
    api.call("retract", id="rival")
    everywhere = results(api)
    for name in ("load-bearing-premises", "single-points-of-failure"):
        assert [(row["premise"], row["beliefs"]) for row in everywhere[name]] == [("j0", 1_080)]
    ((path,),) = found(api, "decisions-at-risk", "path", parameters={"openOnly": False})
    assert len(path) == 1_042

    api.claim({"id": "j0", "warrants": [{"requires": ["j1000"], "quality": "TOOL_RESULT"}]})
    assert found(api, "circular-support", "claim size") == [("j0", 1_041)]

    # With a second support near the bottom, more survive than the search follows.
    api.claim(fact("spare"), {"id": "l0", "warrants": [{"requires": ["spare"], "quality": "TOOL_RESULT"}]})
    api.claim({"id": "j1", "evidence": [seen()]})
    assert found(api, "single-points-of-failure", "premise beliefs") == [("spare", None)]


def test_the_row_cap(full):
    result = full.call("analyze", "rows truncated", name="belief-counts", first=1)
    assert (len(result["rows"]), result["truncated"]) == (1, True)
    assert not full.call("analyze", "truncated", name="belief-counts")["truncated"]


def test_the_time_out(full, monkeypatch):
    slow = Analysis.read(
        "slow",
        "// Slow.\n\nUNWIND range(1, 50000000) AS n MATCH (m:Namespace {name: toString(n)})"
        "\nRETURN count(m) AS found\nORDER BY found",
    )
    monkeypatch.setitem(analyses(), "slow", slow)
    with pytest.raises(Refused, match=r"LIMIT_EXCEEDED.*time-out of 0.01 s"):
        found(full, "slow", timeoutSeconds=0.01)


def test_a_commit_that_lands_meanwhile_is_noticed(api):
    api.claim(fact("a"))
    reader = api.server.engine.session(api.key).read(Scope.parse(api.scope))
    api.claim(fact("b"))
    findings = analytics.analyze(reader, "belief-counts", None, 10, 60)
    assert (findings.seq, findings.exact, findings.rows[0]["claims"]) == (2, True, 2)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"name": "../store/write/apply"}, "NOT_FOUND.*circular-support"),
        ({"parameters": {"namespace": "other"}}, "BAD_INPUT.*It takes: minFlips"),
        ({"parameters": {"minFlips": "2"}}, "BAD_INPUT.*whole number"),
        ({"parameters": {"minFlips": True}}, "BAD_INPUT.*whole number"),
        ({"parameters": [1]}, "BAD_INPUT.*object"),
        ({"first": -1}, "BAD_INPUT"),
        ({"timeoutSeconds": 0}, "BAD_INPUT"),
        ({"first": 1_001}, "LIMIT_EXCEEDED"),
        ({"timeoutSeconds": 121}, "LIMIT_EXCEEDED"),
    ],
)
def test_bad_arguments(api, arguments, error):
    with pytest.raises(Refused, match=error):
        api.call("analyze", "rows", **{"name": "flip-flopping-beliefs"} | arguments)
