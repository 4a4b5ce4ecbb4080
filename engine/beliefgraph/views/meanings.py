"""The embeddings of a server: a bounded copy of each namespace's, caught up by commit number.

Nothing here matters for correctness. A copy only proposes claims, which are then read at the request's own
commit, so any number of servers may keep one.
"""

import logging
import threading
import time
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

import numpy as np

from beliefgraph.base.errors import BadInput
from beliefgraph.store.database import Database
from beliefgraph.store.embeddings import Embedded, Embeddings
from beliefgraph.store.snapshot import read_head
from beliefgraph.truth.records import Observation
from beliefgraph.views.models import Embedder
from beliefgraph.views.vectors import Among, Scan, Vector, Vectors

_SETTING = "BELIEFGRAPH_VECTOR_CACHE_MB"
_DEFAULT_MEGABYTES = 2_048
_MOST_NAMESPACES = 4_096
_BATCH = 64
_CHORE_SECONDS = 4
# Of a backlog, a request embeds only these, the newest.
_FEW = 4
_MOST_UNSAVED = 1_000
_log = logging.getLogger(__name__)

# Each record's id, the text that was embedded, and the vector.
_Made = list[tuple[str, str, bytes]]
_Save = Callable[[str, _Made], None]


class Coverage(NamedTuple):
    embedded: int
    pending: int
    stale: int
    dropped: int


class _Copy(NamedTuple):
    vectors: Vectors
    lock: threading.Lock


def cache_bytes(environment: Mapping[str, str]) -> int:
    given = environment.get(_SETTING) or str(_DEFAULT_MEGABYTES)
    if not given.isdecimal() or not int(given):
        raise BadInput(f"{_SETTING} must be a whole number of megabytes, such as {_DEFAULT_MEGABYTES}.")
    return int(given) << 20


