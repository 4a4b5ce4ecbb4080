"""Closing and reopening goals and gaps, and answering moves."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Name, Note, Term
from beliefgraph.base.vocabulary import Role
from beliefgraph.features.guidance.records import (
    GAP,
    GOAL,
    MoveAnswer,
    MoveKind,
    MoveStatus,
    basis,
    target_type,
)
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.decisions import worked_on
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim

_YEAR_SECONDS = 366 * 86_400


class CloseClaim(Command):
    ROLE = Role.AGENT
    DEED = "close a goal or a gap"

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        return _set_closed(draft, self.id, True, Why("closed", self.reason))


class ReopenClaim(Command):
    ROLE = Role.AGENT
    DEED = "reopen a goal or a gap"

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        return _set_closed(draft, self.id, False, Why("reopened", self.reason))


def _set_closed(draft: Draft, id: str, closed: bool, why: Why) -> Result:
    claim = worked_on(draft, id, Claim)
    if claim.type not in (GOAL, GAP):
        raise BadInput(f"{id!r} is neither a goal nor a gap. To take back another claim, use retract.")
    # Closing takes a claim out of slices, which a model must not do to what a person asked for.
    if not claim.provisional:
        draft.key.require(Role.HARNESS, f"close or reopen a {claim.type} that a harness or an owner set")
    if claim.closed is not closed:
        draft.update(claim, why, closed=closed)
        draft.stir([claim.id])
    return Result((claim.id,))


class AnswerMove(Command):
    ROLE = Role.AGENT
    DEED = "answer a move"

    move: Term
    status: MoveStatus
    seconds: Annotated[int, Field(ge=0, le=_YEAR_SECONDS)] | None = None

    def apply(self, draft: Draft) -> Result:
        name, _, id = self.move.partition(":")
        if not id or name.upper() not in MoveKind.__members__:
            raise BadInput("That is not the id of a move. One looks like `verify_premise:CLAIM_ID`.")
        kind = MoveKind[name.upper()]
        target = draft.reachable(id, target_type(kind))
        # An owner who looks at every layer answers in the target's, where its readers see the answer.
        layer = target.layer if target.layer.sees(draft.layer) else draft.layer
        if not layer.sees(target.layer):
            draft.visible(id, target_type(kind))
        draft.key.require_layer(layer)
        answer = MoveAnswer(
            id=draft.new_id(MoveAnswer),
            kind=kind,
            target=target.id,
            status=self.status,
            until=None if self.seconds is None else draft.now + timedelta(seconds=self.seconds),
            record_class=draft.key.record_class,
            basis=basis(target),
            sensitivity=target.sensitivity,
            access=target.access,
        )
        return Result(record=draft.add(answer, layer).id)
