"""An action's life: proposed, perhaps approved or rejected, started, finished."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from beliefgraph.base.errors import BadInput, Conflict, Forbidden
from beliefgraph.base.inputs import Moment, Name, Note, Text
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    Edge,
    OutcomeResult,
    Reversibility,
    Role,
    Verdict,
    highest,
)
from beliefgraph.kernel import gate
from beliefgraph.kernel.arguments import Arguments
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import Ids
from beliefgraph.kernel.commands.decisions import repeated, worked_on
from beliefgraph.kernel.consequences import BEGUN, regate
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth import records
from beliefgraph.truth.records import Action, Claim, Decision, Outcome


class ProposeAction(Command):
    ROLE = Role.AGENT
    DEED = "propose an action"

    id: Name | None = None
    intent: Text
    arguments: Arguments | None = None
    tool: Name | None = None
    decision: Name
    reversibility: Reversibility
    blast_radius: BlastRadius | None = None
    preconditions: Ids = ()
    deadline: Moment | None = None
    # A retry may come in another trace, so it is no part of the request.
    trace_id: Annotated[str | None, Field(exclude=True)] = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([self.decision, *self.preconditions, *([self.id] if self.id else ())])

    def apply(self, draft: Draft) -> Result:
        draft.key.require_layer(draft.layer)
        decision = draft.visible(self.decision, Decision)
        needed = [draft.visible(id, Claim) for id in dict.fromkeys(self.preconditions)]
        fields: dict[str, Any] = {
            "intent": self.intent,
            "arguments": self.arguments,
            "tool": self.tool,
            "decision": decision.id,
            "stated_reversibility": self.reversibility,
            "blast_radius": self.blast_radius,
            "preconditions": tuple(claim.id for claim in needed),
            "deadline": self.deadline,
        }
        action = repeated(draft, self.id, Action, fields)
        if action is None:
            _require_future(draft, self.deadline, "deadline")
            sensitivity = highest(decision.sensitivity, *(claim.sensitivity for claim in needed))
            action = Action(id=draft.free_id(self.id, Action), sensitivity=sensitivity, **fields)
            action.trace_id = self.trace_id
            action.by_agent = not draft.key.has(Role.HARNESS)
            draft.add(action, cause=decision.id)
            advance(draft, action, ActionStatus.PROPOSED, Why("created"))
        return Result(record=action.id)


def advance(draft: Draft, action: Action, status: ActionStatus, why: Why, **changes: Any) -> None:
    draft.update(action, why, status=status, **changes)
    waiting = status in (ActionStatus.PROPOSED, ActionStatus.APPROVED)
    action.due_at = (
        min(filter(None, (action.deadline, action.approved_until)), default=None) if waiting else None
    )
    # The decision's cone holds the action, and the decision's warning depends on its actions.
    draft.stir([action.decision])


def _require_future(draft: Draft, moment: datetime | None, name: str) -> None:
    if moment is not None and moment <= draft.now:
        raise BadInput(f"The {name} {moment.isoformat()} has already passed. Give a later time, or none.")


def _not_begun(draft: Draft, id: str, deed: str) -> Action:
    action = worked_on(draft, id, Action)
    if action.status in BEGUN:
        raise Conflict(f"The action {id!r} has already started and can't be {deed}. Propose a new one.")
    return action


class ApproveAction(Command):
    ROLE = Role.APPROVER
    DEED = "approve an action"

    id: Name
    until: Moment | None = None
    seen_seq: Annotated[int, Field(ge=0)] | None = None
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        action = _not_begun(draft, self.id, "approved")
        if action.status is ActionStatus.REJECTED:
            raise Conflict(f"The action {self.id!r} was rejected, or missed its deadline. Propose a new one.")
        _require_future(draft, self.until, "end of the approval")
        regate(draft, action)
        grounds = [gate.Objection.parse(ground) for ground in action.grounds]
        self._require_seen(draft, action, grounds)
        covered = gate.cover(grounds)
        is_same = (action.status, action.approved_until) == (ActionStatus.APPROVED, self.until)
        if not is_same or not set(covered) <= set(action.covered):
            changes = {"reviewed_by": draft.key.id, "approved_until": self.until, "covered": covered}
            advance(draft, action, ActionStatus.APPROVED, Why("approved", self.reason), **changes)
        return Result(record=action.id)

    def _require_seen(self, draft: Draft, action: Action, grounds: list[gate.Objection]) -> None:
        if self.seen_seq is not None and self.seen_seq > draft.head.seq:
            raise BadInput(f"There is no commit {self.seen_seq} yet: the namespace is at {draft.head.seq}.")
        for ground, since in zip(grounds, action.arisen, strict=False):
            if (
                self.seen_seq is not None
                and since > self.seen_seq
                and ground.ground.verdict is not Verdict.ALLOW
            ):
                raise Conflict(
                    f"The action {self.id!r} has had a new ground since commit {self.seen_seq}. Nothing was "
                    "approved. Read its reasons again, then approve with the new seenSeq."
                )
        disputes = draft.all([ground.conflict for ground in grounds if ground.conflict], records.Conflict)
        sides = draft.all([side for dispute in disputes for side in dispute.at_issue], Claim)
        if not all(map(draft.sees, sides)):
            raise Forbidden(
                f"The action {self.id!r} is held by a dispute with a side that this key can't see, and an "
                "approval covers only what its approver saw. Use a key with more clearance."
            )


class RejectAction(Command):
    ROLE = Role.APPROVER
    DEED = "reject an action"

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        action = _not_begun(draft, self.id, "rejected")
        if action.status is not ActionStatus.REJECTED:
            why = Why("rejected", self.reason)
            advance(draft, action, ActionStatus.REJECTED, why, reviewed_by=draft.key.id, approved_until=None)
        return Result(record=action.id)


class StartAction(Command):
    ROLE = Role.AGENT
    DEED = "start an action"

    id: Name
    arguments: Arguments | None = None

    def apply(self, draft: Draft) -> Result:
        action = _not_begun(draft, self.id, "started again")
        if self.arguments not in (None, action.arguments):
            raise Conflict(
                f"The action {self.id!r} was proposed with other arguments, and its verdict is for those. "
                "Propose a new action."
            )
        regate(draft, action)
        if action.verdict is Verdict.ALLOW:
            advance(draft, action, ActionStatus.STARTED, Why("started"), started_at=draft.now)
        return Result(record=action.id)


class RecordOutcome(Command):
    ROLE = Role.HARNESS
    DEED = "record an outcome"

    action: Name
    result: OutcomeResult
    detail: Note | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([self.action])

    def apply(self, draft: Draft) -> Result:
        action = worked_on(draft, self.action, Action)
        if action.status not in BEGUN:
            raise Conflict(f"The action {action.id!r} hasn't started. Call startAction first.")
        if action.result is self.result:
            earlier = draft.pointing_at([action.id], [Edge.RESULT_OF], Outcome)
            if self.detail in (None, earlier[-1].detail):
                return Result(record=action.id)
        if action.result is self.result or action.result not in (None, OutcomeResult.UNKNOWN):
            raise Conflict(
                f"The action {action.id!r} already has the outcome {action.result}. Only UNKNOWN gives way, "
                "and only to another result. To add what happened, observe it as the action's effect."
            )
        outcome = Outcome(
            id=draft.new_id(Outcome),
            action=action.id,
            result=self.result,
            detail=self.detail,
            sensitivity=action.sensitivity,
        )
        draft.add(outcome, action.layer)
        advance(draft, action, ActionStatus.FINISHED, Why("finished", cause=outcome.id), result=self.result)
        return Result(record=action.id)
