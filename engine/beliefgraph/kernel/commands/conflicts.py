"""Recording and resolving conflicts. The engine never picks the loser itself."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Name, Note
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ConflictKind, Edge, RecordClass, Role, highest
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.retraction import dismiss, require_own, retract, withdraw
from beliefgraph.kernel.commands.testimony import LOST
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim, Conflict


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
    for other in draft.pointing_at(bound[:1], [Edge.INVOLVES], Conflict):
        if (
            not other.withdrawn
            and (other.kind, other.record_class, set(other.members)) == (kind, record_class, set(ids))
            and all(value in (None, getattr(other, name)) for name, value in fields.items())
        ):
            return other
    conflict = Conflict(
        id=draft.new_id(Conflict),
        kind=kind,
        record_class=record_class,
        members=ids,
        bound=bound,
        sensitivity=highest(*(member.sensitivity for member in members)),
        access=highest(*(member.access for member in members)),
        **fields,
    )
    draft.add(conflict)
    draft.stir(bound, conflict.id)
    return conflict


class DismissConflict(Command):
    ROLE = Role.AGENT
    DEED = "rule on a suspected conflict"

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        suspicion = self._suspicion(draft)
        dismiss(draft, suspicion)
        withdraw(draft, [suspicion], self.reason)
        return Result(suspicion.members, suspicion.id)

    def _suspicion(self, draft: Draft) -> Conflict:
        conflict = draft.own(self.id, Conflict)
        if conflict.kind is not ConflictKind.SUSPECTED:
            raise BadInput(
                f"The conflict {self.id!r} is not a suspected one. Use withdraw or resolveConflict."
            )
        require_own(draft, [conflict], "rule on what another key's observation raised")
        return conflict


class ConfirmConflict(DismissConflict):
    later_wins: bool = False

    def apply(self, draft: Draft) -> Result:
        suspicion = self._suspicion(draft)
        if suspicion.withdrawn:
            raise BadInput(f"The conflict {self.id!r} is no longer suspected. Use recordConflict.")
        withdraw(draft, [suspicion], self.reason)
        kind = ConflictKind.RIVAL_VALUES if self.later_wins else ConflictKind.RECORDED
        members = draft.all(suspicion.members, Claim)
        conflict = record_conflict(draft, members, kind, draft.key.record_class, description=self.reason)
        return Result(suspicion.members, conflict.id)


class ResolveConflict(Command):
    ROLE = Role.OWNER
    DEED = "resolve a conflict"
    ANY_SIZE = True

    id: Name
    loser: Name
    reason: Note | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([self.id, self.loser])

    def apply(self, draft: Draft) -> Result:
        conflict = draft.reachable(self.id, Conflict)
        if conflict.withdrawn:
            raise BadInput(f"The conflict {self.id!r} is no longer in force. To drop a claim, use retract.")
        if self.loser not in conflict.members:
            raise BadInput(f"{self.loser!r} is not a member of the conflict {self.id!r}. Name one that is.")
        retract(draft, draft.own(self.loser, Claim), Why(LOST, self.reason, conflict.id))
        return Result((self.loser,), conflict.id)
