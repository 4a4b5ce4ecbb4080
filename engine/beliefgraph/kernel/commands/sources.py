"""Quarantining and releasing a source."""

from typing import ClassVar

from beliefgraph.base.errors import NotFound
from beliefgraph.base.identity import source_id
from beliefgraph.base.inputs import Note, Sought
from beliefgraph.base.masking import mask
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Role
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.support import source_named
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Conflict, Evidence, Record, Source


class SourceCommand(Command):
    ANY_SIZE: ClassVar[bool] = True

    source: Sought

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([source_id(self.source)])

    def name(self, draft: Draft) -> str:
        return self.source if draft.get(source_id(self.source), Source) else mask(self.source)

    def known_source(self, draft: Draft) -> Source:
        """A key knows of a source through what came from it, as in reads."""
        source = draft.get(source_id(self.name(draft)), Source)
        yielded = draft.pointing_at([source.id], [Edge.FROM], Record) if source else []
        if source is None or (yielded and not any(map(draft.sees, yielded))):
            raise NotFound(f"Nothing has come from the source {self.source!r}. Check its exact name.")
        return source


def stir_claims_of(draft: Draft, source: Source) -> None:
    """Has everything that the source speaks on recomputed."""
    for record in draft.pointing_at([source.id], [Edge.FROM], Record):
        if isinstance(record, Evidence):
            draft.stir([record.claim], source.id)
        elif isinstance(record, Conflict):
            draft.stir(record.bound, source.id)


class QuarantineSource(SourceCommand):
    """A source may be quarantined before anything comes from it."""

    ROLE = Role.HARNESS
    DEED = "quarantine a source"

    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        source = source_named(draft, self.name(draft))
        if not source.quarantined:
            draft.update(source, Why("quarantined", self.reason), quarantined=True)
            stir_claims_of(draft, source)
        return Result(record=source.id)


class ReleaseSource(SourceCommand):
    ROLE = Role.OWNER
    DEED = "release a source"

    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        source = self.known_source(draft)
        if source.quarantined:
            draft.update(source, Why("released", self.reason), quarantined=False)
            stir_claims_of(draft, source)
        return Result(record=source.id)
