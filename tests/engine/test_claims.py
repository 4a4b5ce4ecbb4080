"""Identity, values, votes and decay, by example."""

from datetime import timedelta

import pytest

from tests.support.api import Refused, derived, fact, seen
from tests.support.worlds import today

JANUARY = "2026-01-01T00:00:00+00:00"


def colour(value, quality="TOOL_RESULT", **evidence):
    triple = {"subject": "lamp", "predicate": "colour", "value": value}
    return {"text": f"The lamp is {value}.", **triple, "evidence": [seen(quality=quality, **evidence)]}


def colours(api):
    return {b["value"]: b["truth"] for b in api.call("beliefs", "nodes { value truth }")["nodes"]}


@pytest.fixture
def lamp(api):
    api.call("declarePredicate", predicate="colour", singleValued=True)
    return api


def test_every_input_field_reads_back(api):
    claim = {
        "id": "a",
        "text": "Ünïcode \x00 `'\" $x",
        "type": "risk",
        "subject": "s",
        "predicate": "p",
        "value": "",
    }
    piece = seen("https://a.example/?q='", "EXTERNAL_DOCUMENT", stance="SUPPORTS", excerpt="e", group="g")
    piece |= {"observedAt": JANUARY, "halfLifeSeconds": 1e9}
    warrant = {"requires": ["b"], "unless": ["c"], "quality": "HUMAN_ASSERTION", "label": "rule 4"}
    api.claim(
        claim | {"sensitivity": "SECRET", "evidence": [piece], "warrants": [warrant]}, fact("b"), fact("c")
    )

    named = "requires { id } unless { id }"
    selection = f"{' '.join(claim)} sensitivity evidence {{ nodes {{ {' '.join(piece)} }} }}"
    found = api.call("belief", f"{selection} warrants {{ nodes {{ quality label {named} }} }}", id="a")
    assert found.pop("evidence")["nodes"] == [piece]
    assert found.pop("warrants")["nodes"][1] == warrant | {"requires": [{"id": "b"}], "unless": [{"id": "c"}]}
    assert found == claim | {"sensitivity": "SECRET"}


def test_without_an_id_the_same_words_or_triple_are_the_same_claim(api):
    def ids(*claims):
        return [belief["id"] for belief in api.claim(*claims)["beliefs"]]

    (first,) = ids({"text": "The  build is GREEN."})
    assert ids({"text": "the build is green"}, {"text": "The build is green."}) == [first, first]
    assert first not in ids({"text": "The build is green.", "sensitivity": "SECRET"})
    assert first not in ids({"text": "The build is green.", "subject": "nightly"})
    assert ids({"id": "own", "text": "The build is green."}) == ["own"]
    assert len(set(ids(colour("red"), colour("red") | {"text": "Red, the lamp."}))) == 1


@pytest.mark.parametrize(
    "change", [{"text": "Other."}, {"type": "risk"}, {"subject": "x"}, {"sensitivity": "SECRET"}]
)
def test_the_same_id_with_other_content_is_a_conflict(api, change):
    api.claim(fact("a"))
    with pytest.raises(Refused, match=r"CONFLICT.*immutable"):
        api.claim({"id": "a"} | change)


def test_ids_are_unique_across_kinds(api):
    api.claim(fact("a"))
    evidence = api.call("belief", "evidence { nodes { id } }", id="a")["evidence"]["nodes"][0]["id"]
    with pytest.raises(Refused, match="CONFLICT"):
        api.claim(fact(evidence))


def test_a_repeat_changes_nothing_and_a_later_sighting_counts_once(api):
    claims = {"id": "a", "text": "A.", "evidence": [seen(observedAt=JANUARY)]}, derived("b", "a")
    seq = api.claim(*claims)["seq"]
    confidence = api.call("belief", "confidence", id="a")["confidence"]
    assert api.claim(*claims)["seq"] == seq

    assert api.claim({"id": "a", "evidence": [seen()]})["seq"] == seq + 1
    found = api.call("belief", "confidence evidenceCount evidence { totalCount }", id="a")
    assert found == {"confidence": confidence, "evidenceCount": 1, "evidence": {"totalCount": 2}}


