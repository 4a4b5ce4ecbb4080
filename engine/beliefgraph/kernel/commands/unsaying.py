"""A source takes its own words back: a person asks to have them forgotten, or a page drops them."""

from collections.abc import Collection

from beliefgraph.base.vocabulary import Edge, Quality
from beliefgraph.kernel.commands.retraction import retract, withdraw
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.network import in_force
from beliefgraph.truth.records import Claim, Evidence, Observation

FORGOTTEN = "forgotten at its speaker's request"


def forget(draft: Draft, observation: Observation, ids: Collection[str]) -> tuple[str, ...]:
    """Retracts what the speaker alone has said, which `reinstate` undoes. Others' words stay."""
    forgotten = []
    for claim in draft.all(ids, Claim):
        own, others = _words(draft, observation, claim)
        if own and others:
            withdraw(draft, own, None)
        elif own:
            retract(draft, claim, Why(FORGOTTEN, cause=observation.id))
        forgotten += [claim.id] if own else []
    return tuple(forgotten)


def unsay(draft: Draft, observation: Observation, ids: Collection[str]) -> None:
    draft.pointing_at(ids, [Edge.SUPPORTS], Evidence)
    withdraw(
        draft, [piece for c in draft.all(ids, Claim) for piece in _words(draft, observation, c)[0]], None
    )


def _words(draft: Draft, observation: Observation, claim: Claim) -> tuple[list[Evidence], list[Evidence]]:
    """The source's own, and those of others. A model that only repeated them is no other voice."""
    if claim.layer not in (observation.layer, observation.setting) or not draft.sees(claim):
        return [], []
    words = list(filter(in_force, draft.pointing_at([claim.id], [Edge.SUPPORTS], Evidence)))
    own = [
        piece
        for piece in words
        if piece.source_id == observation.source_id
        and (not observation.by_agent or piece.actor == observation.actor)
    ]
    return own, [
        piece for piece in words if piece not in own and piece.quality is not Quality.MODEL_INFERENCE
    ]
