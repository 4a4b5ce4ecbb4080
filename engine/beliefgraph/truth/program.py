"""The truth program. Truth is the well-founded model of these rules:

    sup(L,c) :- evidence for c counts at L.
    sup(L,c) :- a warrant for c at L, ok(L,p) for each p in requires, not ok(H,u) for each u in unless.
    ok(L,c)  :- sup(L,c), not out(L,c).          ok(H,c) :- ok(S,c).
    out(L,c) :- retracted(L,c) ; outvoted(L,c) ; laterValue(L,c).
    out(L,c) :- tiedVote(L,c), undefined.
    out(L,c) :- a conflict at L includes c, ok*(L,d) for each other member d.
    out(L,c) :- d is a rival value with the same time at L, ok*(L,d).
    out(H,c) :- d is a rival value, ok*(S,d).

ok* leaves out d's warrants that name c in `unless`. A conflict of "at most one" is one on each pair.
A `Program` is solved one strongly connected component at a time; claims that it is not asked about keep the
standing that their records show.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from beliefgraph.base.vocabulary import SETTLING, ConflictKind, RecordClass, Truth
from beliefgraph.truth.logic import FALSE, TRUE, UNDEFINED, Circuit, Term
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import Claim, Conflict, Evidence, Warrant
from beliefgraph.truth.values import Value, differ, each_apart, tolerance_of, value_in
from beliefgraph.truth.votes import LEVELS, H, Level, S, Tally, tally

Pair = tuple[Term, Term]


def stored_levels(claim: Claim) -> Pair:
    """ok(S) and ok(H), read back from a claim's standing."""
    if claim.truth is Truth.SUPPORTED:
        return TRUE, TRUE
    held = TRUE if claim.holds else UNDEFINED if claim.truth is Truth.CONTESTED else FALSE
    return UNDEFINED if claim.undecided else FALSE, held


def _seen(record_class: RecordClass | None, level: Level) -> bool:
    return record_class is RecordClass.SETTLING or (record_class is not None and level == H)


