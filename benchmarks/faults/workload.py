"""The writers, readers and subscribers. Each notes what it was told, and what it saw that can't be right."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from beliefgraph import Beliefs, Unavailable
from beliefgraph.base.transport import Transport

NAMESPACE = "faults"
SCOPE = {"namespace": NAMESPACE}
WORD = "zanzibar"
"""Every claim's text has it, and no log may."""
_LAST = "the-last-claim"
_CHAIN = 10
_BATCH = 2_000
_PAUSE_SECONDS = 0.1
# All begin on a beat, so that their writes arrive together.
_BEAT_SECONDS = 0.4
_PAIRS_A_SUBJECT = 200

_ASSERT = """mutation($scope: Scope!, $claims: [ClaimInput!]!, $options: WriteOptions) {
  delta: assertClaims(scope: $scope, claims: $claims, options: $options) {
    seq changes(first: 0) { totalCount }
  }
}"""
_FLIP = """mutation($scope: Scope!, $id: ID!, $options: WriteOptions) {
  delta: %s(scope: $scope, id: $id, options: $options) { seq changes(first: 0) { totalCount } }
}"""
_LOOK = """query($scope: Scope!, $family: String!, $id: ID!, $pair: String!) {
  slice(scope: $scope, budget: 0) { seq }
  root: belief(scope: $scope, id: $id) { holds }
  holding: beliefs(scope: $scope, filter: {subject: $family, holds: true}) { totalCount }
  sample: beliefs(scope: $scope, filter: {subject: $family}, first: 200) { nodes { holds } }
  pairs: beliefs(scope: $scope, filter: {subject: $pair}) { totalCount }
}"""


def _claim(id: str, subject: str, premise: str | None = None) -> dict[str, Any]:
    claim = {"id": id, "text": f"The {WORD} claim {id} is so.", "subject": subject}
    if premise:
        return claim | {"warrants": [{"requires": [premise], "quality": "TOOL_RESULT"}]}
    return claim | {"evidence": [{"source": "probe", "quality": "TOOL_RESULT"}]}


