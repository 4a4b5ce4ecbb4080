"""Measures what a turn and a repeat add to a new database, in a Neo4j of its own."""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from beliefgraph import Beliefs
from beliefgraph.store.database import Database
from beliefgraph.store.local import LocalNeo4j
from benchmarks.speed.corpus import fact
from benchmarks.speed.machine import stored_bytes
from benchmarks.speed.ours import serving
from benchmarks.speed.report import table
from benchmarks.speed.turns import reply_from

_FACT = "The side door of the depot is locked."


def _turn(beliefs: Beliefs, number: int) -> None:
    known = fact(4 * number)
    beliefs.heard(known["text"])
    beliefs.before(known["question"])
    beliefs.after(reply_from(known))


_WORKS: dict[str, Callable[[Beliefs, int], object]] = {
    "A turn: a sentence heard, and one in reply": _turn,
    "A tool's sentence again, by `after`": lambda beliefs, _: beliefs.after(_FACT, tool="door"),
    "A claim again, by `add`": lambda beliefs, _: beliefs.add(_FACT, source="door"),
}


def _after(folder: Path, work: Callable[[Beliefs, int], object], numbers: range) -> tuple[int, int]:
    """The nodes and the bytes. Only a stop makes Neo4j write all of its pages."""
    with (
        LocalNeo4j(folder) as connection,
        serving(connection, folder / "server", models=True) as server,
        Beliefs("disk", url=server.url, key=server.first_key) as beliefs,
        closing(Database(connection)) as database,
    ):
        for number in numbers:
            work(beliefs, number)
        ((nodes,),) = database.run("MATCH (n) RETURN count(n)")
    return nodes, stored_bytes(folder)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.disk", description=__doc__)
    parser.add_argument("--times", type=int, default=200, help="how often each is done")
    count, rows = parser.parse_args(arguments).times, []
    if count < 1:
        parser.error("Give at least 1.")
    with tempfile.TemporaryDirectory() as folder:
        before = _after(Path(folder), _turn, range(count, count + 5))
        for name, work in _WORKS.items():
            after = _after(Path(folder), work, range(count))
            nodes, size = ((now - was) / count for was, now in zip(before, after, strict=True))
            rows.append([name, f"{nodes:.0f}", f"{size / 1_000:.1f}"])
            before = after
    print(table("Disk", ["Each adds", "Nodes", "kB"], rows))


if __name__ == "__main__":
    main()
