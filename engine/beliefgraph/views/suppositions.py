"""The world as it would be under some assumptions, and what differs between two such worlds."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic

from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded, NotFound
from beliefgraph.base.identity import source_id
from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.commit import Commit
from beliefgraph.kernel.draft import GROUNDS, Draft, Head, Stored
from beliefgraph.kernel.supposing import SUPPOSER, Assuming, suppose
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.corrected import Corrected
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.unlocked import Latest, Past
from beliefgraph.truth.records import Action, Claim, Decision, R, Record, Revision, Source
from beliefgraph.views.moments import Derived, ValidAt
from beliefgraph.views.reader import Reader
from beliefgraph.views.verdicts import reasons

_COMPARED: dict[type[Record], tuple[str, ...]] = {
    Claim: ("truth", "disputed", "freshness", "outdated"),
    Decision: ("undermined",),
    Action: ("verdict",),
}


class Supposed(Derived):
    """Another snapshot, with a draft laid over it."""

    def __init__(self, base: Snapshot, draft: Draft) -> None:
        super().__init__(base, base.seq, base.time)
        created = list(draft.created.values())
        updated = [(before, draft.records[id]) for id, before in draft.originals.items()]
        linked = [arrow for record in created for arrow in record.edges()]
        self.drafted = draft.records
        self.overlay(draft.records, Commit(created=created, updated=updated, linked=linked))

    @property
    def number(self) -> int:
        return self.seq + 1

    def keep(self, record: Record) -> Record:
        return self.drafted.get(record.id) or self.base.keep(record)

    def _convert(self, records: Collection[Record]) -> list[Record]:
        return [self.drafted.get(record.id, record) for record in records]

    def get(self, ids: Iterable[str], kind: type[R]) -> dict[str, R]:
        ids, drafted = list(ids), self.drafted
        stored = self.base.get((id for id in ids if id not in drafted), kind)
        return {id: found for id in ids if isinstance(found := drafted.get(id) or stored.get(id), kind)}

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        found: list[Any] = self._convert(self.base.find(kind, field, values))
        return found

    def _with_new(
        self, found: Mapping[str, list[Record]], edges: tuple[Edge, ...]
    ) -> dict[str, list[Record]]:
        return {id: [*records, *self.drafted_at(id, edges)] for id, records in found.items()}

    def pointing_at(
        self, ids: Collection[str], edges: tuple[Edge, ...], limit: int = UNLIMITED
    ) -> dict[str, list[Record]]:
        return self._with_new(super().pointing_at(ids, edges, limit), edges)

    def grounds(self, ids: Collection[str]) -> dict[str, list[Record]]:
        return self._with_new(super().grounds(ids), GROUNDS)

    def history(self, ids: Collection[str], latest: int = UNLIMITED) -> dict[str, list[Revision]]:
        return self.base.history(ids, latest)


def supposing(reader: Reader, assuming: Assuming | None) -> Reader:
    """The reader's view of the world in which the assumptions are so."""
    if not assuming:
        return reader
    assuming, snapshot = _within_sight(reader, assuming), reader.snapshot
    if isinstance(snapshot, ValidAt):
        base = snapshot.base
        draft = _drafted(base, assuming, snapshot.time, whole=True)
        return reader.over(ValidAt(Supposed(base, draft), snapshot.time))
    # Later than any real sighting can be.
    seen_at = snapshot.time + limits.CLOCK_SKEW + timedelta(seconds=1)
    world = reader.over(Supposed(snapshot, _drafted(snapshot, assuming, seen_at)))
    world.catalogue = Corrected(reader.catalogue, world.snapshot, reader.sight)
    return world


def _within_sight(reader: Reader, assuming: Assuming) -> Assuming:
    """Refuses what the key doesn't see, since a mistyped name would read as "nothing depends on it"."""
    claim_ids = (*assuming.holds, *assuming.fails)
    reader.snapshot.get(claim_ids, Claim)
    for id in claim_ids:
        reader.require(id, Claim)
    given = assuming.without_sources
    if not given:
        return assuming
    sources = reader.catalogue.page(Selection(Source, ids=[*given, *map(source_id, given)]), UNLIMITED)
    names = {name: source.name for source in sources for name in (source.id, source.name)}
    for name in given:
        if name not in names:
            raise NotFound(f"Nothing in this scope has come from the source {name!r}. Check its exact name.")
    return assuming.model_copy(update={"without_sources": tuple(names[name] for name in given)})


def _drafted(snapshot: Snapshot, assuming: Assuming, seen_at: datetime, *, whole: bool = False) -> Draft:
    """With `whole`, the draft has the full cone even if nothing in it changes at the snapshot's time."""

    def over(stored: Stored) -> Draft:
        draft = Draft(stored, Head(snapshot.seq, f"supposed {snapshot.seq}"), SUPPOSER, SPACE, snapshot.time)
        try:
            suppose(draft, assuming, seen_at)
            if whole:
                draft.cone(list(draft.stirred), limits.CASCADE)
        except LimitExceeded:
            raise LimitExceeded(
                f"The supposition reaches more than {limits.CASCADE:,} claims, conflicts and decisions. "
                "Assume less, or make a dry run of the write."
            ) from None
        return draft

    if snapshot.live:
        try:
            draft = over(Latest(snapshot))
        except Exception:
            # Half of a later commit may make no sense at all.
            if snapshot.is_latest():
                raise
        else:
            if snapshot.is_latest():
                return draft
    draft = over(past := Past(snapshot))
    for id in past.erased_later & draft.records.keys():
        draft.records[id].erased = draft.originals.get(id, draft.records[id]).erased = True
    return draft


@dataclass(frozen=True)
class Divergence(Generic[R]):
    a: R
    b: R
    fields: list[str]


@dataclass(frozen=True)
class Comparison:
    a: Reader
    b: Reader

    def of(self, kind: type[R]) -> list[Divergence[R]]:
        """In the order of their creation."""
        ids: set[str] = set()
        for one, other in ((self.a.snapshot, self.b.snapshot), (self.b.snapshot, self.a.snapshot)):
            if isinstance(one, ValidAt) and isinstance(one.base, Supposed):
                ids.update(record.id for record in one.base.drafted.values() if isinstance(record, kind))
            # What one supposition didn't reach is as the other found it, so it needn't be read again.
            ids.update(other.keep(was).id for was, _ in one.commit.updated if isinstance(was, kind))
        first, second = self.a.get(ids, kind), self.b.get(ids, kind)
        found = [
            Divergence(a, b, [name for name in _COMPARED[kind] if getattr(a, name) != getattr(b, name)])
            for a in sorted(first.values(), key=lambda record: record.position)
            for b in [second[a.id]]
        ]
        if kind is Action:
            self._compare_reasons(found)  # type: ignore[arg-type]
        return [divergence for divergence in found if divergence.fields]

    def _compare_reasons(self, found: list[Divergence[Action]]) -> None:
        """In words, since the grounds themselves may differ only in what the key can't see."""
        unlike = [each for each in found if each.a.grounds != each.b.grounds]
        a, b = reasons(self.a, [each.a for each in unlike]), reasons(self.b, [each.b for each in unlike])
        for each in unlike:
            if a[each.a.id] != b[each.a.id]:
                each.fields.append("reasons")
