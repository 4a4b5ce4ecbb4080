"""A loaded part of the graph, arranged for the truth program."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from beliefgraph.base.vocabulary import ConflictKind, Quality
from beliefgraph.truth.lineage import in_voices
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Source, Warrant, amended
from beliefgraph.truth.trust import Calibration, Trust, weighed_by


def named_by(records: Iterable[Record]) -> Iterable[str]:
    """The claims, sources and trust that the truth program reads through these records."""
    for record in records:
        if isinstance(record, Warrant):
            yield from record.requires
            yield from record.unless
            yield from weighed_by(None, record.author)
        elif isinstance(record, Evidence):
            yield record.source_id
            yield from record.copied_from
            yield from weighed_by(record.source_id, record.author)
        elif isinstance(record, Conflict):
            yield from record.members
            if record.source_id:
                yield record.source_id


def in_force(record: Record) -> bool:
    # An erased warrant keeps its force.
    gone = isinstance(record, Evidence) and (record.erased or record.set_aside)
    return not (gone or getattr(record, "withdrawn", False))


class Network:
    """Withdrawn and quarantined records are left out here, so that no rule has to think of them.

    So is evidence whose period hasn't begun. The rest has the group that it counts in, and its time.
    """

    def __init__(self, records: Iterable[Record], now: datetime) -> None:
        self.claims: dict[str, Claim] = {}
        self.sources: dict[str, Source] = {}
        self.trusts: dict[str, Trust] = {}
        self.overconfident: frozenset[str] = frozenset()
        self.conflicts: dict[str, Conflict] = {}
        self.evidence: defaultdict[str, list[Evidence]] = defaultdict(list)
        # When a claim's next period begins.
        self.pending: dict[str, datetime] = {}
        # Only warrants that derive: one that cites evidence adds nothing to that evidence.
        self.warrants: defaultdict[str, list[Warrant]] = defaultdict(list)
        # The conflicts that add rules, by the claims that they bind.
        self.binding: defaultdict[str, list[Conflict]] = defaultdict(list)
        self.doubting: defaultdict[str, list[Conflict]] = defaultdict(list)

        rest = []
        for record in records:
            if isinstance(record, Claim):
                self.claims[record.id] = record
            elif isinstance(record, Source):
                self.sources[record.id] = record
            elif isinstance(record, Trust):
                self.trusts[record.id] = record
            elif isinstance(record, Calibration):
                self.overconfident = frozenset(record.overconfident)
            else:
                rest.append(record)
        for record in rest:
            if isinstance(record, Warrant):
                if record.evidence is None and self._has_force(record):
                    self.warrants[record.claim].append(record)
            elif isinstance(record, Evidence):
                if self._has_force(record) and not self._quarantined(record.source_id):
                    self._add_evidence(record, now)
            elif isinstance(record, Conflict):
                self._add_conflict(record)
        has_copies = any(source.origin for source in self.sources.values())
        for claim_id, evidence in self.evidence.items() if has_copies else ():
            self.evidence[claim_id] = in_voices(evidence, self.sources)

    def _add_evidence(self, piece: Evidence, now: datetime) -> None:
        if piece.copied_from and any(map(self._quarantined, piece.copied_from)):
            return
        if begins := piece.valid_from:
            if now < begins:
                self.pending[piece.claim] = min(begins, self.pending.get(piece.claim, begins))
                return
            piece = amended(piece, observed_at=begins, sighted_at=piece.observed_at)
        if piece.regrouped:
            piece = amended(piece, group=piece.regrouped, regrouped=None)
        self.evidence[piece.claim].append(piece)

    def _has_force(self, record: Evidence | Warrant) -> bool:
        claim = self.claims.get(record.claim)
        return in_force(record) and not (
            claim is None or claim.left_out or record.quality is Quality.SYNTHETIC
        )

    def _quarantined(self, source_id: str | None) -> bool:
        return source_id in self.sources and self.sources[source_id].quarantined

    def _add_conflict(self, conflict: Conflict) -> None:
        if conflict.withdrawn or self._quarantined(conflict.source_id):
            return
        self.conflicts[conflict.id] = conflict
        if conflict.advisory:
            return
        if conflict.kind in (ConflictKind.RECORDED, ConflictKind.RIVAL_VALUES):
            for member in conflict.bound:
                self.binding[member].append(conflict)
        elif conflict.kind is ConflictKind.OUTDATED:
            for member in conflict.bound:
                self.doubting[member].append(conflict)

    def recall(self, claim_ids: Iterable[str]) -> None:
        """Puts the retired ones among the claims back into their slots, so that they can be computed."""
        retired: defaultdict[str, list[str]] = defaultdict(list)
        for id in claim_ids:
            if (claim := self.claims[id]).retired and claim.slot in self.conflicts:
                retired[claim.slot].append(id)
        for slot_id, ids in retired.items():
            slot = self.conflicts[slot_id]
            members = tuple(sorted({*slot.members, *ids} & self.claims.keys(), key=self._place))
            whole = self.conflicts[slot_id] = amended(slot, members=members, bound=(*slot.bound, *ids))
            for id in whole.bound:
                self.binding[id] = [*(other for other in self.binding[id] if other.id != slot_id), whole]

    def _place(self, claim_id: str) -> int:
        return self.claims[claim_id].position

    def members(self, conflict: Conflict) -> list[Claim]:
        """A slot lists today's members, some of which a past moment doesn't have yet."""
        return [self.claims[member] for member in conflict.members if member in self.claims]

    def needs(self, claim_ids: Iterable[str]) -> dict[str, list[str]]:
        """What each claim's standing is computed from. A conflict is a hub, so members are never pairwise."""
        needs: dict[str, list[str]] = {}
        for claim_id in claim_ids:
            needed = needs[claim_id] = []
            for warrant in self.warrants.get(claim_id, ()):
                needed += warrant.requires
                needed += warrant.unless
            for conflict in self.binding.get(claim_id, ()):
                needed.append(conflict.id)
                if conflict.id not in needs:
                    needs[conflict.id] = list(conflict.members)
        return needs
