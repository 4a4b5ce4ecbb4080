"""The gate: whether an action may start, and on what grounds."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    Freshness,
    Reversibility,
    Truth,
    Verdict,
    highest,
)
from beliefgraph.truth.records import Action, Claim, Decision, Tool


class Ground(Enum):
    """Stored by name with a belief's id and no text, so that erasure has nothing to find in a verdict."""

    REJECTED = Verdict.DENY, "The action was rejected, or its deadline passed."
    UNDERMINED = Verdict.DENY, "The decision is undermined: it relied on {belief}."
    PRECONDITION = Verdict.DENY, "A precondition doesn't hold: {belief}."
    FORBIDDEN_TOOL = Verdict.DENY, "The namespace's policy denies this tool."
    IRREVERSIBLE = Verdict.HOLD, "The action is irreversible."
    UNGROUNDED = Verdict.HOLD, "The action rests on no belief."
    UNVERIFIED = Verdict.HOLD, "It rests on an unverified belief: {belief}."
    STALE = Verdict.HOLD, "It rests on a stale belief: {belief}."
    OUTDATED = Verdict.HOLD, "It rests on a belief that may be outdated: {belief}."
    SUSPICIOUS = Verdict.HOLD, "It rests on something suspicious: {belief}."
    OVERCONFIDENT = Verdict.HOLD, "It rests on a kind of evidence that has proved overconfident: {belief}."
    HELD_TOOL = Verdict.HOLD, "The namespace's policy wants approval for this tool."
    LOW_CONFIDENCE = Verdict.HOLD, "The namespace's policy wants more confidence in {belief}."
    BLAST_RADIUS = Verdict.HOLD, "Its blast radius is unknown, or wider than the namespace's policy allows."
    APPROVED = Verdict.ALLOW, "The action was approved."

    def __init__(self, verdict: Verdict, wording: str) -> None:
        self.verdict = verdict
        self.wording = wording


class Objection(NamedTuple):
    ground: Ground
    belief: str = ""

    def __str__(self) -> str:
        return f"{self.ground.name} {self.belief}".rstrip()

    @classmethod
    def parse(cls, stored: str) -> "Objection":
        name, _, belief = stored.partition(" ")
        return cls(Ground[name], belief)


class Ruling(NamedTuple):
    """The gate's part of an action's state, under the action's own field names."""

    verdict: Verdict
    grounds: tuple[str, ...]
    reversibility: Reversibility


def rule(
    action: Action,
    decision: Decision,
    claims: Mapping[str, Claim],
    tool: Tool | None,
    every_tool: Tool | None,
) -> Ruling:
    declared = (tool and tool.reversibility) or (every_tool and every_tool.reversibility)
    # Or a model could open the gate by what it calls its own action.
    undeclared = Reversibility.COMPENSABLE if action.by_agent else Reversibility.REVERSIBLE
    reversibility = highest(action.stated_reversibility, declared or undeclared)
    beliefs = [claims[belief] for belief in dict.fromkeys((*decision.relies_on, *action.preconditions))]

    findings = list(_denials(action, decision, claims))
    if reversibility is Reversibility.IRREVERSIBLE:
        findings.append(Objection(Ground.IRREVERSIBLE))
    if reversibility is not Reversibility.REVERSIBLE:
        findings += _doubts(beliefs)
    for policy in (tool, every_tool):
        if policy is not None:
            findings += _policy(policy, action, beliefs)

    verdict = highest(Verdict.ALLOW, *(finding.ground.verdict for finding in findings))
    if verdict is not Verdict.DENY and action.status is ActionStatus.APPROVED:
        verdict, findings = Verdict.ALLOW, [Objection(Ground.APPROVED)]
    grounds = dict.fromkeys(str(finding) for finding in findings if finding.ground.verdict is verdict)
    return Ruling(verdict, tuple(grounds), reversibility)


def _denials(action: Action, decision: Decision, claims: Mapping[str, Claim]) -> Iterator[Objection]:
    if action.status is ActionStatus.REJECTED:
        yield Objection(Ground.REJECTED)
    for belief in decision.undermined_by:
        yield Objection(Ground.UNDERMINED, belief)
    for belief in action.preconditions:
        if not claims[belief].holds:
            yield Objection(Ground.PRECONDITION, belief)


def _doubts(beliefs: list[Claim]) -> Iterator[Objection]:
    if not beliefs:
        yield Objection(Ground.UNGROUNDED)
    for belief in beliefs:
        if belief.truth is Truth.UNVERIFIED:
            yield Objection(Ground.UNVERIFIED, belief.id)
        if belief.freshness is Freshness.STALE:
            yield Objection(Ground.STALE, belief.id)
        if belief.outdated:
            yield Objection(Ground.OUTDATED, belief.id)
        if belief.tainted:
            yield Objection(Ground.SUSPICIOUS, belief.id)
        if belief.overconfident:
            yield Objection(Ground.OVERCONFIDENT, belief.id)


def _policy(policy: Tool, action: Action, beliefs: list[Claim]) -> Iterator[Objection]:
    if policy.least_verdict is not Verdict.ALLOW:
        yield Objection(Ground.FORBIDDEN_TOOL if policy.least_verdict is Verdict.DENY else Ground.HELD_TOOL)
    if policy.supported_only:
        yield from _doubts(beliefs)
    if policy.min_confidence:
        if not beliefs:
            yield Objection(Ground.UNGROUNDED)
        for belief in beliefs:
            if belief.confidence < policy.min_confidence:
                yield Objection(Ground.LOW_CONFIDENCE, belief.id)
    reach = action.blast_radius or BlastRadius.EXTERNAL
    if policy.max_blast_radius is not None and reach.rank > policy.max_blast_radius.rank:
        yield Objection(Ground.BLAST_RADIUS)
