"""A slot's old values cost a write nothing, and are all still there when they matter."""

from datetime import timedelta

import pytest

from beliefgraph.store import codec
from benchmarks import disputes
from tests.support.api import derived, seen


def price(value, source="feed", **more):
    claim = {"id": f"p{value}", "text": f"It costs {value}.", "evidence": [seen(source, **more)]}
    return claim | {"subject": "gold", "predicate": "price", "value": str(value)}


@pytest.fixture
def feed(api, clock):
    start = clock() - timedelta(hours=1)
    api.call("declarePredicate", predicate="price", singleValued=True)
    api.claim(*(price(n, observedAt=(start + timedelta(seconds=n)).isoformat()) for n in range(200)))
    return start


@pytest.mark.parametrize("challenged", [False, True])
def test_a_write_reads_no_old_values(api, feed, monkeypatch, challenged):
    api.claim(price("other", "rival") if challenged else price(200))
    read, decode = [], codec.decode
    monkeypatch.setattr(codec, "decode", lambda properties: read.append(1) or decode(properties))
    for value in (*range(201, 215), 7, 8, 7):
        read.clear()
        (belief,) = api.call("assertClaims", "beliefs { truth disputed }", claims=[price(value)])["beliefs"]
        assert belief == {"truth": "SUPPORTED", "disputed": challenged}
        assert len(read) < 60
    assert api.problems() == []


def test_retired_values_answer_for_the_past_and_come_back(api, feed):
    api.claim(derived("rests", "p5"))
    then = {"validAt": (feed + timedelta(seconds=5.5)).isoformat()}
    assert api.truth("rests", asOf=then) == "SUPPORTED"
    assert api.truth("p197", assuming={"fails": ["p198", "p199"]}) == "SUPPORTED"
    api.claim(price(5, "other", observedAt=(feed + timedelta(seconds=5.5)).isoformat()))
    assert api.call("conflicts", "nodes { open beliefs { id } }")["nodes"][0]["open"] is False
    api.call("quarantineSource", source="feed")
    assert api.truth("rests") == "SUPPORTED"
    api.call("releaseSource", source="feed")
    api.call("declarePredicate", predicate="price", singleValued=False)
    assert set(api.truths().values()) == {"SUPPORTED"}
    assert api.problems() == []


@pytest.mark.thorough
def test_the_benchmark_runs_small(neo4j, monkeypatch, capsys):
    for name, value in neo4j.as_environment().items():
        monkeypatch.setenv(name, value)
    disputes.main(["--values", "30", "--premises", "20", "--rounds", "1"])
    assert "An old value again, among 30" in capsys.readouterr().out
