"""Disputes as a key sees them: the sides, who speaks for each, and the way down to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ConflictKind, Reversibility, Stance
from beliefgraph.kernel.consequences import BEGUN
from beliefgraph.kernel.draft import GROUNDS
from beliefgraph.kernel.gate import has_dispute
from beliefgraph.truth.disputes import Disputes
from beliefgraph.truth.doubt import Beneath, path_to, shows_dispute
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Evidence, Record, Warrant
from beliefgraph.views.grounds import Validity, upstream
from beliefgraph.views.reader import Reader


@dataclass(frozen=True)
class Side:
    claim: Claim
    # CONTRADICTS is the side of a split vote that denies the claim.
    stance: Stance
    # Newest first.
    evidence: list[Evidence]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(piece.source for piece in self.evidence))


@dataclass(frozen=True)
class Dispute:
    conflict: Conflict
    # The ids of claims, from the belief that was asked about down to a side.
    path: tuple[str, ...]


def sides_of(reader: Reader, conflicts: Collection[Conflict]) -> dict[str, list[Side]]:
    """Each conflict's sides, less those that the key may not see. Those that hold come first."""
    claims = reader.get((id for conflict in conflicts for id in conflict.at_issue), Claim)
    rule = Disputes(Validity.of(reader.snapshot, claims).program)
    found = {}
    for conflict in conflicts:
        stances = tuple(Stance) if conflict.kind is ConflictKind.SPLIT_VOTE else (Stance.SUPPORTS,)
        sides: list[Side] = []
        for claim in (claims[id] for id in conflict.at_issue if id in claims):
            words = sorted(reader.shown(rule.current(claim.id)), key=lambda w: (w.observed_at, -w.position))
            sides += (Side(claim, s, [word for word in words[::-1] if word.stance is s]) for s in stances)
        found[conflict.id] = sorted(sides, key=lambda side: (not side.claim.holds, -side.claim.position))
    return found


def crossings(reader: Reader, layers: Collection[Layer]) -> list[Conflict]:
    """The layers' open disputes with wider claims, whoever may see them."""
    snapshot = reader.snapshot
    return [c for c in snapshot.get([c.id for c in snapshot.crossings(layers)], Conflict).values() if c.open]


def _beneath(reader: Reader, beliefs: Collection[str], layers: Collection[Layer]) -> Beneath:
    records = upstream(reader.snapshot, beliefs, rivals=False, withdrawn=False)
    return Beneath(records.values(), reader.snapshot.time, layers, beliefs)


def doubted_from_below(reader: Reader, claims: Iterable[Claim], layers: Collection[Layer]) -> set[str]:
    """The wider claims that are disputed for a reader of `layers`, though not by their own standing."""
    wider = [c for c in claims if c.holds and not c.disputed and any(not c.layer.sees(x) for x in layers)]
    if not wider or not crossings(reader, layers):
        return set()
    ids = [claim.id for claim in wider]
    return _beneath(reader, ids, layers).doubted.intersection(ids)


def beliefs_of(reader: Reader, records: Collection[Record]) -> dict[str, tuple[str, ...]]:
    """What each claim, decision or action rests on directly. For a claim, that is itself."""
    decisions = reader.snapshot.get((r.decision for r in records if isinstance(r, Action)), Decision)
    found = {}
    for record in records:
        if isinstance(record, Action):
            found[record.id] = (*decisions[record.decision].relies_on, *record.preconditions)
        else:
            found[record.id] = record.relies_on if isinstance(record, Decision) else (record.id,)
    return found


def _is_known_clear(reader: Reader, record: Record) -> bool:
    """An action's grounds tell, for as long as the gate follows it and counts disputes."""
    if not isinstance(record, Action) or record.reversibility is Reversibility.REVERSIBLE:
        return False
    written = reader.snapshot.commit.header
    is_current = record.status not in BEGUN or (
        written is not None and record.started_at == written.recorded_at
    )
    return is_current and not has_dispute(record.grounds)


def open_under(reader: Reader, records: Collection[Record]) -> dict[str, list[Dispute]]:
    """The open disputes that cast doubt on each claim, decision or action: those that the gate counts."""
    found: dict[str, list[Dispute]] = {record.id: [] for record in records}
    records = [record for record in records if not _is_known_clear(reader, record)]
    beliefs = beliefs_of(reader, records)
    claims = reader.snapshot.get((id for ids in beliefs.values() for id in ids), Claim)
    by_layers: defaultdict[tuple[Layer, ...], list[str]] = defaultdict(list)
    for record in records:
        own = record.layer.with_wider()
        by_layers[(reader.sight.layers or own) if isinstance(record, Claim) else own].append(record.id)
    crossed = {c.layer for c in crossings(reader, {layer for layers in by_layers for layer in layers})}
    for layers, ids in by_layers.items():
        is_crossed = not crossed.isdisjoint(layers)
        suspects = {b for id in ids for b in beliefs[id] if is_crossed or shows_dispute(claims[b])}
        beneath = _beneath(reader, suspects, layers)
        for id in ids:
            found[id] = [Dispute(*each) for each in beneath.under(b for b in beliefs[id] if b in suspects)]
    return found


def walk(reader: Reader, record: Record) -> dict[str, str | None]:
    """Every claim in sight that it rests on, nearest first, each with the claim that leads to it."""
    came_from: dict[str, str | None] = dict.fromkeys(
        reader.get(beliefs_of(reader, [record])[record.id], Claim)
    )
    records = upstream(reader.snapshot, came_from, rivals=False, withdrawn=False)
    premises: defaultdict[str, list[str]] = defaultdict(list)
    for warrant in records.values():
        if isinstance(warrant, Warrant) and not warrant.withdrawn:
            premises[warrant.claim] += (*warrant.requires, *warrant.unless)
    reached = list(came_from)
    for id in reached:
        for premise in premises[id]:
            if premise not in came_from and premise in records and reader.sees(records[premise]):
                came_from[premise] = id
                reached.append(premise)
    return came_from


def all_under(reader: Reader, record: Record) -> list[Dispute]:
    """Every conflict in force beneath it, open or not, and whether or not it has other support."""
    came_from = walk(reader, record)
    found: dict[str, Dispute] = {}
    for id, grounds in reader.snapshot.pointing_at(came_from, GROUNDS).items():
        for conflict in reader.shown(r for r in grounds if isinstance(r, Conflict) and not r.withdrawn):
            if conflict.id not in found:
                found[conflict.id] = Dispute(conflict, path_to(came_from, id))
    return sorted(found.values(), key=lambda dispute: dispute.conflict.position)
