"""Copies of one source are one voice."""

import pytest

from beliefgraph.base.addresses import page_at
from tests.support.api import Refused, derived, fact, seen
from tests.support.observing import observe

RELEASE = "Acme today announced that its revenue rose to forty million in the year to June."
PAGE = "https://acme.example/news?id=7"
ADDRESSES = [PAGE, "http://www.acme.example/news?id=7#top", "https://acme.example/news?utm_source=x&id=7"]
RECALL = "copies { name } changes { nodes { id after } }"


def read(source, **more):
    return seen(source, "EXTERNAL_DOCUMENT", **more)


def says(api, id, *evidence, **more):
    api.claim({"id": id, "text": f"Claim {id}.", "evidence": evidence, **more})
    return voices(api, id)


def voices(api, id, **arguments):
    return api.call("belief", "evidenceCount", id=id, **arguments)["evidenceCount"]


def names(delta):
    return sorted(source["name"] for source in delta["copies"])


def test_three_addresses_of_one_page_do_not_outvote_a_regulator(api):
    assert says(api, "a", *map(read, ADDRESSES), read("regulator", stance="CONTRADICTS")) == 1
    assert api.truth("a") == "CONTESTED"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("HTTPS://Acme.example", "www.acme.example/?fbclid=1", True),
        ("acme.example/news", "https://acme.example/news#2", True),
        ("https://acme.example/news?id=7", "https://acme.example/news?id=8", False),
        ("https://acme.example/News", "https://acme.example/news", False),
        ("https://acme.example/#/one", "https://acme.example/#/two", False),
        ("https://acme.example:8443/", "https://acme.example/", False),
    ],
)
def test_which_addresses_are_one_page(one, other, same):
    assert (page_at(one) == page_at(other)) is same


@pytest.mark.parametrize(
    "name", ["tool:ci", "notes.md#2", "docs/a.md", "person:ann", "https://", "a b.example/"]
)
def test_other_names_are_no_addresses(name):
    assert page_at(name) is None


def test_a_long_excerpt_joins_sightings_and_not_sources(api):
    assert (
        says(api, "a", read("acme", excerpt=RELEASE), read("https://daily.example/", excerpt=RELEASE.upper()))
        == 1
    )
    assert says(api, "b", read("acme"), read("https://daily.example/"), read("http://daily.example/")) == 2
    assert (
        says(api, "short", read("acme", excerpt="Revenue rose."), read("wire", excerpt="Revenue rose.")) == 2
    )
    assert says(api, "settled", seen("one", excerpt=RELEASE), seen("two", excerpt=RELEASE)) == 2
    assert (
        says(api, "grouped", read("acme", excerpt=RELEASE), read("wire", excerpt=RELEASE, group="own")) == 2
    )
    says(api, "denied", read("acme", excerpt=RELEASE), read("checker", excerpt=RELEASE, stance="CONTRADICTS"))

    recalled = api.call("quarantineSource", RECALL, source="acme")
    assert names(recalled) == ["https://daily.example/"]
    assert (api.truth("a"), api.truth("b"), api.truth("denied")) == (
        "UNSUPPORTED",
        "UNVERIFIED",
        "CONTRADICTED",
    )
    assert "the source that it copies" in api.call("explain", "text", id="a")["text"]
    api.call("releaseSource", source="acme")
    assert (api.truth("a"), api.problems()) == ("UNVERIFIED", [])


def test_detection_stays_within_a_layer_a_sensitivity_and_an_agents_own_words(api):
    says(api.within(agent="other"), "aside", read("x", excerpt=RELEASE))
    says(api, "secret", read("y", excerpt=RELEASE), sensitivity="SECRET")
    first, second = api.as_role("AGENT"), api.as_role("AGENT")
    assert says(first, "a", read("planted", excerpt=RELEASE), read("again", excerpt=RELEASE)) == 1
    assert says(api, "a", read("acme", excerpt=RELEASE)) == 2
    assert says(second, "a", read("wire", excerpt=RELEASE)) == 2
    taken = [names(api.call("quarantineSource", RECALL, source=s)) for s in ("x", "y", "planted", "acme")]
    assert taken == [[], [], ["again"], ["wire"]]


def test_a_declared_copy_is_one_voice_from_that_commit_until_it_is_withdrawn(api):
    harness = api.as_role("HARNESS")
    says(api, "a", *map(seen, ("acme", "wire", "daily")), seen("regulator", stance="CONTRADICTS"))
    before = api.call("belief", "seq truth confidence", id="a")
    harness.call("declareCopy", source="daily", of="wire")
    assert names(harness.call("declareCopy", RECALL, source="wire", of="acme")) == ["daily", "wire"]
    assert (api.truth("a"), voices(api, "a"), voices(api, "a", asOf={"seq": before["seq"]})) == (
        "CONTESTED",
        1,
        3,
    )
    assert api.call("source", "copyOf { name }", name="daily") == {"copyOf": {"name": "wire"}}
    for source, of, error in (
        ("acme", "daily", "BAD_INPUT"),
        ("acme", "acme", "BAD_INPUT"),
        ("wire", "x", "CONFLICT"),
    ):
        with pytest.raises(Refused, match=error):
            harness.call("declareCopy", source=source, of=of)
    with pytest.raises(Refused, match="FORBIDDEN"):
        api.as_role("AGENT").call("declareCopy", source="regulator", of="acme")
    harness.call("withdrawCopy", source="wire")
    assert voices(api, "a") == 2
    harness.call("withdrawCopy", source="daily")
    assert (api.call("belief", "seq truth confidence", id="a"), api.problems()) == (before, [])


