"""`observe` from start to end: store the artifact, read it outside any transaction, store what it says."""

import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from beliefgraph.base.errors import BadInput, BeliefGraphError, LimitExceeded, Unavailable
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.vocabulary import ExtractionStatus, Role
from beliefgraph.engine import Session
from beliefgraph.features.text.artifacts import Artifact
from beliefgraph.features.text.flights import UNLEASED_SECONDS, Lease
from beliefgraph.features.text.intake import Intake
from beliefgraph.features.text.progress import set_progress
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.commands.base import Result
from beliefgraph.kernel.commands.observations import Extract, Observe
from beliefgraph.kernel.reading import Reading
from beliefgraph.store import codec
from beliefgraph.store.locked import Locked
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.store.writes import Check, Receipt
from beliefgraph.truth.records import Claim, Observation, last_position
from beliefgraph.views.reader import Reader

_REPORT_SECONDS = 0.25
_POLL_SECONDS = 0.25
# Short artifacts take turns in a layer, so that two which arrive together are judged against each other.
_SHORT = 50
_ATTEMPTS = 3
_log = logging.getLogger(__name__)


class Observed(NamedTuple):
    receipt: Receipt
    warnings: list[str]


class _Outdated(BeliefGraphError):
    """A claim that the reading could see has changed since."""


def observe(
    session: Session, scope: Scope, command: Observe, options: WriteOptions | None = None
) -> Observed:
    """With dryRun or an expectation it is all one commit. Otherwise the artifact is stored in one before."""
    options = options or WriteOptions()
    whole = options.dry_run or options.expected_seq is not None or options.expected_preview is not None
    stored = session.write(
        scope, command, options.model_copy(update={"dry_run": whole, "expected_preview": None})
    )
    id = stored.result.record or ""
    is_new = stored.snapshot.commit.header is not None
    snapshot = stored.snapshot if is_new else Session(session.engine, session.key).read(scope).snapshot
    run = _Run(session, scope, snapshot.get([id], Observation)[id])
    run.answers = command.observation.answers
    if whole and is_new:
        repeatable = options.idempotency_key and not options.dry_run
        name = (session.key.id, options.idempotency_key) if repeatable else secrets.token_hex(16)
        observed, is_own = run.fly(name, partial(run.extract, command, options))
        return observed if is_own else observe(session, scope, command, options)
    if run.observation.extraction is ExtractionStatus.EXTRACTED and not stored.changed:
        return Observed(stored, [])
    return run.extract_stored(Extract(id=id), WriteOptions(dry_run=options.dry_run), is_new=is_new)


