"""Recording conflicts."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Name, Note
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ConflictKind, Edge, Quality, RecordClass, Role, highest
from beliefgraph.kernel.authors import author_of
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.retraction import withdraw
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.disputes import challenge
from beliefgraph.truth.records import Claim, Conflict, Evidence


class RecordConflict(Command):
    ROLE = Role.AGENT
    DEED = "record a conflict"

    claims: Annotated[tuple[Name, ...], Field(max_length=limits.CONFLICT_MEMBERS)]
    description: Note | None = None
    at_most_one: bool = False

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted(self.claims)

    def apply(self, draft: Draft) -> Result:
        members = [draft.visible(id, Claim) for id in dict.fromkeys(self.claims)]
        conflict = record_conflict(
            draft,
            members,
            ConflictKind.RECORDED,
            draft.key.record_class,
            description=self.description,
            at_most_one=self.at_most_one and len(members) > 2,
        )
        return Result(tuple(member.id for member in members), conflict.id)


def record_conflict(
    draft: Draft, members: Sequence[Claim], kind: ConflictKind, record_class: RecordClass, **fields: Any
) -> Conflict:
    """The conflict in force that says the same, or else a new one. `fields` are further fields of it."""
    ids = tuple(member.id for member in members)
    if len(set(ids)) < 2:
        raise BadInput("A conflict has two or more distinct claims. To take back one claim, use retract.")
    bound = tuple(member.id for member in members if member.layer == draft.layer)
    if not bound:
        raise BadInput(
            f"None of the claims belongs to {draft.layer}. Record a conflict in its narrowest member's layer."
        )
    alike = [
        other
        for other in draft.pointing_at(bound[:1], [Edge.INVOLVES], Conflict)
        if (other.kind, other.record_class, set(other.members)) == (kind, record_class, set(ids))
    ]
    # Each AGENT has a record of its own, or one could withdraw what another has raised too.
    author = (
        None if draft.key.has(Role.HARNESS) else author_of(draft.key, draft.layer, Quality.MODEL_INFERENCE)
    )
    for other in alike:
        if (
            not other.withdrawn
            and (other.actor == draft.key.id or not (author or other.author))
            and all(value in (None, getattr(other, name)) for name, value in fields.items())
        ):
            return other
    conflict = Conflict(
        id=draft.new_id(Conflict),
        kind=kind,
        record_class=record_class,
        members=ids,
        bound=bound,
        author=author,
        # Saying it again doesn't undo a ruling.
        ruled=tuple(sorted({key for other in alike for key in other.ruled})),
        sensitivity=highest(*(member.sensitivity for member in members)),
        access=highest(*(member.access for member in members)),
        **fields,
    )
    draft.add(conflict)
    draft.stir(bound, conflict.id)
    return conflict


def end_suspicion(draft: Draft, conflict: Conflict, reason: str | None) -> None:
    if conflict.actor != draft.key.id:
        draft.key.require(Role.APPROVER, "rule on what another key's observation raised")
    withdraw(draft, [conflict], reason)


class ConfirmConflict(Command):
    ROLE = Role.AGENT
    DEED = "confirm a suspected conflict"

    id: Name
    reason: Note | None = None
    later_wins: bool = False

    def apply(self, draft: Draft) -> Result:
        suspicion = draft.own(self.id, Conflict)
        if suspicion.kind is not ConflictKind.SUSPECTED:
            raise BadInput(
                f"The conflict {self.id!r} is not a suspected one. Use withdraw or resolveConflict."
            )
        if suspicion.withdrawn:
            raise BadInput(f"The conflict {self.id!r} is no longer suspected. Use recordConflict.")
        end_suspicion(draft, suspicion, self.reason)
        kind = ConflictKind.RIVAL_VALUES if self.later_wins else ConflictKind.RECORDED
        members = draft.all(suspicion.members, Claim)
        conflict = record_conflict(draft, members, kind, draft.key.record_class, description=self.reason)
        if self.later_wins and draft.key.has(Role.APPROVER):
            # That is itself the ruling on the earlier one's words.
            earlier = min(members, key=lambda member: member.recency)
            words = (record for record in draft.support_of([earlier]) if isinstance(record, Evidence))
            ruled = tuple(sorted({*conflict.ruled, *map(challenge, words)}))
            draft.update(conflict, Why("the later wins", self.reason), ruled=ruled, ruled_by=draft.key.id)
        return Result(suspicion.members, conflict.id)
