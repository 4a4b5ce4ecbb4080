"""Quarantining and releasing a source."""

from typing import ClassVar

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.identity import PERSON, source_id
from beliefgraph.base.inputs import Note, Sought
from beliefgraph.base.masking import mask
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Role
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.support import source_named
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Conflict, Evidence, Record, Source

_YIELDS = (Edge.FROM, Edge.COPIED_FROM)


def stored_name(draft: Draft, name: str) -> str:
    return name if draft.get(source_id(name), Source) else mask(name)


class SourceCommand(Command):
    ANY_SIZE: ClassVar[bool] = True

    source: Sought

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([source_id(self.source)])

    def name(self, draft: Draft) -> str:
        return stored_name(draft, self.source)

    def known_source(self, draft: Draft) -> Source:
        """A key knows of a source through what came from it, as in reads."""
        source = draft.get(source_id(self.name(draft)), Source)
        yielded = draft.pointing_at([source.id], [Edge.FROM], Record) if source else []
        if source is None or (yielded and not any(map(draft.sees, yielded))):
            raise NotFound(f"Nothing has come from the source {self.source!r}. Check its exact name.")
        return source


def stir_claims_of(draft: Draft, source: Source) -> None:
    """Has everything that the source speaks on recomputed, through the sightings that repeat it too."""
    for record in draft.pointing_at([source.id], _YIELDS, Record):
        if isinstance(record, Evidence):
            draft.stir([record.claim], source.id)
        elif isinstance(record, Conflict):
            draft.stir(record.bound, source.id)


def with_copies(draft: Draft, source: Source) -> list[Source]:
    """The source and its declared copies at any remove, each after its original."""
    found, frontier = [source], {source.id}
    while frontier:
        copies = [copy for copy in draft.pointing_at(frontier, _YIELDS, Source) if copy.copy_of in frontier]
        found += copies
        frontier = {copy.id for copy in copies}
    return found


def follow(draft: Draft, copy: Source) -> None:
    """Gives a source the lineage and the quarantine of its original, or of none."""
    original = draft.get(copy.copy_of, Source) if copy.copy_of else None
    is_own = copy.quarantined and not copy.quarantined_with
    is_taken = original is not None and original.quarantined
    # A person's name may have to be erased, and so isn't handed on.
    voice = original and (
        original.voice or (original.id if original.name.startswith(PERSON) else original.name)
    )
    state = {
        "origin": original and (original.origin or original.id),
        "voice": voice,
        "quarantined": is_own or is_taken,
        "quarantined_with": is_taken and not is_own,
    }
    if any(getattr(copy, name) != value for name, value in state.items()):
        draft.update(copy, Why("its original changed", cause=copy.copy_of), **state)


def hand_down(draft: Draft, source: Source) -> None:
    """Carries a change of a source to its copies, and to everything that any of them speaks on."""
    for member in with_copies(draft, source):
        if member is not source:
            follow(draft, member)
        stir_claims_of(draft, member)


class QuarantineSource(SourceCommand):
    """A source may be quarantined before anything comes from it."""

    ROLE = Role.HARNESS
    DEED = "quarantine a source"

    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        source = source_named(draft, self.name(draft))
        if not source.quarantined or source.quarantined_with:
            draft.update(source, Why("quarantined", self.reason), quarantined=True, quarantined_with=False)
            hand_down(draft, source)
        return Result(record=source.id)


class ReleaseSource(SourceCommand):
    ROLE = Role.OWNER
    DEED = "release a source"

    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        source = self.known_source(draft)
        if source.quarantined_with:
            raise BadInput(
                f"{self.source!r} is in quarantine as a copy. Release its original, or use withdrawCopy."
            )
        if source.quarantined:
            draft.update(source, Why("released", self.reason), quarantined=False)
            follow(draft, source)
            hand_down(draft, source)
        return Result(record=source.id)
