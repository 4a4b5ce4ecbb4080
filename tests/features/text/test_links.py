import pytest

from beliefgraph.features.text.judges import Bars, LearnedJudge
from tests.support.api import Refused, fact
from tests.support.observing import observe, page, said, standing

OWNS, OWNED = "The ops team maintains the mailer.", "The mailer is maintained by the ops team."
PORTO, OSLO, BERN = (f"Tomas lives in {city}." for city in ("Porto", "Oslo", "Bern"))
CSV, NO_CSV = "The importer supports CSV files.", "The importer doesn't support CSV files."
MONDAYS, FRIDAYS = "The board meeting is on Monday.", "The board meeting is on Friday."


def shown(api):
    return [(b["text"], b["disputed"]) for b in api.call("slice", "beliefs { text disputed }")["beliefs"]]


@pytest.fixture(autouse=True)
def audited(api):
    yield
    assert api.problems() == []


def test_a_restatement_joins_the_claim_until_its_link_is_withdrawn(api):
    first, second = observe(api, OWNS), observe(api, OWNED, source="wiki")
    (link,) = second.links
    assert (second.claim, second["beliefs"][0]["evidenceCount"]) == (first.claim, 2)
    assert (link["method"], link["entailment"] > 0.9, link["cosine"] > 0.5) == ("rephrasing+nli", True, True)
    api.call("withdraw", id=link["id"])
    found = api.call("beliefs", "nodes { text truth evidenceCount }")["nodes"]
    assert found == [{"text": text, "truth": "SUPPORTED", "evidenceCount": 1} for text in (OWNS, OWNED)]
    api.call("withdraw", id=second.id)
    assert standing(api) == {OWNS: "SUPPORTED", OWNED: "UNSUPPORTED"}


def test_one_artifact_counts_once_and_its_last_word_stands(api):
    reply = observe(api, f"{OWNS} {PORTO} {OWNED} {OSLO} {OWNS}")
    assert standing(api) == {PORTO: "SUPERSEDED", OWNED: "SUPPORTED", OSLO: "SUPPORTED"}
    assert api.call("observation", "evidence { totalCount }", id=reply.id)["evidence"]["totalCount"] == 3


def test_a_copy_from_another_address_is_not_independent(api):
    text = f"{OWNS} The queue holds 500 messages at most. Bounces are kept for thirty days in the archive."
    original = page(api, text)
    copy = page(api, f"Welcome!\n\n{text}", source="https://example.net/mirror")
    assert [belief["evidenceCount"] for belief in copy["beliefs"]] == [1, 1, 1]
    assert api.call("observation", "copyOf { id }", id=copy.id)["copyOf"] == {"id": original.id}
    assert page(api, OWNED, source="https://example.com")["beliefs"][0]["evidenceCount"] == 2


def test_a_paraphrase_of_a_quarantined_page_falls_with_it(api):
    claim = page(api, OWNS).claim
    assert said(api.as_role("AGENT").within(thread="t"), OWNED, basedOn=[claim]).claim == claim
    assert said(api.as_role("AGENT"), OWNED, basedOn=[claim]).claim == claim
    api.call("quarantineSource", source="https://example.org/a")
    assert standing(api.within(thread="t")) == {OWNS: "UNSUPPORTED"}


def test_a_sentence_that_was_taken_for_an_echo_can_be_made_a_claim(api):
    agent = api.as_role("AGENT")
    (link,) = said(agent, OWNED, basedOn=[observe(api, OWNS).claim]).links
    agent.call("withdraw", id=link["id"])
    assert standing(api) == {OWNS: "SUPPORTED", OWNED: "UNVERIFIED"}


def test_a_repeat_of_a_hidden_claim_doesnt_give_it_away(api):
    api.call("setRetrieval", id=observe(api, OWNS).claim, retrieval="HIDDEN")
    reply = said(api.as_role("AGENT"), OWNS)
    assert (reply["beliefs"], reply.links, api.lines()) == ([], [], [])


