"""Gives a statement the warrants that intake found for it."""

from collections.abc import Sequence
from typing import NamedTuple

from beliefgraph.base.vocabulary import Quality
from beliefgraph.kernel.commands.claim_inputs import WarrantInput
from beliefgraph.kernel.commands.support import Support
from beliefgraph.kernel.draft import Draft
from beliefgraph.kernel.reading import Premises, Ref, Statement
from beliefgraph.truth.records import Claim, Evidence

CONFIRMED = "inferred: confirmed"


class Resting(NamedTuple):
    claim: Claim
    words: Evidence
    premises: Premises


def rest(draft: Draft, resting: Sequence[Resting], claims: Sequence[Claim]) -> None:
    """`claims` has the claim of each statement of the reading."""
    support = Support(draft, [each.claim for each in resting])

    def ids(refs: Sequence[Ref], own: Claim) -> tuple[str, ...]:
        return tuple(id for ref in refs if (id := claims[ref].id if isinstance(ref, int) else ref) != own.id)

    for claim, words, premises in resting:
        sure, unsure = ids(premises.sure, claim), ids(premises.unsure, claim)
        for requires in dict.fromkeys(((*sure, *unsure), sure)):
            # With none of its premises sure, the last resort names no claim, as no caller's warrant may.
            entry = WarrantInput.model_construct(requires=requires, quality=words.quality)
            is_partial = len(requires) < len(sure) + len(unsure)
            support.add_warrant(
                claim, entry, said_in=words.id, method=premises.method, last_resort=is_partial
            )


def confirm(draft: Draft, statement: Statement, claim: Claim) -> None:
    """A conclusion that was borne out rests on that too. The link is inferred, so it settles nothing."""
    conclusions = [
        other
        for other in draft.all(statement.confirms, Claim)
        if other is not claim and not other.erased and draft.sees(other) and other.layer.sees(claim.layer)
        if other.sensitivity.rank >= claim.sensitivity.rank
    ]
    support = Support(draft, conclusions)
    for conclusion in conclusions:
        entry = WarrantInput(requires=(claim.id,), quality=Quality.MODEL_INFERENCE)
        support.add_warrant(conclusion, entry, method=CONFIRMED)
