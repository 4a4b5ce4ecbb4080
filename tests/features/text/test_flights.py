"""Extractions that take long: who waits for them, and who doesn't."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.transport import Transport
from beliefgraph.engine import Engine, Session
from beliefgraph.features.text import flights, observing
from beliefgraph.features.text.artifacts import Artifact
from beliefgraph.kernel.authority import OWNER
from beliefgraph.kernel.commands.observations import Observe
from beliefgraph.server.features import FEATURES
from beliefgraph.views.models import Embedder
from tests.support.api import Api, fact
from tests.support.client import client_of
from tests.support.extractors import gated
from tests.support.observing import observe, standing
from tests.support.processes import eventually

PORT, MOVED = "The proxy listens on port 3128.", "The proxy listens on port 3129."
SEEN = {"content": PORT, "source": "probe", "quality": "TOOL_RESULT"}
OBSERVE = """mutation ($s: Scope!, $o: ObservationInput!, $how: WriteOptions) {
  observe(scope: $s, observation: $o, options: $how) { seq } }"""


def in_flight(api):
    return api.server.app.state.admission._shares["owner"].requests


def test_a_hanging_extractor_stops_no_read_or_write(api):
    api.claim(fact("a", PORT))
    with ThreadPoolExecutor(48) as pool, gated(api.server) as extractor:
        replies = [pool.submit(observe, api, "Hello!") for _ in range(48)]
        eventually(lambda: len(extractor.asked) == flights.IN_A_NAMESPACE and in_flight(api) == 48)
        assert api.lines(query="proxy") == [f"claim :: {PORT}"]
        assert api.claim(fact("b"))["beliefs"][0]["holds"]
        other = Api(api.server, {"namespace": f"{api.namespace}-other"})
        with ThreadPoolExecutor(1) as apart:
            apart.submit(observe, other, "Good morning!")
            eventually(lambda: "Good morning!" in extractor.asked)
            extractor.gate.set()
    assert {reply.result()["observation"]["status"] for reply in replies} == {"EXTRACTED"}


def test_searches_that_wait_for_a_model_to_load_stop_no_other_read(api, monkeypatch):
    api.claim(fact("a", PORT))
    meanings, arrived = api.server.engine.meanings, threading.Event()
    slow, encode = Embedder(meanings.embedder.name), meanings.embedder._get()
    monkeypatch.setattr(slow, "_load", lambda: arrived.wait(180) and encode)
    monkeypatch.setattr(meanings, "embedder", slow)
    with ThreadPoolExecutor(30) as pool:
        searches = [pool.submit(api.lines, query="proxy") for _ in range(30)]
        eventually(lambda: in_flight(api) == 30)
        assert api.truth("a") == "SUPPORTED"
        assert not any(search.done() for search in searches)
        arrived.set()
    assert [search.result() for search in searches] == [[f"claim :: {PORT}"]] * 30


def test_the_client_that_times_out_and_retries_causes_one_extraction(api):
    with gated(api.server) as extractor, client_of(api, timeout=0.7, retries=2) as beliefs:
        with pytest.raises(Unavailable):
            beliefs.after(PORT, tool="probe", quality="TOOL_RESULT")
        eventually(lambda: extractor.asked and in_flight(api) == 0)
        extractor.gate.set()
        assert eventually(lambda: standing(api)) == {PORT: "SUPPORTED"}
    assert extractor.asked == [PORT]


@pytest.mark.parametrize("options", [{}, {"expectedSeq": 0}])
def test_a_retry_joins_the_work_of_a_caller_who_gave_up(api, options):
    options = options | {"idempotencyKey": "turn-1"}
    with ThreadPoolExecutor(1) as pool, gated(api.server) as extractor:
        while not extractor.asked:
            with Transport(api.server.url, api.key, timeout=0.3) as line, pytest.raises(Unavailable):
                line.execute(OBSERVE, {"s": api.scope, "o": SEEN, "how": options})
        eventually(lambda: in_flight(api) == 0)
        last = pool.submit(observe, api, PORT, options=options)
        eventually(lambda: in_flight(api) == 1)
        extractor.gate.set()
        assert [belief["text"] for belief in last.result()["beliefs"]] == [PORT]
    assert extractor.asked == [PORT]
    assert api.call("observations", "totalCount")["totalCount"] == 1


@pytest.mark.parametrize("down", [False, True])
def test_a_retry_at_another_server_joins_too(api, neo4j, monkeypatch, down):
    refused, take = [], flights.Lease.take
    monkeypatch.setattr(flights.Lease, "take", lambda lease: take(lease) or refused.append(lease))
    with (
        closing(Engine(neo4j, models=api.server.engine.models, features=FEATURES)) as engine,
        ThreadPoolExecutor(2) as pool,
        gated(api.server, SimpleNamespace(engine=engine)) as extractor,
    ):
        first = pool.submit(observe, api, PORT, options={"idempotencyKey": "k"})
        eventually(lambda: extractor.asked)
        arguments = Scope(**api.scope), Observe.parse(observation=SEEN), WriteOptions(idempotency_key="k")
        second = pool.submit(observing.observe, Session(engine, OWNER), *arguments)
        eventually(lambda: refused)
        extractor.down = down
        extractor.gate.set()
        assert list(second.result().receipt.result.beliefs) == [b["id"] for b in first.result()["beliefs"]]
        assert second.result().warnings == first.result()["warnings"]
    assert extractor.asked == [PORT]
    assert api.cypher("MATCH (a:Attempt {namespace: $namespace}) RETURN a") == []


@pytest.mark.parametrize(
    ("layer", "readings"), [({}, 2), ({"thread": "mine"}, 2), ({"thread": "other"}, 1), ({"agent": "a"}, 1)]
)
def test_it_is_judged_again_only_after_a_commit_that_it_could_see(api, monkeypatch, layer, readings):
    made, read = [], Artifact.read

    def interrupted(artifact, reader):
        made.append(read(artifact, reader))
        if len(made) == 1:
            api.within(**layer).claim(fact("old", PORT))
        return made[-1]

    monkeypatch.setattr(Artifact, "read", interrupted)
    reply = observe(api.within(thread="mine"), MOVED)
    assert (len(made), bool(reply.links)) == (readings, readings == 2)


def test_a_slow_judgement_holds_up_no_other(api, monkeypatch):
    read = Artifact.read

    def overtaken(artifact, reader):
        monkeypatch.setattr(Artifact, "read", read)
        reading = read(artifact, reader)
        observe(api, MOVED)
        return reading

    monkeypatch.setattr(Artifact, "read", overtaken)
    observe(api, PORT)
    assert standing(api) == {PORT: "SUPERSEDED", MOVED: "SUPPORTED"}
