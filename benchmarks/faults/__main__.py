"""Writes, reads and subscribes through two servers while they, Neo4j and their connections are killed.

    python -m benchmarks.faults [--server-kills 180] [--neo4j-kills 20] [--seed 1]

It runs a Neo4j of its own, whatever NEO4J_URI says, and exits with 1 if an invariant was broken.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.faults.run import Plan, run

_OPTIONS = {
    "writers": "how many write at once",
    "server_kills": "how often a server gets SIGKILL",
    "neo4j_kills": "how often Neo4j does",
    "freezes": "how often Neo4j is made to hang",
    "cut_share": "the share of commits at which each proxy cuts the connection",
    "stage_rows": "the rows from which a commit is staged; the product's own number is 30000",
    "seed": "it fixes the choices, but not the threads' timing",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name, meaning in _OPTIONS.items():
        default = getattr(Plan, name)
        option = "--" + name.replace("_", "-")
        parser.add_argument(option, type=type(default), default=default, help=f"{meaning} ({default})")
    plan = Plan(**vars(parser.parse_args()))
    if min(plan.server_kills, plan.neo4j_kills, plan.freezes) < 0:
        parser.error("a number of faults can't be negative")
    if plan.writers < 4:
        parser.error("there are at least 4 writers")
    if not (0 <= plan.cut_share <= 0.5 and plan.stage_rows >= 100):
        parser.error("--cut-share is from 0 to 0.5, and --stage-rows at least 100")
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(plan, Path(folder))
    print(outcome)
    sys.exit(bool(outcome.violations))


if __name__ == "__main__":
    main()
