"""Carries a draft's changes to everything that depends on them."""

from collections import defaultdict
from collections.abc import Callable

from beliefgraph.base.vocabulary import ConflictKind, Edge, Truth
from beliefgraph.kernel import announcements, consequences, histories, pairs, rulings, sightings, surroundings
from beliefgraph.kernel.draft import GROUNDS, Draft, Why
from beliefgraph.truth import axes
from beliefgraph.truth.network import Network, named_by
from beliefgraph.truth.records import Claim, Conflict, Record, Slot, Warrant
from beliefgraph.truth.standing import Evaluation, evaluate, stored_standing


def cascade(draft: Draft, limit: int | None) -> None:
    """Recomputes the stirred and the new records, and their cone of dependants."""
    announcements.review(draft)
    rulings.set_repeats_aside(draft)
    sightings.review(draft)
    while True:
        affected, evaluation, resumed = _reach(draft, limit)
        conflicts = [record for record in affected if isinstance(record, Conflict)]
        # Each of these is rare, and changes what has to be computed.
        if not (
            (draft.head.unjudged and rulings.accept_supersessions(draft, evaluation, conflicts))
            or pairs.add_missing(draft, evaluation)
            or surroundings.stir_narrower(draft, evaluation, conflicts)
        ):
            break

    histories.remember(draft, evaluation, resumed)
    _keep_successors(draft, evaluation, [c for c in conflicts if isinstance(c, Slot) and c.id in resumed])
    _await(draft, evaluation)
    causes = _Causes(draft, evaluation)
    for claim_id in evaluation.standings:
        _restate(draft, evaluation, causes, evaluation.program.network.claims[claim_id])
    _review_conflicts(draft, evaluation, conflicts)
    pairs.drop_spent(draft, conflicts)
    consequences.review(draft, affected, causes.moved_on)


def _reach(draft: Draft, limit: int | None) -> tuple[list[Record], Evaluation, set[str]]:
    """The records that the draft affects, how they now stand, and the conflicts that were resumed."""
    seeds = [id for id in draft.stirred if id not in draft.created]
    # A recall has to find the actions taken, though nothing may change.
    if limit is not None and (cone := _without_cone(draft, seeds)) is not None:
        reached = _evaluate(draft, cone)
        evaluation = reached[1]
        if not any(seed in evaluation.splits or _changes(draft, evaluation, seed) for seed in seeds):
            return reached
    return _evaluate(draft, draft.cone(seeds, limit))


def _without_cone(draft: Draft, seeds: list[str]) -> list[Record] | None:
    """The seeds and their evidence, if they rest on that alone: refreshing a hub skips its dependants."""
    claims = [claim for seed in seeds if isinstance(claim := draft.records.get(seed), Claim)]
    if any(claim.slot or claim.awaited for claim in claims):
        return None
    if len(claims) != len(seeds) or not all(c.bearing or draft.has_read(c.id, GROUNDS) for c in claims):
        return None
    grounds = [*draft.support_of(claims), *draft.pointing_at(seeds, [Edge.INVOLVES], Record)]
    if any(isinstance(r, Conflict) or (isinstance(r, Warrant) and r.evidence is None) for r in grounds):
        return None
    return [*claims, *grounds]


def _changes(draft: Draft, evaluation: Evaluation, claim_id: str) -> bool:
    return evaluation.standings[claim_id] != stored_standing(evaluation.program.network.claims[claim_id])


def _evaluate(draft: Draft, cone: list[Record]) -> tuple[list[Record], Evaluation, set[str]]:
    records = {record.id: record for record in cone} | draft.created
    while True:
        resumed = histories.resumable(draft, records.values())
        woken = [r for r in histories.retired_values(draft, records.values(), resumed) if r.id not in records]
        if not woken:
            break
        records |= {record.id: record for record in woken}
    beside, outside = surroundings.around(draft, records)
    known = {record.id: record for record in beside} | records
    known |= {r.id: r for r in histories.overtaken_words(draft, known.values(), resumed)}
    border = [id for id in dict.fromkeys(named_by(known.values())) if id not in known]
    network = Network([*known.values(), *draft.all(border, Record)], draft.now)
    claim_ids = [record.id for record in records.values() if isinstance(record, Claim)]
    return list(records.values()), evaluate(network, claim_ids, draft.now, resumed, outside), resumed


def _keep_successors(draft: Draft, evaluation: Evaluation, slots: list[Slot]) -> None:
    """The value that replaced one may have retired, and so not have been read."""
    network, standings = evaluation.program.network, evaluation.standings
    for slot in slots:
        for claim in network.members(network.conflicts[slot.id]) if slot.retired else ():
            if claim.superseded_by and standings[claim.id].superseded_by and claim.id not in draft.whys:
                standings[claim.id] = standings[claim.id]._replace(superseded_by=claim.superseded_by)


def _await(draft: Draft, evaluation: Evaluation) -> None:
    claims, awaited = evaluation.program.network.claims, evaluation.rule.awaited
    for id in (*evaluation.standings, *awaited):
        if claims[id].awaited != (id in awaited):
            draft.update(claims[id], awaited=id in awaited)


