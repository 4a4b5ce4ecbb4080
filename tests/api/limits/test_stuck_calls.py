"""A write that doesn't end, and the requests that wait for it."""

import http.client
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from beliefgraph.base import calls
from beliefgraph.base.transport import Transport
from beliefgraph.store import holders
from beliefgraph.store.database import Database
from beliefgraph.store.locked import Locked
from tests.support.api import OWNER_KEY, Api, Refused, fact, seen
from tests.support.processes import eventually

ASSERT = "mutation ($s: Scope!, $c: [ClaimInput!]!) { assertClaims(scope: $s, claims: $c) { seq } }"
READ = 'query ($s: Scope!) { belief(scope: $s, id: "brief") { truth } }'


@contextmanager
def lock_held(api, neo4j):
    """By another server, which is alive."""
    with closing(Database(neo4j)) as other, other.transaction() as transaction:
        Locked(transaction, api.namespace)
        yield lambda: len(blocked(api, transaction))


def blocked(api, transaction):
    """The commits that wait for the lock. Embeddings that are being stored have no `ids`."""
    query = """SHOW TRANSACTIONS YIELD status, parameters
        WHERE parameters.namespace = $name AND parameters.ids IS NOT NULL RETURN status"""
    return [row for row in transaction.run(query, name=api.namespace) if row[0].startswith("Blocked")]


def sent(api, query, **variables):
    """A request whose reply nobody has read yet."""
    connection = http.client.HTTPConnection(urlsplit(api.server.url).netloc)
    body = json.dumps({"query": query, "variables": {"s": api.scope, **variables}})
    connection.request("POST", "/graphql", body, {"Authorization": f"Bearer {api.key}"})
    return closing(connection)


def elsewhere(api):
    return Api(api.server, {"namespace": f"{api.namespace}-other"}, api.key)


@pytest.fixture
def brief(api):
    api.claim({"id": "brief", "text": "The door is open.", "evidence": [seen(halfLifeSeconds=3600)]})


def test_a_frozen_server_loses_the_lock_and_its_write_is_made_once(api, neo4j, brief, clock, tmp_path):
    settings = {"BELIEFGRAPH_OWNER_KEY": OWNER_KEY, "BELIEFGRAPH_MODELS": "off", **neo4j.as_environment()}
    command = [sys.executable, "-m", "beliefgraph", "serve", "--port=0", "--json", f"--data-dir={tmp_path}"]
    with (
        psutil.Popen(command, stdout=subprocess.PIPE, env=os.environ | settings) as other,
        ExitStack() as end,
    ):
        pool = end.enter_context(ThreadPoolExecutor(1))
        end.callback(other.terminate)
        end.callback(other.resume)
        line = end.enter_context(Transport(json.loads(other.stdout.readline())["url"], OWNER_KEY))
        with lock_held(api, neo4j) as waiting:
            write = pool.submit(line.execute, ASSERT, {"s": api.scope, "c": [fact("late")]})
            eventually(waiting)
            other.suspend()
        clock.advance(hours=3)
        assert api.truths() == {"brief": "UNSUPPORTED"}
        other.resume()
        assert write.result()["assertClaims"]["seq"] == 3
    assert (api.truth("late"), api.problems()) == ("SUPPORTED", [])


def test_a_long_write_of_a_living_server_keeps_the_lock(api, neo4j, brief, monkeypatch):
    rounds, to_end = [], holders.Holders._to_end

    def long_since(self, rows):
        """As if this test's holder had been at it for an hour."""
        rounds.append(self)
        aged = [
            {**row, "seconds": 3600} if row["write"] and row["process"] == holder else row for row in rows
        ]
        return to_end(self, aged)

    with closing(Database(neo4j)) as other, ThreadPoolExecutor(1) as pool:
        holder = other._holders._process
        monkeypatch.setattr(holders.Holders, "_to_end", long_since)
        with other.transaction() as transaction:
            Locked(transaction, api.namespace)
            eventually(lambda: other._holders in rounds)
            write = pool.submit(api.claim, fact("next"))
            eventually(lambda: rounds.count(api.server.engine.database._holders) >= 3)
            assert not write.done()
            transaction.commit()
        assert write.result()["seq"] == 2


def test_requests_that_wait_starve_nobody_and_end_when_their_callers_go(api, neo4j, brief, clock, limited):
    shares = limited()._shares
    clock.advance(hours=3)
    with lock_held(api, neo4j) as waiting:
        with ExitStack() as callers:
            callers.enter_context(sent(api, ASSERT, c=[fact("unwanted")]))
            for _ in range(59):
                callers.enter_context(sent(api, READ))
            eventually(lambda: "owner" in shares and shares["owner"].requests == 60 and waiting())
            elsewhere(api).claim(fact("a"))
            assert elsewhere(api).truths() == {"a": "SUPPORTED"}
            assert shares["owner"].requests == 60
        eventually(lambda: shares["owner"].requests == 0 and not waiting())
    assert api.truths() == {"brief": "UNSUPPORTED"}
    assert shares["owner"].threads._value == 24


def test_a_request_ends_at_its_deadline(api, neo4j, brief, limited):
    with lock_held(api, neo4j):
        limited(max_request_seconds=1)
        with pytest.raises(Refused, match=r"UNAVAILABLE.*deadline of 1 s"):
            api.claim(fact("late"))
        limited()
    assert api.truths() == {"brief": "SUPPORTED"}


def test_a_line_that_stands_still_cannot_fill_a_keys_share(api, neo4j, brief, limited, monkeypatch):
    monkeypatch.setattr(calls, "STILL_SECONDS", 0.5)
    monkeypatch.setattr(calls, "KEPT_WAITING", 4)
    limited(max_key_requests=16)
    with ThreadPoolExecutor(16) as pool, lock_held(api, neo4j):
        writes = [pool.submit(api.claim, fact(f"c{n}")) for n in range(16)]
        eventually(lambda: sum(write.done() for write in writes) >= 4)
        assert elsewhere(api).claim(fact("a"))["seq"] == 1
    refusals = [str(write.exception()) for write in writes if write.exception()]
    assert all("UNAVAILABLE: A long write has the namespace's lock" in refusal for refusal in refusals)
    assert len(api.truths()) == 1 + 16 - len(refusals) >= 1 + 6


@pytest.mark.parametrize(
    "query", ["{ me {", "{ nothing }", "query ($s: Scope!) { beliefs(scope: $s) { totalCount } }"]
)
def test_a_request_that_never_began_has_no_data(api, query):
    assert list(api.post(query).json()) == ["errors"]


def test_a_field_that_fails_leaves_null_data(api):
    assert (
        api.post('mutation ($s: Scope!) { retract(scope: $s, id: "x") { seq } }', s=api.scope).json()["data"]
        is None
    )
