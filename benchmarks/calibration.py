"""Simulates sources of known reliability through the real engine, and scores its confidence in later claims.

    python benchmarks/calibration.py [--seeds N] [--rounds N] [--world wide|narrow]

It uses the database that NEO4J_URI names, or else starts its own. Exits with 1 if a seed misses a target.

The engine is never told the truth. It sees a probe that is itself sometimes wrong, checks only some claims,
and reports after the round. Later claims are never checked: their confidence is read as they are written, and
is scored against the simulation's truth.
"""

import argparse
import random
import sys
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from beliefgraph.engine import Engine
from beliefgraph.server.features import FEATURES
from beliefgraph.server.schema import schema
from benchmarks.database import scratch_database

WORLDS = {
    "wide": (0.95, 0.8, 0.65, 0.5, 0.35, 0.2),
    # Sources this alike leave little to learn: even their true rates don't beat the base rate by 20%.
    "narrow": (0.95, 0.88, 0.81, 0.74, 0.67, 0.6),
}
SECOND_OPINIONS = 0.3
CHECKED = 0.7
PROBE_ERROR = 0.03
MOST_ECE = 0.05
LEAST_SKILL = 0.2
_KEY = "the-benchmarks-owner-key"
_BATCH = 500

_ASSERT = """mutation ($namespace: String!, $claims: [ClaimInput!]!) {
  assertClaims(scope: {namespace: $namespace}, claims: $claims) { beliefs { confidence } } }"""
_CALIBRATE = "mutation ($namespace: String!) { calibrate(namespace: $namespace) { throughSeq } }"
_TRUSTS = "query ($namespace: String!) { trusts(namespace: $namespace) { nodes { source confidence } } }"


class Story(NamedTuple):
    claim: dict[str, Any]
    true: bool
    # Its chance of being true, to someone who knows every source's reliability.
    ideal: float


class World:
    """A source's quality says nothing of its reliability, and some sources speak twice as often as others."""

    def __init__(self, reliabilities: Sequence[float], seed: int) -> None:
        self._random = random.Random(seed)
        shuffled = self._random.sample(reliabilities, len(reliabilities))
        self.reliability = {f"source-{number}": rate for number, rate in enumerate(shuffled)}
        self._quality = {
            s: self._random.choice(("EXTERNAL_DOCUMENT", "MODEL_INFERENCE")) for s in self.reliability
        }
        self._shares = [self._random.uniform(1, 2) for _ in self.reliability]
        self._told = 0

    def story(self) -> Story:
        self._told += 1
        (teller,) = self._random.choices(list(self.reliability), self._shares)
        rate = self.reliability[teller]
        true, odds = self._random.random() < rate, rate / (1 - rate)
        evidence = [{"source": teller, "quality": self._quality[teller]}]
        if self._random.random() < SECOND_OPINIONS:
            other = self._random.choice([source for source in self.reliability if source != teller])
            rate = self.reliability[other]
            agrees = (self._random.random() < rate) == true
            odds *= rate / (1 - rate) if agrees else (1 - rate) / rate
            evidence.append({"source": other, "quality": self._quality[other], "stance": _stance(agrees)})
        claim = {"id": f"claim-{self._told}", "text": f"Report {self._told} is so.", "evidence": evidence}
        return Story(claim, true, odds / (1 + odds))

    def checks(self, stories: Sequence[Story]) -> list[tuple[Story, bool]]:
        checked = [story for story in stories if self._random.random() < CHECKED]
        return [(story, story.true != (self._random.random() < PROBE_ERROR)) for story in checked]


def _stance(supports: bool) -> str:
    return "SUPPORTS" if supports else "CONTRADICTS"


