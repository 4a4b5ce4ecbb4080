"""The server under load: many writers, and slices beside heavy work."""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

from benchmarks.speed.corpus import Corpus, as_input
from benchmarks.speed.graph import BATCH, Graph
from benchmarks.speed.ours import Ours
from benchmarks.speed.sheet import OURS

WRITERS = 16
INFERENCE, LOADING, CASCADE = "model inference", "a bulk load", "a large cascade"
ASKING = ("alone", "beside suppositions", "beside what-ifs")


def write_rates(graph: Graph, commits: int) -> dict[int, float]:
    """Commits a second, by the number of writers. They take turns, since a machine's pace drifts."""
    passes = [
        {n: _write_rate(graph, n, commits * (1 if n == 1 else 4)) for n in (1, WRITERS)}
        for _ in range(commits // 40 or 1)
    ]
    return {n: statistics.median(rates[n] for rates in passes) for n in (1, WRITERS)}


def _write_rate(graph: Graph, writers: int, commits: int) -> float:
    def write(claims: list[dict]) -> None:
        ours = graph.ours.another()
        for claim in claims:
            if ours.add([claim])["changes"]["totalCount"] != 1:
                raise RuntimeError(f"The claim {claim['id']} wasn't stored.")

    each = max(commits // writers, 1)
    work = [[graph.corpus.premise() for _ in range(each)] for _ in range(writers)]
    start = time.perf_counter()
    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(write, work))
    return writers * each / (time.perf_counter() - start)


def time_writes_beside_questions(graph: Graph, rounds: int) -> None:
    """Another caller asks without a pause what would fall with the premise, in the writer's namespace."""
    asker, sheet = graph.ours.another(), graph.rig.sheet
    questions = (None, partial(asker.suppose, "hub"), partial(asker.change, "retract", "hub", dry_run=True))

    def keep_asking(question: Callable[[], int] | None, done: Event) -> None:
        while question and not done.is_set():
            if not graph.all_fell(question()):
                raise RuntimeError("A question beside a writer got a wrong answer.")

    def write() -> int:
        return graph.ours.add([graph.corpus.premise()])["changes"]["totalCount"]

    for work, question in zip(ASKING, questions, strict=True):
        with ThreadPoolExecutor(1) as pool:
            asking = pool.submit(keep_asking, question, done := Event())
            try:
                for _ in range(rounds):
                    time.sleep(0.03)
                    sheet.time(work, OURS, write, lambda count: count == 1)
            finally:
                done.set()
            asking.result()


def time_slices_under_load(graph: Graph, rounds: int, observations: int, dependants: int) -> None:
    """The heavy work is in another namespace of the same server process."""
    rig, corpus, namespace = graph.rig, Corpus(), f"{graph.ours.namespace}-busy"
    plain = rig.plain.caller(namespace)

    if observations:
        semantic = rig.semantic.caller(f"{namespace}-reading")
        facts = [corpus.premise() for _ in range(observations)]
        # A new value for a known fact, which makes the judge run.
        texts = [t for f in facts for t in (f["text"], f"{f['about']} {f['relation']} something else now.")]
        for text in texts[-2:]:
            semantic.observe(text)
        _beside(
            graph, graph.searcher, INFERENCE, [partial(semantic.observe, t) for t in texts[:observations]]
        )

    loads = [as_input([corpus.premise() for _ in range(BATCH)]) for _ in range(max(rounds // 20, 1))]
    _beside(graph, graph.ours, LOADING, [partial(plain.add, claims) for claims in loads])

    plain.add([corpus.premise("hub")])
    plain.add([corpus.conclusion(f"leaf{number}", "hub") for number in range(dependants)])
    _beside(
        graph, graph.ours, CASCADE, [partial(plain.change, how, "hub") for how in ("retract", "reinstate")]
    )


def _beside(graph: Graph, reader: Ours, work: str, calls: list[Callable[[], object]]) -> None:
    expected = reader.slice()
    with ThreadPoolExecutor(1) as pool:
        heavy = pool.submit(lambda: [call() for call in calls])
        while True:
            graph.rig.sheet.time(work, OURS, reader.slice, lambda lines: lines == expected)
            if heavy.done():
                break
            time.sleep(0.01)
        heavy.result()