class _Causes:
    """Traces each change back, one step and all the way, to what the command touched."""

    def __init__(self, draft: Draft, evaluation: Evaluation) -> None:
        self.whys: dict[str, Why] = {}
        # The claims that fell because the world moved on, and not because anything was wrong.
        self.moved_on: set[str] = set()
        self._network = evaluation.program.network
        self._standings = evaluation.standings
        self._users: defaultdict[str, list[str]] = defaultdict(list)
        for node, needed in evaluation.needs.items():
            for other in needed:
                self._users[other].append(node)

        for claim_id, standing in self._standings.items():
            if claim_id in draft.whys:
                self.whys[claim_id] = draft.whys[claim_id]._replace(root=None)
            elif cause := draft.stirred.get(claim_id):
                kind = draft.records[cause].NODE.lower() if cause != claim_id else None
                why = (
                    Why(f"its {kind} changed", cause=cause, root=cause) if kind else Why("its evidence aged")
                )
                self.whys[claim_id] = why
                if kind is None:
                    self.moved_on.add(claim_id)
            is_wrong = standing.challenging or self._network.claims[claim_id].refuted_by
            if standing.truth is Truth.SUPERSEDED and not is_wrong:
                self.moved_on.add(claim_id)
        # A change of truth is blamed on another change of truth where there is one.
        self._spread([id for id in self.whys if self._flips(id)], self._flips)
        self._spread(list(self.whys), lambda id: _changes(draft, evaluation, id))

    def _flips(self, claim_id: str) -> bool:
        return self._standings[claim_id].truth is not self._network.claims[claim_id].truth

    def _spread(self, reached: list[str], changed: Callable[[str], bool]) -> None:
        passed: set[str] = set()
        for origin in reached:
            root = self.whys[origin].root or origin
            for user in self._users.get(origin, ()):
                event, claims = "a premise changed", [user]
                if user in self._network.conflicts:
                    if user in passed:
                        continue
                    passed.add(user)
                    event, claims = "a claim in conflict with it changed", self._users[user]
                for claim_id in claims:
                    if claim_id not in self.whys and changed(claim_id):
                        self.whys[claim_id] = Why(event, cause=origin, root=root)
                        reached.append(claim_id)
                        if origin in self.moved_on:
                            self.moved_on.add(claim_id)


def _restate(draft: Draft, evaluation: Evaluation, causes: _Causes, claim: Claim) -> None:
    standing = evaluation.standings[claim.id]
    due_at = evaluation.rule.due_at(claim.id)
    if (merely_flagged := standing.disputed and claim.id not in evaluation.in_doubt) != claim.merely_flagged:
        draft.update(claim, merely_flagged=merely_flagged)
    if claim.id in draft.whys or standing != stored_standing(claim):
        why = causes.whys.get(claim.id) or Why("its grounds changed")
        draft.update(claim, why, due_at=due_at, **standing._asdict())
        claim.lifecycle = axes.lifecycle(claim, draft.original(claim))
        claim.tier = axes.tier(claim)
    elif due_at != claim.due_at:
        draft.update(claim, due_at=due_at)


def _review_conflicts(draft: Draft, evaluation: Evaluation, conflicts: list[Conflict]) -> None:
    for conflict in conflicts:
        dispute, state = evaluation.disputes.get(conflict.id), evaluation.state_of(conflict)
        is_vote = conflict.kind is ConflictKind.SPLIT_VOTE and not conflict.withdrawn
        # One that was ruled on stays, so that the ruling outlasts a pause in the losing side's words.
        if is_vote and not conflict.ruled_by and not evaluation.rule.is_split(conflict.members[0]):
            why = Why("one side has no evidence left", cause=conflict.members[0])
            draft.update(conflict, why, withdrawn=True, **state)
        elif (is_raised := evaluation.is_raised(conflict)) or evaluation.differs(conflict):
            event = "decided" if not dispute else "its sides changed" if conflict.open else "opened"
            changed = next((member for member in conflict.members if member in draft.whys), None)
            raised_seq = draft.seq if is_raised else conflict.raised_seq
            draft.update(conflict, Why(event, cause=changed), raised_seq=raised_seq, **state)
        if (challenges := tuple(sorted(dispute.challenges)) if dispute else ()) != conflict.challenges:
            draft.update(conflict, challenges=challenges)

    for claim in draft.all(sorted(evaluation.splits), Claim):
        dispute = evaluation.splits[claim.id]
        conflict = Conflict(
            id=draft.new_id(Conflict),
            kind=ConflictKind.SPLIT_VOTE,
            members=(claim.id,),
            bound=(claim.id,),
            sensitivity=claim.sensitivity,
            access=claim.access,
            open=dispute is not None,
            raised_seq=draft.seq if dispute else 0,
            challenges=tuple(sorted(dispute.challenges)) if dispute else (),
        )
        draft.add(conflict, claim.layer, cause=claim.id)
