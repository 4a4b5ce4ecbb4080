"""The fields that were added for the explorer."""

import pytest

from tests.support.api import Refused, fact


def reasons(api, ids, **arguments):
    found = api.call("omissions", "reason belief { id }", ids=list(ids), **arguments)
    return {omission["belief"]["id"]: omission["reason"] for omission in found}


def test_each_omitted_belief_has_its_reason(api):
    triple = {"subject": "db", "predicate": "port"}
    api.call("declarePredicate", predicate="port", singleValued=True)
    api.claim(
        *map(fact, ["gone", "restricted", "suspicious"]),
        fact("weak", quality="MODEL_INFERENCE"),
        fact("twin", "The cache is warm"),
        fact("wide", value="5432", **triple),
    )
    api.claim(fact("kept", "The cache is warm"))
    thread = api.within(thread="t")
    thread.claim(fact("narrow", value="6543", **triple))
    api.call("retract", id="gone")
    api.call("setRetrieval", id="restricted", retrieval="RESTRICTED")
    api.call("setSecurity", id="suspicious", security="SUSPICIOUS")
    ids = thread.truths()

    assert reasons(thread, ids, supportedOnly=True) == {
        "gone": "NOT_HELD",
        "restricted": "RESTRICTED",
        "suspicious": "NOT_CLEAN",
        "weak": "UNVERIFIED",
        "twin": "DUPLICATE",
        "wide": "SHADOWED",
    }
    assert reasons(thread, ["kept", "narrow"], subjects=["db"]) == {"kept": "OTHER_SUBJECT"}
    assert reasons(thread, ["kept", "narrow"], query="cache", budget=0) == {
        "kept": "BUDGET",
        "narrow": "IRRELEVANT",
    }
    assert reasons(thread, ["gone"], asOf={"seq": 2}) == {}
    for budget in (0, 12, 250):
        shown = {belief["id"] for belief in thread.call("slice", "beliefs { id }", budget=budget)["beliefs"]}
        assert set(reasons(thread, ids, budget=budget)) == set(ids) - shown


def differences(api, **arguments):
    side = "{ id belief { truth } }"
    found = api.call("differences", f"nodes {{ fields before {side} after {side} }}", **arguments)["nodes"]
    return {difference["after"]["id"]: difference for difference in found}


def test_differences_are_net_and_come_before_additions(release):
    release.claim(fact("new"))
    release.call("retract", id="tests")
    release.call("reinstate", id="tests")
    assert list(differences(release, fromSeq=3)) == ["new"]

    found = differences(release, fromSeq=3, toSeq=5)
    assert {id: difference["fields"] for id, difference in found.items()} == {
        "migrate": ["verdict"],
        "ship": ["undermined"],
        "tests": ["truth"],
        "new": [],
    }
    assert list(found)[-1] == "new"
    assert found["new"]["before"] is None
    assert [found["tests"][side]["belief"]["truth"] for side in ("before", "after")] == [
        "SUPPORTED",
        "RETRACTED",
    ]
    for seq in (-1, 6):
        with pytest.raises(Refused, match="BAD_INPUT"):
            differences(release, fromSeq=seq, toSeq=5)


def test_what_a_key_may_not_see_is_absent(api):
    api.claim(fact("open"), fact("secret", sensitivity="SECRET"))
    reader = api.as_role("READER")
    assert list(differences(reader, fromSeq=0)) == ["open"]
    assert reasons(reader, ["open", "secret"], budget=0) == {"open": "BUDGET"}
    with pytest.raises(Refused, match="FORBIDDEN"):
        reader.call("commitTimes", "seq", namespace="another", seqs=[1])


def test_commit_times_are_those_of_the_revisions(release):
    logged = {r["seq"]: r for r in release.call("revisions", "nodes { seq recordedAt }")["nodes"]}
    assert release.call("commitTimes", "seq recordedAt", seqs=[3, 0, 1, 1, 99]) == [logged[1], logged[3]]
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        release.call("commitTimes", "seq", seqs=list(range(1001)))


def names(page, field="id"):
    return [node[field] for node in page["nodes"]]


def test_a_pinned_key_reads_every_layer_of_its_own(api):
    for id, layer in (("mine", {"agent": "a", "thread": "t"}), ("theirs", {"agent": "b"}), ("shared", {})):
        api.within(**layer).claim(fact(id))
    assert set(api.as_role("READER", agent="a").truths(layers=["READABLE"])) == {"mine", "shared"}
    assert len(api.truths(layers=["READABLE"])) == 3


def test_parts_of_texts_ids_and_names_are_found(api):
    api.claim(fact("Sum-1", "tests/test_cart.py::test_subtotal fails", source="tool:PyTest"), fact("other"))
    for part in ("test_subtotal", "CART", "sum-1", "::"):
        assert list(api.truths(filter={"containing": part})) == ["Sum-1"]
    assert list(api.truths(filter={"containing": "other", "text": "fails"})) == []
    assert names(api.call("sources", "nodes { name }", containing="pytest"), "name") == ["tool:PyTest"]
    api.call("setRetrieval", id="Sum-1", retrieval="BLOCKED")
    assert api.truths(filter={"containing": "cart", "ids": ["Sum-1"]}) == {}


def test_a_header_makes_each_write_of_a_request_once(api):
    query = """mutation($scope: Scope!) {
      first: decide(scope: $scope, decision: { question: "Q", choice: "A", reliesOn: ["a"] }) { id }
      second: decide(scope: $scope, decision: { question: "Q", choice: "B", reliesOn: ["a"] }) { id }
    }"""
    api.claim(fact("a"))

    def send(once):
        headers = {"Authorization": f"Bearer {api.key}", "Idempotency-Key": once}
        body = {"query": query, "variables": {"scope": api.scope}}
        return api.server.http.post("/graphql", json=body, headers=headers).json()["data"]

    assert send("one") == send("one") != send("two")
    assert api.call("decisions", "totalCount") == {"totalCount": 4}


def test_a_person_has_their_layers_their_words_and_what_is_about_them(api):
    api.within(agent="a", user="nora", thread="t").claim(fact("threaded"))
    api.within(user="omar").claim(fact("his"))
    api.claim(
        fact("spoken", source="person:nora"), fact("about", subject="nora"), fact("chat", source="person:Lee")
    )
    everywhere = {"layers": ["READABLE"]}
    assert names(api.call("people", "nodes { name }", **everywhere), "name") == ["Lee", "nora", "omar"]
    found = api.call("beliefsAbout", "nodes { belief { id } }", person="nora", **everywhere)
    assert {belief["id"] for belief in names(found, "belief")} == {"threaded", "spoken", "about"}


def test_an_observation_is_confirmed_with_its_preview(api):
    words = {"content": "The shop opens at nine.", "source": "probe", "quality": "TOOL_RESULT"}
    preview = api.call("observe", "preview", observation=words, options={"dryRun": True})["preview"]
    with pytest.raises(Refused, match="CONFLICT"):
        api.call("observe", observation=words, options={"expectedPreview": "another"})
    assert api.call("observations", "totalCount") == {"totalCount": 0}
    assert api.call("observe", observation=words, options={"expectedPreview": preview})["beliefs"]
