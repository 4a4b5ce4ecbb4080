"""The loop's three calls, through the Python client: alone, beside another agent, and for many users."""

import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

from beliefgraph import Beliefs
from benchmarks.speed import sheet as row
from benchmarks.speed.corpus import Corpus, fact, lowered
from benchmarks.speed.graph import Graph, Rig, batches, repeat
from benchmarks.speed.sheet import OURS, Sheet
from benchmarks.speed.vectors import REAL

CLAIMS_A_USER = 100
LONG_REPLY = 40
_LOADERS = 4


def reply_from(known: dict) -> str:
    return f"Since {lowered(known['about'])} {known['relation']} {known['object']}, we can go ahead today."


def take_turn(sheet: Sheet, beliefs: Beliefs, news: str, known: dict) -> None:
    """The news has a subject of its own, and many look-alikes, which makes the judge run."""
    sheet.time(row.HEARD, OURS, lambda: beliefs.heard(news), lambda update: update.beliefs[0].holds)
    sheet.time(
        row.BEFORE, OURS, lambda: beliefs.before(known["question"]), lambda c: known["text"] in c.prompt
    )
    sheet.time(row.AFTER, OURS, lambda: beliefs.after(reply_from(known)), lambda update: not update.warnings)


def measure(graph: Graph, rounds: int) -> None:
    with graph.searcher.client(agent="planner") as beliefs:

        def one_round() -> None:
            sheet, other = graph.rig.sheet, fact(graph.any_number())
            take_turn(sheet, beliefs, graph.corpus.premise()["text"], fact(graph.any_number()))
            search = partial(beliefs.slice, other["question"])
            sheet.time(row.SEARCH_IN_TURN, OURS, search, lambda lines: other["text"] in lines)

        repeat(graph.rig.sheet, one_round, rounds)


def time_beside_a_long_reply(graph: Graph, rounds: int) -> None:
    """Another agent of the namespace replies at length, without a pause."""
    sheet, done = graph.rig.sheet, Event()

    def keep_replying(beliefs: Beliefs) -> None:
        while not done.is_set():
            beliefs.before(fact(graph.any_number())["question"])
            beliefs.after(" ".join(reply_from(fact(graph.any_number())) for _ in range(LONG_REPLY)))

    def short(work: str, beliefs: Beliefs) -> None:
        known = fact(graph.any_number())
        beliefs.before(known["question"])
        sheet.time(work, OURS, lambda: beliefs.after(reply_from(known)), lambda update: not update.warnings)

    with (
        graph.searcher.client(agent="brief") as brief,
        graph.searcher.client(agent="wordy") as wordy,
        ThreadPoolExecutor(1) as pool,
    ):
        repeat(sheet, partial(short, row.SHORT_ALONE, brief), rounds)
        replying = pool.submit(keep_replying, wordy)
        try:
            time.sleep(0.2)
            repeat(sheet, partial(short, row.SHORT_BESIDE, brief), rounds)
        finally:
            done.set()
        replying.result()


class Users:
    """One namespace in which each user has a layer of their own."""

    def __init__(self, rig: Rig, namespace: str) -> None:
        self._rig, self._corpus, self._rng, self.count = rig, Corpus(), random.Random(2), 0
        self._ours = rig.plain.caller(namespace)
        self._searcher = rig.semantic.caller(namespace, self._ours.key)

    def grow(self, users: int) -> None:
        with ThreadPoolExecutor(_LOADERS) as pool:
            list(pool.map(self._load, batches(self.count * CLAIMS_A_USER, users * CLAIMS_A_USER)))
        self.count = users

    def _load(self, numbers: tuple[int, int]) -> None:
        claims = [self._corpus.own_claim(number) for number in range(*numbers)]
        ours = self._ours.another()
        for at in range(0, len(claims), CLAIMS_A_USER):
            ours.layer = {"user": f"user{(numbers[0] + at) // CLAIMS_A_USER}"}
            ours.add(claims[at : at + CLAIMS_A_USER])
        self._rig.embed(ours.namespace, claims, self._rig.vectors.numbered(*numbers))

    def measure(self, rounds: int) -> None:
        self._rig.sheet.stage = row.users(self.count)
        repeat(self._rig.sheet, self._rig.time_empty_request, 4 * rounds)
        with self._searcher.client() as beliefs:
            repeat(self._rig.sheet, partial(self._one_round, beliefs.with_user), rounds)

    def _one_round(self, as_user: Callable[[str], Beliefs]) -> None:
        number = self._rng.randrange(min(self.count * CLAIMS_A_USER, REAL))
        beliefs = as_user(f"user{number // CLAIMS_A_USER}")
        take_turn(self._rig.sheet, beliefs, self._corpus.premise()["text"], fact(number))
