"""Asks the gate again about the actions that were taken, under today's policies and under a proposed one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from beliefgraph.base.identity import EVERY_TOOL, tool_id
from beliefgraph.base.vocabulary import ActionStatus, OutcomeResult, Truth, Verdict
from beliefgraph.features.learning.forecasts import KNOWN_RESULTS
from beliefgraph.kernel import gate
from beliefgraph.kernel.commands.tools import SetPolicy
from beliefgraph.kernel.consequences import BEGUN
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Action, Claim, Decision, Revision, Tool, amended
from beliefgraph.views.moments import Rewound
from beliefgraph.views.reader import Reader

LATEST_ACTIONS = 10_000


class Replayed(NamedTuple):
    action: Action
    current: Verdict
    proposed: Verdict
    # None while its outcome is unknown.
    failed: bool | None
    # Something that it rested on has since proved wrong, which is not the world moving on.
    misled: bool


@dataclass
class Confusion:
    """A positive is an action that the gate would have stopped."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    def count(self, verdict: Verdict, bad: bool | None) -> None:
        if bad is not None:
            stopped = verdict is not Verdict.ALLOW
            self.true_positives += stopped and bad
            self.false_positives += stopped and not bad
            self.false_negatives += bad and not stopped
            self.true_negatives += not bad and not stopped


@dataclass
class Comparison:
    current: Confusion = field(default_factory=Confusion)
    proposed: Confusion = field(default_factory=Confusion)


@dataclass
class Replay:
    actions: int = 0
    unlabelled: int = 0
    outcomes: Comparison = field(default_factory=Comparison)
    beliefs: Comparison = field(default_factory=Comparison)
    changed: list[Replayed] = field(default_factory=list)

    def count(self, replayed: Replayed) -> None:
        self.actions += 1
        self.unlabelled += replayed.failed is None
        for comparison, bad in ((self.outcomes, replayed.failed), (self.beliefs, replayed.misled)):
            comparison.current.count(replayed.current, bad)
            comparison.proposed.count(replayed.proposed, bad)
        if replayed.current is not replayed.proposed:
            self.changed.append(replayed)


def replay(reader: Reader, policy: SetPolicy) -> Replay:
    """Only actions that started count: what would have come of the others is unknown."""
    snapshot = reader.snapshot
    where = {"status": BEGUN, "tool": None if policy.tool == EVERY_TOOL else [policy.tool]}
    actions = reader.catalogue.page(Selection(Action, where), LATEST_ACTIONS, newest_first=True)
    decisions = reader.get({action.decision for action in actions}, Decision)
    rested_on = {
        action.id: (*decisions[action.decision].relies_on, *action.preconditions)
        for action in actions
        if action.decision in decisions
    }
    claims = reader.get({id for ids in rested_on.values() for id in ids}, Claim)
    history = snapshot.history([*rested_on, *decisions, *claims])
    names = {EVERY_TOOL, policy.tool, *(action.tool for action in actions if action.tool)}
    current = snapshot.get(map(tool_id, names), Tool)
    id = tool_id(policy.tool)
    proposed = current | {id: amended(current.get(id, Tool(id=id)), **policy.model_dump(exclude={"tool"}))}

    result = Replay()
    for action in actions:
        # Trying policies on a belief that the key may not see would give its standing away.
        if action.id not in rested_on or any(id not in claims for id in rested_on[action.id]):
            continue
        start = _start(history[action.id])
        then = Rewound(snapshot, history, start.seq, start.recorded_at)
        decision, beliefs = (
            then.get([action.decision], Decision)[action.decision],
            then.get(rested_on[action.id], Claim),
        )
        result.count(
            Replayed(
                action,
                _verdict(action, decision, beliefs, current),
                _verdict(action, decision, beliefs, proposed),
                action.result is not OutcomeResult.SUCCESS if action.result in KNOWN_RESULTS else None,
                _misled(decisions[action.decision], [claims[id] for id in action.preconditions]),
            )
        )
    return result


def _start(history: Sequence[Revision]) -> Revision:
    return next(revision for revision in history if revision.state["status"] in BEGUN)


def _verdict(
    action: Action, decision: Decision, beliefs: Mapping[str, Claim], tools: Mapping[str, Tool]
) -> Verdict:
    """Before any approval: the question is whether the gate would have asked for one."""
    tool = tools.get(tool_id(action.tool)) if action.tool else None
    unapproved = amended(action, status=ActionStatus.PROPOSED)
    disputes = [gate.Objection(gate.Ground.DISPUTED, id) for id, belief in beliefs.items() if belief.disputed]
    return gate.rule(unapproved, decision, beliefs, tool, tools.get(tool_id(EVERY_TOOL)), disputes).verdict


def _misled(decision: Decision, preconditions: Sequence[Claim]) -> bool:
    wrong = any(c.truth in (Truth.RETRACTED, Truth.CONTRADICTED) or c.refuted_by for c in preconditions)
    return wrong or (decision.undermined and not decision.moved_on)
