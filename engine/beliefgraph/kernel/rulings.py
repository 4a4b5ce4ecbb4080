"""Makes a ruling stick, and brings what an earlier release stored under the rule of disputes."""

from collections.abc import Iterable

from beliefgraph.base.vocabulary import ConflictKind, Stance, Truth
from beliefgraph.kernel import sightings
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.disputes import voice
from beliefgraph.truth.records import Claim, Conflict, Evidence, Predicate, Slot
from beliefgraph.truth.standing import Evaluation
from beliefgraph.truth.values import are_rivals


def is_overruled(claim: Claim, word: Evidence) -> bool:
    return claim.retraction is not None and voice(word) in claim.overruled


def set_repeats_aside(draft: Draft) -> None:
    """A group that lost a ruling can't bring its value back as another claim."""
    words = [r for r in draft.created.values() if isinstance(r, Evidence) and r.stance is Stance.SUPPORTS]
    for word in words:
        claim = draft.records.get(word.claim)
        if not isinstance(claim, Claim) or claim.slot is None:
            continue
        slot = draft.records.get(claim.slot)
        if isinstance(slot, Slot) and slot.ruled_by:
            same = (
                m for m in draft.all(slot.members, Claim) if m is not claim and not are_rivals(slot, m, claim)
            )
            word.set_aside = any(is_overruled(member, word) for member in same)


def adopt(draft: Draft) -> None:
    """Has everything judged again that the first format left without marks."""
    records = draft.take(draft.stored.unjudged())
    sightings.relist(draft, [record for record in records if isinstance(record, Claim) and record.bearing])
    for record in records:
        if isinstance(record, Predicate):
            draft.update(record, spoken=True)
        else:
            draft.stir([record.id])


def accept_supersessions(draft: Draft, evaluation: Evaluation, conflicts: Iterable[Conflict]) -> bool:
    """What the first format replaced without a word counts as ruled on. Whether there was any."""
    accepted = False
    for conflict in conflicts:
        dispute = evaluation.disputes.get(conflict.id)
        if dispute and conflict.kind is ConflictKind.RIVAL_VALUES and not conflict.ruled:
            replaced = [c for c in draft.all(dispute.sides, Claim) if c.truth is Truth.SUPERSEDED]
            if ruled := dispute.challenges & evaluation.rule.challenges_for(replaced):
                why = Why("its earlier values count as ruled on")
                draft.update(conflict, why, ruled=tuple(sorted(ruled)))
                accepted = True
    return accepted