def test_the_later_value_wins_and_an_old_one_can_return(api):
    observe(api, OSLO, observedAt="2024-02-01T00:00:00Z")
    observe(api, PORTO, observedAt="2024-01-01T00:00:00Z")
    assert standing(api) == {OSLO: "SUPPORTED", PORTO: "SUPERSEDED"}
    observe(api, BERN)
    back = observe(api, PORTO)
    assert standing(api) == {OSLO: "SUPERSEDED", PORTO: "SUPPORTED", BERN: "SUPERSEDED"}
    api.call("withdraw", id=back.id)
    assert standing(api) == {OSLO: "SUPERSEDED", PORTO: "SUPERSEDED", BERN: "SUPPORTED"}


@pytest.mark.thorough
def test_the_latest_of_many_values_is_found(api):
    observe(api, " ".join(f"The queue has {count} partitions." for count in range(101, 115)))
    observe(api, "The queue has 100 partitions.")
    assert shown(api) == [("The queue has 100 partitions.", False)]


def test_a_weak_update_only_disputes_a_settled_value(api):
    observe(api, PORTO)
    assert said(api.as_role("AGENT"), BERN).links[0]["weak"]
    assert shown(api) == [(PORTO, False)], "A model's reply challenges nothing."
    assert page(api, OSLO).links[0]["weak"]
    assert shown(api) == [(PORTO, True)]
    observe(api, OSLO)
    assert standing(api) == {PORTO: "SUPERSEDED", BERN: "SUPERSEDED", OSLO: "SUPPORTED"}


def test_an_update_lapses_with_its_source_and_with_its_last_observation(api):
    observe(api, PORTO)
    first, second = (observe(api, OSLO, source="census") for _ in range(2))
    assert api.call("conflicts", "totalCount")["totalCount"] == 1
    api.call("quarantineSource", source="census")
    assert standing(api)[PORTO] == "SUPPORTED"
    api.call("releaseSource", source="census")
    api.call("withdraw", id=first.id)
    assert standing(api)[PORTO] == "SUPERSEDED"
    api.call("withdraw", id=second.id)
    assert (standing(api)[PORTO], api.call("conflicts", "totalCount")["totalCount"]) == ("SUPPORTED", 0)


@pytest.mark.parametrize(("old", "new"), [(PORTO, OSLO), (CSV, NO_CSV)])
def test_a_withdrawn_clash_is_undone_for_good(api, old, new):
    observe(api, old)
    (link,) = observe(api, new).links
    assert standing(api)[old] in ("SUPERSEDED", "CONTRADICTED")
    with pytest.raises(Refused, match="FORBIDDEN"):
        api.as_role("AGENT").call("withdraw", id=link["id"])
    api.call("withdraw", id=link["id"])
    assert observe(api, new).relations == ["RESTATES"]
    assert set(standing(api).values()) == {"SUPPORTED"}


def test_a_negation_replaces_like_any_update(api):
    observe(api, CSV)
    page(api, NO_CSV)
    assert standing(api) == {CSV: "SUPPORTED", NO_CSV: "CONTRADICTED"}
    observe(api, NO_CSV)
    assert standing(api) == {CSV: "SUPERSEDED", NO_CSV: "SUPPORTED"}


@pytest.mark.parametrize(
    ("ruling", "given", "truths"),
    [
        ("confirmConflict", {"laterWins": True}, ["SUPERSEDED", "SUPPORTED"]),
        ("confirmConflict", {}, ["CONTESTED", "CONTESTED"]),
        ("dismissConflict", {}, ["SUPPORTED", "SUPPORTED"]),
    ],
)
def test_a_likely_clash_waits_for_a_ruling(api, ruling, given, truths, monkeypatch):
    monkeypatch.setattr(LearnedJudge, "bars", lambda self, task: Bars(1.01, 0.01))
    observe(api, MONDAYS, source="minutes")
    id = observe(api, FRIDAYS).links[0]["conflict"]["id"]
    assert api.call("conflict", "suspected open", id=id) == {"suspected": True, "open": True}
    assert set(standing(api).values()) == {"SUPPORTED"}
    with pytest.raises(Refused, match="FORBIDDEN"):
        api.as_role("AGENT").call(ruling, "delta { seq }", id=id, **given)
    api.call(ruling, "delta { seq }", id=id, **given)
    observe(api, FRIDAYS)
    assert list(standing(api).values()) == truths
    assert api.call("conflicts", "totalCount", kinds=["SUSPECTED"])["totalCount"] == 0
    is_open = [conflict["open"] for conflict in api.call("conflicts", "nodes { open }")["nodes"]]
    assert any(is_open) == ("CONTESTED" in truths)


