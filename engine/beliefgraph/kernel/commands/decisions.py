"""Recording decisions, and acknowledging that one was undermined."""

from typing import Annotated, Any

from pydantic import Field

from beliefgraph.base import limits
from beliefgraph.base.errors import Conflict
from beliefgraph.base.inputs import Input, Name, Note, Text
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Role, Sensitivity, Truth, highest
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import Ids
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim, Decision, R


def repeated(draft: Draft, id: str | None, kind: type[R], fields: dict[str, Any]) -> R | None:
    """The record that a rerun step already wrote under this id. Other content under it is a CONFLICT."""
    record = draft.get(id, kind) if id else None
    if record is None or not draft.sees(record):
        return None
    if record.layer != draft.layer or any(getattr(record, name) != value for name, value in fields.items()):
        raise Conflict(f"The {kind.__name__.lower()} {id!r} exists with other content. Use a new id.")
    return record


def worked_on(draft: Draft, id: str, kind: type[R]) -> R:
    """A decision or action in the scope's layer, a wider one that the key may write, or a narrower one."""
    record = draft.reachable(id, kind)
    if not record.layer.sees(draft.layer):
        draft.visible(id, kind)
        # A reason that was given for one user would be read by all.
        if record.user != draft.layer.user:
            draft.own(id, kind)
    draft.key.require_layer(record.layer)
    return record


def level_of(draft: Draft, *levels: Sensitivity) -> Sensitivity:
    return (
        highest(*levels) if levels else min(Sensitivity.INTERNAL, draft.key.clearance, key=lambda s: s.rank)
    )


class SeenSlice(Input):
    seq: int = 0
    ids: tuple[str, ...] = ()
    omitted: int = 0


class Decide(Command):
    ROLE = Role.AGENT
    DEED = "record a decision"

    id: Name | None = None
    question: Text
    choice: Text
    rationale: Note | None = None
    options: Annotated[tuple[Text, ...], Field(max_length=limits.PAGE)] = ()
    relies_on: Ids
    # The engine's own addition, which a retry may find changed, so it is no part of the request.
    seen: Annotated[SeenSlice | None, Field(exclude=True)] = None
    # A retry may come in another trace, so it is no part of the request.
    trace_id: Annotated[str | None, Field(exclude=True)] = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([*self.relies_on, *([self.id] if self.id else ())])

    def apply(self, draft: Draft) -> Result:
        draft.key.require_layer(draft.layer)
        beliefs = [draft.visible(id, Claim) for id in dict.fromkeys(self.relies_on)]
        fields: dict[str, Any] = {
            "question": self.question,
            "choice": self.choice,
            "rationale": self.rationale,
            "options": self.options,
            "relies_on": tuple(belief.id for belief in beliefs),
        }
        seen = self.seen or SeenSlice()
        decision = repeated(draft, self.id, Decision, fields) or draft.add(
            Decision(
                id=draft.free_id(self.id, Decision),
                sensitivity=level_of(draft, *(belief.sensitivity for belief in beliefs)),
                supported_then=tuple(belief.id for belief in beliefs if belief.truth is Truth.SUPPORTED),
                trace_id=self.trace_id,
                slice_ids=seen.ids,
                slice_seq=seen.seq,
                slice_omitted=seen.omitted,
                slice_given=self.seen is not None,
                **fields,
            )
        )
        return Result(decision.relies_on, decision.id)


class AcknowledgeDecision(Command):
    """Ends the warning in slices. The decision stays undermined, and its actions stay denied."""

    ROLE = Role.AGENT
    DEED = "acknowledge a decision"

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        decision = worked_on(draft, self.id, Decision)
        if decision.actor != draft.key.id:
            draft.key.require(Role.HARNESS, "acknowledge another key's decision")
        if not decision.undermined:
            raise Conflict(f"The decision {self.id!r} is not undermined, so there is nothing to acknowledge.")
        if not decision.acknowledged:
            draft.update(decision, Why("acknowledged", self.reason), acknowledged=True, tier=None)
        return Result(record=decision.id)
