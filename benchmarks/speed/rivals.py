"""Gives a peer the same claims and vectors, and times what it offers."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.speed import corpus as shape
from benchmarks.speed import sheet as row
from benchmarks.speed.graph import BATCH, Graph, batches
from benchmarks.speed.peers import Peer
from benchmarks.speed.sheet import Check

# A peer may take seconds a call, so each kind of call gets this long, or the least number of calls.
_SECONDS = 8
_LEAST_CALLS = 3


class Rival:
    def __init__(self, name: str, peer: Peer, graph: Graph, folder: Path) -> None:
        self._name, self._peer, self._graph, self._size = name, peer, graph, 0
        self.title, self.has_bulk_path = peer.title, peer.bulk
        self._sheet, self._vectors = graph.rig.sheet, graph.rig.vectors
        self._file = folder / f"{name}.npy"
        self._sheet.figures[f"peer {name}"] = peer.title
        self._load(graph.fixtures, self._vectors.of([claim["text"] for claim in graph.fixtures]))

    def _load(self, claims: list[dict], vectors: np.ndarray) -> tuple[float, bool]:
        np.save(self._file, vectors)
        milliseconds, stored = self._peer.call("load", claims=claims, vectors=str(self._file))
        return milliseconds * BATCH / len(claims), stored == len(claims)

    def grow(self, size: int, *, timed: bool) -> None:
        for start, end in batches(self._size, size):
            claims = [self._graph.corpus.claim(number) for number in range(start, end)]
            result = self._load(claims, self._vectors.numbered(start, end))
            if timed and self._peer.bulk:
                self._sheet.enter(row.BULK, self._name, *result, bool)
        self._size = max(size, self._size)

    def settle(self) -> None:
        self._peer.call("settle")

    def measure(self, rounds: int) -> None:
        for operation, one_round in (
            ("add", self._add),
            ("get", self._get),
            ("search", self._search),
            ("slice", self._slice),
            ("what_if", self._what_if),
            ("retract", self._retract),
        ):
            if operation in self._peer.offers:
                self._repeat(one_round, rounds, _SECONDS / 2, 1, warming=True)
                self._repeat(one_round, rounds, _SECONDS, _LEAST_CALLS, warming=False)

    def leave(self) -> None:
        """Drops the indexes that Neo4j would go on working at."""
        if "drop" in self._peer.offers:
            self._peer.call("drop")

    def _repeat(
        self, one_round: Callable[[], None], most: int, seconds: float, least: int, *, warming: bool
    ) -> None:
        self._sheet.warming, deadline = warming, time.monotonic() + seconds
        for done in range(most):
            if done >= least and time.monotonic() > deadline:
                break
            one_round()

    def _time(self, work: str, operation: str, right: Check, **arguments: object) -> None:
        self._sheet.enter(work, self._name, *self._peer.call(operation, **arguments), right)

    def _vector(self, text: str) -> list[float]:
        return self._vectors.embedder.embed([text])[0].tolist()

    def _add(self) -> None:
        claim = self._graph.corpus.premise()
        self._time(row.ASSERT, "add", lambda _: True, claim=claim, vector=self._vector(claim["text"]))
        if "get" in self._peer.offers and self._peer.call("get", id=claim["id"])[1] != claim["text"]:
            raise RuntimeError(f"{self._peer.title} didn't store {claim['id']}.")

    def _get(self) -> None:
        claim = self._graph.corpus.claim(self._graph.any_number())
        self._time(row.BELIEF, "get", lambda text: text == claim["text"], id=claim["id"])

    def _search(self) -> None:
        fact = shape.fact(self._graph.any_number())
        start = time.perf_counter()
        vector = self._vector(fact["question"])
        embedding = (time.perf_counter() - start) * 1_000
        searching, found = self._peer.call("search", text=fact["question"], vector=vector)
        self._sheet.enter(row.SEARCH, self._name, embedding + searching, fact["text"] in found, bool)

    def _slice(self) -> None:
        self._time(row.SLICE, "slice", bool)

    def _what_if(self) -> None:
        self._time(row.WHAT_IF, "what_if", self._all_fell, id="hub")

    def _retract(self) -> None:
        self._time(row.RETRACT, "retract", self._all_fell, id="hub")
        self._peer.call("reinstate", id="hub")

    def _all_fell(self, count: object) -> bool:
        return count == self._graph.corpus.dependants + 1
