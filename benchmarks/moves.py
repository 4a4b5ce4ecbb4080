"""How many checks it takes to find every wrong decision, in seeded worlds with hidden false premises.

    python benchmarks/moves.py [--seeds N] [--premises N] [--conclusions N] [--decisions N]

Every order runs through the engine, in a namespace of its own, on the database that NEO4J_URI names or else
on a temporary one. Exits with 1 unless the top move needs at most half the checks of a random order.
"""

import argparse
import random
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from beliefgraph.base.inputs import Scope
from beliefgraph.base.vocabulary import Role
from beliefgraph.engine import Engine, Session
from beliefgraph.features.guidance.moves import moves
from beliefgraph.features.guidance.records import MoveKind
from beliefgraph.features.guidance.survey import Survey
from beliefgraph.kernel.authority import OWNER
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.claims import AssertClaims
from beliefgraph.kernel.commands.decisions import AcknowledgeDecision, Decide
from beliefgraph.kernel.draft import Draft
from beliefgraph.server.features import FEATURES
from beliefgraph.store.migrations import migrate
from beliefgraph.truth.records import Claim, Decision
from beliefgraph.views.reader import Reader
from benchmarks.database import scratch_database

TARGET = 0.5
FALSE_SHARE = 0.25
# A true premise is likelier to have a second source, so confidence is a real if weak sign.
SECOND_SOURCE = {True: 0.5, False: 0.2}


class Size(NamedTuple):
    premises: int = 120
    conclusions: int = 80
    decisions: int = 20


@dataclass(frozen=True)
class World:
    seed: int
    truth: dict[str, bool]
    claims: list[dict[str, Any]]
    decisions: dict[str, list[str]]
    # The premises under each belief, at any depth.
    roots: dict[str, set[str]]

    def under(self, decision: str) -> set[str]:
        return {root for belief in self.decisions[decision] for root in self.roots[belief]}

    @property
    def wrong(self) -> set[str]:
        return {id for id in self.decisions if not all(self.truth[root] for root in self.under(id))}


def make_world(seed: int, size: Size) -> World:
    """Each conclusion and decision uses one to three beliefs, and those in use are likelier to be used."""
    chance = random.Random(seed)
    truth = {f"p{n}": chance.random() >= FALSE_SHARE for n in range(size.premises)}
    claims: list[dict[str, Any]] = []
    for id, is_true in truth.items():
        pages = range(1 + (chance.random() < SECOND_SOURCE[is_true]))
        evidence = [{"source": f"page:{id}/{n}", "quality": "EXTERNAL_DOCUMENT"} for n in pages]
        claims.append({"id": id, "text": f"Premise {id} is so.", "evidence": evidence})
    roots, urn = {id: {id} for id in truth}, list(truth)

    def draw() -> list[str]:
        drawn = sorted(set(chance.choices(urn, k=chance.randint(1, 3))))
        urn.extend(drawn)
        return drawn

    for id in (f"c{n}" for n in range(size.conclusions)):
        premises = draw()
        roots[id] = {root for premise in premises for root in roots[premise]}
        urn.append(id)
        warrant = {"requires": premises, "quality": "TOOL_RESULT"}
        claims.append({"id": id, "text": f"Conclusion {id} follows.", "warrants": [warrant]})
    return World(seed, truth, claims, {f"d{n}": draw() for n in range(size.decisions)}, roots)


class Together(Command):
    """Several commands as one commit."""

    ROLE = Role.OWNER
    DEED = "run a simulation"

    commands: tuple[Command, ...]

    def apply(self, draft: Draft) -> Result:
        for command in self.commands:
            command.apply(draft)
        return Result()


class Trial:
    """One world in the engine, which is told a premise's truth only when it is checked."""

    def __init__(self, engine: Engine, world: World) -> None:
        self.world = world
        self._engine = engine
        self._scope = Scope(namespace=f"moves-{uuid.uuid4().hex}")
        self.write([AssertClaims.parse(claims=world.claims)])
        self.write(
            Decide.parse(id=id, question="What now?", choice=f"Do {id}", relies_on=beliefs)
            for id, beliefs in world.decisions.items()
        )

    def read(self) -> Reader:
        return Session(self._engine, OWNER).read(self._scope)

    def write(self, commands: Iterable[Command]) -> set[str]:
        """Gives the decisions that the write left undermined."""
        receipt = Session(self._engine, OWNER).write(self._scope, Together(commands=tuple(commands)))
        return {r.id for r in receipt.snapshot.commit.records if isinstance(r, Decision) and r.undermined}

    def check(self, premises: list[str]) -> set[str]:
        seen = {"source": "check", "quality": "DIRECT_OBSERVATION"}
        claims = [
            {"id": id, "evidence": [seen | {"stance": "SUPPORTS" if self.world.truth[id] else "CONTRADICTS"}]}
            for id in premises
        ]
        return self.write([AssertClaims.parse(claims=claims)])