@dataclass(frozen=True)
class Result:
    misordered_pairs: int
    ece: float
    brier: float
    base_brier: float
    ideal_brier: float
    # On the first round's claims, before anything was learned.
    first_ece: float

    @property
    def skill(self) -> float:
        return 1 - self.brier / self.base_brier

    @property
    def ideal_skill(self) -> float:
        return 1 - self.ideal_brier / self.base_brier

    @property
    def passed(self) -> bool:
        return not self.misordered_pairs and self.ece < MOST_ECE and self.skill >= LEAST_SKILL


def brier(chances: Sequence[float], stories: Sequence[Story]) -> float:
    return fmean((chance - story.true) ** 2 for chance, story in zip(chances, stories, strict=True))


def ece(chances: Sequence[float], stories: Sequence[Story]) -> float:
    errors = [0.0] * 10
    for chance, story in zip(chances, stories, strict=True):
        errors[min(9, int(chance * 10))] += chance - story.true
    return sum(map(abs, errors)) / len(stories)


def simulate(engine: Engine, key: str, world: World, rounds: int, each: int, later: int) -> Result:
    namespace = f"calibration-{uuid.uuid4().hex[:12]}"

    def run(document: str, **variables: object) -> Any:
        reply = schema.run(engine, key, document, {"namespace": namespace, **variables}, None)
        if reply.errors or reply.data is None:
            raise RuntimeError(reply.errors)
        return next(iter(reply.data.values()))

    def tell(claims: Sequence[dict[str, Any]]) -> list[float]:
        deltas = (run(_ASSERT, claims=claims[at : at + _BATCH]) for at in range(0, len(claims), _BATCH))
        return [belief["confidence"] for delta in deltas for belief in delta["beliefs"]]

    errors = []
    for _ in range(rounds):
        stories = [world.story() for _ in range(each)]
        errors.append(ece(tell([story.claim for story in stories]), stories))
        probe = {"source": "probe", "quality": "TOOL_RESULT"}
        checks = world.checks(stories)
        tell(
            [
                {"id": story.claim["id"], "evidence": [probe | {"stance": _stance(said)}]}
                for story, said in checks
            ]
        )
        run(_CALIBRATE)

    trust = {row["source"]: row["confidence"] for row in run(_TRUSTS)["nodes"]}
    ranked = sorted(world.reliability, key=world.reliability.__getitem__)
    stories = [world.story() for _ in range(later)]
    chances = tell([story.claim for story in stories])
    # The later claims' own rate, which is the best that any one number can do on them.
    base = fmean(story.true for story in stories)
    return Result(
        misordered_pairs=sum(trust[worse] >= trust[better] for worse, better in combinations(ranked, 2)),
        ece=ece(chances, stories),
        brier=brier(chances, stories),
        base_brier=brier([base] * later, stories),
        ideal_brier=brier([story.ideal for story in stories], stories),
        first_ece=errors[0],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seeds", type=int, default=5, help="run the seeds from 1 to this")
    parser.add_argument("--rounds", type=int, default=3, help="how many rounds of 500 claims to learn from")
    parser.add_argument("--world", choices=WORLDS, default="wide")
    arguments = parser.parse_args()
    if min(arguments.seeds, arguments.rounds) < 1:
        parser.error("--seeds and --rounds must be 1 or more")
    results = []
    with scratch_database() as connection:
        engine = Engine(connection, _KEY, features=FEATURES)
        engine.open()
        try:
            print("seed  misordered  ECE at first  ECE    Brier  base   better by  ideal")
            for seed in range(1, arguments.seeds + 1):
                world = World(WORLDS[arguments.world], seed)
                result = simulate(engine, _KEY, world, arguments.rounds, 500, 2_000)
                results.append(result)
                print(
                    f"{seed:<4}  {result.misordered_pairs:<10}  {result.first_ece:<12.3f}  {result.ece:.3f}  "
                    f"{result.brier:.3f}  {result.base_brier:.3f}  {result.skill:<9.1%}  "
                    f"{result.ideal_skill:.1%}{'' if result.passed else '  missed'}",
                    flush=True,
                )
        finally:
            engine.close()
    return 0 if all(result.passed for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
