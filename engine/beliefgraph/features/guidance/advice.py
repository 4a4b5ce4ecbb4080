"""Guidance in words. It goes into prompts, so stored text is quoted only where a slice could show it."""

import json
from collections.abc import Sequence

from beliefgraph.base.phrases import counted
from beliefgraph.base.vocabulary import ConflictKind, RecordClass, Retrieval, Security, Truth
from beliefgraph.features.guidance.moves import Move
from beliefgraph.features.guidance.records import MoveKind
from beliefgraph.features.guidance.survey import Stake
from beliefgraph.truth.records import Claim, Conflict, Decision, amended
from beliefgraph.views.lines import line, one_line

_QUOTED_CHARACTERS = 120
_NAMED = 3
_PROMPT_ITEMS = 5
_SETTLING = "a tool's result, a direct observation or a person's word"
_ASKS = {
    MoveKind.VERIFY_PREMISE: "Verify",
    MoveKind.SETTLE_CONFLICT: "Settle the conflict over",
    MoveKind.REFRESH_EVIDENCE: "Refresh the evidence for",
    MoveKind.FILL_GAP: "Fill the gap",
    MoveKind.REVIEW_RETRACTION: "Review the retraction of",
}
_CONFLICTS = {
    ConflictKind.RECORDED: "They can't all hold.",
    ConflictKind.RIVAL_VALUES: "They are rival values of one attribute.",
    ConflictKind.SPLIT_VOTE: "There is evidence both for it and against it.",
    ConflictKind.SUSPECTED: "They seem to contradict each other.",
}


def _quoted(text: str | None) -> str:
    return json.dumps(one_line(text or "", _QUOTED_CHARACTERS), ensure_ascii=False)


def _listed(names: Sequence[str]) -> str:
    shown = [*names[:_NAMED], *([f"{len(names) - _NAMED} more"] if len(names) > _NAMED else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def _named(claims: Sequence[Claim]) -> str:
    return _listed(
        [
            _quoted(claim.text)
            if claim.security is Security.CLEAN and claim.access is Retrieval.NORMAL
            else f"claim {_quoted(claim.id)}"
            for claim in claims
        ]
    )


def ask(move: Move) -> str:
    if isinstance(move.target, Decision):
        return f"Revisit the decision {_quoted(move.target.choice)}"
    return f"{_ASKS[move.kind]} {_named(move.beliefs)}"


def why(move: Move) -> str:
    target = move.target
    if isinstance(target, Decision):
        fate = "has since changed" if target.moved_on else "no longer stands"
        return f"What it relied on {fate}: {_named(move.beliefs)}." if move.beliefs else "It is undermined."
    if isinstance(target, Conflict):
        return f"{_CONFLICTS[target.kind]} {_at_stake(move.stake)}"
    return f"{_doubt(move.kind, move.beliefs[0])} {_at_stake(move.stake)}"


def _doubt(kind: MoveKind, claim: Claim) -> str:
    if kind is MoveKind.FILL_GAP:
        return "It is an open question."
    if kind is MoveKind.REVIEW_RETRACTION:
        if claim.holds:
            return "An agent retracted it, but settling evidence keeps it up."
        return "An agent retracted it." if claim.retraction is RecordClass.WEAK else "It was retracted."
    if kind is MoveKind.REFRESH_EVIDENCE:
        return f"Its evidence is {claim.freshness.lower()}."
    if claim.security is Security.SUSPICIOUS:
        return "It is flagged as suspicious."
    standing = "unverified" if claim.truth is Truth.UNVERIFIED else "from a doubtful source"
    return f"It is {'disputed' if claim.disputed else standing}, with confidence {claim.confidence:.2f}."


def _at_stake(stake: Stake) -> str:
    counts = {"conclusion": stake.conclusions, "decision": stake.decisions, "held action": stake.held_actions}
    parts = [counted(count, name) for name, count in counts.items() if count]
    return f"At stake: {_listed(parts)}." if parts else "Nothing rests on it yet."


def settled_by(move: Move, sources: Sequence[str]) -> str:
    """`sources` have spoken for the move's first belief."""
    names = _listed([_quoted(source) for source in sources])
    match move.kind:
        case MoveKind.VERIFY_PREMISE:
            return f"Evidence for or against it: {_SETTLING}{f', independent of {names}' if names else ''}."
        case MoveKind.SETTLE_CONFLICT if len(move.beliefs) == 1:
            return f"Against weak evidence, a fresh check: {_SETTLING}. Or a side comes round, or a ruling."
        case MoveKind.SETTLE_CONFLICT if any(claim.truth is Truth.SUPERSEDED for claim in move.beliefs):
            return "The source of one value comes round to the other. Or an approver names the loser."
        case MoveKind.SETTLE_CONFLICT:
            return f"Evidence on which of them is so: {_SETTLING}. Or an approver names the loser."
        case MoveKind.REFRESH_EVIDENCE:
            return f"A new sighting{f' from {names}' if names else ''}."
        case MoveKind.FILL_GAP:
            return "Any evidence that answers it. Record the answer, then close the gap."
        case MoveKind.REVISIT_DECISION:
            return (
                "Evidence that restores what fell. Failing that, decide again and acknowledge this decision."
            )
        case MoveKind.REVIEW_RETRACTION:
            return f"Evidence on whether it was wrong: {_SETTLING}. If it was right, an owner reinstates it."


def prompt_lines(goals: Sequence[Claim], gaps: Sequence[Claim], moves: Sequence[Move]) -> list[str]:
    """A slice's line starts with a type, so no claim can pass for the heading or for a move."""
    claims = (*goals[:_PROMPT_ITEMS], *gaps[:_PROMPT_ITEMS])
    lines = [line(amended(c, text=one_line(c.text or "", 2 * _QUOTED_CHARACTERS))) for c in claims]
    if moves:
        lines += ["Next moves:", *(f"- {ask(move)}. {why(move)}" for move in moves)]
    return lines