def test_an_agent_cannot_join_two_voices_through_a_copy(api):
    says(api, "a", seen("bank"), seen("acme"), seen("regulator", stance="CONTRADICTS"))
    api.call("declareCopy", source="wire", of="acme")
    says(api.as_role("AGENT"), "a", read("wire", group="bank"))
    assert api.truth("a") == "SUPPORTED"


def test_a_recall_takes_the_copies_and_a_release_brings_back_those_it_took(api):
    api.claim(*(fact(name, source=name) for name in ("acme", "wire", "daily", "late")))
    for source in ("wire", "daily"):
        api.call("declareCopy", source=source, of="acme")
    api.call("quarantineSource", source="daily")
    assert names(api.call("quarantineSource", RECALL, source="acme")) == ["daily", "wire"]
    api.call("declareCopy", source="late", of="wire")
    assert set(api.truths().values()) == {"UNSUPPORTED"}
    with pytest.raises(Refused, match="Release its original"):
        api.call("releaseSource", source="wire")
    with pytest.raises(Refused, match="FORBIDDEN"):
        api.as_role("HARNESS").call("withdrawCopy", source="wire")
    api.call("releaseSource", source="acme")
    assert [id for id, truth in api.truths().items() if truth != "SUPPORTED"] == ["daily"]
    assert api.problems() == []


def test_weak_points_and_exposure_count_a_lineage_once(api):
    says(api, "a", read("acme", excerpt=RELEASE), read("wire", excerpt=RELEASE), read("daily"))
    api.claim(derived("b", "a"), fact("c", source="daily"))
    for id in "bc":
        api.call("decide", decision={"id": f"on-{id}", "question": "Go?", "choice": "Go", "reliesOn": [id]})
        action = {"id": f"do-{id}", "intent": "Go", "decision": f"on-{id}", "reversibility": "REVERSIBLE"}
        api.call("proposeAction", action=action)

    def found():
        sets = api.call("weakPoints", "sources { name }", id="b")["sources"]
        exposed = api.call("exposure", "nodes { action { id } onlySupport }", source="acme")["nodes"]
        return [sorted(s["name"] for s in group) for group in sets], [
            (e["action"]["id"], e["onlySupport"]) for e in exposed
        ]

    assert found() == ([["acme", "daily"]], [("do-b", False)])
    api.call("declareCopy", source="daily", of="acme")
    assert found() == ([["acme"]], [("do-b", True), ("do-c", True)])


def test_erasing_a_source_takes_the_words_that_were_copied_from_it(api):
    says(api, "a", read("acme", excerpt=RELEASE), read("wire", excerpt=RELEASE))
    says(api, "own", read("wire", excerpt="Our own view."))
    assert names(api.call("eraseSource", RECALL, source="acme")) == ["wire"]
    rows = api.cypher("MATCH (n:Record {namespace: $namespace}) WHERE n.id IS NOT NULL RETURN properties(n)")
    assert not [row for row in rows if "forty million" in str(row) or "excerptMark" in row[0]]
    assert (api.truths(), api.problems()) == ({"a": "UNSUPPORTED", "own": "UNVERIFIED"}, [])


def test_an_original_that_the_key_may_not_see_is_not_named(api):
    says(api, "spy", seen("mole"), sensitivity="SECRET")
    says(api, "a", seen("wire"))
    api.call("declareCopy", source="wire", of="mole")
    reader = api.as_role("READER", clearance="INTERNAL")
    asked = [
        reader.call("source", "copyOf { name }", name="wire"),
        reader.call("belief", "evidence { nodes { group } }", id="a"),
        reader.call("weakPoints", "sources { name }", id="a"),
    ]
    says(api, "hidden", read("mole", excerpt=RELEASE))
    api.call("setRetrieval", id="hidden", retrieval="HIDDEN")
    agent = api.as_role("AGENT")
    says(agent, "guess", read("mine", excerpt=RELEASE))
    asked.append(agent.call("belief", "evidence { nodes { group } }", id="guess"))
    assert "mole" not in str(asked)
    assert asked[2] == {"sources": [[{"name": "wire"}]]}


@pytest.mark.parametrize("when", [{}, {"observedAt": "2020-01-01T00:00:00Z"}])
def test_giving_an_old_sighting_a_group_adds_no_voice(api, when):
    assert says(api, "a", seen("one", **when), seen("two", **when), seen("three", **when)) == 3
    assert says(api, "a", seen("one", group="firm", **when)) == 3
    assert says(api, "a", seen("two", group="firm", **when)) == 2
    evidence = api.call("belief", "evidence { nodes { id group } }", id="a")["evidence"]["nodes"]
    assert [piece["group"] for piece in evidence] == [
        "firm",
        "firm",
        "three",
        *([] if when else ["firm"] * 2),
    ]
    api.call("setGroup", id=evidence[0]["id"], group="three")
    assert (voices(api, "a"), api.problems()) == (1, [])


def test_a_recall_takes_a_text_that_was_observed_at_another_address(api):
    first = observe(api, RELEASE, source="acme", quality="EXTERNAL_DOCUMENT")
    observe(api, RELEASE, source="wire", quality="EXTERNAL_DOCUMENT")
    assert names(api.call("quarantineSource", RECALL, source="acme")) == ["wire"]
    assert api.truth(first.claim) == "UNSUPPORTED"
