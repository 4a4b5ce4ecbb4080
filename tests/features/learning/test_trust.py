import pytest

from benchmarks.calibration import WORLDS, World, simulate
from tests.support.api import OWNER_KEY, Refused, derived, fact, seen
from tests.support.learning import calibrate, confidence, track, trusts, verdict


def page(id, source="wiki"):
    return fact(id, source=source, quality="EXTERNAL_DOCUMENT")


def test_set_trust_moves_that_sources_confidence_alone_and_never_truth(api):
    before = api.claim(fact("a"), derived("b", "a"), fact("c", source="other"), page("d"))["seq"]
    truths = api.truths()
    assert api.call("setTrust", source="probe", confidence=0)["changes"]["totalCount"] == 0
    api.call("setTrust", source="wiki", confidence=1, locked=True)
    assert [confidence(api, id) for id in "abcd"] == [0, 0, 0.9, 0.999]
    assert api.truths() == truths
    assert confidence(api, "a", asOf={"seq": before}) == 0.9
    assert confidence(api, "d", asOf={"validAt": "2999-01-01T00:00:00Z"}) == 0.999
    assert api.call("source", "trust { low high locked }", name="wiki")["trust"] == {
        "low": 1,
        "high": 1,
        "locked": True,
    }
    assert api.problems() == []

    api.call("clearTrust", source="probe")
    assert confidence(api, "b") == 0.9
    assert list(trusts(api)) == [("wiki", None)]


def test_trust_is_learned_from_votes_and_retractions_and_a_setting_is_its_prior(api):
    track(api, api, "wiki", right=4, wrong=15)
    api.claim(page("wrong"), page("later"))
    api.call("retract", id="wrong")
    calibrate(api)
    learned = {"confidence": 0.27, "right": 4, "wrong": 16, "calibrated": True, "locked": False}
    assert trusts(api) == {("wiki", None): learned}
    assert api.call("belief", "confidence calibrated", id="later") == {"confidence": 0.27, "calibrated": True}

    api.call("setTrust", source="wiki", confidence=0.8, strength=20)
    assert confidence(api, "later") == 0.5
    api.call("setTrust", source="wiki", confidence=0.8, locked=True)
    api.call("reinstate", id="wrong")
    calibrate(api)
    assert api.call("belief", "confidence calibrated", id="later") == {"confidence": 0.8, "calibrated": False}
    api.call("clearTrust", source="wiki")
    assert (trusts(api)["wiki", None]["wrong"], confidence(api, "later")) == (15, 0.28)

    api.call("eraseSource", source="wiki")
    calibrate(api)
    assert trusts(api) == {}
    assert api.problems() == []


def test_measured_sources_combine_by_their_odds(api):
    track(api, api, "good", right=19, wrong=1)
    track(api, api, "poor", right=5, wrong=15)
    calibrate(api)
    good, poor = seen("good", "EXTERNAL_DOCUMENT"), seen("poor", "EXTERNAL_DOCUMENT")
    cases = {
        "agreed": [good, poor],
        "tied": [good, poor | {"stance": "CONTRADICTS"}],
        "padded": [poor, *(seen(f"new-{n}", "EXTERNAL_DOCUMENT") for n in range(5))],
    }
    found = api.call(
        "assertClaims",
        "beliefs { truth confidence calibrated }",
        claims=[{"text": text, "evidence": evidence} for text, evidence in cases.items()],
    )
    assert [tuple(belief.values()) for belief in found["beliefs"]] == [
        ("UNVERIFIED", 0.7843, True),
        ("CONTESTED", 0.9474, True),
        ("UNVERIFIED", 0.8, False),
    ]


def test_an_agents_trust_weighs_its_sightings_and_inferences(api):
    scout, other = api.within(agent="scout"), api.within(agent="other")
    api.claim(fact("premise"))
    scout.claim(fact("guess", source="model", quality="MODEL_INFERENCE"), fact("tool"))
    scout.claim(derived("inferred", "premise", quality="MODEL_INFERENCE"))
    other.claim(fact("theirs", source="model", quality="MODEL_INFERENCE"))
    api.call("setTrust", agent="scout", confidence=0.3)
    assert [confidence(scout, id) for id in ("guess", "inferred", "tool")] == [0.3, 0.3, 0.9]
    assert confidence(other, "theirs") == 0.6
    assert api.problems() == []


