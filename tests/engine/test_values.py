"""Numbers, periods, and conflicts of which at most one member holds."""

from datetime import timedelta

import pytest

from tests.support.api import Refused, derived, fact, seen

THEN = "2020-01-01T00:00:00Z"


def value(id, amount, source="probe", **sighting):
    claim = {"text": f"It is {amount}.", "subject": "acme", "predicate": "revenue", "value": amount}
    return claim | {"id": id, "evidence": [seen(source, **sighting)]}


def declare(api, **options):
    return api.call("declarePredicate", predicate="revenue", **{"singleValued": True} | options)


def disputes(api):
    return [
        [b["id"] for b in c["beliefs"]]
        for c in api.call("conflicts", "nodes { beliefs { id } }", open=True)["nodes"]
    ]


def propose(api, *beliefs):
    api.call("decide", decision={"id": "d", "question": "Ship?", "choice": "Ship", "reliesOn": beliefs})
    return api.call(
        "proposeAction",
        action={"id": "ship", "intent": "Ship", "decision": "d", "reversibility": "COMPENSABLE"},
    )


def test_numbers_within_the_tolerance_are_no_rivals(api):
    declare(api, valueType="NUMBER", tolerance=0.01)
    api.claim(value("a", "40,000,000", "bank"))
    api.claim(value("b", "4.02e7", "auditor"))
    assert (api.truths(), api.call("conflicts", "totalCount")) == (
        {"a": "SUPPORTED", "b": "SUPPORTED"},
        {"totalCount": 0},
    )
    api.claim(value("c", "40500000", "seller"))
    assert api.truths() == {"a": "SUPERSEDED", "b": "SUPPORTED", "c": "SUPPORTED"}
    assert api.call("belief", "rivals { nodes { id } }", id="c")["rivals"]["nodes"] == [{"id": "a"}]
    assert len(disputes(api)) == 1
    declare(api, valueType="NUMBER", tolerance=0.02)
    assert (set(api.truths().values()), disputes(api), api.problems()) == ({"SUPPORTED"}, [], [])


def test_a_long_feed_within_a_tolerance_loses_no_rival(api):
    declare(api, valueType="NUMBER", tolerance=0.03)
    amounts = [*range(100, 140), 101, 138]
    for number, amount in enumerate(amounts):
        api.claim(value(f"v{number}", str(amount)))
    holding = [id for id, truth in api.truths().items() if truth == "SUPPORTED"]
    assert (holding, disputes(api), api.problems()) == (["v41"], [], [])


@pytest.mark.parametrize("amount", ["forty", "40 million", "NaN", "1,5"])
def test_a_value_that_is_no_number_is_refused(api, amount):
    declare(api, valueType="NUMBER", singleValued=False)
    with pytest.raises(Refused, match=r"BAD_INPUT.*takes numbers"):
        api.claim(fact("fine"), value("a", amount))
    assert api.truths() == {}


@pytest.mark.parametrize(
    "options",
    [
        {"tolerance": 0.1},
        {"valueType": "NUMBER", "tolerance": 1},
        {"valueType": "NUMBER", "tolerance": 0.1, "singleValued": False},
    ],
)
def test_a_tolerance_that_would_mean_nothing_is_refused(api, options):
    with pytest.raises(Refused, match="BAD_INPUT"):
        declare(api, **options)


@pytest.mark.parametrize("ids", [(None, None), ("a", "b")])
@pytest.mark.parametrize(
    ("old", "new", "same"), [("40", "40.0", True), ("40.0", "40", True), ("3.1", "3.10", False)]
)
def test_undeclared_only_a_whole_number_joins_its_twin(api, ids, old, new, same):
    declare(api)
    api.claim(value(ids[0], old, "bank"))
    api.claim(value(ids[1], new, "auditor"))
    expected = ["SUPPORTED"] * len(set(ids)) if same else ["SUPERSEDED", "SUPPORTED"]
    assert (list(api.truths().values()), api.problems()) == (expected, [])


def test_a_licence_that_has_run_out_allows_no_shipping(api, clock):
    end = clock() + timedelta(days=30)
    api.claim(fact("licence", evidence=[seen(validUntil=end.isoformat())]), derived("may", "licence"))
    assert propose(api, "may")["verdict"] == "ALLOW"
    clock.advance(days=31)
    started = api.call("startAction", id="ship")
    assert (started["verdict"], "was valid only until" in started["reasons"][0]) == ("DENY", True)
    assert api.call("belief", "freshness", id="licence") == {"freshness": "EXPIRED"}
    assert api.truth("may", asOf={"validAt": (end - timedelta(seconds=1)).isoformat()}) == "SUPPORTED"


def test_a_value_that_begins_as_another_ends_disputes_nothing(api, clock):
    declare(api)
    turn = (clock() + timedelta(days=1)).isoformat()
    api.claim(value("old", "1", "bank", validUntil=turn), value("new", "2", "auditor", validFrom=turn))
    assert (api.truths(), disputes(api)) == ({"old": "SUPPORTED", "new": "UNSUPPORTED"}, [])
    clock.advance(days=2)
    assert (api.truths(), disputes(api)) == ({"old": "UNSUPPORTED", "new": "SUPPORTED"}, [])
    assert api.problems() == []


def test_periods_that_are_learned_afterwards_take_their_place_in_time(api):
    declare(api)
    api.claim(value("new", "2", "auditor", validFrom=THEN, halfLifeSeconds=3_600))
    api.claim(
        value("old", "1", "bank", validUntil=THEN),
        value("first", "0", "bank", validFrom="2010-01-01T00:00:00Z"),
    )
    assert (api.truth("new"), disputes(api)) == ("SUPPORTED", [])
    assert api.truth("new", asOf={"validAt": "2021-01-01T00:00:00Z"}) == "SUPPORTED"
    assert api.truth("new", asOf={"validAt": "2019-01-01T00:00:00Z"}) == "UNSUPPORTED"
    with pytest.raises(Refused, match="validUntil must be later"):
        api.claim(value("none", "3", validFrom=THEN, validUntil=THEN))


def test_at_most_one_is_a_conflict_on_each_pair(api):
    api.claim(fact("a"), fact("b"), {"id": "c", "text": "C"})
    api.call("recordConflict", "__typename", claims=["a", "b", "c"])
    assert api.truth("a") == "SUPPORTED"
    made = api.call("recordConflict", "conflict { id open }", claims=["a", "b", "c"], atMostOne=True)[
        "conflict"
    ]
    assert (api.truths(), made["open"]) == ({"a": "CONTESTED", "b": "CONTESTED", "c": "UNSUPPORTED"}, True)
    api.call("resolveConflict", "__typename", id=made["id"], loser="b")
    assert (api.truth("a"), disputes(api)) == ("SUPPORTED", [])
    api.claim(fact("c", "C", quality="EXTERNAL_DOCUMENT"))
    assert (api.truth("c"), propose(api, "a")["verdict"], api.problems()) == ("CONTRADICTED", "HOLD", [])


def test_an_agents_at_most_one_takes_no_supported(api):
    api.claim(*map(fact, "abc"))
    api.as_role("AGENT").call("recordConflict", "__typename", claims=["a", "b", "c"], atMostOne=True)
    assert (set(api.truths().values()), disputes(api)) == ({"SUPPORTED"}, [["a", "b", "c"]])
