"""Clarity: how ready a scope is to be acted on, from 0 to 1, in four parts."""

from dataclasses import dataclass
from statistics import fmean

from beliefgraph.base.vocabulary import Truth
from beliefgraph.features.guidance.records import GAP, GOAL
from beliefgraph.features.guidance.survey import CONFLICT_MEMBERS, Survey, is_held
from beliefgraph.truth.records import Action, Claim, Decision


@dataclass(frozen=True)
class Clarity:
    decisions_resolved: float
    certainty: float
    coherence: float
    coverage: float

    @property
    def score(self) -> float:
        """The geometric mean, so that no part can make up for the lack of another."""
        product = self.decisions_resolved * self.certainty * self.coherence * self.coverage
        return round(float(product**0.25), 3)


def measure_clarity(survey: Survey) -> Clarity:
    decisions = survey.all(Decision)
    waiting = {action.decision for action in survey.all(Action) if is_held(action)}
    unresolved = sum(decision.tier is not None or decision.id in waiting for decision in decisions)

    beliefs = [
        claim
        for claim in survey.all(Claim)
        if claim.type not in (GOAL, GAP) and (claim.holds or claim.truth is Truth.CONTESTED)
    ]
    relied_on = {id for decision in decisions if not decision.undermined for id in decision.relies_on}
    weights = [2 if claim.id in relied_on else 1 for claim in beliefs]
    certainty = fmean([claim.confidence for claim in beliefs], weights) if beliefs else 0.0

    in_conflict = {id for conflict in survey.conflicts for id in conflict.at_issue[-CONFLICT_MEMBERS:]}
    disputed = sum(claim.disputed or not claim.holds or claim.id in in_conflict for claim in beliefs)

    gaps = len(survey.gaps)
    return Clarity(
        _share(unresolved, len(decisions)),
        round(certainty, 3),
        _share(disputed, len(beliefs)),
        _share(gaps, gaps + len(survey.filled_gaps)),
    )


def _share(troubled: int, total: int) -> float:
    """The untroubled share, counting one more of them: none at all is 1, and a lone trouble is a half."""
    return round(1 - troubled / (total + 1), 3)
