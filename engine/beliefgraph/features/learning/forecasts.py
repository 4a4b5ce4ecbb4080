"""What the next action of a kind is likely to do."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from beliefgraph.base.vocabulary import OutcomeResult, Truth
from beliefgraph.features.learning.rates import ENOUGH_OUTCOMES, Rate
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Action, Claim
from beliefgraph.views.effects import effects
from beliefgraph.views.reader import Reader

KNOWN_RESULTS = (OutcomeResult.SUCCESS, OutcomeResult.FAILURE, OutcomeResult.PARTIAL)
_LATEST_ACTIONS = 1_000
_MOST_CHANGES = 20


class OutcomeRate(NamedTuple):
    result: OutcomeResult
    frequency: Rate


class ChangeRate(NamedTuple):
    type: str
    predicate: str | None
    before: Truth | None
    after: Truth | None
    frequency: Rate
    example: Claim


class Forecast(NamedTuple):
    tool: str
    actions: int
    outcomes: list[OutcomeRate]
    changes: list[ChangeRate]

    @property
    def enough(self) -> bool:
        return self.actions >= ENOUGH_OUTCOMES

    @property
    def summary(self) -> str:
        if not self.enough:
            return (
                f"Not enough history: {self.actions} of the {ENOUGH_OUTCOMES} outcomes that a forecast needs."
            )
        success = self.outcomes[0].frequency
        low, high = success.bounds
        interval = f"95% interval {low:.0%} to {high:.0%}"
        return f"{success.hits} of {success.of} succeeded: {success.rate:.0%} ({interval})."


def outcome_rates(counts: Mapping[OutcomeResult, int]) -> list[OutcomeRate]:
    """Empty until there are enough."""
    total = sum(counts.values())
    if total < ENOUGH_OUTCOMES:
        return []
    return [OutcomeRate(result, Rate(counts.get(result, 0), total)) for result in KNOWN_RESULTS]


def forecast(reader: Reader, tool: str, agent: str | None) -> Forecast:
    where = {"tool": [tool], "result": KNOWN_RESULTS, "agent": None if agent is None else [agent]}
    actions = reader.catalogue.page(Selection(Action, where), _LATEST_ACTIONS, newest_first=True)
    outcomes = outcome_rates(Counter(action.result for action in actions if action.result))
    return Forecast(tool, len(actions), outcomes, _change_rates(reader, actions) if outcomes else [])


def _change_rates(reader: Reader, actions: list[Action]) -> list[ChangeRate]:
    """Out of the actions whose effects were observed: silence about the others isn't an absence of change."""
    observed = effects(reader, [action.id for action in actions])
    if len(observed) < ENOUGH_OUTCOMES:
        return []
    counts: Counter[tuple[str, str | None, Truth | None, Truth | None]] = Counter()
    examples = {}
    for found in reversed(observed.values()):
        kinds = {
            (e.claim.type, e.claim.predicate, e.before, e.after): e.claim for e in found if not e.claim.erased
        }
        counts.update(kinds.keys())
        examples.update(kinds)
    return [
        ChangeRate(*kind, Rate(count, len(observed)), examples[kind])
        for kind, count in counts.most_common(_MOST_CHANGES)
    ]
