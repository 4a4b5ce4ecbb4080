"""Computes the standing of claims, and which conflicts are open, for one part of the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import HOLDING, ConflictKind, Freshness, Tier, Truth
from beliefgraph.truth.components import components
from beliefgraph.truth.disputes import Dispute, Disputes
from beliefgraph.truth.doubt import doubted, is_flagged
from beliefgraph.truth.logic import UNDEFINED
from beliefgraph.truth.network import Network
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Claim, Conflict, Slot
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
    challenging: bool
    superseded_by: str | None
    outdated: bool
    outdated_by: str | None


_read_standing = attrgetter(*Standing._fields)


def stored_standing(claim: Claim) -> Standing:
    return Standing._make(_read_standing(claim))


@dataclass(frozen=True)
class Evaluation:
    program: Program
    rule: Disputes
    standings: dict[str, Standing]
    # The conflicts that are open, by id.
    disputes: dict[str, Dispute]
    # The claims with evidence on both sides and no conflict to show it yet.
    splits: dict[str, Dispute | None]
    in_doubt: set[str]
    needs: dict[str, list[str]]

    def state_of(self, conflict: Conflict) -> dict[str, Any]:
        """The computed part of a conflict's state."""
        dispute = self.disputes.get(conflict.id)
        if dispute is None:
            return {"open": False, "sides": (), "spared": (), "tier": None}
        claims = self.program.network.claims
        is_all = dispute.sides == conflict.members and not isinstance(conflict, Slot)
        return {
            "open": True,
            "sides": () if is_all else dispute.sides,
            "spared": dispute.spared,
            "tier": Tier.CROSSING
            if any(claims[id].layer != conflict.layer for id in dispute.sides)
            else None,
        }

    def differs(self, conflict: Conflict) -> bool:
        return any(getattr(conflict, name) != value for name, value in self.state_of(conflict).items())

    def is_raised(self, conflict: Conflict) -> bool:
        """Whether it has a challenge that it didn't have. The first format kept no account of them."""
        dispute = self.disputes.get(conflict.id)
        is_known = bool(conflict.challenges) or not conflict.open
        return dispute is not None and is_known and not dispute.challenges.issubset(conflict.challenges)


def evaluate(
    network: Network,
    claim_ids: Collection[str],
    now: datetime,
    resumed: Collection[str] = (),
    outside: Iterable[Conflict] = (),
) -> Evaluation:
    """Recomputes `claim_ids`, which must include whatever in `network` depends on them.

    `outside` has open disputes across layers that stay as they are. For `resumed`, see `Disputes`.
    """
    network.recall(claim_ids)
    program = Program(network, now)
    strengths = Strengths(program)
    needs = network.needs(claim_ids)
    for component, cyclic in components(needs):
        program.solve(component, cyclic=cyclic)
        strengths.solve([node for node in component if node in network.claims], cyclic=cyclic)

    rule = Disputes(program, resumed)
    disputes = {id: dispute for id, conflict in network.conflicts.items() if (dispute := rule.of(conflict))}
    shown = {c.members[0] for c in network.conflicts.values() if c.kind is ConflictKind.SPLIT_VOTE}
    unshown = (id for id in claim_ids if id not in shown and rule.is_split(id))
    splits = {id: rule.of_vote(network.claims[id]) for id in unshown}

    sides = {id for id, dispute in splits.items() if dispute}
    from_below: defaultdict[Layer, set[str]] = defaultdict(set)
    for conflict in outside:
        from_below[conflict.layer].update(conflict.marked)
    for id, dispute in disputes.items():
        layer = network.conflicts[id].layer
        for side in set(dispute.sides).difference(dispute.spared):
            (sides if network.claims[side].layer == layer else from_below[layer]).add(side)
    in_doubt = _in_doubt(program, claim_ids, sides, from_below)

    standings = {}
    for claim_id in claim_ids:
        truth, strength = program.truth[claim_id], strengths.of(claim_id)
        vote, holds = program.tally(claim_id).votes[H], truth in HOLDING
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
            claim_id in in_doubt or (holds and is_flagged(network.claims[claim_id])),
            claim_id in sides and not holds and truth is not Truth.CONTESTED,
            program.later[H][claim_id] if truth is Truth.SUPERSEDED else None,
            strength.outdated,
            program.probable_successor(claim_id) if strength.outdated else None,
        )
    return Evaluation(program, rule, standings, disputes, splits, in_doubt, needs)


def _in_doubt(
    program: Program, claim_ids: Collection[str], sides: set[str], from_below: Mapping[Layer, set[str]]
) -> set[str]:
    """The claims that are disputed in their own layers. `from_below` has the marks of narrower ones."""
    claims = program.network.claims
    marked = sides | {
        id
        for id, claim in claims.items()
        if (claim.challenging or (claim.disputed and not claim.merely_flagged)) and id not in program.truth
    }
    found = doubted(program, claim_ids, marked) if marked else set()
    by_layer: defaultdict[Layer, list[str]] = defaultdict(list)
    for id in claim_ids if from_below else ():
        by_layer[claims[id].layer].append(id)
    for layer, ids in by_layer.items():
        if marks := [from_below[wider] for wider in layer.with_wider() if wider in from_below]:
            found.update(doubted(program, ids, marked.union(*marks)).intersection(ids))
    return found


def least_entrenched(members: Collection[Claim]) -> Claim | None:
    """The member that it would cost least to give up, among those not already retracted."""
    grip = {Truth.SUPPORTED: 3, Truth.UNVERIFIED: 2, Truth.CONTESTED: 1}
    return min(
        (member for member in members if member.truth is not Truth.RETRACTED),
        key=lambda claim: (grip.get(claim.truth, 0), claim.confidence, claim.evidence_count, claim.recency),
        default=None,
    )
