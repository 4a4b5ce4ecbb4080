"""What an analyst writes without reading the manual gives the right answer."""

import threading
from contextlib import closing

import pytest

from beliefgraph.base.numbers import number_in
from beliefgraph.engine import Engine
from beliefgraph.server.features import FEATURES
from beliefgraph.store import due, migrations
from beliefgraph.store.statements import without_comments
from beliefgraph.truth.records import Claim, defaults
from tests.support.api import derived, fact, seen

NUMBERS = {"40": 40, "-3.5": -3.5, " 1,250,000.50 ": 1_250_000.5, "1e3": 1000, ".5": 0.5, "+7": 7}
OTHERS = ["40 kg", "$40", "1,5", "0,500", "3.1.4", "NaN", "inf", "1e999", "1_000", "٤٠", ""]
CLAIMS = "MATCH (c:Claim {namespace: $namespace})"


def ids(api, condition):
    return {row[0] for row in api.cypher(f"{CLAIMS} WHERE {condition} RETURN c.id")}


def test_a_flag_that_is_not_set_is_false(api):
    api.claim(fact("a"), fact("b"))
    against = {"id": "a", "evidence": [seen("blog", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]}
    evidence = api.call("assertClaims", "beliefs { evidence { nodes { id } } }", claims=[against])
    assert (ids(api, "NOT c.disputed"), ids(api, "NOT c.closed")) == ({"b"}, {"a", "b"})
    api.call("withdraw", id=evidence["beliefs"][0]["evidence"]["nodes"][-1]["id"])
    assert ids(api, "NOT c.disputed") == {"a", "b"}


def test_a_value_that_is_a_number_can_be_compared_until_it_is_erased(api):
    api.claim(*(fact(value, subject="s", predicate="p", value=value) for value in ("900", "2,000", "many")))
    assert ids(api, "c.number > 1000") == {"2,000"}
    api.call("erase", ids=["2,000"])
    assert ids(api, "c.number IS NOT NULL") == {"900"}


@pytest.mark.parametrize("value", [*NUMBERS, *OTHERS])
def test_what_counts_as_a_number(value):
    assert number_in(value) == NUMBERS.get(value)


def test_the_migration_stores_what_a_write_does(api):
    api.claim(*(fact(f"c{n}", value=value) for n, value in enumerate([*NUMBERS, *OTHERS])))
    read = f"{CLAIMS} RETURN properties(c) ORDER BY c.id"
    written = api.cypher(read)
    flags = {name for name, value in defaults(Claim, "state").items() if value is False} - {"erased", "holds"}
    stored = [name for name in written[0][0] if name.lower() in {flag.replace("_", "") for flag in flags}]
    api.cypher(f"{CLAIMS} REMOVE c.number, {', '.join(f'c.{name}' for name in stored)}")
    (path,) = (path for path in migrations._migrations() if path.stem == "0002_analysts")
    for step in without_comments(path.read_text()).split(";")[:2]:
        api.cypher(step.replace("MATCH (c:Claim)", CLAIMS))
    assert api.cypher(read) == written


def test_a_running_server_commits_what_is_due_with_no_call(api, neo4j, monkeypatch):
    every, done, commit_due = due.due_namespaces, threading.Event(), due.commit_due

    def watched(writer):
        commit_due(writer)
        done.set()

    monkeypatch.setenv(due.SETTING, "1")
    monkeypatch.setattr(due, "due_namespaces", lambda writer: {api.namespace} & set(every(writer)))
    monkeypatch.setattr("beliefgraph.engine.process.commit_due", watched)
    api.claim({"id": "a", "text": "A", "evidence": [seen(halfLifeSeconds=3_600)]}, derived("b", "a"))
    assert ids(api, "c.holds") == {"a", "b"}
    later = type(api.server.engine.clock)()
    later.advance(hours=3)
    with closing(Engine(neo4j, clock=later, models=api.server.engine.models, features=FEATURES)) as engine:
        engine.chores.clear()
        engine.open()
        assert done.wait(60)
    assert ids(api, "c.holds") == set()
