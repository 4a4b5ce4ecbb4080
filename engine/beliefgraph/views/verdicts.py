"""Puts the gate's grounds, and what undermined a decision, into words that name the beliefs."""

from collections.abc import Collection

from beliefgraph.kernel.gate import Ground, Objection
from beliefgraph.truth.records import Action, Claim
from beliefgraph.views.explain import Explainer, describe
from beliefgraph.views.reader import Reader

_ROOTS = 3
_FAILURES = (Ground.UNDERMINED, Ground.PRECONDITION)


def reasons(reader: Reader, actions: Collection[Action]) -> dict[str, list[str]]:
    findings = {action.id: [Objection.parse(ground) for ground in action.grounds] for action in actions}
    everything = [finding for found in findings.values() for finding in found]
    claims = reader.get((finding.belief for finding in everything if finding.belief), Claim)
    fallen = {f.belief for f in everything if f.ground in _FAILURES and f.belief in claims}
    explainer = Explainer(reader, fallen)

    def word(finding: Objection) -> str:
        claim = claims.get(finding.belief)
        if claim is None:
            return finding.ground.wording.format(belief="a belief that this key can't see")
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
