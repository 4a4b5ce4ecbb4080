"""Gathers what a report says, from the commits at which things were decided, approved and started."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import auto
from itertools import islice, pairwise

from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import ActionStatus, Edge, Retrieval, Word
from beliefgraph.store.commit_times import commit_hash
from beliefgraph.truth.records import (
    Action,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Outcome,
    R,
    Record,
    Revision,
    Warrant,
)
from beliefgraph.views.disputes import Side, beliefs_of, open_under, sides_of
from beliefgraph.views.explain import Explainer
from beliefgraph.views.grounds import Validity
from beliefgraph.views.reader import Reader
from beliefgraph.views.report.changes import MOST_CHANGES, Shift, shifts
from beliefgraph.views.slice import Slice, seen_by
from beliefgraph.views.verdicts import reasons

MOST_BELIEFS = 200
MOST_EVIDENCE = 20
MOST_ACTIONS = 20


class Occasion(Word):
    """When a report looks at the grounds. NOW is the commit that it was made at."""

    DECISION = auto()
    APPROVAL = auto()
    REJECTION = auto()
    START = auto()
    NOW = auto()


_OCCASIONS = {
    ActionStatus.APPROVED: Occasion.APPROVAL,
    ActionStatus.REJECTED: Occasion.REJECTION,
    ActionStatus.STARTED: Occasion.START,
}


@dataclass(frozen=True)
class Ground:
    claim: Claim
    # False for the other side of a dispute.
    beneath: bool
    # Why it stood as it did, in words.
    because: str
    # What counted first, and then the latest of the rest, up to MOST_EVIDENCE.
    evidence: list[Evidence]
    counting: frozenset[str]
    more_evidence: int


@dataclass(frozen=True)
class Dispute:
    conflict: Conflict
    sides: list[Side]


@dataclass(frozen=True)
class Checkpoint:
    occasion: Occasion
    # Reads the moment.
    reader: Reader
    revision: Revision | None
    # The action as the gate had it. For a review, that is just before it.
    action: Action | None
    reasons: list[str]
    # What was relied on comes first, then its premises, then the other sides of their disputes.
    grounds: list[Ground]
    disputes: list[Dispute]
    truncated: bool


@dataclass(frozen=True)
class Report:
    subject: Decision | Action
    # None if it lies in a layer that isn't being read.
    decision: Decision | None
    actions: list[Action]
    outcomes: list[Outcome]
    # The revisions of the decision, the actions and the disputes beneath them.
    events: list[Revision]
    checkpoints: list[Checkpoint]
    changes: list[Shift]
    slice: Slice | None
    reader: Reader
    made_at: datetime
    head: str
    truncated: bool


def gather(reader: Reader, id: str) -> Report:
    subject, snapshot = reader.require(id, Record), reader.snapshot
    if isinstance(subject, Action):
        decision, actions = reader.get([subject.decision], Decision).get(subject.decision), [subject]
    elif isinstance(subject, Decision):
        decision, actions = subject, _pointing(reader, [id], Edge.EXECUTES, Action)
    else:
        raise BadInput(f"{id!r} is neither a decision nor an action. For a claim, use explain.")
    too_many, actions = len(actions) > MOST_ACTIONS, actions[:MOST_ACTIONS]
    records: dict[str, Record] = {r.id: r for r in (*([decision] if decision else ()), *actions)}
    history = snapshot.history(records)
    events = [_readable(revision, records[id]) for id, revisions in history.items() for revision in revisions]

    checkpoints = []
    if decision:
        made = history[decision.id][0]
        checkpoints.append(_checkpoint(reader.at(decision.seq), Occasion.DECISION, made, [decision.id]))
    for action in actions:
        for revision in _turning_points([r for r in events if r.target == action.id]):
            occasion = _OCCASIONS[revision.state["status"]]
            then = reader.at(revision.seq - (occasion is not Occasion.START))
            checkpoints.append(_checkpoint(then, occasion, revision, [action.id]))
    checkpoints.sort(key=lambda checkpoint: checkpoint.revision.position if checkpoint.revision else 0)
    checkpoints.append(_checkpoint(reader, Occasion.NOW, None, [id, *(action.id for action in actions)]))

    beneath = {ground.claim.id for checkpoint in checkpoints for ground in checkpoint.grounds}
    changes, more_changes = shifts(reader, beneath, (decision or subject).seq)
    events += _dispute_events(reader, beneath, (decision or subject).seq)[:MOST_CHANGES]
    return Report(
        subject=subject,
        decision=decision,
        actions=actions,
        outcomes=_pointing(reader, [action.id for action in actions], Edge.RESULT_OF, Outcome),
        events=sorted(events, key=lambda revision: revision.position),
        checkpoints=checkpoints,
        changes=changes,
        slice=seen_by(reader, [decision])[decision.id] if decision and decision.slice_given else None,
        reader=reader,
        made_at=snapshot.time,
        head=commit_hash(snapshot),
        truncated=too_many or more_changes or any(checkpoint.truncated for checkpoint in checkpoints),
    )


def _pointing(reader: Reader, ids: Collection[str], edge: Edge, kind: type[R]) -> list[R]:
    found = reader.snapshot.pointing_at(ids, (edge,)).values()
    return [record for group in found for record in reader.shown(group) if isinstance(record, kind)]


def _readable(revision: Revision, target: Record) -> Revision:
    return revision if target.access is not Retrieval.BLOCKED else replace(revision, note=None)


def _turning_points(history: Sequence[Revision]) -> Iterator[Revision]:
    """An action's approvals, repeated ones too, its rejection and its start."""
    for before, revision in pairwise(history):
        status = revision.state["status"]
        if status in _OCCASIONS and (status is not before.state["status"] or revision.event == "approved"):
            yield revision


