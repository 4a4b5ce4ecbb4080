"""Changes made behind the engine's back, straight in Neo4j, are named by `audit`."""

import pytest

from tests.support.api import Api, derived, fact, seen


def node(id, name="n"):
    return f"MATCH ({name}:Record {{namespace: $namespace, id: '{id}'}}) "


def revision(target, seq):
    return f"MATCH (r:Revision {{namespace: $namespace, target: '{target}', seq: {seq}}}) "


def commit(seq):
    return f"MATCH (c:Commit {{namespace: $namespace, seq: {seq}}}) "


EVIDENCE = node("a") + "MATCH (n)<-[:SUPPORTS]-(e:Evidence) "
HEAD = "MATCH (h:Namespace {name: $namespace}) "
FORGED = revision("old", 1) + "CREATE (f:Revision) SET f = properties(r), f.seq = 3, "

# What is done, and words of one problem.
TAMPERING = {
    "text changed": (node("a") + "SET n.text = 'Other'", "content of Claim 'a'"),
    "text removed": (node("a") + "REMOVE n.text", "content of Claim 'a'"),
    "text of another type": (node("a") + "SET n.text = date()", "'a' has a property"),
    "erasure faked": (node("a") + "SET n.erased = true REMOVE n.text, n.salt", "Claim 'a' differs"),
    "truth changed": (node("old") + "SET n.truth = 'SUPPORTED'", "Claim 'old' is stored as SUPPORTED"),
    "truth removed": (node("a") + "REMOVE n.truth", "Claim 'a' is stored as UNSUPPORTED"),
    "truth unknown": (node("a") + "SET n.truth = 'MAYBE'", "'a' has a property"),
    "confidence of another type": (node("a") + "SET n.confidence = 'high'", "'a' has a property"),
    "sensitivity lowered": (node("a") + "SET n.sensitivity = 'PUBLIC'", "Claim 'a' was altered"),
    "claim hidden": (node("a") + "SET n.access = 'HIDDEN'", "Claim 'a' has the wrong access"),
    "claim unlisted": (node("a") + "REMOVE n.layer", "'a' is filed under another layer"),
    "claim made a rival": (node("a") + "SET n.slotKey = 'x'", "Claim 'a' has the wrong slot_key"),
    "claim deleted": (node("a") + "DETACH DELETE n", "'a', created in commit 1, is missing"),
    "claim forged": (node("a") + "CREATE (f:Claim:Record) SET f = n {.*, id: 'f'}", "'f' is in no commit"),
    "evidence weakened": (EVIDENCE + "SET e.quality = 'SYNTHETIC'", "Claim 'a' is stored as SUPPORTED"),
    "half-life of another type": (EVIDENCE + "SET e.halfLifeSeconds = 'long'", "has a property"),
    "edge deleted": (node("b") + "MATCH (n)-[e:DERIVED_FROM]->() DELETE e", "DERIVED_FROM from 'b' to 'a'"),
    "action approved": (node("act") + "SET n.status = 'APPROVED'", "Action 'act' differs"),
    "decision undermined": (node("d") + "SET n.underminedBy = ['b']", "Decision 'd'"),
    "revision changed": (revision("old", 2) + "SET r.truth = 'SUPPORTED'", "of 'old' was altered"),
    "actor changed": (revision("old", 2) + "SET r.actor = 'ann'", "of 'old' was altered"),
    "reason changed": (revision("old", 2) + "SET r.note = 'Other'", "reason of revision revision_2_0"),
    "reason removed": (revision("old", 2) + "REMOVE r.note", "reason of revision revision_2_0"),
    "revision deleted": (
        revision("old", 2) + "DETACH DELETE r",
        "Revision revision_2_0 of commit 2 is missing",
    ),
    "revision forged in another's place": (FORGED + "f.position = r.position", "has the place of another"),
    "revision forged far ahead": (FORGED + "f.position = 1000000000000", "of 'old' is in no commit"),
    "revision forged in no place": (FORGED + "f.position = null", "of 'old' has a property"),
    "commit changed": (commit(2) + "SET c.actor = 'ann'", "Commit 2 doesn't match its hash"),
    "commit deleted": (commit(2) + "DELETE c", "Commit 2 is missing"),
    "head set back": (HEAD + commit(3) + "SET h.seq = 3, h.hash = c.hash", "is not the end of its chain"),
    "head deleted": (HEAD + "DELETE h", "is not the end of its chain"),
}


def fill(api):
    api.claim(fact("a"), derived("b", "a"), fact("old"))
    api.call("retract", "seq", id="old", reason="It was a typo")
    api.call("decide", decision={"id": "d", "question": "Q", "choice": "C", "reliesOn": ["b"]})
    action = {"id": "act", "intent": "Do", "decision": "d", "reversibility": "IRREVERSIBLE"}
    api.call("proposeAction", "id", action=action)


@pytest.mark.parametrize(("statement", "named"), TAMPERING.values(), ids=TAMPERING)
def test_tampering_is_named(api, statement, named):
    fill(api)
    api.cypher(statement)
    report = api.call("audit", "ok problems")
    assert not report["ok"]
    assert any(named in problem for problem in report["problems"]), report["problems"]


def test_an_analysts_own_labels_properties_and_edges_are_no_problem(api):
    fill(api)
    api.cypher(node("a") + node("old", "m") + "SET n:Reviewed, n.rank = 0.5 CREATE (n)-[:RESEMBLES]->(m)")
    assert api.call("audit", "ok seq problems") == {"ok": True, "seq": 4, "problems": []}


def test_an_agents_replaced_words_cannot_be_put_back(api):
    api.as_role("AGENT").claim({"id": "a", "text": "Planted"})
    api.claim(fact("a", "Settled"))
    assert api.problems() == []
    api.cypher(
        node("a")
        + "SET n.text = 'Planted', n.digest = n.firstDigest REMOVE n.firstDigest, n.former, n.rewordedSeq"
    )
    assert api.problems() == ["The content of Claim 'a' was altered."]


def test_only_a_head_kept_elsewhere_shows_a_clean_rollback(api):
    api.claim(fact("a"))
    early = api.call("audit", "head")["head"]
    api.claim({"id": "b", "text": "B"})
    late = api.call("audit", "head")["head"]
    assert api.call("audit", "ok", head=early) == {"ok": True}
    api.cypher(
        HEAD
        + commit(1)
        + node("b")
        + revision("b", 2)
        + "MATCH (last:Commit {namespace: $namespace, seq: 2}) "
        "SET h.seq = 1, h.hash = c.hash DETACH DELETE n, r, last"
    )
    assert api.problems() == []
    assert "rolled back" in api.call("audit", "problems", head=late)["problems"][0]


def test_a_problem_names_no_record_that_the_key_may_not_see(api):
    api.claim(fact("launch-code", sensitivity="SECRET", evidence=[seen("vault")]))
    api.cypher(node("launch-code") + "SET n.text = 'Other', n.truth = 'RETRACTED'")
    assert "launch-code" in api.problems()[0]
    assert api.as_role("READER").problems() == [
        "A record is damaged. An owner with full clearance can see which."
    ]


def test_an_unwritten_namespace_is_sound(server):
    assert Api(server, {"namespace": "never-written"}).call("audit", "ok seq") == {"ok": True, "seq": 0}