@pytest.mark.parametrize(
    ("claim", "error"),
    [
        (derived("b", "missing"), "NOT_FOUND.*missing"),
        ({"id": "missing"}, "NOT_FOUND"),
        ({}, r"BAD_INPUT: claims\[1\]"),
        ({"text": " "}, "BAD_INPUT.*blank"),
        ({"text": "x" * 20_001}, "LIMIT_EXCEEDED"),
        ({"id": "two\nlines", "text": "x"}, "BAD_INPUT"),
        ({"text": "x", "type": "a\nb :: c"}, "BAD_INPUT"),
        ({"text": "x", "warrants": [{}]}, "BAD_INPUT.*at least one"),
        ({"text": "x", "evidence": [seen(observedAt="2026-01-01T00:00:00")]}, "BAD_INPUT.*zone"),
        ({"text": "x", "evidence": [seen(observedAt="2999-01-01T00:00:00Z")]}, "BAD_INPUT.*future"),
        ({"text": "x", "evidence": [seen(observedAt="yesterday")]}, "BAD_INPUT"),
        ({"text": "x", "evidence": [seen(halfLifeSeconds=0)]}, "BAD_INPUT"),
        ({"text": "x", "evidence": [seen(halfLifeSeconds=1e300)]}, "BAD_INPUT"),
        ({"text": "x", "evidence": [seen(quality="RUMOUR")]}, "BAD_INPUT"),
    ],
)
def test_one_bad_claim_stores_nothing_of_its_batch(api, claim, error):
    with pytest.raises(Refused, match=error):
        api.claim(fact("good"), claim)
    assert api.cypher("MATCH (n:Namespace {name: $namespace}) RETURN n") == []


def test_a_b_a_ends_at_a_and_retracting_the_newer_value_brings_the_older_back(lamp):
    for value in ("red", "green", "red"):
        red = lamp.claim(colour(value))["beliefs"][0]["id"]
    assert colours(lamp) == {"red": "SUPPORTED", "green": "SUPERSEDED"}
    lamp.call("retract", id=red)
    assert colours(lamp) == {"red": "RETRACTED", "green": "SUPPORTED"}


def test_the_newer_values_expiry_does_not_bring_the_older_back(lamp, clock):
    lamp.claim(colour("red"))
    lamp.claim(colour("green", halfLifeSeconds=60))
    clock.advance(minutes=3)
    assert colours(lamp) == {"red": "SUPERSEDED", "green": "UNSUPPORTED"}


def test_a_newer_weak_value_only_disputes_the_settled_one(lamp):
    lamp.claim(colour("red"))
    lamp.claim(colour("green", "EXTERNAL_DOCUMENT"))
    assert colours(lamp) == {"red": "SUPPORTED", "green": "CONTRADICTED"}
    assert lamp.lines() == [
        "claim :: The lamp is red. (per probe) (disputed)",
        "warning :: disputed: The lamp is green. (per probe)",
    ]
    conflicts = lamp.call("conflicts", "nodes { kind open suggestedLoser { value } }")["nodes"]
    assert conflicts == [{"kind": "RIVAL_VALUES", "open": True, "suggestedLoser": {"value": "green"}}]


def test_values_accumulate_unless_declared_single_valued(api):
    api.claim(colour("red"))
    api.claim(colour("green"))
    for single_valued, red in ((True, "SUPERSEDED"), (False, "SUPPORTED"), (True, "SUPERSEDED")):
        api.call("declarePredicate", predicate="colour", singleValued=single_valued)
        assert colours(api) == {"red": red, "green": "SUPPORTED"}
        assert api.call("conflicts", "totalCount")["totalCount"] == single_valued
    assert api.problems() == []


