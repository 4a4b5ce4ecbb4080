"""Moving a claim on the security and retrieval axes."""

from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Name, Note
from beliefgraph.base.vocabulary import Edge, RecordClass, Retrieval, Role, Security, highest
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.draft import SUPPORT, Draft, Why
from beliefgraph.truth.axes import SHIFTS, Position
from beliefgraph.truth.records import Claim, Conflict, Evidence, Observation, Record


def _require_shift(draft: Draft, start: Position, end: Position) -> None:
    # First, so that asking for too much is refused even where the claim is already there.
    least = min((role for (_, to), role in SHIFTS.items() if to is end), key=lambda role: role.rank)
    draft.key.require(least, f"mark a claim {end}")
    if start is end:
        return
    if (start, end) not in SHIFTS:
        steps = ", ".join(to for origin, to in SHIFTS if origin is start)
        raise BadInput(f"A claim can't go from {start} straight to {end}. From there it can go to: {steps}.")
    draft.key.require(SHIFTS[start, end], f"move a claim from {start} to {end}")


class SetSecurity(Command):
    ROLE = Role.AGENT
    DEED = "flag a claim"
    ANY_SIZE = True

    id: Name
    security: Security
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        claim = draft.own(self.id, Claim)
        _require_shift(draft, claim.security, self.security)
        set_security(draft, claim, self.security, draft.key.record_class, self.reason)
        return Result((claim.id,))


def set_security(draft: Draft, claim: Claim, security: Security, by: RecordClass, reason: str | None) -> None:
    """A weak flag only marks a SUPPORTED claim as disputed. A settling one takes it out of slices."""
    flag = by if security is Security.SUSPICIOUS else None
    if security is not claim.security or (claim.flag, flag) == (RecordClass.WEAK, RecordClass.SETTLING):
        draft.update(claim, Why(f"marked {security}", reason), security=security, flag=flag)
        draft.stir([claim.id])


class SetRetrieval(Command):
    ROLE = Role.HARNESS
    DEED = "change where a claim is shown"
    ANY_SIZE = True

    id: Name
    retrieval: Retrieval
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        claim = draft.own(self.id, Claim)
        _require_shift(draft, claim.retrieval, self.retrieval)
        set_retrieval(draft, claim, self.retrieval, self.reason)
        return Result((claim.id,))


def set_retrieval(draft: Draft, claim: Claim, level: Retrieval, reason: str | None) -> None:
    if claim.retrieval is not level:
        draft.update(claim, Why(f"marked {level}", reason), retrieval=level, access=level)
        draft.stir([claim.id])
        _guard_surroundings(draft, claim)


def _guard_surroundings(draft: Draft, claim: Claim) -> None:
    """Excerpts, observations and descriptions repeat a claim's words, so they go no further than it."""
    support = draft.pointing_at([claim.id], (*SUPPORT, Edge.DESCRIBES), Record)
    for record in support:
        if getattr(record, "claim", None) == claim.id:
            draft.update(record, access=claim.access)

    ids = {record.observation for record in support if isinstance(record, Evidence) and record.observation}
    draft.pointing_at(ids, [Edge.EXTRACTED_FROM], Evidence)
    for observation in draft.all(ids, Observation):
        pieces = draft.pointing_at([observation.id], [Edge.EXTRACTED_FROM], Evidence)
        draft.update(observation, access=highest(*(piece.access for piece in pieces)))

    conflicts = draft.pointing_at([claim.id], [Edge.INVOLVES], Conflict)
    draft.fetch(member for conflict in conflicts for member in conflict.members)
    for conflict in conflicts:
        draft.update(
            conflict, access=highest(*(member.access for member in draft.all(conflict.members, Claim)))
        )
