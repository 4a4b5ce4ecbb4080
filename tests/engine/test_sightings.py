"""A claim that is seen again and again: writes skip the overtaken sightings, and nothing shows it."""

import random
from datetime import timedelta

import pytest

from beliefgraph.kernel import sightings
from beliefgraph.store import codec
from tests.engine.test_histories import stored_ids
from tests.support.api import derived, fact, seen
from tests.support.fuzzing import EFFORT
from tests.support.worlds import GROUPED, World, random_evidence, random_warrant, sameness, today


def at(minutes, **more):
    return seen(observedAt=(today() - timedelta(days=1) + timedelta(minutes=minutes)).isoformat(), **more)


def test_a_write_reads_no_more_after_many_sightings(api, monkeypatch):
    api.claim(fact("a"), derived("b", "a"))
    read, decode, counts = [], codec.decode, []
    monkeypatch.setattr(codec, "decode", lambda properties: read.append(1) or decode(properties))
    for start, end in ((0, 20), (20, 400)):
        api.claim({"id": "a", "evidence": [at(minute) for minute in range(start, end)]})
        read.clear()
        api.call("assertClaims", "seq", claims=[{"id": "a", "evidence": [seen()]}])
        api.call("retract", "seq", id="a")
        api.call("reinstate", "seq", id="a")
        counts.append(len(read))
    assert counts[0] == counts[1] < 30
    assert api.call("belief", "evidence { totalCount }", id="a")["evidence"]["totalCount"] == 403


def test_an_overtaken_sighting_is_still_a_repeat_and_counts_again_when_the_later_ones_go(api):
    pieces = [at(minute) for minute in range(12)]
    seq = api.claim({"id": "a", "text": "A.", "evidence": pieces}, derived("b", "a"))["seq"]
    assert api.claim({"id": "a", "evidence": pieces[:1]})["seq"] == seq
    ids = [
        piece["id"] for piece in api.call("belief", "evidence { nodes { id } }", id="a")["evidence"]["nodes"]
    ]
    for id in ids[:0:-1]:
        api.call("withdraw", id=id)
        assert api.truth("b") == "SUPPORTED"
    api.call("withdraw", id=ids[0])
    assert api.truth("b") == "UNSUPPORTED"
    assert api.problems() == []


@pytest.mark.parametrize("seed", range(EFFORT))
def test_random_sightings_agree_with_the_naive_evaluator(api, monkeypatch, seed):
    monkeypatch.setattr(sightings, "LEAST_OVERTAKEN", 1)
    rng, start, ids = random.Random(seed), today(), ["a", "b"]
    world = World({"id": id, "text": f"Claim {id}.", "evidence": [], "warrants": []} for id in ids)
    api.claim(*world.claims.values())
    for _ in range(50):
        claim = world.claims[rng.choice(ids)]
        part = "evidence" if rng.random() < 0.85 else "warrants"
        if claim[part] and rng.random() < 0.35:
            gone = rng.choice(claim[part])
            claim[part] = [record for record in claim[part] if sameness(record) != sameness(gone)]
            (id,) = stored_ids(api, part, claim["id"], gone)
            api.call("withdraw", id=id)
        else:
            piece = random_evidence(rng, start)
            piece["source"] = rng.choice(GROUPED if "group" in piece else ["s1", "s2"])
            piece["quality"] = rng.choice(["TOOL_RESULT", "TOOL_RESULT", "MODEL_INFERENCE"])
            claim[part].append(piece if part == "evidence" else random_warrant(rng, ids))
            api.claim({"id": claim["id"], part: claim[part][-1:]})
        assert api.truths() == world.expected(start)
    assert api.cypher("MATCH (c:Claim {namespace: $namespace}) WHERE c.bearing IS NOT NULL RETURN c")
    assert api.problems() == []


def test_the_audit_finds_a_list_that_was_altered(api):
    api.claim({"id": "a", "text": "A.", "evidence": [at(minute) for minute in range(12)]})
    assert api.problems() == []
    api.cypher("MATCH (c:Record {namespace: $namespace, id: 'a'}) SET c.bearing = ['gone']")
    assert ["wrong bearing" in problem for problem in api.problems()] == [True]