# An order gives the premises to check, a commit's worth at a time.
Checks = Iterator[list[str]]


def top_move(trial: Trial) -> Checks:
    while found := moves(Survey(trial.read())):
        # Deciding again is the mending itself, and takes no check in any order.
        if revisits := [move for move in found if move.kind is MoveKind.REVISIT_DECISION]:
            trial.write(AcknowledgeDecision(id=move.target.id) for move in revisits)
        else:
            yield [found[0].target.id]


def at_random(trial: Trial) -> Checks:
    return _fixed(trial.world, _shuffled(trial.world))


def lowest_confidence(trial: Trial) -> Checks:
    claims = trial.read().get(_shuffled(trial.world), Claim)
    return _fixed(trial.world, sorted(claims, key=lambda id: claims[id].confidence))


def at_random_under_decisions(trial: Trial) -> Checks:
    world = trial.world
    relevant = {root for decision in world.decisions for root in world.under(decision)}
    return _fixed(world, [premise for premise in _shuffled(world) if premise in relevant])


def _shuffled(world: World) -> list[str]:
    return random.Random(f"order {world.seed}").sample(list(world.truth), len(world.truth))


def _fixed(world: World, premises: list[str]) -> Checks:
    """A check that passes undermines nothing, so those up to the next failure share its commit."""
    batch = []
    for premise in premises:
        batch.append(premise)
        if not world.truth[premise]:
            yield batch
            batch = []


Order = Callable[[Trial], Checks]
ORDERS: dict[str, Order] = {
    "top move": top_move,
    "random": at_random,
    "lowest confidence first": lowest_confidence,
    "random, under decisions": at_random_under_decisions,
}


def checks_to_mend(engine: Engine, world: World, order: Order) -> list[int]:
    """For each wrong decision, the number of the check at which the engine flagged it."""
    trial, wrong, checks = Trial(engine, world), world.wrong, 0
    flagged: dict[str, int] = {}
    for premises in order(trial):
        checks += len(premises)
        flagged = dict.fromkeys(trial.check(premises), checks) | flagged
        if flagged.keys() >= wrong:
            break
    if flagged.keys() != wrong:
        raise AssertionError(f"Seed {world.seed}: {sorted(flagged)} fell, and {sorted(wrong)} are wrong.")
    return sorted(flagged.values())


def compare(engine: Engine, seeds: range, size: Size) -> float:
    """Prints the table, and gives the top move's checks as a share of the random order's."""
    worlds = [world for seed in seeds if (world := make_world(seed, size)).wrong]
    print(f"{size}, {len(worlds)} worlds, {fmean(len(w.wrong) for w in worlds):.1f} wrong decisions in each")
    print(f"{'order':<26}{'checks to mend all':>20}{'to mend one, mean':>20}   by world")
    needed = {}
    for name, order in ORDERS.items():
        runs = [checks_to_mend(engine, world, order) for world in worlds]
        needed[name] = fmean(run[-1] for run in runs)
        one = fmean(number for run in runs for number in run)
        print(f"{name:<26}{needed[name]:>20.1f}{one:>20.1f}   {[run[-1] for run in runs]}", flush=True)
    share = needed["top move"] / needed["random"]
    print(f"The top move needs {share:.2f} of the random order's checks. The target is {TARGET} or less.")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"seeds": 5, **Size()._asdict()}.items():
        parser.add_argument(f"--{name}", type=int, default=default, metavar="N", help=f"default: {default}")
    given = parser.parse_args()
    with scratch_database() as connection, closing(Engine(connection, features=FEATURES)) as engine:
        migrate(engine.database)
        share = compare(engine, range(given.seeds), Size(given.premises, given.conclusions, given.decisions))
    return int(share > TARGET)


if __name__ == "__main__":
    sys.exit(main())
