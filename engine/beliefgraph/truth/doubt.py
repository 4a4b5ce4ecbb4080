"""How a dispute is inherited: a belief is in doubt if every way of supporting it passes through one."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from datetime import datetime
from typing import NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import RecordClass, Truth
from beliefgraph.truth.logic import TRUE
from beliefgraph.truth.network import Network
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Claim, Conflict, Record, Warrant
from beliefgraph.truth.votes import H, S


def is_flagged(claim: Claim) -> bool:
    return RecordClass.WEAK in (claim.flag, claim.retraction)


def shows_dispute(claim: Claim) -> bool:
    """Whether its stored standing tells of a dispute on it or beneath it, in its own layer."""
    return claim.disputed or claim.challenging or claim.truth is Truth.CONTESTED


def _ways(program: Program, claim_id: str) -> list[Warrant]:
    """The warrants that a claim needs one of. No weak record can clear a settled claim."""
    level = S if program.ok(claim_id)[S] == TRUE else H
    if program.tally(claim_id).votes[level].supporting:
        return []
    return [w for w in program.network.warrants.get(claim_id, ()) if program.validity(w, level) == TRUE]


def doubted(program: Program, claim_ids: Iterable[str], marked: Container[str]) -> set[str]:
    """Those that hold and are in doubt, among the claims and what they rest on.

    `marked` has the sides of disputes. A warrant passes through an exception too, if that is one of them.
    """
    reached = [id for id in claim_ids if program.ok(id)[H] == TRUE]
    seen, clear = set(reached), []
    missing: dict[str, int] = {}
    users: defaultdict[str, list[Warrant]] = defaultdict(list)
    for id in reached:
        ways = _ways(program, id)
        if not ways and id not in marked:
            clear.append(id)
        for way in ways:
            reached += (premise for premise in way.requires if premise not in seen)
            seen.update(way.requires)
            if id not in marked and not any(exception in marked for exception in way.unless):
                missing[way.id] = len(way.requires)
                clear += () if way.requires else (id,)
                for premise in way.requires:
                    users[premise].append(way)
    # Clearing rises from the evidence, so a circle doesn't clear itself.
    for id in clear:
        if id in seen:
            seen.remove(id)
            for way in users.get(id, ()):
                missing[way.id] -= 1
                clear += () if missing[way.id] else (way.claim,)
    return seen


class Found(NamedTuple):
    conflict: Conflict
    # From the belief that was asked about, down to a side of the dispute.
    path: tuple[str, ...]


class Beneath:
    """The disputes under some beliefs, as a reader in `layers` meets them. It goes by stored standing."""

    def __init__(
        self, records: Iterable[Record], now: datetime, layers: Collection[Layer], beliefs: Collection[str]
    ) -> None:
        """`records` has all that the beliefs rest on, with its conflicts."""
        network = Network(records, now)
        self._program = Program(network, now)
        self._conflicts: defaultdict[str, list[Conflict]] = defaultdict(list)
        for conflict in sorted(network.conflicts.values(), key=lambda conflict: conflict.position):
            if conflict.open and conflict.layer in layers:
                for side in conflict.marked:
                    self._conflicts[side].append(conflict)
        self.doubted = doubted(self._program, beliefs, self._conflicts)

    def under(self, beliefs: Iterable[str]) -> list[Found]:
        """Each dispute once, by its shortest path."""
        network = self._program.network
        came_from: dict[str, str | None] = dict.fromkeys(filter(self._leads_on, beliefs))
        found: dict[str, Found] = {}
        reached = list(came_from)
        for id in reached:
            claim = network.claims[id]
            for conflict in self._conflicts.get(id, ()):
                if conflict.id not in found:
                    found[conflict.id] = Found(conflict, path_to(came_from, id))
            if claim.holds:
                ways = _ways(self._program, id)
            else:
                ways = network.warrants.get(id, []) if claim.truth is Truth.CONTESTED else []
            for other in (other for way in ways for other in (*way.requires, *way.unless)):
                if other not in came_from and self._leads_on(other):
                    came_from[other] = id
                    reached.append(other)
        return list(found.values())

    def _leads_on(self, id: str) -> bool:
        claim = self._program.network.claims.get(id)
        return claim is not None and (
            id in self.doubted or id in self._conflicts or claim.truth is Truth.CONTESTED
        )


def path_to(came_from: dict[str, str | None], end: str) -> tuple[str, ...]:
    path = [end]
    while (previous := came_from[path[-1]]) is not None:
        path.append(previous)
    return tuple(reversed(path))