def test_resolving_retracts_the_loser_and_leaves_the_conflict_in_force(api):
    api.claim(fact("a"), fact("b"), fact("c"))
    conflict = api.call("recordConflict", "conflict { id open }", claims=["a", "b"])["conflict"]
    assert conflict["open"]
    with pytest.raises(Refused, match=r"BAD_INPUT.*member"):
        api.call("resolveConflict", "__typename", id=conflict["id"], loser="c")
    assert not api.call("resolveConflict", "conflict { open }", id=conflict["id"], loser="b")["conflict"][
        "open"
    ]
    assert api.truths() == {"a": "SUPPORTED", "b": "RETRACTED", "c": "SUPPORTED"}
    api.call("reinstate", id="b")
    assert api.truth("a") == "CONTESTED"


def test_a_conflict_needs_two_distinct_claims(api):
    api.claim(fact("a"))
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("recordConflict", "__typename", claims=["a", "a"])


def test_decay_cascades_in_a_clock_commit_that_does_not_fail_expected_seq(api, clock):
    seq = api.claim({"id": "a", "text": "A.", "evidence": [seen(halfLifeSeconds=3600)]}, derived("b", "a"))[
        "seq"
    ]
    clock.advance(minutes=61)
    assert api.call("belief", "truth freshness", id="b") == {"truth": "SUPPORTED", "freshness": "STALE"}
    clock.advance(minutes=60)
    assert api.claim(fact("c"), expectedSeq=seq)["seq"] == seq + 3
    assert api.call("belief", "truth freshness", id="b") == {"truth": "UNSUPPORTED", "freshness": "EXPIRED"}
    assert api.call("revisions", "nodes { actor causeId }", target="b")["nodes"][-1] == {
        "actor": "clock",
        "causeId": "a",
    }

    api.claim({"id": "a", "evidence": [seen(halfLifeSeconds=3600)]})
    assert api.call("belief", "truth freshness", id="b") == {"truth": "SUPPORTED", "freshness": "FRESH"}


def test_weak_evidence_does_not_freshen_a_settled_claim(api):
    old = (today() - timedelta(minutes=90)).isoformat()
    api.claim(
        {
            "id": "a",
            "text": "A.",
            "evidence": [seen(observedAt=old, halfLifeSeconds=3600), seen("p", "MODEL_INFERENCE")],
        }
    )
    assert api.call("belief", "freshness", id="a")["freshness"] == "STALE"


def test_confidence_grows_with_independent_evidence_and_never_passes_a_premises(api):
    def claim(id, *evidence):
        return {"id": id, "text": id, "evidence": evidence}

    api.claim(
        claim("one", seen("x")),
        claim("grouped", seen("x", group="g"), seen("y", group="g")),
        claim("two", seen("x"), seen("y")),
        claim("rumour", *(seen(f"page{n}", "EXTERNAL_DOCUMENT") for n in range(50))),
        derived("conclusion", "two", "rumour"),
    )
    of = {b["id"]: b["confidence"] for b in api.call("beliefs", "nodes { id confidence }")["nodes"]}
    assert 0 < of["conclusion"] <= of["rumour"] < of["one"] == of["grouped"] < of["two"] < 1


def test_history_answers_by_commit_by_recorded_time_and_by_valid_time(lamp):
    lamp.claim(colour("red", observedAt=JANUARY) | {"id": "red"})
    recorded = lamp.call("belief", "recordedAt seq", id="red")
    lamp.claim(colour("green", observedAt="2026-03-01T00:00:00Z") | {"id": "green"})

    assert lamp.truths(asOf={"seq": recorded["seq"]}) == {"red": "SUPPORTED"}
    assert lamp.truths(asOf={"recordedAt": recorded["recordedAt"]}) == {"red": "SUPPORTED"}
    assert lamp.truths(asOf={"recordedAt": JANUARY}) == {}
    february = {"validAt": "2026-02-01T00:00:00Z"}
    assert lamp.truths(asOf=february, filter={"subject": "lamp"}) == {
        "red": "SUPPORTED",
        "green": "UNSUPPORTED",
    }
    for as_of in (february, {"seq": 99}, {"seq": -1}, {"seq": 1, "recordedAt": JANUARY}):
        with pytest.raises(Refused, match="BAD_INPUT"):
            lamp.truths(asOf=as_of)
