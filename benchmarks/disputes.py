"""Times a write to a slot with a long history against one with a short, and the gate on many premises.

The database is the one that NEO4J_URI names, or else a temporary one. Every timed answer is checked.
"""

import argparse
import statistics
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.database import scratch_database
from benchmarks.speed.ours import Ours, serving
from benchmarks.speed.report import number, table, times

FEW, BATCH = 10, 1_000
_ASSERT = """mutation($scope: Scope!, $claims: [ClaimInput!]!) {
  assertClaims(scope: $scope, claims: $claims) { beliefs { truth disputed } } }"""
_DECIDE = "mutation($scope: Scope!, $d: DecisionInput!) { decide(scope: $scope, decision: $d) { id } }"
_PROPOSE = (
    "mutation($scope: Scope!, $a: ActionInput!) { proposeAction(scope: $scope, action: $a) { verdict } }"
)


def _seen(source: str = "feed", **more: str) -> list[dict]:
    return [{"source": source, "quality": "TOOL_RESULT", **more}]


def _value(subject: str, value: object, **when: str) -> dict:
    triple = {"subject": subject, "predicate": "$.price", "value": str(value)}
    return {"text": f"{subject} costs {value}.", **triple, "evidence": _seen(**when)}


def _fill(ours: Ours, subject: str, count: int) -> None:
    start = datetime.now(UTC) - timedelta(seconds=count + 1)
    values = [_value(subject, n, observedAt=(start + timedelta(seconds=n)).isoformat()) for n in range(count)]
    for at in range(0, count, BATCH):
        ours.run(_ASSERT, claims=values[at : at + BATCH])


def _write(ours: Ours, subject: str, value: object) -> bool:
    found = ours.run(_ASSERT, claims=[_value(subject, value)])["beliefs"]
    return found == [{"truth": "SUPPORTED", "disputed": False}]


def _decide(ours: Ours, name: str, count: int, *, disputed: bool) -> None:
    claims = [
        {"id": f"{name}{n}", "text": f"Premise {n} of {name}.", "evidence": _seen()} for n in range(count)
    ]
    if disputed:
        claims[-1]["evidence"] += _seen("other") + _seen("bank", stance="CONTRADICTS")
    ours.run(_ASSERT, claims=claims)
    ours.run(_DECIDE, d={"id": name, "question": "Q", "choice": "C", "reliesOn": [c["id"] for c in claims]})


def _propose(ours: Ours, decision: str, verdict: str) -> bool:
    action = {"intent": "Do", "decision": decision, "reversibility": "COMPENSABLE"}
    return ours.run(_PROPOSE, a=action)["verdict"] == verdict


def measure(ours: Ours, values: int, premises: int, rounds: int) -> str:
    _fill(ours, "old", values)
    for count in (FEW, premises):
        _decide(ours, f"sound{count}-", count, disputed=False)
        _decide(ours, f"disputed{count}-", count, disputed=True)
    timings: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)

    def timed(work: str, large: bool, call: Callable[[], bool]) -> None:
        start = time.perf_counter()
        if not call():
            raise RuntimeError(f"A wrong answer to {work!r}.")
        timings[work, large].append((time.perf_counter() - start) * 1_000)

    for turn in range(rounds):
        # A slot of its own for each round, so that it really has ten.
        _fill(ours, f"young{turn}", FEW)
        for large, subject in ((False, f"young{turn}"), (True, "old")):
            timed(f"A new value, after {values:,}", large, partial(_write, ours, subject, f"new{turn}"))
            timed(f"An old value again, among {values:,}", large, partial(_write, ours, subject, turn % FEW))
            count = premises if large else FEW
            timed(
                f"The gate, on {premises:,} premises",
                large,
                partial(_propose, ours, f"sound{count}-", "ALLOW"),
            )
            timed("The same with one disputed", large, partial(_propose, ours, f"disputed{count}-", "HOLD"))
    rows = []
    for work in dict.fromkeys(work for work, _ in timings):
        small, large = (statistics.median(timings[work, size]) for size in (False, True))
        rows.append([work, number(large), number(small), times(large / small)])
    return table("Disputes", ["Work", "Median, ms", f"With {FEW}, ms", "Ratio"], rows)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.disputes", description=__doc__)
    parser.add_argument("--values", type=int, default=10_000)
    parser.add_argument("--premises", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=40)
    options = parser.parse_args(arguments)
    if min(options.values, options.premises) <= FEW or options.rounds < 1:
        parser.error(f"Give more than {FEW} values and premises, and at least one round.")
    with (
        tempfile.TemporaryDirectory() as folder,
        scratch_database(folder=Path(folder)) as connection,
        serving(connection, Path(folder) / "server", models=False) as server,
    ):
        ours = server.caller(f"bench-{uuid.uuid4().hex[:8]}")
        print(measure(ours, options.values, options.premises, options.rounds))


if __name__ == "__main__":
    main()
