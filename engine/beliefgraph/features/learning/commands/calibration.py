"""Records what a calibration found, and carries it to confidence and the gate in the same commit."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import InstanceOf

from beliefgraph.base.identity import source_id
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import Edge, Role, Sensitivity, Truth, highest
from beliefgraph.features.learning.commands.trust import retrust, stir_trusted
from beliefgraph.features.learning.lessons import Lessons
from beliefgraph.features.learning.records import Region, RegionChange, Score
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.names import restore_name
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim, Evidence, Observation, amended, defaults
from beliefgraph.truth.trust import CALIBRATION_ID, Calibration, Learned, ScoreClass, Trust

L = TypeVar("L", bound=Learned)
_REFITTED = Why("calibrated", cause=CALIBRATION_ID)


class Calibrate(Command):
    ROLE = Role.OWNER
    DEED = "calibrate"
    ANY_SIZE = True

    lessons: InstanceOf[Lessons]

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([CALIBRATION_ID])

    def request(self) -> str:
        """The lessons are the server's work, so they don't make a retry another call."""
        return ""

    def apply(self, draft: Draft) -> Result:
        lessons = self.lessons
        calibration = draft.get(CALIBRATION_ID, Calibration) or draft.add(
            Calibration(id=CALIBRATION_ID, sensitivity=Sensitivity.PUBLIC), SPACE
        )
        # Another server recorded one while this was being computed.
        if calibration.revised_seq > lessons.through_seq:
            return Result(record=CALIBRATION_ID)
        turned = set(calibration.overconfident) ^ set(lessons.overconfident)
        draft.update(
            calibration,
            Why("calibrated"),
            through_seq=lessons.through_seq,
            ran_at=draft.now,
            overconfident=lessons.overconfident,
        )
        draft.fetch(found.id for found in (*lessons.trusts, *lessons.scores, *lessons.regions))
        _record_trusts(draft, lessons.trusts)
        _record_scores(draft, lessons.scores)
        _record_regions(draft, lessons)
        _stir_classes(draft, turned)
        return Result(record=CALIBRATION_ID)


def _stored(draft: Draft, found: L) -> L:
    """The record that takes a lesson. Its audience never widens, as that guards its history too."""
    record = draft.get(found.id, type(found))
    if record is None:
        return draft.add(amended(found, **defaults(type(found), "state")), found.layer, cause=CALIBRATION_ID)
    restore_name(
        draft, record, **{key: name for key in ("source", "name") if (name := getattr(found, key, None))}
    )
    sensitivity = highest(record.sensitivity, found.sensitivity)
    _change(
        draft,
        record,
        None,
        sensitivity=sensitivity,
        drawn_from=tuple(sorted({*record.drawn_from, *found.drawn_from})),
    )
    return record


def _change(draft: Draft, record: Learned | Observation | Evidence, why: Why | None, **changes: Any) -> None:
    if any(getattr(record, name) != value for name, value in changes.items()):
        draft.update(record, why, **changes)


def _record_trusts(draft: Draft, lessons: Sequence[Trust]) -> None:
    moved = []
    for found in lessons:
        trust = _stored(draft, found)
        if retrust(draft, trust, _REFITTED, right=found.right, wrong=found.wrong, expected=found.expected):
            moved.append(trust)
    stir_trusted(draft, moved)


def _record_scores(draft: Draft, lessons: Sequence[Score]) -> None:
    for found in lessons:
        _change(draft, _stored(draft, found), _REFITTED, **found.state())


def _record_regions(draft: Draft, lessons: Lessons) -> None:
    observations = draft.all(lessons.memberships, Observation)
    # Erased since the centroid was computed, which therefore must not be stored.
    spoiled = {lessons.memberships[observation.id] for observation in observations if observation.erased}
    for found in lessons.regions:
        if found.id in spoiled:
            found = amended(found, centroid=(), exemplar=None, change=RegionChange.DIED)
        region: Region = _stored(draft, found)
        _change(draft, region, _REFITTED, centroid=found.centroid, model=found.model, **found.state())
    for observation in observations:
        if not observation.erased:
            _change(draft, observation, None, region_id=lessons.memberships[observation.id])
    for piece in draft.all(lessons.moved_evidence, Evidence):
        _change(draft, piece, None, region_id=lessons.moved_evidence[piece.id])
        draft.stir([piece.claim], CALIBRATION_ID)


def _stir_classes(draft: Draft, turned: set[str]) -> None:
    """Recomputes the claims of the classes that have become overconfident, or ceased to be."""
    classes = [name.partition(" ") for name in turned]
    if all(by == ScoreClass.SOURCE for by, _, _ in classes):
        evidence = draft.pointing_at([source_id(name) for _, _, name in classes], [Edge.FROM], Evidence)
        draft.stir((piece.claim for piece in evidence), CALIBRATION_ID)
    else:
        # It is too rare to be worth an index on every piece of evidence.
        records = draft.stored.within(list(draft.stored.layers()))
        settled = (r.id for r in records if isinstance(r, Claim) and r.truth is Truth.SUPPORTED)
        draft.stir(settled, CALIBRATION_ID)