class Program:
    def __init__(self, network: Network, now: datetime) -> None:
        self.network = network
        self.now = now
        self.truth: dict[str, Truth] = {}
        # The next later value of each claim that has one, at each level.
        self.later: tuple[dict[str, str], dict[str, str]] = {}, {}
        self._ok: dict[str, Pair] = {}
        self._out: dict[str, Pair] = {}
        self._tallies: dict[str, Tally] = {}
        self._circuit = Circuit()

    def tally(self, claim_id: str) -> Tally:
        if claim_id not in self._tallies:
            self._tallies[claim_id] = tally(self.network.evidence.get(claim_id, ()), self.now)
        return self._tallies[claim_id]

    def ok(self, claim_id: str) -> Pair:
        if claim_id not in self._ok:
            claim = self.network.claims.get(claim_id)
            self._ok[claim_id] = stored_levels(claim) if claim else (FALSE, FALSE)
        return self._ok[claim_id]

    def validity(self, warrant: Warrant, level: Level) -> Term:
        if level == S and warrant.quality not in SETTLING:
            return FALSE
        if warrant.said_in and not self.words_of(warrant):
            return FALSE
        terms = [self.ok(premise)[level] for premise in warrant.requires]
        for exception in warrant.unless:
            terms.append(self._circuit.no(self.ok(exception)[H]))
        return self._circuit.all(terms)

    def words_of(self, warrant: Warrant) -> Evidence | None:
        """The evidence that the warrant was said in, while that is its voice's latest word."""
        said = self.tally(warrant.claim).votes[H].conditional
        return next((piece for piece in said if piece.id == warrant.said_in), None)

    def probable_successor(self, claim_id: str) -> str | None:
        """The later word that probably replaces it. A weak one casts no doubt on a settled claim."""
        level = S if self.truth[claim_id] is Truth.SUPPORTED else H
        later = [
            (time, other.id)
            for conflict in self.network.doubting.get(claim_id, ())
            if _seen(conflict.record_class, level)
            for other in self.network.members(conflict)
            if (time := self.tally(other.id).votes[level].time) > self.tally(claim_id).votes[level].time
            and self.stands(other, level)
        ]
        return max(later)[1] if later else None

    def stands(self, claim: Claim, level: Level) -> bool:
        """Neither retracted nor outvoted, so that as a value it can supersede."""
        return not _seen(claim.retraction, level) and self.tally(claim.id).votes[level].lost != TRUE

    def solve(self, component: Sequence[str], *, cyclic: bool) -> None:
        if not cyclic:
            claim = self.network.claims[component[0]]
            support, out = self._support(claim.id), (self._own_out(claim, S), self._own_out(claim, H))
            self._ok[claim.id] = self._conclude(support, out)
            self._name(claim, support[H])
            return

        circuit = self._circuit = Circuit()
        claims = [self.network.claims[node] for node in component if node in self.network.claims]
        for claim in claims:
            self._ok[claim.id] = circuit.atom(), circuit.atom()
        self._out = {claim.id: (circuit.atom(), circuit.atom()) for claim in claims}
        for node in component:
            if node in self.network.conflicts:
                self._add_conflict(self.network.conflicts[node])
        supports = [self._support(claim.id) for claim in claims]
        for claim, support in zip(claims, supports, strict=True):
            ok = self._conclude(support, self._out[claim.id])
            for level in LEVELS:
                circuit.define(self._out[claim.id][level], self._own_out(claim, level))
                circuit.define(self._ok[claim.id][level], ok[level])
        values = circuit.solve()
        for claim, support in zip(claims, supports, strict=True):
            settled, held = self._ok[claim.id]
            self._ok[claim.id] = values[settled], values[held]
            self._name(claim, values[support[H]])

    def _support(self, claim_id: str, ignoring: str | None = None) -> Pair:
        votes = self.tally(claim_id).votes
        settled = [TRUE] if votes[S].supporting else []
        held = [TRUE] if votes[H].supporting else []
        for warrant in self.network.warrants.get(claim_id, ()):
            if ignoring not in warrant.unless:
                settled.append(self.validity(warrant, S))
                held.append(self.validity(warrant, H))
        return self._circuit.any(settled), self._circuit.any(held)

    def _own_out(self, claim: Claim, level: Level) -> Term:
        if _seen(claim.retraction, level) or claim.id in self.later[level]:
            return TRUE
        return self.tally(claim.id).votes[level].lost

    def _conclude(self, support: Pair, out: Pair) -> Pair:
        circuit = self._circuit
        settled = circuit.all((support[S], circuit.no(out[S])))
        return settled, circuit.any((settled, circuit.all((support[H], circuit.no(out[H])))))

    def _name(self, claim: Claim, support: Term) -> None:
        settled, held = self._ok[claim.id]
        if settled == TRUE:
            truth = Truth.SUPPORTED
        elif held != FALSE:
            truth = Truth.UNVERIFIED if held == TRUE else Truth.CONTESTED
        elif claim.retraction is not None:
            truth = Truth.RETRACTED
        elif support != FALSE:
            truth = Truth.SUPERSEDED if claim.id in self.later[H] else Truth.CONTRADICTED
        else:
            outvoted = self.tally(claim.id).votes[H].lost == TRUE
            truth = Truth.CONTRADICTED if outvoted else Truth.UNSUPPORTED
        self.truth[claim.id] = truth

    def _add_conflict(self, conflict: Conflict) -> None:
        members = self.network.members(conflict)
        levels = [level for level in LEVELS if _seen(conflict.record_class, level)]
        if conflict.kind is ConflictKind.RECORDED:
            fold = self._circuit.any if conflict.at_most_one else self._circuit.all
            for level in levels:
                self._oppose(conflict, self._by_value(conflict, members), fold, level, level)
            return
        members = [member for member in members if not member.left_out]
        for level in levels:
            by_time: defaultdict[datetime, list[Claim]] = defaultdict(list)
            for member in members:
                by_time[self.tally(member.id).votes[level].time].append(member)
            self._find_later_values(conflict, by_time, level)
            for peers in by_time.values():
                self._oppose(conflict, self._by_value(conflict, peers), self._circuit.any, level, level)
        self._oppose(conflict, self._by_value(conflict, members), self._circuit.any, S, H)

    @staticmethod
    def _by_value(slot: Conflict, members: list[Claim]) -> dict[Value, list[Claim]]:
        sides: defaultdict[Value, list[Claim]] = defaultdict(list)
        for member in members:
            sides[value_in(slot, member)].append(member)
        return sides

    def _find_later_values(self, slot: Conflict, by_time: dict[datetime, list[Claim]], level: Level) -> None:
        standing = sorted(
            (time, member.id, value_in(slot, member))
            for time, peers in by_time.items()
            for member in peers
            if self.stands(member, level)
        )
        # From each place, the next place with another value: repeats of one value are skipped in one step.
        other = [len(standing)] * len(standing)
        for at in range(len(standing) - 2, -1, -1):
            other[at] = at + 1 if standing[at + 1][2] != standing[at][2] else other[at + 1]
        bound, later, tolerance = set(slot.bound), self.later[level], tolerance_of(slot)
        for time, peers in by_time.items():
            start = bisect_right(standing, time, key=lambda entry: entry[0])
            for member in peers if start < len(standing) else ():
                at, value = start, value_in(slot, member)
                while at < len(standing) and not differ(standing[at][2], value, tolerance):
                    at = other[at]
                if at < len(standing) and member.id in bound:
                    # With several slots, any fixed choice keeps the result independent of their order.
                    later[member.id] = min(standing[at][1], later.get(member.id, standing[at][1]))

    def _oppose(
        self,
        conflict: Conflict,
        sides: Mapping[Value, list[Claim]],
        fold: Callable[[Sequence[Term]], Term],
        level: Level,
        out_at: Level,
    ) -> None:
        """Puts each bound member out at `out_at` by the fold of ok*(level) over the other sides."""
        if len(sides) < 2:
            return
        bound = set(conflict.bound)
        defeats: defaultdict[str, set[str]] = defaultdict(set)
        for side in sides.values():
            for member in side:
                for warrant in self.network.warrants.get(member.id, ()) if member.id in bound else ():
                    for exception in warrant.unless:
                        defeats[exception].add(member.id)
        tolerance = tolerance_of(conflict)
        terms = [fold([self.ok(member.id)[level] for member in side]) for side in sides.values()]
        others = each_apart(list(sides), terms, tolerance, fold)
        for (value, side), term in zip(sides.items(), others, strict=True):
            for member in side:
                if member.id not in bound:
                    continue
                out = term
                if defeated := defeats.get(member.id):
                    rivals = (
                        r.id for other in sides if differ(value, other, tolerance) for r in sides[other]
                    )
                    out = fold([self._ok_star(rival, member.id, defeated)[level] for rival in rivals])
                self._circuit.define(self._out[member.id][out_at], out)

    def _ok_star(self, rival: str, member: str, defeated: set[str]) -> Pair:
        if rival not in defeated:
            return self.ok(rival)
        return self._conclude(self._support(rival, ignoring=member), self._out[rival])
