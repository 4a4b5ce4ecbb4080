"""Writes that share a transaction give what they would have given one by one."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from neo4j.exceptions import IncompleteCommit

from beliefgraph.base import limits
from beliefgraph.store import batches, database, writer
from tests.support.api import Api, Refused, derived, fact, seen
from tests.support.processes import eventually


@pytest.fixture
def commits(api, monkeypatch):
    """One entry for each transaction that is committed."""
    monkeypatch.setattr(writer, "GROUP_SECONDS", 600)
    made, commit = [], database.Transaction.commit

    def counted(transaction):
        commit(transaction)
        made.append(transaction)

    monkeypatch.setattr(database.Transaction, "commit", counted)
    return made


def outcome(write):
    try:
        return write()
    except Refused as refusal:
        return refusal.code


def together(api, *writes, meanwhile=lambda: None):
    """Each write's reply or error code, once all have queued in this order."""
    lines = api.server.engine.writer._lines
    with ThreadPoolExecutor(len(writes)) as pool:
        with lines.turn(api.namespace):
            sent = []
            for write in writes:
                sent.append(pool.submit(outcome, write))
                eventually(lambda: len(lines.waiting(api.namespace, 99)) == len(sent), pause=0.002)
            meanwhile()
        return [each.result() for each in sent]


def asserting(api, *claims, **options):
    return partial(api.claim, *claims, **options)


def test_writes_that_wait_share_one_transaction_and_each_has_its_own_commit(api, commits):
    replies = together(api, *(asserting(api, fact(f"c{n}")) for n in range(8)))
    assert [(reply["seq"], reply["beliefs"][0]["id"]) for reply in replies] == [
        (n + 1, f"c{n}") for n in range(8)
    ]
    assert len(commits) == 1
    assert list(api.truths(asOf={"seq": 3})) == ["c0", "c1", "c2"]
    assert api.call("slice", "omitted", budget=0, asOf={"seq": 5})["omitted"] == 5
    assert api.problems() == []


def test_each_write_sees_those_before_it(api, commits):
    same = {"text": "The door is open.", "evidence": [seen()]}
    denial = {"id": "a", "evidence": [seen(source, stance="CONTRADICTS") for source in "xy"]}
    replies = together(
        api,
        asserting(api, fact("a"), same),
        asserting(api, derived("b", "a"), same),
        asserting(api, denial),
        asserting(api, fact("late"), expectedSeq=2),
    )
    assert replies[0]["beliefs"][1]["id"] == replies[1]["beliefs"][1]["id"]
    assert [change["after"] for change in replies[2]["changes"]["nodes"]] == ["CONTRADICTED", "UNSUPPORTED"]
    assert (replies[3], len(commits), api.problems()) == ("CONFLICT", 1, [])


def test_a_refused_write_leaves_nothing_and_spoils_nobodys(api, commits, monkeypatch):
    roots = [f"root{n}" for n in range(5)]
    api.claim(*map(fact, roots), *(derived(f"leaf{n}", roots[n % 5]) for n in range(10)))
    monkeypatch.setattr(limits, "CASCADE", 6)
    gone = api.as_role("HARNESS")
    replies = together(
        api,
        asserting(api, fact("first")),
        asserting(api, fact("half"), derived("orphan", "nothing")),
        asserting(api, *({"id": id, "evidence": [seen("other", stance="CONTRADICTS")]} for id in roots)),
        asserting(gone, fact("revoked")),
        asserting(api, fact("dry"), dryRun=True),
        asserting(api, fact("last")),
        meanwhile=lambda: api.call("revokeKey", id=gone.key_id),
    )
    monkeypatch.undo()
    assert replies[1:4] == ["NOT_FOUND", "LIMIT_EXCEEDED", "UNAUTHENTICATED"]
    assert [replies[at]["seq"] for at in (0, 4, 5)] == [2, 3, 3]
    assert list(api.truths())[15:] == ["first", "last"]
    assert (api.cypher("MATCH (n:Seeds) RETURN n"), api.problems()) == ([], [])


