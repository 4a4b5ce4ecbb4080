import asyncio
import inspect
import io
import subprocess
import sys

import networkx
import pytest

import beliefgraph
from beliefgraph import AsyncBeliefs, BadInput, Beliefs, Forbidden, NotFound
from beliefgraph.client import connection
from tests.support.api import derived, fact
from tests.support.client import client_of


def test_the_loop_bases_an_inference_on_what_was_shown(beliefs, api):
    (premise,) = beliefs.heard("The billing service runs on Postgres.", speaker="Ana").beliefs
    assert premise.truth == "SUPPORTED"
    goal = beliefs.add("Move billing to the new cluster", type="goal")
    gap = beliefs.add("When is the freeze?", type="gap")

    context = beliefs.before("Which database does the billing service use?")
    assert context.seq == api.call("slice", "seq")["seq"]
    assert premise in context.beliefs
    assert (context.goals, context.gaps) == ([goal], [gap])
    assert [context.prompt.count(belief.text) for belief in (premise, goal, gap)] == [1, 1, 0]
    assert context.clarity.coverage == 0.5
    assert context.moves[0].id == f"fill_gap:{gap.id}"

    update = beliefs.after("The migration needs a replication slot.")
    (conclusion,) = update.beliefs
    assert [(change.id, change.after) for change in update.changes] == [(conclusion.id, "UNVERIFIED")]
    assert conclusion.id in [move.target_id for move in update.moves]
    (sighting,) = beliefs.after("The cluster has three nodes.", tool="kubectl", quality="TOOL_RESULT").beliefs
    assert beliefs.list(source="tool:kubectl") == [sighting]

    assert api.call("belief", "influences { id }", id=conclusion.id)["influences"] == [{"id": premise.id}]
    assert api.call("belief", "influences { id }", id=sighting.id)["influences"] == []


def test_a_fall_is_foreseen_explained_and_traced(beliefs):
    premise = beliefs.add("Billing runs on Postgres", source="Ana", quality="HUMAN_ASSERTION")
    conclusion = beliefs.add("The migration needs a slot", requires=premise.id)
    fallen = {change.id for change in beliefs.what_if(premise.id).changes}
    assert fallen == {premise.id, conclusion.id}
    assert beliefs.get(conclusion.id).holds
    beliefs.retract(premise.id, "She meant the old service")
    assert [root.belief.id for root in beliefs.why(conclusion.id).roots] == [premise.id]
    assert [revision.after for revision in beliefs.trace(premise.id)] == ["SUPPORTED", "RETRACTED"]


def test_a_speaker_has_one_vote_and_an_agent_cannot_speak_for_one(beliefs, api):
    for speaker in ("Ana", "Ana", "Ben"):
        (heard,) = beliefs.heard("The office closes at six.", speaker=speaker).beliefs
    assert heard.evidence_count == 2
    (own,) = beliefs.heard("I live in Leeds.", speaker="Ana").beliefs
    assert (own.text, own.subject) == ("I live in Leeds.", "Ana")
    with pytest.raises(Forbidden):
        client_of(api.as_role("AGENT")).heard("The office never closes.")


def test_goals_close_and_open_again(beliefs):
    goal = beliefs.add("Ship it", type="goal")
    assert beliefs.resolve(goal.id, "Shipped").closed
    assert beliefs.before().goals == []
    assert beliefs.add("Ship it", type="goal").id == goal.id
    assert [open_goal.id for open_goal in beliefs.before().goals] == [goal.id]


def test_read_has_conflicts_and_moves_take_answers(beliefs):
    ids = [beliefs.add(text, source="wiki", quality="EXTERNAL_DOCUMENT").id for text in ("On", "Off")]
    beliefs.record_conflict(ids, "One switch")
    (conflict,) = beliefs.read().conflicts
    assert [belief.truth for belief in conflict.beliefs] == ["CONTESTED"] * 2

    (move,) = beliefs.moves.list(kind="SETTLE_CONFLICT")
    for answer, status in (("accept", "ACCEPTED"), ("snooze", "SNOOZED"), ("dismiss", "DISMISSED")):
        getattr(beliefs.moves, answer)(move.id)
        assert beliefs.moves.list() == []
        assert [answered.id for answered in beliefs.moves.list(status=status)] == [move.id]


def test_a_turn_longer_than_a_query_still_finds_its_beliefs(beliefs):
    belief = beliefs.add("Invoices are archived monthly")
    assert belief in beliefs.before("When are invoices archived? " * 1_000).beliefs


