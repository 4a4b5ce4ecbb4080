"""A supposition, as the writes that would make it so. Its draft is cascaded, and never stored."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, model_validator

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import EVERY_SOURCE, source_id
from beliefgraph.base.inputs import Input, Name, Term
from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import Edge, Quality, Role, Security, Sensitivity, Stance
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.cascade import cascade
from beliefgraph.kernel.commands.retraction import reinstate, retract, withdraw
from beliefgraph.kernel.commands.sources import QuarantineSource
from beliefgraph.kernel.draft import SUPPORT, Draft, Why
from beliefgraph.truth.records import Claim, Conflict, Evidence, Source, Warrant

SUPPOSER = Key(id="supposition", name="supposition", role=Role.OWNER)
# No caller's source can have a blank name, so this one's id is free.
_SOURCE_ID, _SOURCE = source_id(" "), "supposition"


class Assuming(Input):
    holds: Annotated[tuple[Name, ...], Field(max_length=limits.PAGE)] = ()
    fails: Annotated[tuple[Name, ...], Field(max_length=limits.PAGE)] = ()
    without_sources: Annotated[tuple[Term, ...], Field(max_length=limits.PAGE)] = ()

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        for id in sorted(set(self.holds) & set(self.fails)):
            raise ValueError(f"{id!r} is in both holds and fails. To set one against the other, use compare")
        return self

    def __bool__(self) -> bool:
        return bool(self.holds or self.fails or self.without_sources)


def suppose(draft: Draft, assuming: Assuming, seen_at: datetime) -> None:
    """`seen_at` is the time of the sightings that confirm `holds`, which no real one may be later than."""
    draft.fetch([*assuming.holds, *assuming.fails, *map(source_id, assuming.without_sources)])
    for source in assuming.without_sources:
        QuarantineSource(source=source).apply(draft)
    for claim in draft.all(assuming.fails, Claim):
        retract(draft, claim, Why("retracted"))
    if assuming.holds:
        _confirm(draft, draft.all(dict.fromkeys(assuming.holds), Claim), seen_at)
    cascade(draft, limits.CASCADE)


def _confirm(draft: Draft, claims: Collection[Claim], seen_at: datetime) -> None:
    """A fresh, direct observation of each claim, with whatever would still keep it down set aside."""
    for claim in claims:
        if claim.erased:
            raise BadInput(f"The claim {claim.id!r} was erased, so it can't be supposed to hold.")
    ids = [claim.id for claim in claims]
    evidence = draft.pointing_at(ids, SUPPORT, Evidence)
    withdraw(draft, [piece for piece in evidence if piece.stance is Stance.CONTRADICTS], None)
    # Unbound, a member still tells against the others, and they no longer tell against it.
    for conflict in draft.pointing_at(ids, [Edge.INVOLVES], Conflict):
        draft.stir(conflict.bound)
        draft.update(conflict, bound=tuple(member for member in conflict.bound if member not in ids))
    # It outranks every real source, so no challenge to what it confirms stays open.
    checker = Source(id=_SOURCE_ID, name=_SOURCE, sensitivity=Sensitivity.PUBLIC, outranks=(EVERY_SOURCE,))
    draft.add(checker, SPACE)
    for claim in claims:
        reinstate(draft, claim, Why("reinstated"))
        if claim.left_out:
            draft.update(claim, security=Security.SUSPICIOUS)
        sighting = Evidence(
            id=draft.new_id(Evidence),
            claim=claim.id,
            source=_SOURCE,
            source_id=_SOURCE_ID,
            group=_SOURCE_ID,
            quality=Quality.DIRECT_OBSERVATION,
            observed_at=seen_at,
        )
        warrant = Warrant(
            id=draft.new_id(Warrant), claim=claim.id, quality=sighting.quality, evidence=sighting.id
        )
        for record in (sighting, warrant):
            record.sensitivity, record.access = claim.sensitivity, claim.access
            draft.add(record, claim.layer)
        draft.update(claim, Why("evidence added", cause=sighting.id), recency=warrant.position)
        draft.stir([claim.id])