class Meanings:
    def __init__(self, database: Database, embedder: Embedder, most_bytes: int) -> None:
        self.embedder = embedder
        # Whether a structured write is reason enough to load the embedder, in the background.
        self.eager = False
        self._database = database
        self._told: str | None = None
        self._most_bytes = most_bytes
        self._lock = threading.Lock()
        self._copies: OrderedDict[str, _Copy] = OrderedDict()
        self._restores: dict[str, str | None] = {}
        # The namespaces that were written or searched here and may be behind, the latest last.
        self._behind: OrderedDict[str, None] = OrderedDict()
        # Storing waits for the namespace's lock, which a search must not. What is lost here is made again.
        self._unsaved: deque[tuple[str, _Made]] = deque(maxlen=_MOST_UNSAVED)

    def available(self) -> bool:
        """Loads the embedder. If that fails, the log says why, once."""
        problem = self.embedder.problem()
        if problem and problem != self._told:
            _log.warning("Searches go by words alone. %s", problem)
        self._told = problem
        return problem is None

    def note(self, namespace: str) -> None:
        """Has the namespace's embeddings caught up in the background."""
        with self._lock:
            self._behind[namespace] = None
            self._behind.move_to_end(namespace)
            if len(self._behind) > _MOST_NAMESPACES:
                self._behind.popitem(last=False)

    def follow(self, namespace: str, restore: str | None) -> None:
        """After a restore the same commit numbers may mean other commits, so an older copy must go."""
        if self._restores.get(namespace) != restore:
            with self._lock:
                self._copies.pop(namespace, None)
                self._restores[namespace] = restore

    def catch_up(self) -> None:
        """A chore. It stops after a few seconds, so that other chores have their turn."""
        unsaved: defaultdict[str, _Made] = defaultdict(list)
        for namespace, made in [self._unsaved.popleft() for _ in range(len(self._unsaved))]:
            unsaved[namespace] += made
        for namespace, made in unsaved.items():
            self._save(namespace, made)
        if not self._behind or not (self.embedder.loaded or (self.eager and self.available())):
            return
        deadline = time.monotonic() + _CHORE_SECONDS
        while self._behind and time.monotonic() < deadline:
            with self._lock:
                namespace, _ = self._behind.popitem()
            seq = read_head(self._database, namespace).seq
            pending = list(self._pending(namespace, seq, _BATCH + 1))
            self._embed(namespace, seq, pending[-_BATCH:], self._save)
            if len(pending) > _BATCH:
                self.note(namespace)

    def scans(self, namespace: str, seq: int, amongs: Sequence[Among], wait_for: int) -> list[Scan]:
        """So that a write is found at once, it first embeds what is pending, unless that is much."""
        pending = self._pending(namespace, seq, wait_for + 1)
        ids = [id for id, is_bulky in pending.items() if not is_bulky]
        ids = ids if len(pending) - len(ids) > _FEW else list(pending)
        ids = ids[-_FEW:] if len(pending) > wait_for else ids
        if len(ids) < len(pending):
            self.note(namespace)
        self._embed(namespace, seq, ids, lambda *made: self._unsaved.append(made))
        with self._current(namespace, seq) as vectors:
            return [vectors.scan(among) for among in amongs]

    def stored(self, namespace: str, seq: int, ids: Collection[str]) -> dict[str, Vector]:
        """The embeddings that these claims have already."""
        with self._current(namespace, seq) as vectors:
            return vectors.of(ids)

    def coverage(self, namespace: str, seq: int) -> Coverage:
        """It loads no model."""
        with self._current(namespace, seq) as vectors:
            return Coverage(len(vectors), len(vectors.pending), len(vectors.stale), vectors.dropped)

    def reindex(self, namespace: str, seq: int, most: int) -> None:
        """Embeds up to `most` of the claims that are stale or pending."""
        with self._current(namespace, seq) as vectors:
            ids = list(islice([*vectors.stale, *vectors.pending], most))
        self.replace(namespace, seq, ids)

    def replace(self, namespace: str, seq: int, ids: Sequence[str]) -> None:
        """Embeds those of the claims that have no embedding from this model."""
        self._embed(namespace, seq, ids, self._save, replace=True)

    def keep(self, namespace: str, claims: Sequence[tuple[str, str, Vector]]) -> None:
        """Stores the embeddings of new claims, given as id, text and vector."""
        self._save(namespace, [(id, text, _packed(vector)) for id, text, vector in claims])

    def of_observations(self, namespace: str, observations: Collection[Observation]) -> dict[str, Vector]:
        """The embedding of each one's opening, made and stored where it is missing. Raises Unavailable."""
        ids = [observation.id for observation in observations]
        return {
            entry.id: np.frombuffer(entry.vector, "<f4")
            for at in range(0, len(ids), _BATCH)
            for entry in self._completed(namespace, ids[at : at + _BATCH], self._save, replace=True)
            if entry.vector
        }

    def _stored(self, namespace: str) -> Embeddings:
        return Embeddings(self._database, namespace, self.embedder.name)

    def _save(self, namespace: str, made: _Made) -> None:
        # In parts, since each holds the namespace's lock.
        for at in range(0, len(made), 8 * _BATCH):
            self._stored(namespace).put(made[at : at + 8 * _BATCH])

    @contextmanager
    def _current(self, namespace: str, seq: int) -> Iterator[Vectors]:
        """The copy, locked, with every claim up to the commit."""
        with self._lock:
            if namespace not in self._copies:
                self._copies[namespace] = _Copy(Vectors(self._most_bytes), threading.Lock())
            self._copies.move_to_end(namespace)
            vectors, lock = self._copies[namespace]
        with lock:
            if vectors.seq < seq:
                for page in self._stored(namespace).worded(vectors.seq, seq):
                    vectors.take(page)
                    self._evict()
                vectors.seq = seq
            yield vectors

    def _evict(self) -> None:
        with self._lock:
            size = sum(copy.vectors.size for copy in self._copies.values())
            while len(self._copies) > 1 and (size > self._most_bytes or len(self._copies) > _MOST_NAMESPACES):
                size -= self._copies.popitem(last=False)[1].vectors.size

    def _pending(self, namespace: str, seq: int, most: int) -> dict[str, bool]:
        """The newest of the claims with no embedding, oldest first, and whether each is bulky."""
        with self._current(namespace, seq) as vectors:
            # Another server may have run the reindex. It goes in the same order, so the first one tells.
            while vectors.stale and self._stored(namespace).get([next(iter(vectors.stale))])[0].vector:
                vectors.take(self._stored(namespace).get(list(islice(vectors.stale, 8 * _BATCH))))
            return dict(list(islice(reversed(vectors.pending.items()), most))[::-1])

    def _embed(
        self, namespace: str, seq: int, ids: Sequence[str], save: _Save, *, replace: bool = False
    ) -> None:
        # The model runs outside the lock, so a search doesn't wait for the background.
        for at in range(0, len(ids), _BATCH):
            with self._current(namespace, seq) as vectors:
                before = vectors.seq
            entries = self._completed(namespace, ids[at : at + _BATCH], save, replace=replace)
            with self._current(namespace, seq) as vectors:
                # A commit that was taken in meanwhile may have erased or reworded one of them.
                changed = self._stored(namespace).worded(before, vectors.seq) if vectors.seq > before else ()
                vectors.take([*entries, *(entry for page in changed for entry in page)])
            self._evict()

    def _completed(self, namespace: str, ids: Sequence[str], save: _Save, *, replace: bool) -> list[Embedded]:
        """The records with their embeddings. Without `replace`, another model's are left as they are."""
        entries = self._stored(namespace).get(ids)
        texts = {e.id: e.text for e in entries if e.text is not None and (replace or e.model is None)}
        if not texts:
            return entries
        made = dict(zip(texts, map(_packed, self.embedder.embed(list(texts.values()))), strict=True))
        save(namespace, [(id, text, made[id]) for id, text in texts.items()])
        return [entry._replace(vector=made.get(entry.id, entry.vector)) for entry in entries]


def _packed(vector: Vector) -> bytes:
    return vector.astype("<f4").tobytes()
