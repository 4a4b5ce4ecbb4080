"""Loads what claims rest on, and judges their evidence and warrants at a snapshot."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.identity import RESERVED_ID
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.logic import TRUE
from beliefgraph.truth.network import Network, named_by
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Slot, Warrant
from beliefgraph.truth.votes import H, Level


def retired_of(snapshot: Snapshot, records: Iterable[Record]) -> dict[str, str | None]:
    """The values that the slots among `records` no longer list, each with its slot."""
    slots = [record.id for record in records if isinstance(record, Slot) and record.retired]
    return {claim.id: claim.slot for claim in snapshot.find(Claim, "slot", slots) if claim.retired}


def members_of(snapshot: Snapshot, conflicts: Collection[Conflict]) -> dict[str, list[str]]:
    members = {conflict.id: list(conflict.members) for conflict in conflicts}
    for id, slot in retired_of(snapshot, conflicts).items():
        members[slot or ""].append(id)
    return members


def upstream(
    snapshot: Snapshot,
    ids: Collection[str],
    *,
    rivals: bool = True,
    withdrawn: bool = True,
    overtaken: bool = True,
) -> dict[str, Record]:
    """The claims and, to any depth, all that their standing is computed from, whoever may see it.

    Without `rivals` it stops at conflicts, and without `withdrawn` at records no longer in force. Without
    `overtaken` it may leave out the sightings that count for nothing.
    """
    records: dict[str, Record] = dict(snapshot.get(ids, Claim))
    frontier, claims = list(records), 0
    while frontier:
        claims += len(frontier)
        if claims > limits.CASCADE:
            raise LimitExceeded(
                f"This rests on more than {limits.CASCADE:,} claims. Ask about a premise of it."
            )
        grounds = (snapshot.grounds if overtaken else snapshot.latest_grounds)(frontier)
        found = {r.id: r for group in grounds.values() for r in group if r.id not in records}
        records |= found
        kinds = (Warrant, Conflict) if rivals else (Warrant,)
        leading = [r for r in found.values() if isinstance(r, kinds) and (withdrawn or not r.withdrawn)]
        named = [*named_by(leading), *retired_of(snapshot, leading)]
        further = snapshot.get(
            [id for id in named if id not in records and not RESERVED_ID.fullmatch(id)], Claim
        )
        records |= further
        frontier = list(further)
    # Sources and trust lead no further, so they are read once at the end.
    return records | snapshot.get(filter(RESERVED_ID.fullmatch, set(named_by(records.values()))), Record)


@dataclass(frozen=True)
class Validity:
    """Reads validity off the stored standing of premises, so it needs one level of the graph only."""

    program: Program
    counting: frozenset[str]
    in_force: frozenset[str]

    @classmethod
    def over(cls, records: Iterable[Record], snapshot: Snapshot) -> "Validity":
        network = Network(records, snapshot.time)
        program = Program(network, snapshot.time)
        votes = [program.tally(claim_id).votes[H] for claim_id in list(network.evidence)]
        counting = frozenset(
            piece.id for vote in votes for piece in (*vote.supporting, *vote.opposing, *vote.conditional)
        )
        in_force = frozenset(warrant.id for warrants in network.warrants.values() for warrant in warrants)
        return cls(program, counting, in_force)

    @classmethod
    def of(cls, snapshot: Snapshot, claim_ids: Collection[str]) -> "Validity":
        grounds = [record for found in snapshot.grounds(claim_ids).values() for record in found]
        support = [record for record in grounds if isinstance(record, Evidence | Warrant)]
        return cls.over(
            [*support, *snapshot.get([*claim_ids, *named_by(support)], Record).values()], snapshot
        )

    def valid(self, warrant: Warrant, level: Level = H) -> bool:
        if warrant.evidence is not None:
            return warrant.evidence in self.counting
        return warrant.id in self.in_force and self.program.validity(warrant, level) == TRUE
