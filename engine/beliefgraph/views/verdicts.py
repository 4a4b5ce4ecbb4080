"""Puts the gate's grounds, and what undermined a decision, into words that name the beliefs."""

from collections.abc import Collection, Sequence

from beliefgraph.base.phrases import some_of
from beliefgraph.base.vocabulary import ActionStatus, Stance
from beliefgraph.kernel.gate import Ground, Objection
from beliefgraph.truth.records import Action, Claim, Conflict, Revision
from beliefgraph.views.disputes import Side, sides_of
from beliefgraph.views.explain import Explainer, describe
from beliefgraph.views.reader import Reader
from beliefgraph.views.stakes import sources_of

_ROOTS = 3
_FAILURES = (Ground.UNDERMINED, Ground.PRECONDITION)


def sides_in_words(conflict: Conflict, sides: Sequence[Side]) -> str:
    parts = []
    for side in sides:
        if side.stance is Stance.CONTRADICTS:
            parts.append(f"the denial of {sources_of(side)}")
        else:
            parts.append(
                f"{describe(side.claim)}, {f'per {sources_of(side)}' if side.sources else 'derived'}"
            )
    if len({side.claim.id for side in sides}) < len(conflict.at_issue):
        parts.append("a side that this key can't see")
    return ", against ".join([*parts[:1], some_of(parts[1:], _ROOTS)] if len(parts) > 1 else parts)


def rejections(reader: Reader, actions: Collection[Action]) -> dict[str, Revision]:
    """The revision that rejected each action that was."""
    rejected = [action.id for action in actions if action.status is ActionStatus.REJECTED]
    return {
        id: next(revision for revision in history if revision.state["status"] is ActionStatus.REJECTED)
        for id, history in reader.snapshot.history(rejected).items()
    }


def reasons(reader: Reader, actions: Collection[Action]) -> dict[str, list[str]]:
    findings = {action.id: [Objection.parse(ground) for ground in action.grounds] for action in actions}
    everything = [finding for found in findings.values() for finding in found]
    claims = reader.get((finding.belief for finding in everything if finding.belief), Claim)
    fallen = {f.belief for f in everything if f.ground in _FAILURES and f.belief in claims}
    explainer = Explainer(reader, fallen)
    conflicts = reader.snapshot.get(
        (finding.conflict for finding in everything if finding.conflict), Conflict
    )
    sides = sides_of(reader, [conflict for conflict in conflicts.values() if conflict.open])

    def word(finding: Objection) -> str:
        claim = claims.get(finding.belief)
        if claim is None:
            return finding.ground.wording.format(belief="a belief that this key can't see")
        if conflict := conflicts.get(finding.conflict):
            sentence = finding.ground.wording.format(belief=describe(claim))
            name = f"The dispute {conflict.id}" if reader.sees(conflict) else "The dispute"
            if not conflict.open:
                return f"{sentence} {name} has closed since."
            return f"{sentence} {name}: {sides_in_words(conflict, sides[conflict.id])}."
        if finding.ground not in _FAILURES:
            return finding.ground.wording.format(belief=describe(claim))
        sentence = finding.ground.wording.format(belief=f"{describe(claim)}, which is {claim.truth}")
        roots = explainer.explain(claim).roots[:_ROOTS]
        # One that still holds has lost its SUPPORTED, and its roots show the weak grounds that are left.
        return " ".join(
            [sentence, *(f"{'Left' if claim.holds else 'Root cause'}: {root}." for root in roots)]
        )

    worded = {finding: word(finding) for finding in set(everything)}
    return {id: [worded[finding] for finding in found] for id, found in findings.items()}
