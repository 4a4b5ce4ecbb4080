"""`belief` and `slice` start from the head that their server saw last. No caller can tell."""

import random
import threading

import pytest

from beliefgraph.store.database import Database
from beliefgraph.views.models import Models
from tests.support.api import Refused, derived, fact, seen
from tests.support.observing import other_server


@pytest.fixture
def other(api, neo4j):
    with other_server(api, neo4j, Models(off=True)) as other:
        yield other


def test_reads_follow_the_writes_of_either_server(api, other):
    rng, holds = random.Random(0), True
    seq = api.claim(fact("a"), derived("b", "a"))["seq"]
    for _ in range(60):
        caller, step = rng.choice([api, other]), rng.choice(["write", "belief", "slice", "both"])
        if step == "write":
            seq, holds = caller.call("retract" if holds else "reinstate", "seq", id="a")["seq"], not holds
        elif step == "belief":
            assert caller.call("belief", id="b")["holds"] == holds
        elif step == "slice":
            view = caller.call("slice", "seq beliefs { id }")
            assert (view["seq"], len(view["beliefs"])) == (seq, 2 * holds)
        else:
            both = 'query($s: Scope!) { belief(scope: $s, id: "b") { holds } slice(scope: $s) { seq } }'
            assert caller.run(both, s=api.scope) == {"belief": {"holds": holds}, "slice": {"seq": seq}}


@pytest.mark.parametrize("read", [lambda key: key.truth("a"), lambda key: key.lines()])
def test_a_key_that_another_server_revoked_reads_nothing(api, other, read):
    api.claim(fact("a"))
    reader = api.as_role("READER")
    assert read(reader)
    other.call("revokeKey", id=reader.key_id)
    with pytest.raises(Refused, match="UNAUTHENTICATED"):
        read(reader)


def test_what_fell_due_since_is_seen(api, clock):
    api.claim({"id": "a", "text": "A.", "evidence": [seen(halfLifeSeconds=60)]})
    assert api.truth("a") == "SUPPORTED"
    clock.advance(minutes=3)
    assert (api.truth("a"), api.lines()) == ("UNSUPPORTED", [])


def test_after_a_write_a_belief_and_a_slice_take_one_round_trip_each(api, monkeypatch):
    api.claim(*(fact(f"c{n}", f"The queue number {n} holds {n * 7} messages today.") for n in range(100)))
    ran, run = [], Database.run

    def counted(self, cypher, /, **parameters):
        if parameters.get("namespace") == api.namespace and threading.current_thread().name != "chores":
            ran.append(cypher)
        return run(self, cypher, **parameters)

    monkeypatch.setattr(Database, "run", counted)
    assert (api.truth("c1"), len(ran)) == ("SUPPORTED", 1)
    assert api.lines()
    assert len(ran) == 1 + 1
