"""How well a claim is supported: its freshness, its confidence, and whether it rests on anything doubtful.

Each is the best that any one support gives, and a warrant gives what its weakest premise has. A settled
claim is judged on settling links alone, so that no weak record can prop it up or drag it down.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from math import log, prod, tanh
from typing import NamedTuple

from beliefgraph.base.vocabulary import HOLDING, Freshness, Quality, Security, Truth
from beliefgraph.truth.logic import FALSE, TRUE
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Evidence, Warrant
from beliefgraph.truth.trust import ScoreClass, Trust, class_name, trust_id
from beliefgraph.truth.votes import H, S, decay

# How often a record of each quality is taken to be right, until its source has a trust of its own.
WEIGHTS = {
    Quality.DIRECT_OBSERVATION: 0.95,
    Quality.TOOL_RESULT: 0.9,
    Quality.HUMAN_ASSERTION: 0.85,
    Quality.EXTERNAL_DOCUMENT: 0.6,
    Quality.MODEL_INFERENCE: 0.6,
}
STALE_WEIGHT = 0.5
# Untried weak sources are cheap to multiply, so together they never reach one settling source.
UNVERIFIED_CEILING = 0.8
CONTESTED_CEILING = 0.5
CEILING = 0.999

_FRESHNESS = tuple(Freshness)
_AGE = {freshness: freshness.rank for freshness in Freshness}
_UNREACHED = len(_FRESHNESS)


class Strength(NamedTuple):
    age: int = _UNREACHED
    confidence: float = 0.0
    calibrated: bool = False
    tainted: bool = True
    overconfident: bool = True
    outdated: bool = True

    @property
    def freshness(self) -> Freshness:
        return _FRESHNESS[self.age]


class Weight(NamedTuple):
    chance: float
    calibrated: bool = False
    # The most that unverified sightings like this one can add up to.
    ceiling: float = UNVERIFIED_CEILING
    # It is an agent's word, however many sources that agent names.
    hearsay: bool = False


def weight_of(piece: Evidence, trusts: Mapping[str, Trust]) -> Weight:
    """An AGENT's word that a trusted source said something is worth no more than the agent's word."""
    source = _in_force(trusts, piece.source_id, None)
    agent = _in_force(trusts, None, piece.author)
    own = _in_force(trusts, piece.source_id, piece.author) if piece.relayed else source
    telling = own is not None and (own.calibrated or own.stated_confidence is not None)
    chosen = own if telling else agent or own or source
    if chosen is None:
        return Weight(WEIGHTS[piece.quality])
    limits = (chosen, source if piece.relayed else None, agent if agent and agent.stated_strength else None)
    least = min(filter(None, limits), key=lambda trust: trust.confidence or 0.0)
    chance = least.confidence or 0.0
    if chosen is source and piece.relayed:
        return Weight(chance)
    if chosen is source:
        return Weight(chance, least.calibrated, max(chance, UNVERIFIED_CEILING))
    return Weight(chance, least.calibrated, chance, hearsay=True)


def _in_force(trusts: Mapping[str, Trust], source_id: str | None, author: str | None) -> Trust | None:
    trust = trusts.get(trust_id(source_id, author)) if trusts else None
    return trust if trust is not None and trust.confidence is not None else None


class Strengths:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._network = program.network
        self._known: dict[str, Strength] = {}

    def of(self, claim_id: str) -> Strength:
        if claim_id not in self._known:
            claim = self._network.claims.get(claim_id)
            self._known[claim_id] = (
                Strength(
                    _AGE[claim.freshness],
                    claim.confidence,
                    claim.calibrated,
                    claim.tainted,
                    claim.overconfident,
                    claim.outdated,
                )
                if claim
                else Strength(age=0)
            )
        return self._known[claim_id]

    def solve(self, claim_ids: Sequence[str], *, cyclic: bool) -> None:
        if cyclic:
            self._relax(claim_ids)
        else:
            self._known[claim_ids[0]] = self._measure(claim_ids[0])
        for claim_id in claim_ids:
            if self._known[claim_id].age == _UNREACHED:
                self._known[claim_id] = self._known[claim_id]._replace(age=0)

    def _relax(self, claim_ids: Sequence[str]) -> None:
        """Rises from nothing, so that a circle lends itself no strength."""
        users: defaultdict[str, list[str]] = defaultdict(list)
        for claim_id in claim_ids:
            self._known[claim_id] = Strength()
            for warrant in self._network.warrants.get(claim_id, ()):
                for premise in warrant.requires:
                    users[premise].append(claim_id)
        queue, queued = deque(sorted(claim_ids)), set(claim_ids)
        while queue:
            claim_id = queue.popleft()
            queued.remove(claim_id)
            strength = self._measure(claim_id)
            if strength != self._known[claim_id]:
                self._known[claim_id] = strength
                for user in users[claim_id]:
                    if user not in queued:
                        queued.add(user)
                        queue.append(user)

    def _measure(self, claim_id: str) -> Strength:
        program = self._program
        truth, tally = program.truth[claim_id], program.tally(claim_id)
        level = S if truth is Truth.SUPPORTED else H
        holds = truth in HOLDING
        in_play = holds or truth is Truth.CONTESTED
        vote = tally.votes[level]

        age = _AGE[Freshness.EXPIRED] if tally.lapsed and not holds else _UNREACHED
        best, tainted = (0.0, False), holds
        overconfident, outdated = level == S, holds and not vote.supporting
        if vote.supporting:
            age = min(_AGE[decay(piece, program.now)[0]] for piece in vote.supporting)
            best, tainted = self._weigh(vote.supporting, weak=level == H), False
            overconfident = overconfident and all(map(self._overconfident, vote.supporting))
        for warrant in self._network.warrants.get(claim_id, ()):
            validity = program.validity(warrant, level)
            if holds and validity != TRUE:
                continue
            premises = [self.of(premise) for premise in warrant.requires]
            ages = [premise.age for premise in premises]
            if words := warrant.said_in and program.words_of(warrant):
                ages.append(_AGE[decay(words, program.now)[0]])
            age = min(age, max(ages, default=0))
            if in_play and validity != FALSE:
                weakest = min([premise.confidence for premise in premises], default=1.0)
                best = max(best, (min(weakest, self._inference(warrant)), False))
                tainted = tainted and any(premise.tainted for premise in premises)
                overconfident = overconfident and any(premise.overconfident for premise in premises)
                outdated = outdated and (warrant.last_resort or any(premise.outdated for premise in premises))

        confidence, calibrated = best if in_play else (0.0, False)
        if vote.opposing and confidence:
            against, known = self._weigh(vote.opposing, weak=level == H)
            calibrated = calibrated and known
            # Untried support that fails says nothing, while measured support that fails means "false".
            doubt = (1 - confidence) * (against if calibrated else 1)
            confidence = min(CEILING, confidence * (1 - against) / (confidence * (1 - against) + doubt))
        # A tied vote between measured sources is already in the figure. Any other dispute is not.
        if not holds and not (calibrated and vote.opposing and claim_id not in self._network.binding):
            confidence, calibrated = min(confidence, CONTESTED_CEILING), False
        tainted = tainted or self._network.claims[claim_id].security is Security.SUSPICIOUS
        if holds and claim_id in self._network.doubting:
            outdated = outdated or program.probable_successor(claim_id) is not None
        return Strength(age, round(confidence, 4), calibrated, tainted, overconfident, outdated)

    def _overconfident(self, piece: Evidence) -> bool:
        flagged = self._network.overconfident
        return bool(flagged) and any(
            class_name(by, name or "") in flagged
            for by, name in (
                (ScoreClass.SOURCE, piece.source),
                (ScoreClass.REGION, piece.region_id),
                (ScoreClass.TYPE, self._network.claims[piece.claim].type),
                (ScoreClass.QUALITY, piece.quality),
            )
        )

    def _inference(self, warrant: Warrant) -> float:
        agent = _in_force(self._network.trusts, None, warrant.author)
        return WEIGHTS[warrant.quality] if agent is None else agent.confidence or 0.0

    def _weigh(self, evidence: Sequence[Evidence], *, weak: bool) -> tuple[float, bool]:
        """The chance that the groups are right, and whether every weight behind it is calibrated."""
        by_group: dict[str | None, Weight] = {}
        for piece in evidence:
            weight = weight_of(piece, self._network.trusts)
            if decay(piece, self._program.now)[0] is Freshness.STALE:
                weight = weight._replace(chance=weight.chance * STALE_WEIGHT, calibrated=False)
            group = None if weight.hearsay else piece.group
            by_group[group] = max(weight, by_group.get(group, weight))
        # Sorted, because a product of floats depends on their order.
        weights = sorted(by_group.values())
        # Measured rates are real probabilities, so their odds multiply: two coin tosses make no better one.
        log_odds = [log(weight.chance / (1 - weight.chance)) for weight in weights if weight.calibrated]
        measured = (1 + tanh(sum(log_odds) / 2)) / 2 if log_odds else 0.0
        chance = 1 - (1 - measured) * prod(1 - weight.chance for weight in weights if not weight.calibrated)
        ceiling = max(measured, *(weight.ceiling for weight in weights)) if weak else CEILING
        return min(chance, ceiling, CEILING), len(log_odds) == len(weights)
