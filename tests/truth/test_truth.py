"""The truth program against the naive evaluator, whole and by cone."""

import random
from datetime import UTC, datetime

import networkx as nx
import pytest

from beliefgraph.base.vocabulary import Quality
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import Claim, Conflict, Evidence, Warrant, amended
from beliefgraph.truth.standing import evaluate
from tests.support.worlds import World, random_step, random_world

NOW = datetime(2026, 6, 1, tzinfo=UTC)


def standings(records, now=NOW):
    network = Network(records, now)
    return evaluate(network, list(network.claims), now).standings


def truths(found):
    return {id: standing.truth for id, standing in found.items()}


@pytest.mark.parametrize("seed", range(10))
def test_random_worlds_agree_with_the_naive_evaluator(seed):
    rng = random.Random(seed)
    for _ in range(150):
        world = random_world(rng, NOW, rng.randint(2, 9))
        assert truths(standings(world.records())) == world.expected(NOW), vars(world)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_records_changes_no_part_of_a_standing(seed):
    rng = random.Random(seed)
    for _ in range(150):
        records = random_world(rng, NOW, rng.randint(2, 9)).records()
        assert standings(rng.sample(records, len(records))) == standings(records)


@pytest.mark.parametrize("seed", range(5))
def test_recomputing_only_the_cone_after_each_step_equals_recomputing_everything(seed):
    rng = random.Random(seed)
    for _ in range(12):
        world, now, known = World(numeric=rng.random() < 0.4), NOW, {}
        for _ in range(30):
            kind, about = random_step(rng, world, NOW)
            now = now + about if kind == "wait" else now
            records = [
                amended(record, **known[record.id]._asdict()) if record.id in known else record
                for record in world.records()
            ]
            network = Network(records, now)
            users = nx.DiGraph(network.needs(network.claims)).reverse()
            seeds = _touched(kind, about, world)
            cone = {node for seed in seeds for node in (seed, *nx.descendants(users, seed))}
            part = Network((r for r in records if not isinstance(r, Conflict) or r.id in cone), now)
            known |= evaluate(part, cone & set(network.claims), now).standings

            assert truths(known) == world.expected(now)
            assert known == standings(world.records(), now)


def _touched(kind, about, world):
    if kind in ("wait", "declareCopy", "withdrawCopy"):
        return [id for id, claim in world.claims.items() if claim["evidence"]]
    if kind == "withdraw":
        return about[2].get("claims", [about[1]])
    return about["claims"] if kind == "conflict" else [about["id"] if kind == "assert" else about]


def _chain(length, part):
    records = [Claim(id="0"), Evidence(id="e", claim="0", quality=Quality.TOOL_RESULT)]
    for number in range(1, length):
        link = {part: (str(number - 1),)}
        records += (
            Claim(id=str(number)),
            Warrant(id=f"w{number}", claim=str(number), quality=Quality.TOOL_RESULT, **link),
        )
    return records


@pytest.mark.thorough
def test_a_long_circle_falls_whole_without_its_evidence():
    circle = [
        *_chain(5_000, "requires"),
        Warrant(id="back", claim="0", quality=Quality.TOOL_RESULT, requires=("4999",)),
    ]
    assert set(truths(standings(circle)).values()) == {"SUPPORTED"}
    assert set(truths(standings(r for r in circle if r.id != "e")).values()) == {"UNSUPPORTED"}


def test_a_long_circle_of_exceptions_alternates():
    circle = [
        *_chain(5_000, "unless"),
        Warrant(id="back", claim="0", quality=Quality.TOOL_RESULT, unless=("4999",)),
    ]
    found = truths(standings(circle))
    assert [found[str(number)] for number in range(5_000)] == ["SUPPORTED", "UNSUPPORTED"] * 2_500


def test_thousands_of_rival_values_at_one_time_are_all_contested():
    piece = {"source": "s", "quality": "TOOL_RESULT", "stance": "SUPPORTS", "observedAt": NOW.isoformat()}
    claims = [
        {"id": f"v{n}", "text": "", "subject": "lamp", "value": str(n), "evidence": [piece], "warrants": []}
        for n in range(2_000)
    ]
    assert set(truths(standings(World(claims).records())).values()) == {"CONTESTED"}