class Workload:
    """A pair is a premise and its conclusion in one write. A family is a root and all that rests on it."""

    def __init__(self, url: str, key: str, fan: int, writers: int) -> None:
        """One writer flips each family, and the others add pairs."""
        self._url, self._key, self._writers = url, key, writers
        self.families = {"chain": _CHAIN + 1, "fan": fan + 1}
        self.pairs: dict[str, int] = {}
        """The acknowledged ones, by their premise's id, with their commits."""
        self.doubtful: set[str] = set()
        """Pairs that were sent once, with no idempotency key, and got no answer."""
        self.flips: dict[str, list[int]] = {family: [] for family in self.families}
        self.feeds: list[list[str]] = [[], []]
        self.done: Counter[str] = Counter()
        self.violations: list[str] = []
        self._newest = 0
        self._stopping = threading.Event()
        self.actors: list[threading.Thread] = []
        self._subscribers: list[threading.Thread] = []

    def start(self) -> None:
        links = ["chain", *(f"link{number}" for number in range(_CHAIN))]
        claims = [_claim(family, family) for family in self.families]
        claims += [_claim(id, "chain", premise) for premise, id in itertools.pairwise(links)]
        claims += [_claim(f"leaf{number}", "fan", "fan") for number in range(self.families["fan"] - 1)]
        with self._transport() as line:
            for at in range(0, len(claims), _BATCH):
                self._insist(line, _ASSERT, f"set-up-{at}", claims=claims[at : at + _BATCH])
        steps = {
            **{
                f"writer {writer}": partial(self._add_pair_once if writer % 2 else self._add_pair, writer)
                for writer in range(self._writers - len(self.families))
            },
            **{f"{family} writer": partial(self._flip, family) for family in self.families},
            **{f"{family} reader": partial(self._look, family) for family in self.families},
        }
        self.actors = [self._begin(name, partial(self._repeat, name, step)) for name, step in steps.items()]
        self._subscribers = [self._begin("subscriber", partial(self._follow, feed)) for feed in self.feeds]

    def stop(self, patience: float) -> None:
        """Waits for the writes in flight, and for the subscribers to reach the last one."""
        self._stopping.set()
        self._join(self.actors, patience)
        with self._transport() as line:
            self._insist(line, _ASSERT, _LAST, claims=[_claim(_LAST, "end")])
        self._join(self._subscribers, patience)

    def _transport(self) -> Transport:
        return Transport(self._url, self._key)

    def _begin(self, name: str, work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self.violations.append(f"A {name} got {type(error).__name__}: {error}")

        thread = threading.Thread(target=guarded, name=name, daemon=True)
        thread.start()
        return thread

    def _join(self, threads: list[threading.Thread], patience: float) -> None:
        for thread in threads:
            thread.join(patience)
            if thread.is_alive():
                self.violations.append(f"A {thread.name} never finished.")

    def _repeat(self, name: str, step: Callable[[Transport, int], None]) -> None:
        with self._transport() as line:
            for number in itertools.count():
                if self._stopping.wait(-time.monotonic() % _BEAT_SECONDS):
                    return
                with suppress(Unavailable):
                    step(line, number)
                    self.done[name] += 1
                if number % 3 == 0:
                    # The next connection may go to the other server.
                    line.close()

    def _write(self, line: Transport, document: str, **variables: object) -> tuple[int, int]:
        delta = line.execute(document, {"scope": SCOPE, **variables})["delta"]
        self._newest = max(self._newest, delta["seq"])
        return delta["seq"], delta["changes"]["totalCount"]

    def _insist(self, line: Transport, document: str, token: str, **variables: object) -> tuple[int, int]:
        while True:
            with suppress(Unavailable):
                return self._write(line, document, options={"idempotencyKey": token}, **variables)
            time.sleep(2 * _PAUSE_SECONDS)

    def _expect(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            self.violations.append(f"{what}: {found!r}, not {expected!r}.")

    def _subject(self) -> str:
        """That of the latest pairs. It moves on, so that counting them stays cheap."""
        return f"pair{len(self.pairs) // _PAIRS_A_SUBJECT}"

    def _pair(self, id: str) -> list[dict[str, Any]]:
        subject = self._subject()
        return [_claim(id, subject), _claim(f"{id}-so", subject, id)]

    def _add_pair(self, writer: int, line: Transport, number: int) -> None:
        id = f"keyed{writer}-{number}"
        self.pairs[id], changes = self._insist(line, _ASSERT, id, claims=self._pair(id))
        self._expect(f"Changes in the reply to {id}", changes, 2)

    def _add_pair_once(self, writer: int, line: Transport, number: int) -> None:
        """Only the server's own request key stands between this and a second commit."""
        id = f"keyless{writer}-{number}"
        self.doubtful.add(id)
        self.pairs[id], changes = self._write(line, _ASSERT, claims=self._pair(id))
        self.doubtful.remove(id)
        self._expect(f"Changes in the reply to {id}", changes, 2)

    def _flip(self, family: str, line: Transport, number: int) -> None:
        mutation = "reinstate" if number % 2 else "retract"
        seq, changes = self._insist(line, _FLIP % mutation, f"{family}{number}", id=family)
        self.flips[family].append(seq)
        self._expect(f"Changes in the reply to {mutation} {family} at {seq}", changes, self.families[family])
        # Staged commits hold the lock for long, and the other writers need their turn.
        self._stopping.wait(0.5 if family == "fan" else 0)

    def _look(self, family: str, line: Transport, _: int) -> None:
        acknowledged = self._newest
        seen = line.execute(_LOOK, {"scope": SCOPE, "family": family, "id": family, "pair": self._subject()})
        seq, holds = seen["slice"]["seq"], seen["root"]["holds"]
        if seq < acknowledged:
            self.violations.append(f"A read saw commit {seq} after {acknowledged} was acknowledged.")
        where = f"At {seq}, with the root of the {family} {'holding' if holds else 'fallen'}"
        self._expect(f"{where}, claims held", seen["holding"]["totalCount"], self.families[family] * holds)
        self._expect(f"{where}, a list had", {node["holds"] for node in seen["sample"]["nodes"]}, {holds})
        self._expect(f"At {seq}, halves of pairs", seen["pairs"]["totalCount"] % 2, 0)

    def _follow(self, feed: list[str]) -> None:
        with Beliefs(NAMESPACE, url=self._url, key=self._key, retries=1_000) as beliefs:
            for revision in beliefs.subscribe(0):
                feed.append(revision.id)
                if revision.target_id == _LAST:
                    return
