"""Suppositions, and what differs between two worlds."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from beliefgraph.client.connection import Reply, listed
from beliefgraph.client.results import Action, Belief, Decision


class Assuming:
    """The claims in `holds` are SUPPORTED, those in `fails` retracted, and `without_sources` quarantined."""

    def __init__(
        self,
        *,
        holds: str | Iterable[str] = (),
        fails: str | Iterable[str] = (),
        without_sources: str | Iterable[str] = (),
    ) -> None:
        self.holds, self.fails, self.without_sources = listed(holds), listed(fails), listed(without_sources)

    def __repr__(self) -> str:
        return f"Assuming({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value)})"


def as_input(assuming: Assuming | None) -> Reply | None:
    if assuming is None:
        return None
    return {"holds": assuming.holds, "fails": assuming.fails, "withoutSources": assuming.without_sources}


@dataclass(frozen=True)
class DecisionStanding(Decision):
    undermined: bool


@dataclass(frozen=True)
class _Divergence:
    id: str
    fields: list[str]


@dataclass(frozen=True)
class BeliefDivergence(_Divergence):
    a: Belief
    b: Belief


@dataclass(frozen=True)
class DecisionDivergence(_Divergence):
    a: DecisionStanding
    b: DecisionStanding


@dataclass(frozen=True)
class ActionDivergence(_Divergence):
    a: Action
    b: Action


@dataclass(frozen=True)
class Comparison:
    """What differs between the worlds `a` and `b`. Each list holds the first 1,000."""

    seq: int
    beliefs: list[BeliefDivergence]
    decisions: list[DecisionDivergence]
    actions: list[ActionDivergence]
    belief_count: int = field(kw_only=True, metadata={"path": ("beliefCount", "totalCount")})