def _checkpoint(
    then: Reader, occasion: Occasion, revision: Revision | None, ids: Sequence[str]
) -> Checkpoint:
    """The grounds of some decisions and actions, of which the first is the one in question."""
    subjects = list(then.get(ids, Record).values())
    claims, truncated = _beneath(then, [id for found in beliefs_of(then, subjects).values() for id in found])
    beneath, disputes = set(claims), _disputes(then, subjects)
    claims |= {side.claim.id: side.claim for dispute in disputes for side in dispute.sides}
    explainer, judge = Explainer(then, claims), Validity.of(then.snapshot, claims)
    grounds = []
    for id, records in then.snapshot.grounds(claims).items():
        evidence = [piece for piece in then.shown(records) if isinstance(piece, Evidence)]
        evidence.sort(key=lambda piece: (piece.id not in judge.counting, -piece.position))
        shown = sorted(evidence[:MOST_EVIDENCE], key=lambda piece: piece.position)
        because = "; ".join(reason.text for reason in explainer.reasons(id))
        counting = judge.counting.intersection(piece.id for piece in shown)
        grounds.append(
            Ground(claims[id], id in beneath, because, shown, counting, len(evidence) - len(shown))
        )
    action = subjects[0] if isinstance(subjects[0], Action) else None
    worded = reasons(then, [action])[action.id] if action else []
    return Checkpoint(occasion, then, revision, action, worded, grounds, disputes, truncated)


def _beneath(then: Reader, ids: Sequence[str]) -> tuple[dict[str, Claim], bool]:
    """The claims and what their warrants name, nearest first. The walk ends at a hidden claim."""
    claims = then.get(dict.fromkeys(ids), Claim)
    frontier = list(claims)
    while frontier and len(claims) <= MOST_BELIEFS:
        warrants = (
            r for found in then.snapshot.grounds(frontier).values() for r in found if isinstance(r, Warrant)
        )
        named = (
            id for w in warrants if not w.withdrawn for id in (*w.requires, *w.unless) if id not in claims
        )
        further = then.get(named, Claim)
        claims |= further
        frontier = list(further)
    return dict(islice(claims.items(), MOST_BELIEFS)), len(claims) > MOST_BELIEFS


def _disputes(then: Reader, subjects: Collection[Record]) -> list[Dispute]:
    found = {d.conflict.id: d.conflict for disputes in open_under(then, subjects).values() for d in disputes}
    conflicts = then.shown(found.values())
    sides = sides_of(then, conflicts)
    return [Dispute(conflict, sides[conflict.id]) for conflict in conflicts]


def _dispute_events(reader: Reader, claim_ids: Collection[str], since: int) -> list[Revision]:
    """When disputes beneath it were opened, ruled on and closed."""
    conflicts = {c.id: c for c in _pointing(reader, claim_ids, Edge.INVOLVES, Conflict)}
    return [
        _readable(revision, conflicts[id])
        for id, history in reader.snapshot.history(conflicts, MOST_CHANGES).items()
        for was, revision in pairwise([None, *history])
        if revision and revision.seq > since
        if revision.note or revision.state["open"] != bool(was and was.state["open"])
    ]
