"""`observe` from start to end: store the artifact, read it outside any transaction, store what it says."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple

from beliefgraph.base.errors import BadInput, BeliefGraphError, Conflict, LimitExceeded, Unavailable
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.vocabulary import ExtractionStatus, Role
from beliefgraph.engine import Session
from beliefgraph.features.text.artifacts import Artifact
from beliefgraph.features.text.intake import Intake
from beliefgraph.features.text.progress import set_progress
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.commands.base import Result
from beliefgraph.kernel.commands.observations import Extract, Observe
from beliefgraph.kernel.reading import Reading
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.writer import Receipt
from beliefgraph.truth.records import Claim, Observation

_REPORT_SECONDS = 0.25
# Short artifacts take turns in a namespace, so that two which arrive together are judged against each other.
_SHORT = 50
_TURNS = [threading.Lock() for _ in range(64)]
_ATTEMPTS = 3
_log = logging.getLogger(__name__)


class Observed(NamedTuple):
    receipt: Receipt
    warnings: list[str]


def observe(
    session: Session, scope: Scope, command: Observe, options: WriteOptions | None = None
) -> Observed:
    """With dryRun or expectedSeq it is all one commit. Otherwise the artifact is stored in one before."""
    options = options or WriteOptions()
    whole = options.dry_run or options.expected_seq is not None
    stored = session.write(scope, command, options.model_copy(update={"dry_run": whole}))
    id = stored.result.record or ""
    is_new = stored.snapshot.commit.header is not None
    snapshot = stored.snapshot if is_new else session.read(scope).snapshot
    run = _Run(session, scope, snapshot.get([id], Observation)[id])
    if whole and is_new:
        return run.extract(command, options)
    if run.observation.extraction is ExtractionStatus.EXTRACTED and not stored.changed:
        return Observed(stored, [])
    return run.extract(Extract(id=id), WriteOptions(dry_run=options.dry_run))


def retry(session: Session, scope: Scope, command: Extract, options: WriteOptions | None = None) -> Observed:
    options = options or WriteOptions()
    checked = session.write(scope, command, options.model_copy(update={"dry_run": True}))
    observation = checked.snapshot.get([command.id], Observation)[command.id]
    if checked.changed or observation.extraction is ExtractionStatus.EXTRACTED:
        return Observed(checked, _failure(observation))
    observer = _observer(session, observation)
    run = _Run(session, scope, observation, observer)
    return run.extract(command.model_copy(update={"observer": observer}), options)


def _observer(session: Session, observation: Observation) -> Key | None:
    """The AGENT key behind an observation that another key retries, revoked or not."""
    id = observation.actor
    if not observation.by_agent or id == session.key.id:
        return None
    # Keys stay behind when a namespace is restored elsewhere.
    unknown = Key(id, id, Role.AGENT, agent=observation.agent, clearance=observation.sensitivity)
    return next((stored.key for stored in session.engine.keys.list(id)), unknown)


def _failure(observation: Observation) -> list[str]:
    if observation.extraction is not ExtractionStatus.FAILED:
        return []
    return [f"No claims were extracted from {observation.id}. {observation.problem}"]


class _Run:
    def __init__(
        self, session: Session, scope: Scope, observation: Observation, observer: Key | None = None
    ) -> None:
        self.observation = observation
        self._reading_key = key = session.key
        if observer:
            # An AGENT's words are judged against no more than it could see.
            clearance = min(key.clearance, observer.clearance, key=lambda level: level.rank)
            self._reading_key = replace(key, role=Role.AGENT, clearance=clearance)
        self._session, self._engine, self._scope = session, session.engine, scope
        self._extractor = session.engine.part(Intake).extractor
        self._reported_at = time.monotonic()
        self._warnings: list[str] = []

    def extract(self, command: Observe | Extract, options: WriteOptions) -> Observed:
        if self.observation.extraction is ExtractionStatus.EXTRACTED:
            return Observed(self._receipt_of(self.observation), [])

        def write(reading: Reading, seq: int | None = None) -> Receipt:
            how = options if seq is None else options.model_copy(update={"expected_seq": seq})
            return self._session.write(self._scope, command.model_copy(update={"reading": reading}), how)

        is_stored = isinstance(command, Extract) and not options.dry_run
        try:
            receipt = self._read(write, options, self._report if is_stored else lambda _: None)
        except (Unavailable, LimitExceeded, BadInput) as error:
            receipt = write(Reading(self._extractor.name, problem=str(error)))
        except BeliefGraphError:
            raise
        except Exception as error:
            # The type alone: a message may quote the artifact.
            _log.error("An extraction failed with %s", type(error).__name__)
            problem = "The server met a bug. Its log has the kind."
            receipt = write(Reading(self._extractor.name, problem=problem))
        id = receipt.result.record or ""
        after = receipt.snapshot.get([id], Observation)[id]
        # Another request got there first, such as a repeat under the same idempotency key.
        if not receipt.changed and after.extraction is ExtractionStatus.EXTRACTED:
            receipt = self._receipt_of(after)
        return Observed(receipt, [*_failure(after), *self._warnings])

    def _receipt_of(self, observation: Observation) -> Receipt:
        seq = observation.extracted_seq
        snapshot = Snapshot(self._engine.database, self._scope.namespace, seq)
        return Receipt(seq, True, Result(observation.yielded, observation.id), snapshot)

    def _read(
        self,
        write: Callable[[Reading, int | None], Receipt],
        options: WriteOptions,
        report: Callable[[float], None],
    ) -> Receipt:
        engine, namespace = self._engine, self._scope.namespace
        artifact = Artifact(self.observation, self._extractor, engine.models, report)
        careful = 0 < len(artifact.statements) <= _SHORT and options.expected_seq is None
        with _TURNS[hash(namespace) % len(_TURNS)] if careful else nullcontext():
            receipt = None
            attempts = _ATTEMPTS if careful else 1
            while receipt is None:
                attempts -= 1
                # A session of its own reads the latest commit. If one lands meanwhile, it is judged again.
                reading = artifact.read(Session(engine, self._reading_key).read(self._scope))
                with suppress(Conflict) if attempts else nullcontext():
                    receipt = write(reading, reading.seq if attempts else None)
            if not options.dry_run:
                self._keep(artifact, receipt)
        if artifact.problem:
            self._warnings.append(f"Only exact repeats were linked. {artifact.problem}")
        elif artifact.statements and (stale := engine.meanings.coverage(namespace, reading.seq).stale):
            self._warnings.append(
                f"Claims that another model embedded are found by their words alone ({stale:,} of them). "
                "Run `beliefgraph reindex`."
            )
        return receipt

    def _keep(self, artifact: Artifact, receipt: Receipt) -> None:
        vectors = artifact.vectors
        claims = [record for record in receipt.snapshot.commit.created if isinstance(record, Claim)]
        # The claims are stored, and the background makes any embedding that is missing.
        with suppress(Unavailable):
            embedded = [(c.id, c.text, vectors[c.text]) for c in claims if c.text and c.text in vectors]
            self._engine.meanings.keep(self._scope.namespace, embedded)

    def _report(self, progress: float) -> None:
        if time.monotonic() >= self._reported_at + _REPORT_SECONDS:
            set_progress(
                self._engine.database, self._scope.namespace, self.observation.id, round(progress, 3)
            )
            self._reported_at = time.monotonic()
