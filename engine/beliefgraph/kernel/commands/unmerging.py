"""Undoing a merge: the sentence becomes the claim that it would have been."""

from beliefgraph.base import limits
from beliefgraph.base.identity import claim_identity
from beliefgraph.base.vocabulary import SETTLING, Edge, Quality, RecordClass
from beliefgraph.kernel.commands.claim_inputs import ClaimInput, EvidenceInput
from beliefgraph.kernel.commands.claims import assert_claims
from beliefgraph.kernel.draft import Draft
from beliefgraph.kernel.links import Link
from beliefgraph.truth.records import Claim, Evidence, Observation


def made_with(draft: Draft, merge: Link) -> list[Link]:
    """The links that the sentence made in the name of the claim that it was merged with."""
    links = draft.pointing_at([merge.observation], [Edge.EXTRACTED_FROM], Link)
    return [link for link in links if (link.start, link.origin) == (merge.start, merge.origin)]


def split_off(draft: Draft, merge: Link) -> Claim | None:
    """Call it before the merge is withdrawn. An exact repeat has no other claim to be."""
    observation = draft.get(merge.observation, Observation)
    # A restatement of what the observation is based on has no evidence.
    piece = draft.get(merge.evidence, Evidence) if merge.evidence else None
    if not observation or observation.erased or (piece and piece.erased) or merge.method == "exact":
        return None
    excerpt = (observation.text or "")[merge.start : merge.end][: limits.TEXT]
    wording = piece.wording if piece else None
    demoted = merge.record_class is RecordClass.WEAK and observation.quality in SETTLING
    sighting = EvidenceInput.parse(
        source=observation.source,
        quality=Quality.MODEL_INFERENCE if demoted else observation.quality,
        excerpt=excerpt,
        group=(piece or observation).group,
        observed_at=(piece or observation).observed_at,
        half_life_seconds=observation.half_life_seconds,
        observation=observation.id,
    )
    (merged,) = draft.all([merge.target], Claim)
    is_personal = merged.subject == merged.speaker == observation.author
    text, subject = wording or excerpt, observation.subject or (observation.author if is_personal else None)
    identity = claim_identity(draft.layer, text, subject, None, None)
    if merged.identity == identity:
        return None
    entry = ClaimInput.parse(
        text=text,
        type=merge.claim_type,
        subject=subject,
        speaker=observation.author or observation.source,
        sensitivity=observation.sensitivity,
        evidence=(sighting,),
    )
    (claim,) = assert_claims(draft, (entry,))
    if claim.id in draft.created:
        draft.update(claim, influences=observation.based_on, provisional=observation.by_agent)
        draft.update(
            claim, said_at=sighting.observed_at, by_person=observation.quality is Quality.HUMAN_ASSERTION
        )
    for moved in draft.pointing_at([claim.id], [Edge.SUPPORTS], Evidence):
        if moved.id in draft.created:
            draft.update(moved, start=merge.start, end=merge.end, wording=wording)
    return claim
