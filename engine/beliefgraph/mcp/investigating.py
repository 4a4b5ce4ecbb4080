"""Why a decision or an action stands as it does, and what a supposition would change."""

from beliefgraph.base.transport import operation
from beliefgraph.base.vocabulary import ActionStatus, Freshness, Security, Truth, Verdict
from beliefgraph.client.beliefs import Beliefs
from beliefgraph.client.results import Action, Belief, load
from beliefgraph.client.supposing import Assuming, Comparison
from beliefgraph.mcp import replies
from beliefgraph.mcp.replies import Reply, clipped, few, reply

# Each takes a supposition of its own.
_CHECKS_TRIED = 8
_WAITING = (ActionStatus.PROPOSED, ActionStatus.APPROVED)
_WHO_CHECKS = (
    "Ask your user for that check. It counts when they, or the program that runs you, record its result: "
    "what you record yourself doesn't."
)


def grounds(beliefs: Beliefs, id: str) -> Reply | None:
    """None if the id is neither a decision's nor an action's."""
    found = beliefs.execute(operation("mcp_grounds"), {"scope": beliefs.scope, "id": id})
    if decision := found["decision"]:
        return reply(
            **_decision(decision, []),
            disputes=few(beliefs.disputes.list(id), replies.dispute),
            actions=few(decision["actions"]["nodes"], dict),
        )
    if not found["action"] or not (action := beliefs.get_action(id)):
        return None
    is_held = action.status in _WAITING and action.verdict is Verdict.HOLD
    return reply(
        intent=clipped(action.intent),
        status=action.result or action.status,
        verdict=action.verdict,
        reasons=few(action.reasons, lambda reason: clipped(reason, 600)),
        **_decision(found["action"]["decision"], found["action"]["preconditions"]),
        disputes=few(action.disputes, replies.dispute),
        **(_ways_out(beliefs, action) if is_held else {}),
    )


def _decision(decision: Reply | None, preconditions: list[Reply]) -> Reply:
    relied = [*(decision["reliesOn"] if decision else ()), *preconditions]
    return {
        "relies_on": few([load(Belief, belief) for belief in relied], replies.belief),
        "undermined_by": few(
            decision["underminedBy"] if decision else [], lambda why: clipped(why["text"], 600)
        ),
    }


def _is_in_doubt(belief: Belief) -> bool:
    is_marked = belief.disputed or belief.outdated or belief.security is not Security.CLEAN
    return belief.holds and (
        is_marked or belief.truth is Truth.UNVERIFIED or belief.freshness is Freshness.STALE
    )


def _ways_out(beliefs: Beliefs, action: Action) -> Reply:
    """Tries a fresh check of each doubtful belief beneath it: premises first, and then conclusions."""
    nodes = beliefs.execute(operation("mcp_doubts"), {"scope": beliefs.scope, "id": action.id})["provenance"][
        "nodes"
    ]
    rows = [(load(Belief, n["belief"]), n["belief"]["premises"]["totalCount"]) for n in nodes if n["belief"]]
    doubtful = [(belief, is_derived) for belief, is_derived in rows if _is_in_doubt(belief)]
    premises = [belief for belief, is_derived in doubtful if not is_derived]

    def after(checked: list[Belief]) -> Action:
        return beliefs.get_action(action.id, assuming=Assuming(holds=[b.id for b in checked])) or action

    everything = [belief for belief, _ in doubtful]
    at_best = after(everything[:1_000]) if everything else action
    if at_best.verdict is not Verdict.ALLOW:
        return {
            "next": "No check would free it. Ask a person to approve it.",
            "left": few(at_best.reasons, clipped),
        }
    for candidates in (premises, [belief for belief, is_derived in doubtful if is_derived]):
        if enough := [b for b in candidates[:_CHECKS_TRIED] if after([b]).verdict is Verdict.ALLOW]:
            return {"freed_by_checking_any_one_of": few(enough, replies.belief), "next": _WHO_CHECKS}
        if candidates is premises and len(premises) > 1 and after(premises[:1_000]).verdict is Verdict.ALLOW:
            break
    return {
        "in_doubt": few(everything, replies.belief),
        "next": f"It takes several checks: try suppose. {_WHO_CHECKS}",
    }


def differences(found: Comparison, a: str, b: str) -> Reply:
    """`a` and `b` are what to call the two worlds."""

    def standing(belief: Belief) -> str:
        return ", ".join([belief.truth, *replies.belief(belief).get("marks", ())])

    def verdict(action: Action) -> str:
        return " ".join([f"{action.verdict}.", *(clipped(reason, 200) for reason in action.reasons[:2])])

    def soundness(undermined: bool) -> str:
        return "undermined" if undermined else "sound"

    return reply(
        actions=few(found.actions, lambda row: {"id": row.id, a: verdict(row.a), b: verdict(row.b)}, 5),
        decisions=few(
            found.decisions,
            lambda row: {"id": row.id, a: soundness(row.a.undermined), b: soundness(row.b.undermined)},
            5,
        ),
        beliefs=few(found.beliefs, lambda row: {"id": row.id, a: standing(row.a), b: standing(row.b)}),
    ) or {"result": "Nothing would differ."}
