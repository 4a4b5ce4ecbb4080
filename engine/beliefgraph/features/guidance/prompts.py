"""One prompt within one budget: a slice, and moves only where something is at stake."""

from typing import NamedTuple

from beliefgraph.base.vocabulary import Edge, Truth
from beliefgraph.features.guidance import advice
from beliefgraph.features.guidance.moves import Move, moves
from beliefgraph.features.guidance.records import MoveKind, MoveStatus
from beliefgraph.features.guidance.survey import Survey
from beliefgraph.truth.doubt import shows_dispute
from beliefgraph.truth.records import Claim
from beliefgraph.views.reader import Reader
from beliefgraph.views.slice import Slice, SliceRequest, cut
from beliefgraph.views.tokens import count_tokens

_MOVES_SHARE = 1 / 3


class Prompt(NamedTuple):
    text: str
    slice: Slice
    # What was left for the slice.
    slice_budget: int


def prompt(reader: Reader, request: SliceRequest, most_moves: int) -> Prompt:
    shown, budget = cut(reader, request), request.budget
    advised = ""
    if most_moves and _may_need_moves(reader, shown):
        ids = {record.id for record in shown.records}
        chosen = [move for move in moves(Survey(reader)) if _belongs(move, ids)][:most_moves]
        while (
            chosen
            and count_tokens(advised := "\n".join(advice.prompt_lines([], [], chosen)))
            > budget * _MOVES_SHARE
        ):
            chosen, advised = chosen[:-1], ""
    if advised and shown.tokens > (left := budget - count_tokens(advised) - 1):
        shown, budget = cut(reader, request.model_copy(update={"budget": left})), left
    return Prompt("\n".join(filter(None, (shown.text, advised))), shown, budget)


def _may_need_moves(reader: Reader, shown: Slice) -> bool:
    """Spares most turns the survey: nothing shown is in question, or nothing was decided on it."""
    if any(not isinstance(record, Claim) or shows_dispute(record) for record in shown.records):
        return True
    unsettled = [
        claim.id for claim in shown.beliefs if claim.truth is not Truth.SUPPORTED or claim.freshness.rank
    ]
    return bool(unsettled) and any(
        reader.snapshot.pointing_at(unsettled, (Edge.RELIES_ON, Edge.NEEDS), 1).values()
    )


def _belongs(move: Move, shown: set[str]) -> bool:
    """It quotes its beliefs, so each must be fit for a prompt."""
    if move.status is not MoveStatus.OPEN or move.kind in (MoveKind.FILL_GAP, MoveKind.REVIEW_RETRACTION):
        return False
    if any(claim.tier is None for claim in move.beliefs):
        return False
    bears = any(claim.id in shown for claim in move.beliefs)
    return bool(move.stake.held_actions) or (
        bears and bool(move.stake.decisions or move.kind is MoveKind.SETTLE_CONFLICT)
    )
