"""Commits: once, whole, in order, and never seen half done."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from neo4j.exceptions import IncompleteCommit

from beliefgraph.base import limits
from beliefgraph.base.errors import Unavailable
from beliefgraph.store import batches, database, migrations, stages
from tests.support.api import Refused, derived, fact, seen


def fan(size):
    return [fact("root"), *(derived(f"leaf{number}", "root") for number in range(size))]


def head(api):
    return api.call("slice", "seq", budget=0)["seq"]


def test_a_dry_run_stores_nothing_not_even_the_namespace(api):
    assert api.claim(fact("a"), dryRun=True)["beliefs"][0]["truth"] == "SUPPORTED"
    assert api.cypher("MATCH (n:Namespace {name: $namespace}) RETURN n") == []


def test_an_idempotency_key_returns_the_first_result_whatever_happened_since(api):
    first = api.claim(*fan(3), idempotencyKey="k")
    api.call("retract", id="root")
    assert api.claim(*fan(3), idempotencyKey="k") == first
    assert head(api) == 2
    with pytest.raises(Refused, match=r"CONFLICT.*idempotencyKey"):
        api.claim(fact("other"), idempotencyKey="k")


def test_a_write_that_changed_nothing_is_not_redone_under_its_key(api):
    api.claim(fact("a"))
    first = api.call("reinstate", id="a", options={"idempotencyKey": "k"})
    api.call("retract", id="a")
    assert api.call("reinstate", id="a", options={"idempotencyKey": "k"}) == first
    assert api.truth("a") == "RETRACTED"


def test_expected_seq_fails_after_another_write(api):
    seq = api.claim(fact("a"), expectedSeq=0)["seq"]
    api.claim(fact("b"), expectedSeq=seq)
    for stale in (seq, seq + 5):
        with pytest.raises(Refused, match="CONFLICT"):
            api.claim(fact("c"), expectedSeq=stale)


def test_a_commit_whose_acknowledgement_is_lost_is_made_once(api, monkeypatch):
    commit, lost = database.Transaction.commit, []

    def commit_and_lose_the_answer(transaction):
        commit(transaction)
        if not lost:
            lost.append(True)
            raise IncompleteCommit("lost")

    monkeypatch.setattr(database.Transaction, "commit", commit_and_lose_the_answer)
    assert api.claim(fact("a"))["changes"]["totalCount"] == 1
    assert lost
    assert api.call("belief", "evidence { totalCount }", id="a")["evidence"]["totalCount"] == 1


def test_later_pages_of_a_delta_and_of_a_list_show_the_first_pages_commit(api):
    api.claim(*fan(5))
    page = "nodes { id truth } totalCount pageInfo { hasNextPage endCursor }"
    first = api.call("beliefs", page, filter={"holds": True}, first=4)

    def changes(after):
        selection = f"changes(first: 4, after: {after}) {{ nodes {{ id }} pageInfo {{ endCursor }} }}"
        return api.call("retract", selection, id="root", options={"idempotencyKey": "k"})["changes"]

    fell = changes("null")
    fell = fell["nodes"] + changes(f'"{fell["pageInfo"]["endCursor"]}"')["nodes"]
    rest = api.call("beliefs", page, filter={"holds": True}, first=4, after=first["pageInfo"]["endCursor"])
    assert sorted(node["id"] for node in fell) == sorted(
        node["id"] for node in first["nodes"] + rest["nodes"]
    )
    assert (len(fell), rest["totalCount"], rest["pageInfo"]["hasNextPage"]) == (6, 6, False)
    assert {node["truth"] for node in rest["nodes"]} == {"SUPPORTED"}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({"first": 1001}, "LIMIT_EXCEEDED"), ({"first": -1}, "BAD_INPUT"), ({"after": "x"}, "BAD_INPUT")],
)
def test_a_bad_page_is_refused(api, arguments, code):
    with pytest.raises(Refused, match=code):
        api.call("beliefs", "totalCount", **arguments)


def test_each_revision_of_a_cascade_names_its_cause(api):
    api.claim(fact("a"), derived("b", "a"), derived("c", "b"))
    api.call("retract", id="a", reason="It was a typo.")
    found = api.call("revisions", "nodes { targetId before after reason causeId rootId }", afterSeq=1)[
        "nodes"
    ]
    assert [tuple(revision.values()) for revision in found] == [
        ("a", "SUPPORTED", "RETRACTED", "It was a typo.", None, None),
        ("b", "SUPPORTED", "UNSUPPORTED", "a premise changed", "a", "a"),
        ("c", "SUPPORTED", "UNSUPPORTED", "a premise changed", "b", "a"),
    ]
    edges = api.cypher(
        "MATCH (:Revision {namespace: $namespace, seq: 2})-[:CAUSED_BY]->(c) RETURN c.id ORDER BY c.id"
    )
    assert [row[0] for row in edges] == ["a", "b"]


def test_past_the_cascade_limit_only_recall_works(api, monkeypatch):
    api.claim(*fan(10))
    monkeypatch.setattr(limits, "CASCADE", 5)
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        api.claim({"id": "root", "evidence": [seen("other", stance="CONTRADICTS")]})
    assert api.call("retract", id="root")["changes"]["totalCount"] == 11


def test_twenty_writers_at_once_lose_nothing(api):
    api.claim(fact("shared"))

    def write(writer):
        sighting = {"id": "shared", "evidence": [seen(f"writer{writer}")]}
        return [api.claim(derived(f"c{writer}-{n}", "shared"), sighting)["seq"] for n in range(4)]

    with ThreadPoolExecutor(20) as pool:
        seqs = [seq for batch in pool.map(write, range(20)) for seq in batch]
    assert sorted(seqs) == list(range(2, 82))
    found = api.call("belief", "evidenceCount evidence { totalCount } dependants { totalCount }", id="shared")
    assert found == {"evidenceCount": 21, "evidence": {"totalCount": 81}, "dependants": {"totalCount": 80}}
    assert api.problems() == []


@pytest.mark.parametrize("rows", [batches.BATCH_ROWS, 200], ids=["whole", "staged"])
def test_readers_never_see_half_a_cascade(api, monkeypatch, rows):
    api.claim(*fan(150))
    monkeypatch.setattr(batches, "BATCH_ROWS", rows)
    query = """query($scope: Scope!) {
      root: belief(scope: $scope, id: "root") { holds }
      beliefs(scope: $scope, filter: {holds: true}) { totalCount }
      slice(scope: $scope, budget: 50) { omitted beliefs { id } }
    }"""
    done = threading.Event()

    def read():
        counts = set()
        while not done.is_set():
            data = api.run(query, scope=api.scope)
            sliced = data["slice"]["omitted"] + len(data["slice"]["beliefs"])
            counts.add((data["root"]["holds"], data["beliefs"]["totalCount"], sliced))
        return counts

    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            for field in ["retract", "reinstate"] * 5:
                api.call(field, "seq", id="root")
        finally:
            done.set()
    assert set().union(*(reader.result() for reader in readers)) <= {(True, 151, 151), (False, 0, 0)}
    assert api.problems() == []


def test_a_staged_commit_that_is_cut_off_stays_unseen_until_the_next_writer_finishes_it(api, monkeypatch):
    api.claim(*fan(100))
    monkeypatch.setattr(batches, "BATCH_ROWS", 100)
    next_stage, allowed = stages._next_stage, iter(range(2))

    def two_stages_only(database, namespace):
        if namespace == api.namespace and next(allowed, None) is None:
            raise Unavailable("cut off")
        return next_stage(database, namespace)

    with monkeypatch.context() as cut:
        cut.setattr(stages, "_next_stage", two_stages_only)
        with pytest.raises(Refused, match="UNAVAILABLE"):
            api.call("retract", id="root")
        assert (head(api), set(api.truths(filter={"holds": True}).values()), len(api.truths())) == (
            1,
            {"SUPPORTED"},
            101,
        )

    assert api.claim(fact("later"))["seq"] == 3
    assert api.truths(filter={"holds": True}) == {"later": "SUPPORTED"}
    assert api.problems() == []


def test_a_database_of_a_newer_format_is_refused(server, monkeypatch):
    monkeypatch.setattr(migrations, "format_version", lambda: 0)
    with pytest.raises(Unavailable, match="Upgrade beliefgraph"):
        migrations.migrate(server.engine.database)
