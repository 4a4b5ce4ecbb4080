"""Runs a file of truth cases through `core` and through GraphQL, and counts those that come out as expected.

    python -m benchmarks.truth_cases DATA_FOLDER

DATA_FOLDER holds `cases.jsonl`. The database is the one that NEO4J_URI names, or else a temporary one.
"""

import argparse
import json
import uuid
from contextlib import ExitStack
from pathlib import Path

from beliefgraph.truth.network import Network
from beliefgraph.truth.standing import evaluate
from benchmarks.database import scratch_database
from tests.support.api import Api, Server, serving
from tests.support.worlds import SINGLE_VALUED, World, today


def through_core(case: dict) -> dict[str, str]:
    network = Network(World(case["claims"], case["conflicts"], case["retracted"]).records(), today())
    return {
        id: standing.truth for id, standing in evaluate(network, network.claims, today()).standings.items()
    }


def through_graphql(server: Server, case: dict) -> dict[str, str]:
    api = Api(server, {"namespace": f"case-{uuid.uuid4().hex}"})
    api.call("declarePredicate", predicate=SINGLE_VALUED, singleValued=True)
    api.claim(*case["claims"])
    for conflict in case["conflicts"]:
        api.as_role(conflict["by"]).call("recordConflict", "__typename", claims=conflict["claims"])
    for id in case["retracted"]:
        api.call("retract", id=id)
    return {} if api.problems() else api.truths()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    lines = (parser.parse_args().folder / "cases.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    with ExitStack() as stack:
        connection = stack.enter_context(scratch_database())
        server = stack.enter_context(serving(connection))
        failed = False
        for name, run in (("core", through_core), ("GraphQL", lambda case: through_graphql(server, case))):
            wrong = [number for number, case in enumerate(cases, 1) if run(case) != case["expected"]]
            print(
                f"{name}: {len(cases) - len(wrong)} of {len(cases)}"
                + (f"; wrong: lines {wrong}" if wrong else "")
            )
            failed = failed or bool(wrong)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