def test_an_agent_spoils_only_its_own_name(api):
    agent = api.as_role("AGENT")
    track(api, api, "wiki", right=20, wrong=0)
    api.claim(page("honest"))
    track(agent, api, "wiki", right=0, wrong=10)
    track(agent.within(agent="rival"), api.within(agent="rival"), "rival", right=0, wrong=10)
    calibrate(api)
    assert {subject: trust["confidence"] for subject, trust in trusts(api).items()} == {
        ("wiki", None): 0.93,
        ("wiki", "agent"): 0.17,
        ("rival", "agent"): 0.17,
        (None, "agent"): 0.1,
    }
    many = [seen(source, "EXTERNAL_DOCUMENT") for source in ("wiki", "new", "newer", "newest")]
    agent.claim({"id": "borrowed", "text": "Everyone says so.", "evidence": many})
    assert (confidence(api, "honest"), confidence(api, "borrowed")) == (0.93, 0.1)
    assert api.problems() == []


def test_an_agent_gains_nothing_from_a_trusted_name_or_from_words_that_were_replaced(api):
    agent = api.as_role("AGENT")
    api.call("setTrust", source="oracle", confidence=0.99)
    agent.claim(page("borrowed", "oracle"), page("squatted"))
    api.claim(verdict("squatted", True, text="Something else is so."))
    calibrate(api)
    assert confidence(api, "borrowed") == 0.8
    assert list(trusts(api)) == [("oracle", None)]


@pytest.mark.parametrize("role", ["AGENT", "HARNESS"])
def test_only_an_owner_sets_or_learns_trust(api, role):
    api.claim(fact("a"))
    key = api.as_role(role)
    for field, arguments in {"setTrust": {"confidence": 1}, "clearTrust": {}}.items():
        with pytest.raises(Refused, match="FORBIDDEN"):
            key.call(field, source="probe", **arguments)
    with pytest.raises(Refused, match="FORBIDDEN"):
        calibrate(key)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"source": "a", "agent": "b"},
        {"source": " "},
        {"source": "a", "strength": 0},
        {"source": "a", "confidence": 2},
    ],
)
def test_bad_settings_are_refused(api, arguments):
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("setTrust", **{"confidence": 0.5} | arguments)


def test_a_key_learns_nothing_of_records_that_it_may_not_see(api):
    track(api, api, "open", right=2, wrong=0)
    track(api, api, "mixed", right=1, wrong=1, sensitivity="SECRET", type="merger")
    api.claim(page("seen", "mixed"), fact("hidden", source="informant", sensitivity="SECRET"))
    api.call("setTrust", source="informant", confidence=0.7)
    track(api.within(agent="other"), api.within(agent="other"), "theirs", right=1, wrong=0)
    calibrate(api)

    reader = api.as_role("READER", clearance="INTERNAL")
    pinned = api.as_role("AGENT", clearance="INTERNAL", agent="mine")
    assert set(trusts(reader)) == {("open", None), ("theirs", None)}
    assert set(trusts(pinned)) == {("open", None)}
    assert reader.call("source", "trust { right }", name="mixed") == {"trust": None}
    scores = pinned.call("calibration", "scores { totalCount nodes { name } }")["scores"]
    assert scores == {"totalCount": 1, "nodes": [{"name": "open"}]}


@pytest.mark.thorough
def test_simulated_sources_are_ranked_and_later_claims_are_calibrated(server):
    result = simulate(
        server.engine, OWNER_KEY, World(WORLDS["wide"][::2], seed=1), rounds=2, each=200, later=500
    )
    assert result.misordered_pairs == 0
    # So few claims leave more noise than the benchmark's targets allow.
    assert result.ece < 0.08
    assert result.skill > result.ideal_skill - 0.05 > 0.15
