"""What waits for a person, the most at stake first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from beliefgraph.base.vocabulary import ActionStatus, ConflictKind, Edge, ExtractionStatus, Verdict
from beliefgraph.features.guidance.survey import HELD_ACTION_WEIGHT, Stake, Survey, disputes_of
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.truth.records import Action, Conflict, Decision, Observation, Record
from beliefgraph.views.reader import Reader

# The latest disputes, whose conclusions and decisions are counted. Held actions are counted for all.
_SURVEYED = 200
_WAITING = [ActionStatus.PROPOSED, ActionStatus.APPROVED]
# A line that may be outdated is shown with the later one, and asks nothing of anyone.
_DISPUTES = [kind for kind in ConflictKind if kind is not ConflictKind.OUTDATED]
_SELECTIONS: tuple[Selection[Any], ...] = (
    Selection(Action, {"status": _WAITING, "verdict": [Verdict.HOLD]}),
    Selection(Conflict, {"open": [True], "withdrawn": [False], "kind": _DISPUTES}),
    Selection(Decision, {"undermined": [True], "acknowledged": [False], "erased": [False]}),
    Selection(
        Observation, {"extraction": [ExtractionStatus.FAILED], "withdrawn": [False], "erased": [False]}
    ),
)


@dataclass(frozen=True)
class Item:
    subject: Record
    stake: Stake = field(default_factory=Stake)
    actions_taken: int = 0

    @property
    def rank(self) -> tuple[float, ...]:
        """Whatever keeps an agent waiting comes first. Among equals: the gravest, then the oldest."""
        subject, weight = self.subject, self.stake.weight + HELD_ACTION_WEIGHT * self.actions_taken
        gravity = (0, 0)
        if isinstance(subject, Action):
            gravity = -subject.reversibility.rank, -subject.blast_radius.rank if subject.blast_radius else 1
        return not self.stake.held_actions, -weight, *gravity, subject.position


def count(reader: Reader) -> int:
    return sum(reader.catalogue.count(selection) for selection in _SELECTIONS)


def ranked(reader: Reader) -> list[Item]:
    held, disputes, decisions, failed = (
        reader.shown(reader.catalogue.page(selection, UNLIMITED)) for selection in _SELECTIONS
    )
    items = [
        *(Item(action, Stake(decisions=1, held_actions=1)) for action in held),
        *_disputes(reader, disputes, held),
        *_decisions(reader, decisions),
        *map(Item, failed),
    ]
    return sorted(items, key=lambda item: item.rank)


def _disputes(reader: Reader, disputes: list[Conflict], held: list[Action]) -> Iterator[Item]:
    if not disputes:
        return
    survey = Survey(reader, disputes[-_SURVEYED:])
    holds = Counter(id for action in held for id in set(disputes_of(action)))
    for dispute in disputes:
        yield Item(dispute, replace(survey.stake(dispute.at_issue), held_actions=holds[dispute.id]))


def _decisions(reader: Reader, decisions: list[Decision]) -> Iterator[Item]:
    actions = reader.snapshot.pointing_at([decision.id for decision in decisions], (Edge.EXECUTES,))
    for decision in decisions:
        taken = [a for a in reader.shown(actions[decision.id]) if isinstance(a, Action) and a.started_at]
        yield Item(decision, Stake(decisions=1), len(taken))
