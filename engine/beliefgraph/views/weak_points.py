"""The smallest sets of sources, or of premises, whose loss would take a claim down.

Each candidate set is tried by running the truth program without it. A set that leaves the claim standing can
only become fatal by also breaking the proof that is left, so the search grows it by that proof's parts alone.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime

from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import RecordClass
from beliefgraph.truth.logic import TRUE
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import Claim, Record, Source, Warrant, amended
from beliefgraph.truth.standing import Evaluation, evaluate
from beliefgraph.truth.votes import H
from beliefgraph.views.copies import first_sources
from beliefgraph.views.grounds import upstream
from beliefgraph.views.reader import Reader

LARGEST_SET = 6
# Records evaluated over all trials: about two seconds of work.
_EFFORT = 250_000


@dataclass
class WeakPoints:
    sources: list[list[Source]] = field(default_factory=list)
    premises: list[list[Claim]] = field(default_factory=list)
    truncated: bool = False


def weak_points(reader: Reader, claim: Claim, max_size: int, first: int) -> WeakPoints:
    if not 1 <= max_size <= LARGEST_SET:
        raise BadInput(f"maxSize is from 1 to {LARGEST_SET}.")
    result = WeakPoints()
    if not claim.holds:
        return result
    records = upstream(reader.snapshot, [claim.id])
    evidence = [
        piece
        for pieces in Network(records.values(), reader.snapshot.time).evidence.values()
        for piece in pieces
    ]
    evidence = [piece for piece in evidence if reader.sees(piece)]
    firsts = first_sources(reader, evidence)
    records |= reader.snapshot.get(firsts.values(), Source)
    for by_source in (True, False):
        allowed = {firsts[piece.id] if by_source else piece.claim for piece in evidence} - {claim.id}
        search = _Search(records, claim.id, allowed, reader.snapshot.time, by_source, firsts)
        sets = search.run(max_size, first)
        result.truncated |= search.truncated
        if by_source:
            result.sources = [list(reader.get(ids, Source).values()) for ids in sets]
        else:
            result.premises = [list(reader.get(ids, Claim).values()) for ids in sets]
    return result


@dataclass
class _Search:
    records: dict[str, Record]
    target: str
    allowed: set[str]
    now: datetime
    by_source: bool
    # For each sighting, the source whose recall would take it and its copies.
    firsts: dict[str, str]
    truncated: bool = False

    def run(self, max_size: int, first: int) -> list[list[str]]:
        fatal: list[frozenset[str]] = []
        queue, seen = deque([frozenset[str]()]), set[frozenset[str]]()
        trials = max(_EFFORT // len(self.records), 2)
        while queue:
            lost = queue.popleft()
            if any(smaller <= lost for smaller in fatal):
                continue
            if not trials or len(fatal) == first:
                self.truncated = True
                break
            trials -= 1
            evaluation = self._without(lost)
            if not evaluation.standings[self.target].holds:
                fatal.append(lost)
            elif len(lost) < max_size:
                for part in sorted((self._proof_parts(evaluation) & self.allowed) - lost):
                    if (larger := lost | {part}) not in seen:
                        seen.add(larger)
                        queue.append(larger)
        return [sorted(lost) for lost in fatal]

    def _without(self, lost: frozenset[str]) -> Evaluation:
        change = {"quarantined": True} if self.by_source else {"retraction": RecordClass.SETTLING}
        network = Network(
            (
                amended(r, **change) if r.id in lost or getattr(r, "origin", None) in lost else r
                for r in self.records.values()
            ),
            self.now,
        )
        return evaluate(network, network.claims, self.now)

    def _proof_parts(self, evaluation: Evaluation) -> set[str]:
        program = evaluation.program
        proof = _proof(evaluation)
        parts: set[str] = set()
        reached, seen = [self.target], {self.target}
        for claim_id in reached:
            warrant, vote = proof.get(claim_id), program.tally(claim_id).votes[H]
            if claim_id not in proof or claim_id in program.network.binding or (warrant and warrant.unless):
                # Here a loss anywhere may free an opponent.
                return self.allowed
            if not self.by_source:
                parts.add(claim_id)
            elif vote.opposing:
                parts.update(self.firsts.get(piece.id, "") for piece in program.network.evidence[claim_id])
            elif vote.supporting:
                parts.add(self.firsts.get(vote.supporting[0].id, ""))
            for premise in warrant.requires if warrant else ():
                if premise not in seen:
                    seen.add(premise)
                    reached.append(premise)
        return parts


def _proof(evaluation: Evaluation) -> dict[str, Warrant | None]:
    """One support for each claim that holds (None for evidence), chosen so that they form no circle."""
    program = evaluation.program
    holding = [id for id, standing in evaluation.standings.items() if standing.holds]
    proof: dict[str, Warrant | None] = {id: None for id in holding if program.tally(id).votes[H].supporting}
    waiting: dict[str, int] = {}
    users: defaultdict[str, list[Warrant]] = defaultdict(list)
    for claim_id in holding:
        for warrant in program.network.warrants.get(claim_id, ()):
            if program.validity(warrant, H) == TRUE:
                waiting[warrant.id] = len(warrant.requires)
                for premise in warrant.requires:
                    users[premise].append(warrant)
                if not warrant.requires:
                    proof.setdefault(claim_id, warrant)
    proved = list(proof)
    for premise in proved:
        for warrant in users[premise]:
            waiting[warrant.id] -= 1
            if not waiting[warrant.id] and warrant.claim not in proof:
                proof[warrant.claim] = warrant
                proved.append(warrant.claim)
    return proof
