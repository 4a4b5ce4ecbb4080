"""One namespace that grows, and the rounds that time the engine and the floor on it by turns."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beliefgraph.store.database import Database
from beliefgraph.store.embeddings import Embeddings
from benchmarks.speed import corpus as shape
from benchmarks.speed import sheet as row
from benchmarks.speed.corpus import Corpus, as_input
from benchmarks.speed.floor import Floor
from benchmarks.speed.ours import Ours, Server
from benchmarks.speed.sheet import FLOOR, OURS, PYTHON, Sheet
from benchmarks.speed.vectors import REAL, Vectors

BATCH = 1_000
# A round of the slow work is made for every so many of the quick.
_QUICK_ROUNDS = 10
# A load is timed over the last so many claims before each size.
_TIMED_LOAD = 20_000


@dataclass(frozen=True)
class Rig:
    """Only searches go to the server with models, so that the other one's memory can be read."""

    plain: Server
    semantic: Server
    database: Database
    floor: Floor
    vectors: Vectors
    sheet: Sheet

    def embed(self, namespace: str, claims: list[dict], vectors: np.ndarray) -> None:
        stored = Embeddings(self.database, namespace, self.vectors.embedder.name)
        stored.put((c["id"], c["text"], vector.tobytes()) for c, vector in zip(claims, vectors, strict=True))

    def time_empty_request(self) -> None:
        self.sheet.time(
            row.EMPTY, FLOOR, lambda: self._nobody.run("{ __typename }"), lambda name: name == "Query"
        )

    @cached_property
    def _nobody(self) -> Ours:
        return self.plain.caller("none", self.plain.first_key)