def test_lists_and_snapshots_span_pages(beliefs, api, monkeypatch):
    monkeypatch.setattr(connection, "PAGE", 2)
    api.claim(fact("a"), fact("b"), fact("gone"), derived("c", "a", unless=["x"]), {"id": "x", "text": "X"})
    beliefs.remove("gone")
    beliefs.record_conflict(["a", "b"])
    assert [belief.id for belief in beliefs.list()] == ["a", "b", "c", "x"]
    assert [belief.id for belief in beliefs.list(limit=3)] == ["a", "b", "c"]
    assert [belief.id for belief in beliefs.list(truth="UNSUPPORTED")] == ["x"]

    snapshot = beliefs.snapshot()
    (conflict,) = snapshot.conflicts
    assert {(edge.source, edge.kind, edge.target) for edge in snapshot.edges} == {
        ("c", "DERIVED_FROM", "a"),
        ("c", "DEFEATED_BY", "x"),
        (conflict.id, "INVOLVES", "a"),
        (conflict.id, "INVOLVES", "b"),
    }
    graph = beliefs.graph()
    assert networkx.descendants(graph, "c") == {"a", "x"}
    networkx.write_graphml(graph, io.BytesIO())
    assert "SOURCE" in dict(beliefs.graph("c").nodes(data="kind")).values()
    assert "c" in [node.id for node in beliefs.impact("a").nodes]


def test_a_snapshot_has_every_premise_of_a_wide_conclusion(beliefs, api):
    ids = [f"p{n}" for n in range(1_001)]
    api.claim(*({"id": id, "text": id} for id in ids), derived("wide", *ids))
    assert sorted(edge.target for edge in beliefs.snapshot().edges) == sorted(ids)


def test_erasing_keeps_to_the_clients_own_layer(beliefs):
    one, two = beliefs.with_thread("one"), beliefs.with_thread("two")
    for client in (beliefs, one, two):
        client.add(f"Note in {client.thread}", source="notes")
        client.add(f"Idea in {client.thread}")

    with pytest.raises(BadInput, match="reset"):
        one.remove_where()
    assert len(one.remove_where(source="notes").beliefs) == 1
    assert one.remove_where(source="notes").beliefs == []
    assert [belief.text for belief in one.list()] == ["Note in None", "Idea in None", "Idea in one"]
    one.reset()
    assert (len(one.list()), len(two.list())) == (2, 4)
    beliefs.reset(recursive=True)
    assert two.list() == []


def test_trust_is_set_read_and_cleared(beliefs):
    belief = beliefs.add("It rains", source="almanac", quality="EXTERNAL_DOCUMENT")
    beliefs.trust.set("almanac", confidence=0.2, locked=True)
    trust = beliefs.trust.get("almanac")
    assert (trust.confidence, trust.locked) == (pytest.approx(0.2), True)
    assert trust in beliefs.trust.list()
    assert beliefs.get(belief.id).confidence == pytest.approx(0.2)
    beliefs.trust.clear("almanac")
    assert beliefs.get(belief.id).confidence == belief.confidence
    assert beliefs.trust.get("nobody") is None
    assert not beliefs.forecast("deploy").enough


def test_errors_are_typed(beliefs):
    assert beliefs.get("missing") is None
    with pytest.raises(NotFound):
        beliefs.retract("missing")
    with pytest.raises(BadInput):
        beliefs.add("Something", quality="HEARSAY")
    with pytest.raises(BadInput, match="source"):
        beliefs.add("Something", requires="a", half_life_seconds=5)
    with pytest.raises(BadInput, match="empty"):
        Beliefs(key="")


def test_the_async_client_has_every_method_and_overlaps_its_calls(api):
    methods = {name for name, value in vars(Beliefs).items() if not name.startswith("_")}
    assert methods <= set(vars(AsyncBeliefs))
    assert inspect.signature(AsyncBeliefs) == inspect.signature(Beliefs)
    assert inspect.signature(AsyncBeliefs.after) == inspect.signature(Beliefs.after)

    async def scenario():
        async with client_of(api, AsyncBeliefs) as shared:
            beliefs = shared.with_thread("t")
            feed = beliefs.subscribe(0, idle_seconds=30)
            added = await asyncio.gather(*(beliefs.add(f"Fact {n}") for n in range(4)))
            assert len((await beliefs.before()).beliefs) == 4
            assert await shared.list() == []
            assert {(await anext(feed)).target_id for _ in added} == {belief.id for belief in added}
            await feed.aclose()
            async with beliefs.action("Look", reversibility="REVERSIBLE") as action:
                await beliefs.moves.dismiss((await beliefs.moves.list())[0].id)
            assert action.recorded

    asyncio.run(scenario())


def test_importing_is_light():
    code = (
        "import sys, beliefgraph; assert 'beliefgraph.client' not in sys.modules; beliefgraph.Beliefs(); "
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"pydantic", "neo4j", "strawberry", "networkx", "websockets", "asyncio", "httpx"}
    assert all(getattr(beliefgraph, name).__name__ == name for name in beliefgraph.__all__)
