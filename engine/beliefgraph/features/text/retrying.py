"""Works the backlog off in the background, and tells the log what is left."""

import logging
import time
from collections.abc import Collection
from dataclasses import replace

from beliefgraph.base.errors import BeliefGraphError
from beliefgraph.base.inputs import Scope
from beliefgraph.engine import Engine, Session
from beliefgraph.engine.feature import Chore
from beliefgraph.features.text import observing
from beliefgraph.kernel.authority import CLOCK, OWNER, Key
from beliefgraph.kernel.commands.observations import Extract
from beliefgraph.store.backlog import Backlog
from beliefgraph.store.snapshot import read_head
from beliefgraph.truth.records import Observation

_EMBEDDED_AT_ONCE = 128
_EMBEDDING_SECONDS = 20
_log = logging.getLogger(__name__)


def workers(engine: Engine) -> list[Chore]:
    """Two, so that an extractor that hangs doesn't hold the embeddings up."""
    retrying = Retrying(engine)
    return [retrying.extract, retrying.embed]


class Retrying:
    """For the namespaces that are named, or for all."""

    def __init__(self, engine: Engine, names: Collection[str] | None = None) -> None:
        self._engine = engine
        self._backlog = Backlog(engine.database, engine.models.embedder.name, names)
        self._told: tuple[int, int, tuple[str, ...]] = 0, 0, ()
        self._has_seen_stale = False

    def extract(self) -> None:
        for namespace, observation in self._backlog.take_due():
            session = Session(self._engine, self._key_for(observation))
            scope = Scope(namespace=namespace, **observation.layer._asdict())
            try:
                observing.retry(session, scope, Extract(id=observation.id))
            except BeliefGraphError as error:
                # The code alone: a message may quote the artifact.
                _log.warning("A retry of %s was refused with %s.", observation.id, error.code)
        self._backlog.tidy()

    def _key_for(self, observation: Observation) -> Key:
        """The observer's own, as if the first try had worked. Or else the server's, cleared no higher."""
        if observation.actor == OWNER.id:
            return OWNER
        keys = self._engine.keys.list(observation.actor)
        own = (stored.key for stored in keys if stored.revoked_at is None)
        return next(own, replace(CLOCK, clearance=observation.sensitivity))

    def embed(self) -> None:
        left, meanings = self._backlog.left(), self._engine.meanings
        stale = 0 if self._engine.models.off else sum(entry.stale for entry in left)
        # From then on, or two servers with different models would undo each other's work for ever.
        self._has_seen_stale |= bool(stale)
        rivals = self._backlog.rival_models() if self._has_seen_stale else []
        unextracted = sum(entry.pending + entry.failed for entry in left)
        self._tell(unextracted, stale, tuple(rivals) if stale else ())
        if rivals or not stale or not meanings.available():
            return
        deadline = time.monotonic() + _EMBEDDING_SECONDS
        while time.monotonic() < deadline and (some := self._backlog.stale(_EMBEDDED_AT_ONCE)):
            for namespace, ids in some.items():
                head = read_head(self._engine.database, namespace)
                meanings.follow(namespace, head.restore)
                meanings.replace(namespace, head.seq, ids)

    def _tell(self, unextracted: int, stale: int, rivals: tuple[str, ...]) -> None:
        was_unextracted, was_stale, had_rivals = self._told
        self._told = unextracted, stale, rivals
        if unextracted and unextracted != was_unextracted:
            advice = "They are retried, and `beliefgraph extract` lists them."
            _log.warning("Observations that are not extracted: %d. %s", unextracted, advice)
        elif was_unextracted and not unextracted:
            _log.info("Every observation has been extracted.")
        if stale and (stale, rivals) != (was_stale, had_rivals):
            plan = (
                f"They wait until no server uses {', '.join(rivals)}." if rivals else "They are being redone."
            )
            _log.warning("Claims that another model embedded: %d. %s", stale, plan)
        elif was_stale and not stale:
            _log.info("Every claim is embedded by the current model.")
