"""The kernel runs without features, and covers the records of one that it has never heard of."""

from contextlib import closing

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.engine import Engine
from beliefgraph.store.local import LocalNeo4j
from beliefgraph.truth.records import RECORD_TYPES
from tests.support.api import Api, Refused, derived, fact, serving

STICK = "mutation($scope: Scope!, $text: String!) { stick(scope: $scope, text: $text) }"
READ = "query($scope: Scope!) { stickies(scope: $scope) }"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A database in which no feature has written."""
    with LocalNeo4j(tmp_path_factory.mktemp("bare")) as connection:
        yield connection


@pytest.fixture
def toy():
    from tests.engine.toy.feature import FEATURE

    yield FEATURE
    del RECORD_TYPES["Sticky"]


def test_the_kernel_runs_alone(bare):
    with serving(bare, features=()) as server:
        api = Api(server, {"namespace": "alone"})
        api.claim(fact("a"), fact("b"), derived("c", "a"))
        api.call("retract", id="a")
        assert api.lines() == ["claim :: Fact b is so."]
        assert api.problems() == []
        with pytest.raises(Refused, match="Cannot query field 'observe'"):
            api.run("mutation { observe }")


def test_a_feature_gets_backups_erasure_and_the_audit(bare, toy):
    with serving(bare, features=[toy]) as server:
        api = Api(server, {"namespace": "notes", "agent": "a"})
        api.run(STICK, scope=api.scope, text="Buy milk")
        headers = {"Authorization": f"Bearer {api.key}"}
        backup = server.http.get("/backup", params={"namespace": "notes"}, headers=headers).raise_for_status()
        restored = server.http.post(
            "/restore", params={"namespace": "copy"}, content=backup.content, headers=headers
        )
        restored.raise_for_status()
        copy = Api(server, {"namespace": "copy", "agent": "a"})
        assert copy.run(READ, scope=copy.scope) == {"stickies": ["Buy milk"]}

        api.call("eraseAgent", agent="a")
        assert api.run(READ, scope=api.scope) == {"stickies": ["[erased]"]}
        assert api.problems() == copy.problems() == []
        copy.cypher("MATCH (n:Sticky {namespace: $namespace}) SET n.text = 'Buy beer'")
        assert copy.problems() != []

    with closing(Engine(bare, features=())) as engine, pytest.raises(Unavailable, match="Sticky"):
        engine.open()