def repeat(sheet: Sheet, one_round: Callable[[], object], count: int) -> None:
    # The first pass only warms up: the JVM compiles what it sees run often.
    for warming in (True, False):
        sheet.warming = warming
        for _ in range(count // 4 + 1 if warming else count):
            one_round()


def batches(start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        yield start, min((start // BATCH + 1) * BATCH, end)
        start = (start // BATCH + 1) * BATCH


class Graph:
    def __init__(self, rig: Rig, namespace: str, corpus: Corpus) -> None:
        self.rig, self.corpus, self.size = rig, corpus, 0
        self.ours = rig.plain.caller(namespace)
        self.searcher = rig.semantic.caller(namespace, self.ours.key)
        self._rng = random.Random(1)
        # A claim with a long history. If there is one, it is what rounds write to and read.
        self._busy: dict | None = None
        self.fixtures = corpus.fixtures()
        self._mark_old(self.ours.add(self.fixtures)["seq"])
        rig.embed(namespace, self.fixtures, rig.vectors.of([claim["text"] for claim in self.fixtures]))

    def _mark_old(self, seq: int) -> None:
        self._old_seq, self._old_slice = seq, self.ours.slice()

    def grow(self, size: int, *, with_floor: bool) -> None:
        for start, end in batches(self.size, size):
            claims = [self.corpus.claim(number) for number in range(start, end)]
            self.rig.sheet.warming = start < size - _TIMED_LOAD
            with self._computing(row.BULK, BATCH / len(claims)):
                self._add(row.BULK, claims, len(claims), with_floor=with_floor, scale=BATCH / len(claims))
            self.ours.add(self.corpus.history(start, end))
            self.rig.embed(self.ours.namespace, claims, self.rig.vectors.numbered(start, end))
        self.size = size

    def _add(self, work: str, claims: list[dict], new: int, *, with_floor: bool, scale: float = 1) -> None:
        rows = as_input(claims)
        sides = {OURS: lambda: self.ours.add(rows)["changes"]["totalCount"] == new}
        if with_floor:
            sides[FLOOR] = lambda: self.rig.floor.add(rows) == len(rows)
        for side, call in sides.items():
            start = time.perf_counter()
            is_right = call()
            self.rig.sheet.enter(work, side, (time.perf_counter() - start) * 1_000 * scale, is_right, bool)

    @contextmanager
    def _computing(self, work: str, scale: float = 1) -> Iterator[None]:
        before = self.rig.plain.cpu_milliseconds()
        yield
        self.rig.sheet.enter(work, PYTHON, (self.rig.plain.cpu_milliseconds() - before) * scale, True, bool)

    def strain(self, revisions: int) -> None:
        """Revises one claim many times: by new sightings, and by retracting and reinstating it."""
        self._busy = self.corpus.premise("busy")
        for number in range(revisions):
            if number % 4 in (1, 2):
                self.ours.change("retract" if number % 4 == 1 else "reinstate", "busy")
            else:
                self.ours.add([self._busy])
        self.ours.change("reinstate", "busy")
        self._mark_old(self.ours.add([self._busy])["seq"])

    def all_fell(self, count: int) -> bool:
        """The loop may have drawn further conclusions from the hub's dependants."""
        return count > self.corpus.dependants

    def any_number(self) -> int:
        """That of a claim which has a real embedding, and is in the floor's graph too."""
        return self._rng.randrange(min(self.size, REAL))

    def measure(self, rounds: int) -> None:
        sheet = self.rig.sheet
        repeat(sheet, self._quick_round, rounds)
        repeat(sheet, self._slow_round, max(rounds // _QUICK_ROUNDS, 1))
        start = time.perf_counter()
        self.searcher.slice(shape.fact(0)["question"])
        sheet.figures[f"first search {sheet.stage}"] = time.perf_counter() - start
        self.searcher.await_embeddings()
        repeat(sheet, self._search_round, max(rounds // 2, 1))

    def _quick_round(self) -> None:
        ours, floor, sheet = self.ours, self.rig.floor, self.rig.sheet
        claim = self._busy or self.corpus.premise()
        self._add(row.ASSERT, [claim], int(not self._busy), with_floor=not self._busy)
        sheet.time(row.SLICE, OURS, ours.slice, lambda lines: claim["text"] in lines)
        sheet.time(row.SLICE, FLOOR, floor.newest, lambda rows: rows == 40)
        wanted = self._busy or self.corpus.claim(self._rng.randrange(self.size))
        sheet.time(row.BELIEF, OURS, lambda: ours.get(wanted["id"]), lambda text: text == wanted["text"])
        bare = self.corpus.claim(self.any_number())
        sheet.time(row.BELIEF, FLOOR, lambda: floor.get(bare["id"]), lambda text: text == bare["text"])
        self.rig.time_empty_request()

    def _slow_round(self) -> None:
        ours, floor, sheet = self.ours, self.rig.floor, self.rig.sheet

        all_fell = self.all_fell
        sheet.time(row.WHAT_IF, OURS, lambda: ours.change("retract", "hub", dry_run=True), all_fell)
        sheet.time(row.SUPPOSE, OURS, lambda: ours.suppose("hub"), all_fell)
        with self._computing(row.RETRACT):
            sheet.time(row.RETRACT, OURS, lambda: ours.change("retract", "hub"), all_fell)
        sheet.time(row.RETRACT, FLOOR, floor.flip_hub, lambda count: count == self.corpus.dependants)
        ours.change("reinstate", "hub")
        floor.flip_hub()
        sheet.time(row.PROVENANCE, OURS, lambda: ours.provenance(f"link{shape.CHAIN}"), lambda n: n == 200)
        sheet.time(row.OLD_SLICE, OURS, lambda: ours.slice(seq=self._old_seq), lambda s: s == self._old_slice)

    def _search_round(self) -> None:
        self.searcher.add([self.corpus.premise()])
        fact = shape.fact(self.any_number())
        self.rig.sheet.time(
            row.SEARCH, OURS, lambda: self.searcher.slice(fact["question"]), lambda s: fact["text"] in s
        )
