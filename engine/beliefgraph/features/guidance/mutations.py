"""Closing goals and gaps, and answering moves."""

from typing import Annotated

import strawberry

from beliefgraph.api.deltas import Delta, Written
from beliefgraph.api.fields import Id, Info, about, resolver
from beliefgraph.api.inputs import How, Where, Why, write
from beliefgraph.features.guidance import records as moves
from beliefgraph.features.guidance.commands import AnswerMove, CloseClaim, ReopenClaim
from beliefgraph.features.guidance.records import MoveStatus
from beliefgraph.features.guidance.schema import MoveAnswer

MoveId = Annotated[strawberry.ID, about("The move's id.")]
Seconds = Annotated[int, about("How long until the move comes back, up to a year. 0 brings it back now.")]


def _answer(info: Info, scope: Where, command: AnswerMove, options: How) -> MoveAnswer:
    return Written(info, write(info, scope, command, options)).subject(MoveAnswer, moves.MoveAnswer)


@strawberry.type
class GuidanceMutations:
    @resolver(
        "Marks a goal as reached or a gap as filled. It leaves slices, and its truth stays as it is. "
        "AGENT for one that only agents have spoken for, otherwise HARNESS."
    )
    def close_claim(self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None) -> Delta:
        return Delta.of(info, write(info, scope, CloseClaim.parse(id=id, reason=reason), options))

    @resolver("Opens a closed goal or gap again. AGENT or HARNESS, as for closing it.")
    def reopen_claim(
        self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None
    ) -> Delta:
        return Delta.of(info, write(info, scope, ReopenClaim.parse(id=id, reason=reason), options))

    @resolver("Takes a move on, so that it isn't offered while the work is being done. AGENT.")
    def accept_move(
        self, info: Info, scope: Where, id: MoveId, seconds: Seconds = 86_400, options: How = None
    ) -> MoveAnswer:
        command = AnswerMove.parse(move=id, status=MoveStatus.ACCEPTED, seconds=seconds)
        return _answer(info, scope, command, options)

    @resolver("Puts a move off. AGENT.")
    def snooze_move(
        self, info: Info, scope: Where, id: MoveId, seconds: Seconds = 3_600, options: How = None
    ) -> MoveAnswer:
        command = AnswerMove.parse(move=id, status=MoveStatus.SNOOZED, seconds=seconds)
        return _answer(info, scope, command, options)

    @resolver("Drops a move until its target's standing changes. AGENT.")
    def dismiss_move(self, info: Info, scope: Where, id: MoveId, options: How = None) -> MoveAnswer:
        return _answer(info, scope, AnswerMove.parse(move=id, status=MoveStatus.DISMISSED), options)
