"""What a change of beliefs means for decisions and actions, in the same commit."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from beliefgraph.base.identity import EVERY_TOOL, tool_id
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ActionStatus, Edge, Tier, Truth, Verdict
from beliefgraph.kernel import gate, surroundings
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.doubt import Beneath, shows_dispute
from beliefgraph.truth.network import named_by
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record, Source, Tool, position

BEGUN = (ActionStatus.STARTED, ActionStatus.FINISHED)
_OVER = (ActionStatus.FINISHED, ActionStatus.REJECTED)


def failing(decision: Decision, claims: Mapping[str, Claim]) -> tuple[str, ...]:
    """The beliefs that undermine a decision: they don't hold, or have lost the SUPPORTED that they had."""
    supported = set(decision.supported_then)
    return tuple(
        belief
        for belief in decision.relies_on
        if not claims[belief].holds or (belief in supported and claims[belief].truth is not Truth.SUPPORTED)
    )


def review(draft: Draft, affected: Sequence[Record], moved_on: Collection[str]) -> None:
    """`affected` has each of its decisions' actions, as a cone does."""
    decisions = [record for record in affected if isinstance(record, Decision)]
    actions = [record for record in affected if isinstance(record, Action)]
    if not decisions and not actions:
        return
    claims = _beliefs(draft, decisions, actions)
    by_decision: defaultdict[str, list[Action]] = defaultdict(list)
    for action in actions:
        by_decision[action.decision].append(action)
    for decision in decisions:
        _review_decision(draft, decision, claims, by_decision[decision.id], moved_on)
    _regate_all(draft, [action for action in actions if action.status not in BEGUN], claims)


def regate(draft: Draft, action: Action) -> None:
    _regate_all(draft, [action], _beliefs(draft, [], [action]))


def _regate_all(draft: Draft, actions: list[Action], claims: Mapping[str, Claim]) -> None:
    disputes = dict(_disputes(draft, [action for action in actions if action.status not in _OVER], claims))
    for action in actions:
        _regate(draft, action, claims, disputes.get(action.id, []))


def _disputes(
    draft: Draft, actions: list[Action], claims: Mapping[str, Claim]
) -> Iterator[tuple[str, list[gate.Objection]]]:
    """The disputes under each action that has any. Beliefs that show none are not looked into."""
    crossed = {conflict.layer for conflict in surroundings.crossings(draft, (a.layer for a in actions))}
    suspects: defaultdict[Layer, dict[str, list[str]]] = defaultdict(dict)
    for action in actions:
        (decision,) = draft.all([action.decision], Decision)
        is_crossed = not crossed.isdisjoint(action.layer.with_wider())
        beliefs = (*decision.relies_on, *action.preconditions)
        if ids := [id for id in beliefs if is_crossed or shows_dispute(claims[id])]:
            suspects[action.layer][action.id] = ids
    # A draft's records are one for all layers, so they are read once.
    surroundings.beneath(draft, {id for found in suspects.values() for ids in found.values() for id in ids})
    for layer, found in suspects.items():
        beliefs_here = {id for ids in found.values() for id in ids}
        records = surroundings.beneath(draft, beliefs_here)
        sides = [r for r in records if isinstance(r, Claim) and shows_dispute(r)]
        conflicts = draft.pointing_at([side.id for side in sides], [Edge.INVOLVES], Conflict)
        # A value may have joined its slot's list in this very commit.
        conflicts += draft.all(
            {side.slot for side in sides if side.slot} - {c.id for c in conflicts}, Conflict
        )
        records += (*conflicts, *surroundings.crossings(draft, [layer]))
        records += draft.all({id for id in named_by(records) if id.startswith("source_")}, Source)
        beneath = Beneath(records, draft.now, layer.with_wider(), beliefs_here)
        for action_id, ids in found.items():
            yield (
                action_id,
                [
                    gate.Objection(gate.Ground.DISPUTED, path[0], c.id, c.raised_seq)
                    for c, path in beneath.under(ids)
                ],
            )


def _beliefs(draft: Draft, decisions: list[Decision], actions: list[Action]) -> dict[str, Claim]:
    tools = {tool_id(action.tool or EVERY_TOOL) for action in actions} | {tool_id(EVERY_TOOL)}
    draft.fetch([*(action.decision for action in actions), *(tools if actions else ())])
    decisions = [*decisions, *draft.all({action.decision for action in actions}, Decision)]
    ids = {belief for decision in decisions for belief in decision.relies_on}
    ids.update(belief for action in actions for belief in action.preconditions)
    return {claim.id: claim for claim in draft.all(ids, Claim)}


def _review_decision(
    draft: Draft,
    decision: Decision,
    claims: Mapping[str, Claim],
    actions: list[Action],
    moved_on: Collection[str],
) -> None:
    beliefs = failing(decision, claims)
    fallen = [belief for belief in beliefs if belief not in decision.undermined_by]
    flipped = [b for b in beliefs if (was := draft.original(claims[b])) and was.truth is not claims[b].truth]
    harmless = (
        bool(beliefs)
        and (decision.moved_on or not decision.undermined)
        and all(belief in moved_on for belief in (*fallen, *flipped))
    )
    acknowledged = decision.acknowledged and bool(beliefs) and not fallen and harmless == decision.moved_on
    done = harmless and bool(actions) and all(action.status in _OVER for action in actions)
    state = {
        "undermined": bool(beliefs),
        "undermined_by": beliefs,
        "moved_on": harmless,
        "acknowledged": acknowledged,
        "tier": Tier.UNDERMINED if beliefs and not acknowledged and not done else None,
    }
    if all(getattr(decision, name) == value for name, value in state.items()):
        return
    if fallen:
        state["recency"] = position(draft.seq)
    cause = next(iter(fallen or flipped or set(decision.undermined_by) - set(beliefs)), None)
    root = (draft.whys[cause].root or cause) if cause and cause in draft.whys else None
    event = (
        "undermined" if fallen else "its beliefs or actions changed" if beliefs else "its beliefs hold again"
    )
    draft.update(decision, Why(event, cause=cause, root=root), **state)


def _regate(
    draft: Draft, action: Action, claims: Mapping[str, Claim], disputes: list[gate.Objection]
) -> None:
    (decision,) = draft.all([action.decision], Decision)
    tool = draft.get(tool_id(action.tool), Tool) if action.tool else None
    ruling = gate.rule(action, decision, claims, tool, draft.get(tool_id(EVERY_TOOL), Tool), disputes)
    tier = Tier.HELD if gate.has_dispute(ruling.grounds) else Tier.WAITING
    state = ruling._asdict() | {"tier": tier if ruling.verdict is Verdict.HOLD else None}
    if all(getattr(action, name) == value for name, value in state.items()):
        return
    since = {gate.Objection.parse(ground).key: 0 for ground in action.grounds}
    since.update(zip(list(since), action.arisen, strict=False))
    arisen = tuple(since.get(gate.Objection.parse(ground).key, draft.seq) for ground in ruling.grounds)
    if state["tier"] not in (None, action.tier):
        state["recency"] = position(draft.seq)
    near = (draft.stirred.get(action.id), decision.id, *decision.relies_on, *action.preconditions)
    cause = next((id for id in (*near, *(found.conflict for found in disputes)) if id in draft.whys), None)
    draft.update(action, Why("the gate's answer changed", cause=cause), arisen=arisen, **state)
