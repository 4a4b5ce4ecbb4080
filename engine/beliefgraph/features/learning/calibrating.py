"""Calibration in batch: computed from one snapshot, outside any lock, and recorded in one commit."""

import logging
import math
import os
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING

from beliefgraph.base.errors import BadInput, BeliefGraphError, NotFound, Unavailable
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import Edge, Role
from beliefgraph.features.learning import experience, lessons
from beliefgraph.features.learning.commands.calibration import Calibrate
from beliefgraph.features.learning.learned import latest, learned
from beliefgraph.features.learning.records import Region, Score
from beliefgraph.kernel.authority import CLOCK, Key, Sight
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.snapshot import Snapshot, list_namespaces, read_head
from beliefgraph.store.writes import Receipt
from beliefgraph.truth.records import Evidence, amended, defaults
from beliefgraph.truth.trust import ScoreClass, Trust
from beliefgraph.views.reader import Reader

if TYPE_CHECKING:
    from beliefgraph.engine import Engine, Session

SETTING = "BELIEFGRAPH_CALIBRATE_HOURS"
DEFAULT_HOURS = 24
_MOST_HOURS = 1_000_000
_LOOK_EVERY = timedelta(minutes=10)
# Every layer and sensitivity, and nothing that a retrieval level keeps from ordinary keys.
_LEARNER = Sight(Key(id="learner", name="learner", role=Role.READER))
_log = logging.getLogger(__name__)


def calibrate(session: "Session", scope: Scope, options: WriteOptions | None) -> Receipt:
    # Before the work, and not only at the write.
    session.key.require_write(scope.namespace, SPACE)
    session.key.require(Calibrate.ROLE, Calibrate.DEED)
    snapshot = session.read(scope).snapshot
    if snapshot.seq == 0:
        raise NotFound(f"Nothing has been written to the namespace {scope.namespace!r}. Check its name.")
    return session.write(scope, Calibrate(lessons=study(session.engine, snapshot)), options)


def study(engine: "Engine", snapshot: Snapshot) -> lessons.Lessons:
    reader = Reader(snapshot, _LEARNER)
    quarantined = experience.quarantined_sources(reader)
    trials = experience.trials(reader, quarantined)
    found = lessons.Lessons(snapshot.seq)
    attempts = experience.attempts(reader)
    regions = _refit(engine, reader, quarantined, found, attempts)
    lessons.give_priors(regions, trials, attempts)
    found.trusts = lessons.trusts(trials)
    found.scores = [*lessons.belief_scores(trials, regions), *lessons.action_scores(attempts, regions)]
    _move_evidence(snapshot, regions, found)

    # What was learned from records that have since been erased or hidden is forgotten.
    ids = {record.id for record in (*found.trusts, *found.scores)}
    for trust in learned(reader, Selection(Trust)):
        if trust.id not in ids:
            found.trusts.append(amended(trust, right=0, wrong=0, expected=None))
    for score in learned(reader, Selection(Score)):
        if score.id not in ids:
            found.scores.append(amended(score, **defaults(Score, "state")))
    return found


def _refit(
    engine: "Engine",
    reader: Reader,
    quarantined: set[str],
    found: lessons.Lessons,
    attempts: list[lessons.Attempt],
) -> dict[str, Region]:
    """Adds the regions to `found` and transcripts' calls to `attempts`. Gives each observation's region."""
    # Here, so that a server loads numpy only when it needs it.
    from beliefgraph.features.learning import refit

    seq = found.through_seq
    # One that an erasure has dissolved since the last refit is reported with this one's dead.
    since = last.revised_seq if (last := latest(reader)) else 0
    earlier = {r.id: r for r in learned(reader, Selection(Region)) if r.alive or r.revised_seq > since}
    events = experience.events(reader, quarantined)
    attempts += experience.calls(events)
    fitted = list(refit.by_type(events, earlier, seq))

    observations = experience.observations(reader, quarantined)
    try:
        vectors = (
            engine.meanings.of_observations(reader.snapshot.namespace, observations) if observations else {}
        )
    except Unavailable:
        # Without the model, its regions are left as they are.
        earlier = {id: region for id, region in earlier.items() if region.typed}
    else:
        clusters = list(refit.by_embedding(observations, vectors, engine.models.embedder.name, earlier, seq))
        found.memberships = {observation.id: None for observation in observations if observation.region_id}
        found.memberships.update((member.id, region.id) for region, members in clusters for member in members)
        fitted += clusters

    living = {region.id: region for region, _ in fitted}
    found.regions = [*living.values(), *(refit.died(r, seq) for r in earlier.values() if r.id not in living)]
    return {member.id: region for region, members in fitted for member in members}


def _move_evidence(snapshot: Snapshot, regions: Mapping[str, Region], found: lessons.Lessons) -> None:
    """A transcript's many sightings are given their region only once it is overconfident."""
    flagged = {score.name for score in found.scores if score.overconfident and score.by is ScoreClass.REGION}
    places = found.memberships | {id: region.id for id, region in regions.items() if region.id in flagged}
    for id, records in snapshot.pointing_at(places, (Edge.EXTRACTED_FROM,)).items():
        for piece in records:
            if isinstance(piece, Evidence) and piece.region_id != places[id]:
                found.moved_evidence[piece.id] = places[id]


class Schedule:
    """A chore that calibrates each namespace that has changed, at most once a period.

    When it last ran is in the namespace, so servers need not know of each other. Two that start at once
    both compute, and only the first records.
    """

    def __init__(self, engine: "Engine", environment: Mapping[str, str] = os.environ) -> None:
        self._engine = engine
        self._period = period(environment)
        self._looked = time.monotonic()

    def run(self) -> None:
        waited = timedelta(seconds=time.monotonic() - self._looked)
        if not self._period or waited < min(self._period, _LOOK_EVERY):
            return
        self._looked = time.monotonic()
        for namespace, _ in list_namespaces(self._engine.database, None):
            try:
                self.calibrate_if_due(namespace)
            except Exception as error:
                # One namespace's trouble must not keep the others from their turn.
                reason = error if isinstance(error, BeliefGraphError) else type(error).__name__
                _log.error("The scheduled calibration of %r failed: %s", namespace, reason)

    def calibrate_if_due(self, namespace: str) -> bool:
        engine = self._engine
        head = read_head(engine.database, namespace)
        snapshot = Snapshot(engine.database, namespace, head.seq)
        last = latest(Reader(snapshot, _LEARNER))
        if head.written_seq <= (last.revised_seq if last else 0):
            return False
        if engine.clock() - (last.ran_at if last and last.ran_at else snapshot.at(1).time) < self._period:
            return False
        command = Calibrate(lessons=study(engine, snapshot))
        return engine.writer.write(CLOCK, Scope(namespace=namespace), command, WriteOptions()).changed


def period(environment: Mapping[str, str]) -> timedelta:
    try:
        hours = float(environment.get(SETTING) or DEFAULT_HOURS)
    except ValueError:
        hours = math.nan
    if not 0 <= hours <= _MOST_HOURS:
        raise BadInput(f"{SETTING} must be a number of hours, such as 24, or 0 to calibrate only on request.")
    return timedelta(hours=hours)
