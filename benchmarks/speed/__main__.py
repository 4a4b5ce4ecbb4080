"""Grows one namespace through the given sizes, and at each times the engine, the floor and the peers.

The database is the one that NEO4J_URI names, or else a temporary one with the managed Neo4j's defaults.
Every timed answer is checked. The default run takes about 45 minutes on two cores, and 15 GB of disk.
"""

import argparse
import sys
import tempfile
import time
import traceback
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from beliefgraph.store.connection import Connection
from beliefgraph.store.database import Database
from beliefgraph.views.models import Models
from benchmarks.database import scratch_database
from benchmarks.speed import load, machine, pasts, peers, report, turns
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.floor import Floor
from benchmarks.speed.graph import Graph, Rig
from benchmarks.speed.interfaces import Interfaces
from benchmarks.speed.ours import serving
from benchmarks.speed.rivals import Rival
from benchmarks.speed.sheet import STRAINED, Sheet
from benchmarks.speed.vectors import REAL, Vectors

_TIMED_PEER_LOAD = 10_000
_RECORDED = ("sizes", "revisions", "namespaces", "cascade", "dependants", "users", "pasts")


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000, 1_000_000])
    add("--rounds", type=int, default=200, help="timed rounds of the quick work, at each size")
    add("--warm-up", type=int, default=5_000, help="claims in a pass that comes first; 0 skips it")
    add("--observations", type=int, default=50, help="made beside slices, for model inference; 0 skips it")
    add("--revisions", type=int, default=4_000, help="of the one claim in the strained graph")
    add("--namespaces", type=int, default=1_000, help="others beside the strained graph")
    add("--dependants", type=int, default=1_000, help="of the premise that is retracted")
    add("--cascade", type=int, default=10_000, help="dependants in the cascade that runs beside slices")
    add("--users", type=int, nargs=2, default=[10, 10_000], help="few and many, of 100 claims each")
    add("--pasts", type=int, nargs=2, default=[200, 2_000], help="few and many old values and sightings")
    add("--visits", type=int, default=3, help="timed calls of each interface; 0 skips them")
    add("--peers", nargs="*", choices=peers.NAMES, default=peers.NAMES, help="with no name, none")
    add("--peers-up-to", type=int, default=REAL, help="the largest size that peers are run at")
    add("--docs", type=Path, help="a folder whose measurements.md and growth.svg get the results")
    add("--samples", type=Path, help="a file that gets every timing, as JSON, after each stage")
    add("--from-samples", type=Path, help="measure nothing, and report from such a file")
    options = parser.parse_args(arguments)
    options.sizes = sorted(set(options.sizes))
    if not 0 < options.sizes[0] <= REAL or min(options.rounds, options.cascade) < 1:
        parser.error(f"Give a size from 1 to {REAL:,}, and at least one round and one dependant.")
    if not all(0 < few < many for few, many in (options.users, options.pasts)):
        parser.error("--users and --pasts each take a smaller and a larger number, from 1.")
    if options.peers_up_to > REAL:
        parser.error(f"Peers run at up to {REAL:,} claims.")
    return options


def _say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


def _rig(stack: ExitStack, connection: Connection, folder: Path, namespace: str) -> Rig:
    return Rig(
        stack.enter_context(serving(connection, folder / "plain", models=False)),
        stack.enter_context(serving(connection, folder / "semantic", models=True)),
        stack.enter_context(closing(Database(connection))),
        stack.enter_context(closing(Floor(connection, namespace))),
        Vectors(Models.from_environment().embedder),
        Sheet(),
    )


