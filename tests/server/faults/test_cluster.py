"""Two servers that reach one Neo4j through the routing scheme."""

import itertools
import time
import uuid
from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.engine import session
from beliefgraph.store.database import Database
from benchmarks.faults.deployment import BOLT_COMMIT
from benchmarks.faults.proxy import Proxy
from tests.server.faults.cluster import Cluster
from tests.support.api import Api, Refused, derived, fact, serving
from tests.support.client import client_of


@pytest.fixture(scope="module")
def routed(neo4j):
    """One server is routed by Neo4j itself, and the other by a stand-in with a leader and a reader."""
    with ExitStack() as stack:
        cluster = stack.enter_context(closing(Cluster(neo4j)))
        uris = cluster.uri, f"neo4j://{urlsplit(neo4j.uri).netloc}"
        servers = [stack.enter_context(serving(replace(neo4j, uri=uri))) for uri in uris]
        yield SimpleNamespace(cluster=cluster, servers=servers)


@pytest.fixture
def cluster(routed):
    routed.cluster.forget()
    return routed.cluster


@pytest.fixture
def apis(routed):
    scope = {"namespace": f"test-{uuid.uuid4().hex[:12]}"}
    return [Api(server, scope) for server in routed.servers]


def test_each_server_sees_the_others_writes_through_every_cache(apis):
    animals = ["otter", "heron", "badger", "lizard"]
    for (writer, reader), animal in zip(itertools.cycle([apis, apis[::-1]]), animals):
        line, query = f"claim :: The {animal} is asleep.", f"Is the {animal} asleep?"
        assert line not in reader.lines(query=query)
        writer.claim(fact(animal, f"The {animal} is asleep."), derived(f"{animal}-so", animal))
        assert line in reader.lines(query=query)
        reader.call("retract", id=animal)
        assert line not in writer.lines(query=query)
        assert writer.truth(f"{animal}-so") == "UNSUPPORTED"
        writer.call("reinstate", id=animal)
        assert line in reader.lines(query=query)
    apis[0].call("erase", ids=["otter"])
    assert "otter is" not in " ".join(apis[1].lines(query="Is the otter asleep?"))
    assert apis[0].lines() == apis[1].lines()
    assert apis[1].problems() == []


def test_a_key_that_one_server_revokes_is_refused_by_the_other(apis):
    key = apis[0].as_role("READER")
    elsewhere = Api(apis[1].server, key.scope, key.key)
    assert elsewhere.lines() == []
    apis[0].call("revokeKey", id=key.key_id)
    with pytest.raises(Refused, match="UNAUTHENTICATED"):
        elsewhere.lines()


def test_writes_go_to_the_leader_and_reads_to_a_reader_with_bookmarks(apis, cluster):
    api, database = apis[0], apis[0].server.engine.database
    api.call("assertClaims", "seq", claims=[fact("written-id")])
    assert (b"written-id" in cluster.leader.heard, b"CREATE" in cluster.reader.heard) == (True, False)
    cluster.forget()
    assert api.call("belief", id="read-id") is None
    assert (b"read-id" in cluster.leader.heard, b"read-id" in cluster.reader.heard) == (False, True)
    assert b"bookmarks" in cluster.reader.heard

    # A transaction that stores nothing has seen the other server's commit, so the next read must wait for it.
    apis[1].claim(fact("later"))
    cluster.forget()
    with database.transaction():
        pass
    assert BOLT_COMMIT in cluster.leader.heard


def test_a_write_outlasts_an_election_and_is_made_once(apis, cluster):
    cluster.lose_leader(on_committing=b"during-the-election", seconds=1.5)
    # With no idempotency key, and for longer than a database that is down is waited for.
    delta = apis[0].claim(fact("during-the-election"))
    assert time.monotonic() > cluster.leaderless_until > 0
    assert b"during-the-election" in cluster.leader.heard
    assert (delta["seq"], delta["changes"]["totalCount"]) == (1, 1)
    stored = apis[1].call("belief", "evidence { totalCount }", id="during-the-election")
    assert stored == {"evidence": {"totalCount": 1}}


@pytest.fixture
def lagging(monkeypatch):
    """`lagging(n)` makes the next n looks at a namespace's head miss its latest commit."""
    read_head, looks = session.read_head, []

    def behind(*arguments):
        head = read_head(*arguments)
        return replace(head, seq=head.seq - 1) if looks and looks.pop() else head

    monkeypatch.setattr(session, "read_head", behind)
    return lambda count: looks.extend([True] * count)


def test_a_client_sees_its_own_write_on_a_reader_that_lags(apis, lagging):
    ports = itertools.cycle(urlsplit(api.server.url).port for api in apis)
    with closing(Proxy(lambda: next(ports))) as balancer:
        beliefs = client_of(apis[0], url=f"http://127.0.0.1:{balancer.port}")
        belief = beliefs.add("It was just written.")
        beliefs.close()
        lagging(3)
        assert apis[1].call("belief", id=belief.id) is None
        assert beliefs.get(belief.id) == belief
        # Another namespace has numbers of its own, and nothing is demanded of it.
        head = "query($scope: Scope!) { slice(scope: $scope) { seq } }"
        assert beliefs.execute(head, {"scope": {"namespace": "never-written"}}) == {"slice": {"seq": 0}}
        beliefs.close()


def test_a_cursor_or_commit_from_another_server_works_on_a_reader_that_lags(apis, lagging):
    seq = apis[0].claim(fact("a"), fact("b"))["seq"]
    cursor = apis[0].call("beliefs", "pageInfo { endCursor }", first=1)["pageInfo"]["endCursor"]
    lagging(2)
    assert apis[1].call("beliefs", "nodes { id }", after=cursor) == {"nodes": [{"id": "b"}]}
    assert apis[1].truth("a", asOf={"seq": seq}) == "SUPPORTED"
    with pytest.raises(Refused, match="BAD_INPUT"):
        apis[1].truth("a", asOf={"seq": seq + 1})


@pytest.mark.parametrize("scheme", ["neo4j", "neo4j+s"])
def test_a_cluster_that_is_gone_is_not_taken_for_an_election(neo4j, monkeypatch, scheme):
    with closing(Cluster(neo4j)) as cluster:
        database = Database(replace(neo4j, uri=f"{scheme}://{cluster.reader.address}"))
        if scheme == "neo4j":
            assert database.execute("RETURN 1")[0][0] == 1
    waits = []
    monkeypatch.setattr(
        "beliefgraph.store.database.time", SimpleNamespace(monotonic=time.monotonic, sleep=waits.append)
    )
    with closing(database), pytest.raises(Unavailable, match="not answering"):
        database.execute("RETURN 1")
    assert sum(waits) < 1
