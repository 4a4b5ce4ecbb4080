"""Computes the standing of claims, and which conflicts are open, for one part of the graph."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from beliefgraph.base.vocabulary import HOLDING, ConflictKind, Freshness, RecordClass, Truth
from beliefgraph.truth.components import components
from beliefgraph.truth.logic import UNDEFINED
from beliefgraph.truth.network import Network
from beliefgraph.truth.program import Program, value_in
from beliefgraph.truth.records import Claim, Conflict
from beliefgraph.truth.strength import Strengths
from beliefgraph.truth.votes import H, S, groups


class Standing(NamedTuple):
    """The computed part of a claim's state, under the claim's own field names."""

    truth: Truth
    holds: bool
    undecided: bool
    freshness: Freshness
    confidence: float
    evidence_count: int
    calibrated: bool
    tainted: bool
    overconfident: bool
    disputed: bool
    superseded_by: str | None
    outdated: bool
    outdated_by: str | None


_read_standing = attrgetter(*Standing._fields)


def stored_standing(claim: Claim) -> Standing:
    return Standing._make(_read_standing(claim))


@dataclass(frozen=True)
class Evaluation:
    program: Program
    standings: dict[str, Standing]
    open_conflicts: set[str]
    needs: dict[str, list[str]]

    def is_split(self, claim_id: str) -> bool:
        vote = self.program.tally(claim_id).votes[H]
        return bool(vote.opposing and (vote.supporting or claim_id in self.program.network.warrants))


def evaluate(network: Network, claim_ids: Collection[str], now: datetime) -> Evaluation:
    """Recomputes `claim_ids`, which must include whatever in `network` depends on them."""
    program = Program(network, now)
    strengths = Strengths(program)
    needs = network.needs(claim_ids)
    for component, cyclic in components(needs):
        program.solve(component, cyclic=cyclic)
        strengths.solve([node for node in component if node in network.claims], cyclic=cyclic)

    open_conflicts = [conflict for conflict in network.conflicts.values() if _is_open(program, conflict)]
    challenged = {
        member
        for conflict in open_conflicts
        if conflict.kind is not ConflictKind.SPLIT_VOTE
        for member in conflict.bound
    }
    standings = {}
    for claim_id in claim_ids:
        claim, truth, strength = network.claims[claim_id], program.truth[claim_id], strengths.of(claim_id)
        vote, holds = program.tally(claim_id).votes[H], truth in HOLDING
        doubted = claim_id in challenged or RecordClass.WEAK in (claim.flag, claim.retraction)
        standings[claim_id] = Standing(
            truth,
            holds,
            program.ok(claim_id)[S] == UNDEFINED,
            strength.freshness,
            strength.confidence,
            groups(vote.supporting),
            strength.calibrated,
            strength.tainted,
            strength.overconfident,
            holds and (doubted or bool(vote.opposing)),
            program.later[H][claim_id] if truth is Truth.SUPERSEDED else None,
            strength.outdated,
            program.probable_successor(claim_id) if strength.outdated else None,
        )
    return Evaluation(program, standings, {conflict.id for conflict in open_conflicts}, needs)


def _is_open(program: Program, conflict: Conflict) -> bool:
    if conflict.kind is ConflictKind.OUTDATED:
        return False
    members = program.network.members(conflict)
    truths = [program.truth.get(member.id, member.truth) for member in members]
    if Truth.CONTESTED in truths or all(truth in HOLDING for truth in truths):
        return True
    if conflict.kind is not ConflictKind.RIVAL_VALUES:
        return False
    settled = [member for member, truth in zip(members, truths, strict=True) if truth is Truth.SUPPORTED]
    if not settled:
        return False
    winner = max(settled, key=lambda member: (program.tally(member.id).votes[S].time, member.id))
    settled_at = program.tally(winner.id).votes[S].time
    return any(
        value_in(conflict, member) != value_in(conflict, winner)
        and program.stands(member, H)
        and any(piece.observed_at > settled_at for piece in program.tally(member.id).votes[H].supporting)
        for member in members
    )


def least_entrenched(members: Collection[Claim]) -> Claim | None:
    """The member that it would cost least to give up, among those not already retracted."""
    grip = {Truth.SUPPORTED: 3, Truth.UNVERIFIED: 2, Truth.CONTESTED: 1}
    return min(
        (member for member in members if member.truth is not Truth.RETRACTED),
        key=lambda claim: (grip.get(claim.truth, 0), claim.confidence, claim.evidence_count, claim.recency),
        default=None,
    )
