"""Saying that one source copies another, and giving old sightings a group."""

from beliefgraph.base.errors import BadInput, Conflict, NotFound
from beliefgraph.base.identity import source_id
from beliefgraph.base.inputs import Name, Note, Sought, Term
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Role
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.sources import SourceCommand, follow, hand_down, stored_name
from beliefgraph.kernel.commands.support import regroup, source_named
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Evidence, Source


class DeclareCopy(SourceCommand):
    """Either source may be named before anything has come from it."""

    ROLE = Role.HARNESS
    DEED = "declare a copy"

    of: Sought
    reason: Note | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([source_id(self.source), source_id(self.of)])

    def apply(self, draft: Draft) -> Result:
        copy, original = (source_named(draft, stored_name(draft, name)) for name in (self.source, self.of))
        if copy.copy_of == original.id:
            return Result(record=original.id)
        if copy.copy_of is not None:
            raise Conflict(
                f"{self.source!r} is already declared a copy of another source. Use withdrawCopy first."
            )
        ancestor: Source | None = original
        while ancestor is not None:
            if ancestor is copy:
                raise BadInput(
                    f"{self.source!r} would be a copy of itself. Name the source that came first in `of`."
                )
            ancestor = draft.get(ancestor.copy_of, Source) if ancestor.copy_of else None
        ever = tuple(dict.fromkeys((*copy.ever_copied, original.id)))
        draft.update(
            copy, Why("declared a copy", self.reason, original.id), copy_of=original.id, ever_copied=ever
        )
        follow(draft, copy)
        hand_down(draft, copy)
        return Result(record=original.id)


class WithdrawCopy(SourceCommand):
    ROLE = Role.HARNESS
    DEED = "withdraw the declaration of a copy"

    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        copy = self.known_source(draft)
        if copy.copy_of is None:
            if not copy.ever_copied:
                raise NotFound(f"{self.source!r} was never declared a copy. Name the copy, not its original.")
            return Result(record=copy.id)
        if copy.quarantined_with:
            draft.key.require(Role.OWNER, "free a copy from its original's quarantine")
        draft.update(copy, Why("no longer a copy", self.reason), copy_of=None)
        follow(draft, copy)
        hand_down(draft, copy)
        return Result(record=copy.id)


class SetGroup(Command):
    ROLE = Role.HARNESS
    DEED = "give a sighting a group"

    id: Name
    group: Term
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        piece = draft.own(self.id, Evidence)
        regroup(draft, piece.claim, piece.counts_in, self.group, self.reason)
        return Result((piece.claim,), piece.id)
