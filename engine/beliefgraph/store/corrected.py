"""Lists, counts and searches of a world that differs from a stored commit in a few records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from beliefgraph.base.vocabulary import Edge, Retrieval, Tier
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import Catalogue, Neighbour, Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.records import Claim, R, Record, defaults


def _matches(selection: Selection[Any], record: Record) -> bool:
    return isinstance(record, selection.kind) and all(
        getattr(record, name) in values for name, values in selection.conditions.items()
    )


class Corrected(Catalogue):
    """Asks `stored`, and corrects its answers by the commit that is laid over the snapshot."""

    def __init__(self, stored: Catalogue, snapshot: Snapshot, sight: Sight) -> None:
        super().__init__(snapshot, sight)
        self._stored = stored
        self._changes = snapshot.commit.updated

    def _current(self, records: Iterable[Record]) -> list[Any]:
        return [self._snapshot.keep(record) for record in records]

    def _moving(self, selection: Selection[R], *, into: bool) -> Selection[R]:
        """Those that the changes move into the selection, or out of it, whatever their state."""
        named = None if selection.ids is None else set(selection.ids)
        ids = [
            after.id
            for before, after in self._changes
            if (named is None or after.id in named)
            and (_matches(selection, after), _matches(selection, before)) == (into, not into)
            and self._sight.sees(after, by_id=named is not None)
        ]
        state = defaults(selection.kind, "state")
        fixed = {name: values for name, values in selection.conditions.items() if name not in state}
        return replace(selection, where=fixed, ids=ids)

    def page(
        self, selection: Selection[R], limit: int, after: int | None = None, *, newest_first: bool = False
    ) -> list[R]:
        entering, leaving = self._moving(selection, into=True), self._moving(selection, into=False)
        room = min(limit + len(leaving.ids or ()), UNLIMITED)
        found = self._current(self._stored.page(selection, room, after, newest_first=newest_first))
        if entering.ids:
            found += self._current(self._stored.page(entering, limit, after, newest_first=newest_first))
        found.sort(key=lambda record: record.position, reverse=newest_first)
        return [record for record in found if _matches(selection, record)][:limit]

    def count(self, selection: Selection[R]) -> int:
        moving = (self._moving(selection, into=into) for into in (True, False))
        entering, leaving = (self._stored.count(some) if some.ids else 0 for some in moving)
        return self._stored.count(selection) + entering - leaving

    def search(
        self, selection: Selection[Claim], texts: Sequence[str], limit: int, phrases: Sequence[str] = ()
    ) -> list[Claim]:
        entering, leaving = self._moving(selection, into=True), self._moving(selection, into=False)
        found = self._stored.search(selection, texts, limit + len(leaving.ids or ()), phrases)
        if entering.ids:
            found += self._stored.search(entering, texts, limit, phrases)
        return [claim for claim in self._current(found) if _matches(selection, claim)]

    @cached_property
    def _reshelved(self) -> list[tuple[Any, Any]]:
        return [
            (before, after)
            for before, after in self._changes
            if hasattr(after, "tier") and after.access is Retrieval.NORMAL and self._sight.sees(after)
        ]

    def shelved(self, limits: Mapping[Tier, int], limit: int) -> list[Record]:
        was = [before.tier for before, _ in self._reshelved]
        room = {tier: most + was.count(tier) for tier, most in limits.items()}
        stored = self._stored.shelved(room, limit + sum(tier in limits for tier in was))
        found = {record.id: record for record in self._current(stored)}
        found |= {after.id: after for _, after in self._reshelved}
        newest: list[Any] = sorted(found.values(), key=lambda r: (-r.recency, -r.position))
        shelves = (
            [record for record in newest if record.tier is tier][:most] for tier, most in limits.items()
        )
        return [record for shelf in shelves for record in shelf][:limit]

    def census(self, tiers: Collection[Tier]) -> int:
        claims = (change for change in self._reshelved if isinstance(change[0], Claim))
        return self._stored.census(tiers) + sum(
            (now.tier in tiers) - (was.tier in tiers) for was, now in claims
        )

    def neighbours(
        self, ids: Collection[str], edges: Sequence[Edge], kind: type[Record], *, in_force: bool, by_id: bool
    ) -> dict[str, list[Neighbour]]:
        stored = self._stored.neighbours(ids, edges, kind, in_force=in_force, by_id=by_id)
        return self._with_drafted(stored, ids, edges, kind, in_force=in_force, by_id=by_id)
