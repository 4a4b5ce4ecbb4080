"""Snapshots that are computed in memory from another: at a past commit, or at a moment in the world."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from beliefgraph.base.vocabulary import Edge
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth import axes
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import (
    Claim,
    Conflict,
    Evidence,
    R,
    Record,
    Revision,
    Warrant,
    amended,
    at_commit,
)
from beliefgraph.truth.standing import evaluate
from beliefgraph.truth.votes import value_time
from beliefgraph.views.grounds import upstream


class Derived(Snapshot):
    """Reads through another snapshot, and converts or drops what it finds."""

    is_plain = False

    def __init__(self, base: Snapshot, seq: int, time: datetime) -> None:
        super().__init__(base.database, base.namespace, seq, time=time)
        self.base = base

    def _convert(self, records: Collection[Record]) -> list[Record]:
        raise NotImplementedError

    def get(self, ids: Iterable[str], kind: type[R]) -> dict[str, R]:
        converted: list[Any] = self._convert(self.base.get(ids, kind).values())
        return {record.id: record for record in converted}

    def _convert_all(self, found: Mapping[str, list[Record]]) -> dict[str, list[Record]]:
        converted = {r.id: r for r in self._convert([record for group in found.values() for record in group])}
        return {id: [converted[r.id] for r in group if r.id in converted] for id, group in found.items()}

    def pointing_at(
        self, ids: Collection[str], edges: tuple[Edge, ...], limit: int = UNLIMITED
    ) -> dict[str, list[Record]]:
        return self._convert_all(self.base.pointing_at(ids, edges, limit))

    def grounds(self, ids: Collection[str]) -> dict[str, list[Record]]:
        return self._convert_all(self.base.grounds(ids))

    def uses(self, ids: Collection[str], limit: int = UNLIMITED) -> dict[str, list[Record]]:
        return self._convert_all(self.base.uses(ids, limit))


class Rewound(Derived):
    """An earlier commit, from revisions already loaded: many moments then cost no more queries than one.

    A record that was erased since has no content here, and yet counts as it did then.
    """

    def __init__(
        self, base: Snapshot, history: Mapping[str, list[Revision]], seq: int, time: datetime
    ) -> None:
        super().__init__(base, seq, time)
        self._history = history

    def _convert(self, records: Collection[Record]) -> list[Record]:
        converted = []
        for record in records:
            if record.seq <= self.seq:
                revisions = self._history.get(record.id, [])
                known = bisect_right(revisions, self.seq, key=lambda revision: revision.seq)
                converted.append(at_commit(record, revisions[known - 1].state if known else {}, self.seq))
        return converted


class ValidAt(Derived):
    """What is believed to have been true at a time: the program run on the sightings observed by then."""

    def __init__(self, base: Snapshot, time: datetime) -> None:
        super().__init__(base, base.seq, time)
        self._recomputed: dict[str, Record] = {}

    def at(self, seq: int) -> Snapshot:
        return ValidAt(self.base.at(seq), self.time)

    def keep(self, record: Record) -> Record:
        return self.base.keep(record)

    def _observed(self, records: Collection[Record]) -> list[Record]:
        cited = self.base.get(
            (r.evidence for r in records if isinstance(r, Warrant) and r.evidence), Evidence
        )
        sightings = (cited.get(r.evidence or "") if isinstance(r, Warrant) else r for r in records)
        return [
            record
            for record, sighting in zip(records, sightings, strict=True)
            if not isinstance(sighting, Evidence)
            or (sighting.valid_from or value_time(sighting)) <= self.time
        ]

    def _convert(self, records: Collection[Record]) -> list[Record]:
        unknown = [record for record in records if record.id not in self._recomputed]
        claim_ids = [record.id for record in unknown if isinstance(record, Claim)]
        claim_ids += (
            member for record in unknown if isinstance(record, Conflict) for member in record.members
        )
        if claim_ids:
            records_then = self._observed(upstream(self.base, claim_ids).values())
            self._recomputed |= recomputed(records_then, self.time)
        return [self._recomputed.get(record.id, record) for record in self._observed(records)]


def recomputed(records: Collection[Record], time: datetime) -> dict[str, Record]:
    """The claims and conflicts among `records`, standing on those records alone, with decay at `time`."""
    network = Network(records, time)
    evaluation = evaluate(network, network.claims, time)
    found: dict[str, Record] = {}
    for record in records:
        if isinstance(record, Conflict):
            found[record.id] = amended(record, **evaluation.state_of(record))
        elif isinstance(record, Claim):
            claim = found[record.id] = amended(record, **evaluation.standings[record.id]._asdict())
            claim.lifecycle, claim.tier = axes.lifecycle(claim, claim), axes.tier(claim)
    return found