def retry(session: Session, scope: Scope, command: Extract, options: WriteOptions | None = None) -> Observed:
    options = options or WriteOptions()
    checked = session.write(scope, command, options.model_copy(update={"dry_run": True}))
    observation = checked.snapshot.get([command.id], Observation)[command.id]
    if checked.changed or observation.extraction is ExtractionStatus.EXTRACTED:
        return Observed(checked, _failure(observation))
    observer = _observer(session, observation)
    run = _Run(session, scope, observation, observer)
    return run.extract_stored(command.model_copy(update={"observer": observer}), options)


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
        self.answers: str | None = None
        self._reading_key = key = session.key
        if observer:
            # An AGENT's words are judged against no more than it could see.
            clearance = min(key.clearance, observer.clearance, key=lambda level: level.rank)
            self._reading_key = replace(key, role=Role.AGENT, clearance=clearance)
        # A session of its own, since it may outlive the request.
        self._session, self._engine, self._scope = Session(session.engine, key), session.engine, scope
        self._intake = session.engine.part(Intake)
        self._extractor = self._intake.extractor
        self._began = self._reported_at = time.monotonic()
        self._warnings: list[str] = []

    def fly(self, name: object, work: Callable[[], Observed]) -> tuple[Observed, bool]:
        return self._intake.flights.run(self._scope.namespace, name, work)

    def extract_stored(self, command: Extract, options: WriteOptions, *, is_new: bool = False) -> Observed:
        """Joins an extraction of the same observation, on any server, if there is one in flight."""
        if self.observation.extraction is ExtractionStatus.EXTRACTED:
            return self.extract(command, options)
        if options.dry_run or options.expected_seq is not None:
            return self.fly(secrets.token_hex(16), partial(self.extract, command, options))[0]
        try:
            observed, is_own = self.fly(command.id, partial(self._leased, command, options, is_new))
        except Unavailable as error:
            raise Unavailable(
                f"{error} The text is stored as {command.id}, and its extraction goes on in the background."
            ) from error
        if is_own:
            return observed
        # A snapshot is for one thread.
        snapshot = Snapshot(self._engine.database, self._scope.namespace, observed.receipt.seq)
        return observed._replace(receipt=replace(observed.receipt, snapshot=snapshot))

    def _leased(self, command: Extract, options: WriteOptions, is_new: bool) -> Observed:
        lease = Lease(self._engine.database, self._scope.namespace, command.id)
        with lease.kept():
            if is_new and time.monotonic() - self._began < _POLL_SECONDS:
                return self.extract(command, options)
            waited = False
            while (not is_new and self._may_be_unleased()) or not lease.take():
                waited = True
                time.sleep(_POLL_SECONDS)
                self._look_again()
            snapshot = self._look_again()
            if waited and self.observation.extraction is ExtractionStatus.FAILED:
                receipt = Receipt(snapshot.seq, False, Result((), command.id), snapshot)
                return Observed(receipt, _failure(self.observation))
            return self.extract(command, options)

    def _may_be_unleased(self) -> bool:
        """Whether the server that stored it could be at work, and not have said so yet."""
        age = abs(self._engine.clock() - self.observation.recorded_at).total_seconds()
        return self.observation.extraction is ExtractionStatus.PENDING and age < 3 * UNLEASED_SECONDS

    def _look_again(self) -> Snapshot:
        id, snapshot = (
            self.observation.id,
            Session(self._engine, self._session.key).read(self._scope).snapshot,
        )
        self.observation = snapshot.get([id], Observation)[id]
        return snapshot

    def extract(self, command: Observe | Extract, options: WriteOptions) -> Observed:
        if self.observation.extraction is ExtractionStatus.EXTRACTED:
            return Observed(self._receipt_of(self.observation), [])

        def write(reading: Reading, check: Check | None = None) -> Receipt:
            read = command.model_copy(update={"reading": reading})
            return self._session.write(self._scope, read, options, check)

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
        write: Callable[[Reading, Check | None], Receipt],
        options: WriteOptions,
        report: Callable[[float], None],
    ) -> Receipt:
        engine, namespace = self._engine, self._scope.namespace
        setting = self._scope.model_copy(update={"thread": self.observation.setting.thread})

        def latest() -> Reader:
            return Session(engine, self._reading_key).read(setting)

        reader, judge = latest(), self._intake.judge
        artifact = Artifact(
            self.observation, reader, self._extractor, judge, engine.models, report, self.answers
        )
        careful = 0 < artifact.size <= _SHORT and options.expected_seq is None
        careful &= not options.dry_run

        def store(reading: Reading, *, if_current: bool) -> Receipt:
            receipt = write(reading, partial(self._require_current, reading.seq) if if_current else None)
            if not options.dry_run:
                self._keep(artifact, receipt)
            return receipt

        if careful:
            receipt = self._store_in_turn(artifact.read(reader), lambda: artifact.read(latest()), store)
        else:
            receipt = store(artifact.read(reader), if_current=False)
        self._warnings += artifact.warnings
        if artifact.problem:
            self._warnings.append(f"Only exact repeats were linked. {artifact.problem}")
        elif artifact.size and (stale := engine.meanings.coverage(namespace, reader.snapshot.seq).stale):
            self._warnings.append(
                f"Claims that another model embedded are found by their words alone ({stale:,} of them). "
                "Run `beliefgraph reindex`."
            )
        return receipt

    def _store_in_turn(
        self, reading: Reading, read_again: Callable[[], Reading], store: Callable[..., Receipt]
    ) -> Receipt:
        """The models run outside the turn, but for what others write a second time while they do."""
        turn = partial(self._intake.turns.turn, (self._scope.namespace, self._scope.layer))
        with suppress(_Outdated), turn():
            return store(reading, if_current=True)
        reading = read_again()
        with turn():
            for _ in range(_ATTEMPTS):
                with suppress(_Outdated):
                    return store(reading, if_current=True)
                reading = read_again()
            return store(reading, if_current=False)

    def _require_current(self, seq: int, locked: Locked) -> None:
        if locked.head.written_seq <= seq:
            return
        layers = [codec.layer_key(locked.namespace, layer) for layer in self.observation.setting.with_wider()]
        if locked.run(statement("text/claim_changed"), low=last_position(seq), layers=layers):
            raise _Outdated

    def _keep(self, artifact: Artifact, receipt: Receipt) -> None:
        vectors = artifact.vectors
        claims = [record for record in receipt.snapshot.commit.created if isinstance(record, Claim)]
        # The claims are stored, and the background makes any embedding that is missing.
        with suppress(Unavailable):
            known = [claim for claim in claims if claim.text in vectors or (claim.regarding and vectors)]
            # A short answer means what its question does.
            meant = vectors.of([" ".join(filter(None, (claim.regarding, claim.text))) for claim in known])
            embedded = [(c.id, c.text or "", vector) for c, vector in zip(known, meant, strict=True)]
            self._engine.meanings.keep(self._scope.namespace, embedded)

    def _report(self, progress: float) -> None:
        if time.monotonic() >= self._reported_at + _REPORT_SECONDS:
            set_progress(
                self._engine.database, self._scope.namespace, self.observation.id, round(progress, 3)
            )
            self._reported_at = time.monotonic()
