import json
import os
import re

import pytest

from beliefgraph import Beliefs, Forbidden, Unauthenticated, Unavailable
from beliefgraph.base.data_dir import DataDir, ServerState
from tests.support.api import fact
from tests.support.client import client_of


def test_a_write_whose_reply_is_lost_is_made_once(api, relay):
    beliefs = client_of(api, url=relay.url)
    relay.lose = 2
    belief = beliefs.add("It happened once")
    keys = re.findall(rb'"idempotencyKey":"(\w+)"', relay.sent)
    assert (len(keys), len(set(keys))) == (3, 1)
    assert api.call("belief", "evidence { totalCount }", id=belief.id)["evidence"]["totalCount"] == 1


def test_retries_end(api, relay):
    relay.lose = 2
    with pytest.raises(Unavailable):
        client_of(api, url=relay.url, retries=1).before()


def test_reads_demand_the_latest_write_of_any_thread(api, relay):
    beliefs = client_of(api, url=relay.url)
    beliefs.with_thread("t").action("Look", reversibility="REVERSIBLE").start()
    relay.sent = b""
    seq = beliefs.before().seq
    assert f"Beliefgraph-Min-Seq: {seq}\r\n".encode() in relay.sent


def test_a_feed_goes_on_after_a_break_with_no_gap_or_repeat(api, relay):
    api.claim(fact("old"))
    feed = client_of(api, url=relay.url).subscribe(idle_seconds=30)
    api.claim(fact("a"), fact("b"))
    seen = [next(feed).target_id]
    relay.cut()
    api.claim(fact("c"))
    seen += [next(feed).target_id, next(feed).target_id]
    feed.close()
    assert seen == ["a", "b", "c"]


def test_a_feed_ends_when_idle_and_reports_refusals(beliefs, api):
    assert list(beliefs.subscribe(idle_seconds=0.05)) == []
    with pytest.raises(Unauthenticated):
        next(client_of(api, key="not-a-key").subscribe(0))
    with pytest.raises(Forbidden):
        next(client_of(api.as_role("READER"), namespace="elsewhere").subscribe(0))


def test_without_an_address_it_finds_the_local_server_again_after_a_move(api, relay, tmp_path, monkeypatch):
    for name in ("URL", "KEY"):
        monkeypatch.delenv(f"BELIEFGRAPH_{name}", raising=False)
    beliefs = Beliefs(api.namespace, data_dir=tmp_path)
    with DataDir(tmp_path).publish(ServerState(os.getpid(), relay.url, api.key)):
        belief = beliefs.add("Found")
        state = tmp_path / "server.json"
        state.write_text(json.dumps(json.loads(state.read_text()) | {"url": api.server.url}))
        relay.close()
        assert beliefs.list() == [belief]