def _measure_load(graph: Graph, options: argparse.Namespace, folder: Path) -> None:
    figures = graph.rig.sheet.figures
    figures["memory"] = machine.memory(graph.rig, folder)
    figures |= {f"writers {n}": rate for n, rate in load.write_rates(graph, options.rounds).items()}
    load.time_writes_beside_questions(graph, max(options.rounds // 4, 1))
    graph.searcher.await_embeddings()
    turns.time_beside_a_long_reply(graph, max(options.rounds // 10, 1))
    load.time_slices_under_load(graph, options.rounds, options.observations, options.cascade)


def _measure_strained(beside: Graph, options: argparse.Namespace) -> None:
    rig, namespace = beside.rig, beside.ours.namespace
    rig.sheet.stage, rig.sheet.figures["strained size"] = STRAINED, beside.size
    others, corpus = rig.plain.caller(namespace, rig.plain.first_key), Corpus()
    for number in range(options.namespaces):
        others.namespace = f"{namespace}-other{number}"
        others.add([corpus.claim(n) for n in range(5)])
    graph = Graph(rig, f"{namespace}-strained", Corpus(1, options.dependants))
    graph.grow(beside.size, with_floor=False)
    graph.strain(options.revisions)
    _say("Measuring")
    graph.measure(options.rounds)
    rig.sheet.stage = str(beside.size)


def _compared_graph(rig: Rig, namespace: str, options: argparse.Namespace) -> Graph:
    graph = Graph(rig, namespace, Corpus(dependants=options.dependants))
    rig.floor.add_hub(options.dependants)
    return graph


def _warm_up(rig: Rig, connection: Connection, namespace: str, options: argparse.Namespace) -> None:
    """Otherwise the smallest size would meet a cold JVM, which would flatter growth."""
    with closing(Floor(connection, namespace)) as floor:
        graph = _compared_graph(replace(rig, floor=floor, sheet=Sheet()), namespace, options)
        graph.grow(options.warm_up, with_floor=True)
        graph.measure(options.rounds)
        turns.measure(graph, _turns(options))


def _turns(options: argparse.Namespace) -> int:
    return max(options.rounds // 4, 1)


def _rivals(
    stack: ExitStack, graph: Graph, connection: Connection, folder: Path, names: list[str]
) -> Iterator[Rival]:
    for name in names:
        python = peers.environment(Path(sys.prefix) / "peers")
        peer = stack.enter_context(peers.Peer(name, python, connection, folder, graph.ours.namespace))
        yield Rival(name, peer, graph, folder)


def _attempt(sheet: Sheet, what: str, work: Callable[[], None]) -> bool:
    """The rest of a long run is still worth having. The report names what failed."""
    try:
        work()
    except Exception:
        _say(traceback.format_exc())
        sheet.figures.setdefault("failed", []).append(what)
        return False
    return True


def _measure_rivals(rivals: list[Rival], graph: Graph, rounds: int) -> None:
    def attempt(work: Callable[[Rival], None], rival: Rival) -> None:
        if not _attempt(graph.rig.sheet, f"{rival.title} at {graph.size:,} claims", partial(work, rival)):
            rivals.remove(rival)

    def fill(rival: Rival) -> None:
        rival.grow(graph.size - _TIMED_PEER_LOAD * rival.has_bulk_path, timed=False)
        rival.settle()

    def measure(rival: Rival) -> None:
        _say(f"Measuring {rival.title}")
        graph.rig.sheet.warming = False
        rival.grow(graph.size, timed=True)
        rival.measure(rounds)

    _say("Filling the peers")
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(attempt, fill), list(rivals)))
    for rival in list(rivals):
        attempt(measure, rival)


def run(stack: ExitStack, options: argparse.Namespace) -> Sheet:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    connection = stack.enter_context(scratch_database(folder=folder))
    namespace = f"bench-{uuid.uuid4().hex[:8]}"
    rig = _rig(stack, connection, folder, namespace)
    if options.warm_up:
        _say("Warming up")
        _warm_up(rig, connection, f"{namespace}-warm", options)
    sheet, graph = rig.sheet, _compared_graph(rig, namespace, options)
    compared = [size for size in options.sizes if size <= REAL]
    sheet.figures |= {"machine": machine.description(rig.database), "compared": compared}
    sheet.figures |= {name: getattr(options, name) for name in _RECORDED}
    company = stack.enter_context(ExitStack())
    rivals = list(_rivals(company, graph, connection, folder, options.peers))
    users = turns.Users(rig, f"{namespace}-users")
    users.grow(options.users[0])
    users.measure(_turns(options))

    for size in options.sizes:
        _say(f"Growing to {size:,} claims")
        sheet.stage, added, stored = str(size), size - graph.size, machine.stored_bytes(folder)
        graph.grow(size, with_floor=size in compared)
        _say("Measuring")
        graph.measure(options.rounds)
        turns.measure(graph, _turns(options))
        sheet.figures["bytes a claim"] = (machine.stored_bytes(folder) - stored) / added
        if size == compared[-1]:
            _measure_load(graph, options, folder)
            pasts.measure(rig, namespace, options.pasts, _turns(options))
            sheet.stage = str(size)
        if options.samples:
            sheet.save(options.samples)
        if options.visits and size in (compared[0], compared[-1]):
            _say("Timing the interfaces")
            for timing in Interfaces(graph, folder, options.visits).timings:
                _attempt(sheet, f"an interface at {size:,} claims", timing)
        if size == compared[len(compared) // 2]:
            _say("Straining")
            _measure_strained(graph, options)
        if size <= options.peers_up_to and size == compared[-1]:
            _measure_rivals(rivals, graph, max(options.rounds // 2, 1))
        if size not in compared:
            sheet.figures["largest memory"] = machine.memory(rig, folder)
        if size == compared[-1]:
            for rival in rivals:
                # It only spares the larger sizes some noise.
                with suppress(RuntimeError):
                    rival.leave()
            company.close()
        if options.samples:
            sheet.save(options.samples)
    _say(f"Growing to {options.users[-1]:,} users")
    users.grow(options.users[-1])
    users.measure(_turns(options))
    if options.samples:
        sheet.save(options.samples)
    return sheet


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    with ExitStack() as stack:
        sheet = Sheet.load(options.from_samples) if options.from_samples else run(stack, options)
    print(report.markdown(sheet))
    if options.docs:
        report.publish(sheet, options.docs)


if __name__ == "__main__":
    main()
