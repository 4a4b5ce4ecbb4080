"""Puts the gate's grounds, and what undermined a decision, into words that name the beliefs."""

from collections.abc import Collection, Sequence

from beliefgraph.base.phrases import some_of
from beliefgraph.base.vocabulary import ActionStatus, ConflictKind, Stance, Truth
from beliefgraph.kernel.gate import Ground, Objection
from beliefgraph.truth.disputes import person_and_tool, settles
from beliefgraph.truth.records import Action, Claim, Conflict, Revision
from beliefgraph.views.disputes import Side, sides_of
from beliefgraph.views.explain import Explainer, describe
from beliefgraph.views.lines import one_line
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


def what_closes(conflict: Conflict, sides: Sequence[Side]) -> str:
    """Besides a side's ceasing to count."""
    is_vote = conflict.kind is ConflictKind.SPLIT_VOTE
    winning = [s for s in sides if s.claim.holds and (not is_vote or s.stance is Stance.SUPPORTS)]
    losing = [word for side in sides if side not in winning for word in side.evidence]
    kept = [word for side in winning for word in side.evidence]
    ruling = (
        "an approver names the loser" if conflict.kind is ConflictKind.RIVAL_VALUES else "an approver rules"
    )
    is_settled = 0 < len(winning) < len(sides) and all(
        side.claim.truth is Truth.SUPPORTED for side in winning
    )
    if is_settled and not any(map(settles, losing)):
        by = "a tool" if any(person_and_tool(a, b) for a in losing for b in kept) else "a tool or a person"
        what = some_of(
            [side.claim.id if side.evidence else f"each premise of {side.claim.id}" for side in winning]
        )
        return f"A fresh check by {by} confirms {what}, or {ruling}."
    return f"The sources of one side come round, or {ruling}."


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
    result = {id: [worded[finding] for finding in found] for id, found in findings.items()}
    for id, revision in rejections(reader, actions).items():
        if revision.note and result[id]:
            result[id][0] += f" The reason given: {one_line(revision.note, 300)}"
    return result
