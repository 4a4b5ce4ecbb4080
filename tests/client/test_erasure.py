import pytest

from tests.support.storage import places_of


def sources(api):
    return [source["name"] for source in api.call("sources", "nodes { name }")["nodes"]]


def test_removing_a_claim_takes_its_message_and_spares_the_other_claims_in_it(api, beliefs):
    ill, _ = beliefs.heard("I have coeliac disease. The office opens at nine.", speaker="nora").beliefs
    beliefs.heard("I have coeliac disease.", speaker="nora")
    assert beliefs.remove(ill.id).echoes == []
    assert places_of(api, "coeliac") == []
    assert [belief.truth for belief in beliefs.list()] == ["SUPPORTED"]
    assert sources(api) == ["person:nora"]
    assert api.problems() == []


@pytest.mark.parametrize("route", ["remove_where", "eraseSubject", "eraseSource"])
def test_a_persons_request_leaves_neither_their_words_nor_their_name(api, beliefs, route):
    beliefs.heard("I live in Leeds.", speaker="omar")
    beliefs.heard("I live in Porto.", speaker="nora")
    beliefs.heard("Do you deliver to Matosinhos?", speaker="nora")
    beliefs.trust.set("person:nora", confidence=0.9)
    if route == "remove_where":
        beliefs.remove_where(subject="nora")
    else:
        api.call(
            route, "seq", **{"subject": "nora"} if route == "eraseSubject" else {"source": "person:nora"}
        )
    assert places_of(api, "nora", "Porto", "Matosinhos") == []
    assert [belief.truth for belief in beliefs.list()] == ["SUPPORTED"]
    assert api.problems() == []

    beliefs.heard("I live in Faro.", speaker="nora")
    beliefs.trust.set("person:nora", confidence=0.8)
    assert sorted(sources(api)) == ["person:nora", "person:omar"]
    assert beliefs.trust.get("person:nora") is not None
    assert api.problems() == []


def test_an_answer_that_quotes_an_erased_question_is_listed(api, beliefs):
    beliefs.heard("Is the clinic in Matosinhos open?", speaker="nora")
    (answer,) = beliefs.heard("Yes, until six.", speaker="omar").beliefs
    assert api.problems() == []
    assert [echo.id for echo in beliefs.remove_where(subject="nora").echoes] == [answer.id]
    beliefs.remove(answer.id)
    assert places_of(api, "Matosinhos") == []


def test_the_audit_still_guards_a_record_that_lost_its_name(api, beliefs):
    beliefs.remove(beliefs.heard("I live in Porto.", speaker="nora").beliefs[0].id)
    api.cypher("MATCH (n:Evidence {namespace: $namespace}) SET n.quality = 'TOOL_RESULT'")
    assert any("was altered" in problem for problem in api.problems())


def test_what_only_names_an_erased_subject_is_listed(api, beliefs):
    beliefs.heard("I live in Porto.", speaker="nora")
    naming = beliefs.with_thread("other").add("The parcel was left with Nora.")
    beliefs.add("The panorama is fine.")
    echoes = api.call("eraseSubject", "echoes { nodes { id } }", subject="nora")["echoes"]["nodes"]
    assert echoes == [{"id": naming.id}]
