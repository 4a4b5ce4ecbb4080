"""What one server process shares between requests: the database, the models and the background tasks."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from beliefgraph.base import calls
from beliefgraph.base.errors import BeliefGraphError
from beliefgraph.base.word_caches import forget_words
from beliefgraph.engine.feature import Chore, Feature
from beliefgraph.engine.session import Session
from beliefgraph.kernel.links import Link
from beliefgraph.store.backup.restoring import clear_abandoned
from beliefgraph.store.connection import Connection
from beliefgraph.store.database import Database
from beliefgraph.store.due import commit_due, runs_when_idle
from beliefgraph.store.keys import Keys
from beliefgraph.store.kinds import require_registered
from beliefgraph.store.migrations import migrate, stored_version
from beliefgraph.store.stages import finish_staged
from beliefgraph.store.writer import Writer
from beliefgraph.truth.records import RECORD_TYPES, Record
from beliefgraph.truth.trust import Calibration, Trust
from beliefgraph.views.meanings import Meanings, cache_bytes
from beliefgraph.views.models import Models

T = TypeVar("T")
KERNEL_KINDS = (
    *(kind for kind in RECORD_TYPES.values() if kind.__module__ == Record.__module__),
    *(Link, Trust, Calibration),
)
_CHORE_SECONDS = 2
_WORK_SECONDS = 5
_WORD_SECONDS = 50
_log = logging.getLogger(__name__)


class Engine:
    """Holds no state that matters, so any number may share one database."""

    def __init__(
        self,
        connection: Connection,
        owner_key: str | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        models: Models | None = None,
        *,
        features: Sequence[Feature],
    ) -> None:
        self.features = features
        self.kinds = frozenset((*KERNEL_KINDS, *(kind for feature in features for kind in feature.kinds)))
        self.hiding = [feature.hidden for feature in features if feature.hidden]
        self._parts: dict[object, Any] = {}
        self.models = models or Models.from_environment()
        self.database = Database(connection)
        self.meanings = Meanings(self.database, self.models.embedder, cache_bytes(os.environ))
        self.clock = clock
        self.keys = Keys(self.database, owner_key)
        self.writer = Writer(self.database, clock, self.kinds, [f.erasing for f in features if f.erasing])
        # Run in the background, one after another, every few seconds.
        self.chores: list[Chore] = [
            partial(finish_staged, self.database),
            self.meanings.catch_up,
            partial(clear_abandoned, self.database),
            self._forget_words,
            *(chore for feature in features if feature.chores for chore in feature.chores(self)),
        ]
        self._forgot_at = time.monotonic()
        self._closing, self._background = threading.Event(), calls.Call()
        # The clock has a thread of its own, since embedding a backlog can take minutes.
        rounds: list[tuple[Sequence[Chore], float]] = [(self.chores, _CHORE_SECONDS)]
        if runs_when_idle(os.environ):
            rounds.append(([partial(commit_due, self.writer)], _CHORE_SECONDS))
            rounds += (([work], _WORK_SECONDS) for f in features if f.workers for work in f.workers(self))
        self._workers = [
            threading.Thread(target=self._do_chores, args=round, name="chores", daemon=True)
            for round in rounds
        ]

    def part(self, make: Callable[["Engine"], T]) -> T:
        """What a feature keeps for the life of the engine, made at the first call."""
        if make not in self._parts:
            self._parts.setdefault(make, make(self))
        part: T = self._parts[make]
        return part

    def open(self) -> None:
        migrate(self.database)
        require_registered(self.database, self.kinds)
        self.database.pulse.start()
        for worker in self._workers:
            worker.start()

    def close(self) -> None:
        self._closing.set()
        self._background.gone = True
        for worker in self._workers:
            if worker.is_alive():
                # A chore that is cut short is taken up by the next server.
                worker.join(timeout=5)
        self.database.close()

    def check(self) -> None:
        """Raises Unavailable unless the database answers."""
        stored_version(self.database)

    def session(self, secret: str) -> Session:
        if key := self.keys.remembered(secret):
            return Session(self, key, secret)
        return Session(self, self.keys.verified(secret))

    def _forget_words(self) -> None:
        """An erasure clears the caches of the process that makes it. The others never hear of it."""
        if time.monotonic() - self._forgot_at > _WORD_SECONDS:
            self._forgot_at = time.monotonic()
            forget_words()

    def _do_chores(self, chores: Sequence[Chore], pause: float) -> None:
        while not self._closing.is_set():
            for chore in chores:
                try:
                    with calls.working_for(self._background):
                        chore()
                except Exception as error:
                    # Requests already report a database that is down, and the next round tries again.
                    if not isinstance(error, BeliefGraphError) and not self._closing.is_set():
                        cause = getattr(error, "code", None) or type(error).__name__
                        _log.error("A background task failed with %s", cause)
            self._closing.wait(pause)