def test_a_statement_that_fails_takes_only_its_own_write_down(api, commits, monkeypatch):
    apply = batches.apply

    def failing(given, run):
        if any(node[1].get("id") == "bad" for batch in given for node in batch.nodes):
            run("RETURN 1 / 0")
        apply(given, run)

    monkeypatch.setattr(batches, "apply", failing)
    replies = together(api, *(asserting(api, fact(id)) for id in ("a", "bad", "b")))
    assert [isinstance(reply, dict) for reply in replies] == [True, False, True]
    assert (set(api.truths()), api.problems()) == ({"a", "b"}, [])


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_group_whose_acknowledgement_is_lost_is_made_once(api, commits, monkeypatch, is_stored):
    commit, lost = database.Transaction.commit, []

    def losing(transaction):
        if lost or is_stored:
            commit(transaction)
        if not lost:
            lost.append(True)
            raise IncompleteCommit("lost")

    monkeypatch.setattr(database.Transaction, "commit", losing)
    replies = together(api, *(asserting(api, fact(f"c{n}")) for n in range(5)))
    assert sorted(reply["seq"] for reply in replies) == [1, 2, 3, 4, 5]
    assert {reply["changes"]["totalCount"] for reply in replies} == {1}
    assert (api.call("slice", "seq")["seq"], api.problems()) == (5, [])


def test_a_repeat_in_the_same_queue_gets_the_first_ones_receipt(api, commits):
    once = asserting(api, fact("a"), idempotencyKey="k")
    first, _, again = together(api, once, asserting(api, fact("b")), once)
    assert (again, api.call("slice", "seq")["seq"]) == (first, 2)


def test_erasures_and_staged_commits_go_alone(api, commits, monkeypatch):
    api.claim(fact("old"))
    monkeypatch.setattr(batches, "BATCH_ROWS", 60)
    shared, apply = [], batches.apply
    monkeypatch.setattr(
        batches, "apply", lambda given, run: (shared.append({b.seq for b in given}), apply(given, run))
    )
    replies = together(
        api,
        asserting(api, fact("a")),
        asserting(api, *(fact(f"many{n}") for n in range(20))),
        asserting(api, fact("b")),
        partial(api.call, "erase", "seq", ids=["old"]),
        asserting(api, fact("c")),
    )
    seqs = [reply["seq"] for reply in replies]
    assert sorted(seqs) == [2, 3, 4, 5, 6]
    assert [group for group in shared if len(group) > 1] == [{seqs[0], seqs[2]}]
    assert (len(api.truths(filter={"holds": True})), api.problems()) == (23, [])


def test_a_write_waits_for_the_clock_when_a_neighbour_has_come_due(api, commits, clock):
    api.claim({"id": "brief", "text": "The door is open.", "evidence": [seen(halfLifeSeconds=3600)]})
    writes = (asserting(api, derived(f"c{n}", "brief")) for n in range(3))
    replies = together(api, *writes, meanwhile=lambda: clock.advance(hours=3))
    assert {reply["beliefs"][0]["truth"] for reply in replies} == {"UNSUPPORTED"}


@pytest.mark.parametrize("seed", range(3))
def test_random_writes_end_as_they_do_one_by_one(api, commits, seed):
    rng, apart = random.Random(seed), Api(api.server, {"namespace": f"{api.namespace}-apart"})

    def any_claim():
        id, other = (f"c{rng.randrange(6)}" for _ in range(2))
        evidence = seen(f"s{rng.randrange(3)}", rng.choice(["TOOL_RESULT", "HUMAN_ASSERTION"]))
        value = {"subject": "s", "predicate": "p", "value": str(rng.randrange(3))}
        return rng.choice(
            [
                fact(id) | {"evidence": [evidence]},
                derived(id, other),
                {"id": id, "evidence": [evidence | {"stance": "CONTRADICTS"}]},
                {"text": f"It is {value['value']}.", **value, "evidence": [evidence]},
            ]
        )

    def state(where):
        selection = "nodes { text truth disputed evidenceCount conflicts { totalCount } }"
        return where.call("beliefs", selection, layers=["ALL"])["nodes"]

    for where in (api, apart):
        where.call("declarePredicate", predicate="p", singleValued=True)
    for _ in range(3):
        steps = [(rng.choice([{}, {}, {"agent": "x"}]), any_claim()) for _ in range(14)]
        together(api, *(asserting(api.within(**layer), claim) for layer, claim in steps))
        for layer, claim in steps:
            with suppress(Refused):
                apart.within(**layer).claim(claim)
        assert state(api) == state(apart)
    assert api.problems() == []