def test_an_entailment_informs_and_changes_nothing(api):
    general, specific = (
        observe(api, f"The site is built with {name}.").claim for name in ("Astro", "Astro 4")
    )
    edges = api.cypher("MATCH (a:Claim {namespace: $namespace})-[:SUPPORTS]->(b) RETURN a.id, b.id")
    assert [tuple(edge) for edge in edges] == [(specific, general)]
    api.call("retract", id=specific)
    assert (api.truth(general), api.call("links", "totalCount")["totalCount"]) == ("SUPPORTED", 1)


def test_subjects_stay_apart(api):
    for subject in ("c1", "c2"):
        assert observe(api, "The customer moved to Leeds.", subject=subject).links == []
    assert observe(api, "The customer moved to York.", subject="c3").links == []
    assert len(api.lines(subjects=["c1", "c2"], query="Where did they move?")) == 2


def test_a_sentence_meets_a_triple_that_it_names(api):
    api.claim(fact("home", PORTO, subject="Tomas", predicate="city", value="Porto"))
    observe(api, OSLO)
    assert api.truth("home") == "SUPERSEDED"


@pytest.mark.parametrize("sentence", [OWNED, OSLO, NO_CSV])
def test_a_narrower_layer_leaves_the_wider_one_alone(api, sentence):
    observe(api, f"{OWNS} {PORTO} {CSV}")
    fields = "nodes { truth disputed evidence { totalCount } }"
    before = api.call("beliefs", fields)
    reply = observe(api.within(thread="t"), sentence)
    assert (reply["beliefs"][0]["text"], reply["beliefs"][0]["truth"]) == (sentence, "SUPPORTED")
    assert len(reply.links) == 1
    assert api.call("beliefs", fields) == before
    assert observe(api.within(thread="other"), sentence).claim != reply.claim


def test_links_keep_secrets(api):
    observe(api, f"{OWNS} {CSV}")
    observe(api, f"{OWNED} {NO_CSV} {PORTO}", source="vault", sensitivity="SECRET")
    harness = api.as_role("HARNESS")
    assert observe(harness, OSLO).links == []
    fields = "nodes { text links { totalCount } conflicts { totalCount } evidence { nodes { source } } }"
    for belief in harness.call("beliefs", fields)["nodes"]:
        assert belief["evidence"]["nodes"] == [{"source": "probe"}]
        assert belief["links"] == belief["conflicts"] == {"totalCount": 0}


def test_an_agents_words_never_become_supported(api):
    agent = api.as_role("AGENT")
    claim = said(agent, OWNED).claim
    assert observe(api, OWNS).claim == claim
    assert standing(api) == {OWNS: "SUPPORTED"}


def test_an_agent_cant_take_supported_by_planting_claims(api):
    agent = api.as_role("AGENT")
    agent.claim(fact("x", CSV, quality="MODEL_INFERENCE"), fact("y", PORTO, quality="MODEL_INFERENCE"))
    observe(api, f"{NO_CSV} {OSLO}")
    assert not {api.truth("x"), api.truth("y")} & {"UNVERIFIED", "SUPPORTED"}
    api.claim(fact("x", "The build is green.", source="ci"), fact("y", "The disk has room."))
    assert set(standing(api).values()) == {"SUPPORTED"}


def test_an_agent_cant_shield_an_old_value_with_lookalikes(api):
    observe(api, PORTO)
    decoys = [fact(f"d{n}", OSLO, quality="MODEL_INFERENCE") for n in range(45)]
    api.as_role("AGENT").claim(*decoys)
    observe(api, OSLO)
    assert standing(api)[PORTO] == "SUPERSEDED"


def test_a_narrower_update_shadows_the_wider_value_unless_it_is_weak(api):
    observe(api, PORTO)
    observe(api.within(thread="t"), OSLO)
    said(api.within(thread="weak"), BERN)
    assert shown(api) == shown(api.within(thread="weak")) == [(PORTO, False)]
    (line,) = api.within(thread="t").lines()
    assert OSLO in line
