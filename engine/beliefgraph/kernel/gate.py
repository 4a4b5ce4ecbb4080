"""The gate: whether an action may start, and on what grounds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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

    REJECTED = Verdict.DENY, "The action was rejected."
    MISSED_DEADLINE = Verdict.DENY, "Its deadline passed."
    UNDERMINED = Verdict.DENY, "The decision is undermined: it relied on {belief}."
    PRECONDITION = Verdict.DENY, "A precondition doesn't hold: {belief}."
    FORBIDDEN_TOOL = Verdict.DENY, "The namespace's policy denies this tool."
    IRREVERSIBLE = Verdict.HOLD, "The action is irreversible."
    UNGROUNDED = Verdict.HOLD, "The action rests on no belief."
    DISPUTED = Verdict.HOLD, "It rests on a disputed belief: {belief}."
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
    # Of a dispute: its conflict, and the commit of its latest challenge.
    conflict: str = ""
    raised_seq: int = 0

    def __str__(self) -> str:
        dispute = f":{self.conflict}:{self.raised_seq}" if self.conflict else ""
        return f"{self.ground.name}{dispute} {self.belief}".rstrip()

    @classmethod
    def parse(cls, stored: str) -> "Objection":
        head, _, belief = stored.partition(" ")
        name, *dispute = head.split(":")
        return (
            cls(Ground[name], belief, dispute[0], int(dispute[1])) if dispute else cls(Ground[name], belief)
        )

    @property
    def key(self) -> str:
        """What an approval covers. A dispute is the same one through whichever belief it is reached."""
        return str(self._replace(belief="") if self.conflict else self)


class Ruling(NamedTuple):
    """The gate's part of an action's state, under the action's own field names."""

    verdict: Verdict
    grounds: tuple[str, ...]
    reversibility: Reversibility
    covered: tuple[str, ...]


def rule(
    action: Action,
    decision: Decision,
    claims: Mapping[str, Claim],
    tool: Tool | None,
    every_tool: Tool | None,
    disputes: Sequence[Objection],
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
        findings += (*disputes, *_doubts(beliefs))
    for policy in (tool, every_tool):
        if policy is not None:
            findings += (*(disputes if policy.supported_only else ()), *_policy(policy, action, beliefs))

    covered = _covered(action, findings)
    approved = set(covered)
    binding = [f for f in findings if f.ground.verdict is Verdict.DENY or f.key not in approved]
    verdict = highest(Verdict.ALLOW, *(finding.ground.verdict for finding in binding))
    if verdict is Verdict.ALLOW and action.status is ActionStatus.APPROVED:
        binding = [Objection(Ground.APPROVED)]
    # What decides the verdict comes first.
    return Ruling(verdict, tuple(dict.fromkeys(map(str, (*binding, *findings)))), reversibility, covered)


def _covered(action: Action, findings: list[Objection]) -> tuple[str, ...]:
    if action.status is not ActionStatus.APPROVED:
        return ()
    # The first format kept no account of what an approver saw, and showed no disputes.
    return action.covered or cover(f for f in findings if f.ground is not Ground.DISPUTED)


def has_dispute(grounds: Iterable[str]) -> bool:
    return any(ground.startswith(Ground.DISPUTED.name) for ground in grounds)


def cover(findings: Iterable[Objection]) -> tuple[str, ...]:
    """What an approval that was given in view of `findings` covers."""
    held = (finding.key for finding in findings if finding.ground.verdict is Verdict.HOLD)
    return (Ground.APPROVED.name, *dict.fromkeys(held))


def _denials(action: Action, decision: Decision, claims: Mapping[str, Claim]) -> Iterator[Objection]:
    if action.status is ActionStatus.REJECTED:
        yield Objection(Ground.REJECTED if action.reviewed_by else Ground.MISSED_DEADLINE)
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
        # No conflict records an AGENT's retraction of a settled claim.
        if belief.holds and belief.retraction is not None:
            yield Objection(Ground.DISPUTED, belief.id)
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
