"""What is left to extract or embed is shown, and done in the background."""

import json
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from beliefgraph.base.inputs import Scope
from beliefgraph.cli import main
from beliefgraph.engine import Engine, Session
from beliefgraph.features.text.retrying import Retrying
from beliefgraph.kernel.authority import OWNER
from beliefgraph.kernel.commands.observations import Observe
from beliefgraph.server.features import FEATURES
from beliefgraph.store import backlog, due
from tests.support.api import Refused
from tests.support.command_line import CommandLine
from tests.support.extractors import gated
from tests.support.observing import observe, said, standing
from tests.support.processes import eventually

PORT, CAR = "The proxy listens on port 3128.", "The car needs new tyres."


@pytest.fixture
def extractor(server, monkeypatch):
    """It is down, and a retry is due at once."""
    monkeypatch.setattr(backlog, "PAUSE_SECONDS", -0.001)
    with gated(server) as extractor:
        extractor.down = True
        extractor.gate.set()
        yield extractor


def retrying(api):
    return Retrying(api.server.engine, [api.namespace])


def left(api):
    owner = api.as_role("OWNER", clearance="SECRET")
    return [tuple(entry.values()) for entry in owner.call("backlog", "pending failed stale")]


def crashed(api, text):
    """What a server leaves that dies between its two commits."""
    command = Observe.parse(observation={"content": text, "source": "probe", "quality": "TOOL_RESULT"})
    return Session(api.server.engine, OWNER).write(Scope(**api.scope), command).result.record


def test_what_a_crash_or_an_outage_left_is_extracted_as_its_observers_word(api, extractor, caplog):
    harness, agent = api.as_role("HARNESS"), api.as_role("AGENT")
    thread = {"user": "ann", "thread": "t"}
    crashed(api, CAR)
    observe(harness.within(**thread), PORT)
    said(agent.within(**thread), "The disk is full.")
    api.call("revokeKey", id=agent.key_id)
    erased = observe(api, "The vault is in Zanzibar.", source="gone")
    api.call("eraseSource", source="gone")
    assert left(api) == [(1, 2, 0)]
    with pytest.raises(Refused, match="FORBIDDEN"):
        harness.call("backlog", "failed")

    caplog.set_level(logging.INFO)
    background, extractor.down = retrying(api), False
    for work in (background.embed, background.extract, background.embed):
        work()
    beliefs = api.within(**thread).call("beliefs", "nodes { text truth actor }")["nodes"]
    assert {tuple(belief.values()) for belief in beliefs} == {
        (CAR, "SUPPORTED", "owner"),
        (PORT, "SUPPORTED", harness.key_id),
        ("The disk is full.", "UNVERIFIED", agent.key_id),
    }
    assert api.call("observation", "status", id=erased.id) == {"status": "FAILED"}
    assert re.search(r"not extracted: 3\..*Every observation has been extracted", caplog.text, re.DOTALL)
    assert (left(api), api.problems()) == ([], [])
    assert api.cypher("MATCH (a:Attempt {namespace: $namespace}) RETURN a") == []


def test_servers_share_the_retries_and_wait_twice_as_long_each_time(api, extractor, monkeypatch):
    seq = observe(api, PORT)["seq"]
    monkeypatch.setattr(backlog, "PAUSE_SECONDS", 1_000)
    retrying(api).extract()
    assert len(extractor.asked) == 1

    api.cypher("CREATE (:Attempt {namespace: $namespace, observation: $id})", id=observe(api, CAR).id)
    seq, pauses = seq + 2, []
    for _ in range(8):
        api.cypher("MATCH (a:Attempt {namespace: $namespace}) SET a.dueAt = 0")
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(Retrying.extract, [retrying(api) for _ in range(3)]))
        pause = "MATCH (a:Attempt {namespace: $namespace}) RETURN round((a.dueAt - timestamp()) / 1e5) * 100"
        pauses.append(api.cypher(pause)[0][0])
    assert pauses == [2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 86_400, 86_400]
    assert extractor.asked == [PORT, *[CAR] * 9]
    assert api.call("audit", "seq")["seq"] == seq


def test_an_extraction_that_is_under_way_is_no_backlog(api, extractor):
    extractor.gate.clear()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(observe, api, PORT)
        eventually(lambda: api.cypher("MATCH (a:Attempt {namespace: $namespace}) RETURN a.holder"))
        retrying(api).extract()
        assert (left(api), extractor.asked) == ([], [PORT])
        extractor.gate.set()


def test_a_server_does_it_unasked(api, neo4j, extractor, monkeypatch):
    crashed(api, PORT)
    monkeypatch.setenv(due.SETTING, "1")
    # The other tests' namespaces are left alone.
    monkeypatch.setattr("beliefgraph.engine.process.commit_due", lambda _: None)
    monkeypatch.setattr("beliefgraph.features.text.retrying.Retrying", lambda e: Retrying(e, [api.namespace]))
    with closing(Engine(neo4j, models=api.server.engine.models, features=FEATURES)) as engine:
        engine.open()
        assert eventually(lambda: standing(api)) == {PORT: "SUPPORTED"}


def test_the_command_the_metrics_and_doctor_show_every_layer(api, extractor, monkeypatch, capsys):
    id = observe(api.within(user="ann", thread="t"), PORT).id
    cli = CommandLine(api.as_role("OWNER", clearance="SECRET"), monkeypatch, capsys)
    assert [(o["id"], o["scope"]["thread"]) for o in cli.json("extract")["observations"]] == [(id, "t")]
    assert cli.json("extract", "--thread", "other") == {"observations": []}
    shown = api.server.http.get("/metrics", headers={"Authorization": f"Bearer {api.key}"}).text
    assert float(re.search(r'beliefgraph_backlog{kind="failed"} (\S+)', shown)[1]) >= 1

    def diagnosis():
        with pytest.raises(SystemExit):
            main(["doctor", "--json"])
        checks = json.loads(capsys.readouterr().out)["checks"]
        return next("{status}: {message}".format(**c) for c in checks if c["check"] == "backlog")

    assert diagnosis().startswith(f"warning: Observations that are not extracted: 1 in '{api.namespace}'.")
    extractor.down = False
    assert cli.json("extract", id)["observation"]["status"] == "EXTRACTED"
    assert diagnosis().startswith("ok")


def test_after_a_change_of_model_claims_are_embedded_again_once_no_server_uses_the_old(api, caplog):
    observe(api, f"{CAR} {PORT}")
    old = {"model": f"old-{api.namespace}"}
    api.cypher("MATCH (e:Embedding {namespace: $namespace}) SET e.model = $model", **old)
    api.cypher("CREATE (:Embedder {model: $model, seenAt: timestamp()})", **old)
    try:
        retrying(api).embed()
    finally:
        api.cypher("MATCH (e:Embedder {model: $model}) DELETE e", **old)
    assert left(api) == [(0, 0, 2)]
    assert f"embedded: 2. They wait until no server uses {old['model']}" in caplog.text
    retrying(api).embed()
    assert left(api) == []
