"""Moves: what is most worth finding out next. A move's value is its uncertainty times what rests on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from beliefgraph.base.vocabulary import Freshness, RecordClass, Security, Truth
from beliefgraph.features.guidance.records import GAP, GOAL, MoveAnswer, MoveKind, MoveStatus, move_id
from beliefgraph.features.guidance.survey import CONFLICT_MEMBERS, SURE, Stake, Survey
from beliefgraph.truth.records import Claim, Conflict, Decision, Record

# The chance that a retraction was a mistake, by who made it.
RETRACTION_DOUBT = {RecordClass.WEAK: 0.5, RecordClass.SETTLING: 0.1}
# A decision that the world merely moved past is likelier to be still right than one that was misinformed.
MOVED_ON_DOUBT = 0.5
# However confident the evidence, a challenge leaves this much open.
CHALLENGE_DOUBT = 0.25


@dataclass(frozen=True)
class Move:
    kind: MoveKind
    target: Record
    uncertainty: float
    stake: Stake
    # The claims to look at: the target, a conflict's members, or what undermined a decision.
    beliefs: Sequence[Claim]
    status: MoveStatus = MoveStatus.OPEN
    until: datetime | None = None

    @property
    def id(self) -> str:
        return move_id(self.kind, self.target.id)

    @property
    def frees_actions(self) -> bool:
        return self.kind is MoveKind.SETTLE_CONFLICT and self.stake.held_actions > 0

    @property
    def value(self) -> float:
        return round(self.uncertainty * self.stake.weight, 3)


def moves(survey: Survey) -> list[Move]:
    """Every move with its status, disputes that hold actions first, then by value, then the newest."""
    found = [*_conflict_moves(survey), *_decision_moves(survey), *_claim_moves(survey)]
    found.sort(key=lambda move: (not move.frees_actions, -move.value, -move.target.position))
    return _answered(survey, found)


def _conflict_moves(survey: Survey) -> Iterator[Move]:
    for conflict in survey.conflicts:
        members = _contenders(survey, conflict)
        if members:
            lead = members[0].confidence - (members[1].confidence if len(members) > 1 else 0)
            stake = survey.stake([conflict.id, *(member.id for member in members)])
            # The gate waits for an answer however far one side leads.
            doubt = 1.0 if stake.held_actions else round(max(1 - lead, CHALLENGE_DOUBT), 4)
            yield Move(MoveKind.SETTLE_CONFLICT, conflict, doubt, stake, members)


def _contenders(survey: Survey, conflict: Conflict) -> list[Claim]:
    members = survey.claims(conflict.at_issue[-CONFLICT_MEMBERS:])
    live = [m for m in members if m.challenging or m.truth not in (Truth.RETRACTED, Truth.SUPERSEDED)]
    return sorted(live, key=lambda member: (-member.confidence, -member.position))


def _decision_moves(survey: Survey) -> Iterator[Move]:
    for decision in survey.all(Decision):
        if decision.tier is not None:
            doubt = MOVED_ON_DOUBT if decision.moved_on else 1.0
            fallen = survey.claims(decision.undermined_by)
            yield Move(MoveKind.REVISIT_DECISION, decision, doubt, Stake(decisions=1), fallen)


def _claim_moves(survey: Survey) -> Iterator[Move]:
    in_conflict = {id for conflict in survey.conflicts for id in conflict.at_issue[-CONFLICT_MEMBERS:]}
    for claim in survey.all(Claim):
        if claim.left_out or claim.closed or claim.type == GOAL or claim.id in in_conflict:
            continue
        if asked := _question(survey, claim):
            stake = survey.stake([claim.id])
            # What no longer holds matters only through what fell with it.
            if claim.holds or stake != Stake():
                yield Move(asked[0], claim, round(asked[1], 4), stake, [claim])


def _question(survey: Survey, claim: Claim) -> tuple[MoveKind, float] | None:
    """The one thing to find out about a claim, and how uncertain the answer is."""
    if claim.type == GAP:
        return (MoveKind.FILL_GAP, 1.0) if claim.holds else None
    if claim.retraction is not None:
        return MoveKind.REVIEW_RETRACTION, RETRACTION_DOUBT[claim.retraction]

    ids = survey.premise_ids(claim)
    premises = survey.claims(ids)
    # Doubt that a claim merely inherits is put to its premises, where one check serves all their conclusions.
    unknown = len(premises) < len(ids) and not claim.evidence_count
    doubt = 1 - claim.confidence
    if claim.freshness is not Freshness.FRESH and (claim.holds or claim.truth is Truth.UNSUPPORTED):
        inherited = not claim.evidence_count and any(p.freshness is not Freshness.FRESH for p in premises)
        return None if inherited or unknown else (MoveKind.REFRESH_EVIDENCE, doubt)
    if not claim.holds:
        return None
    inherits = not claim.evidence_count and (unknown or any(premise.disputed for premise in premises))
    if (claim.disputed and not inherits) or claim.security is Security.SUSPICIOUS:
        return MoveKind.VERIFY_PREMISE, max(doubt, CHALLENGE_DOUBT)
    if claim.truth is Truth.SUPPORTED:
        own = claim.confidence < SURE and bool(claim.evidence_count)
    else:
        own = bool(claim.evidence_count) or all(p.truth is not Truth.UNVERIFIED for p in premises)
    return (MoveKind.VERIFY_PREMISE, doubt) if own and not unknown else None


def _answered(survey: Survey, found: list[Move]) -> list[Move]:
    """A settling key doesn't heed an AGENT's answers, so that a model can't hide a move from its owner."""
    reader = survey.reader
    least = reader.sight.key.record_class.rank
    answers = reader.shown(reader.snapshot.find(MoveAnswer, "target", {move.target.id for move in found}))
    latest = {
        answer.move: answer
        for answer in sorted(answers, key=lambda answer: answer.position)
        if answer.record_class.rank >= least
    }
    return [
        replace(move, status=answer.status, until=answer.until)
        if (answer := latest.get(move.id)) and answer.stands(move.target, reader.snapshot.time)
        else move
        for move in found
    ]
