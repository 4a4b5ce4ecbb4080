"""Carries a draft's changes to everything that depends on them."""

from collections import defaultdict
from collections.abc import Callable

from beliefgraph.base.vocabulary import ConflictKind, Edge, Truth
from beliefgraph.kernel import consequences, sightings
from beliefgraph.kernel.draft import GROUNDS, Draft, Why
from beliefgraph.truth import axes
from beliefgraph.truth.network import Network, named_by
from beliefgraph.truth.records import Claim, Conflict, Record, Warrant
from beliefgraph.truth.standing import Evaluation, evaluate, stored_standing


def cascade(draft: Draft, limit: int | None) -> None:
    """Recomputes the stirred and the new records, and their cone of dependants."""
    sightings.review(draft)
    seeds = [id for id in draft.stirred if id not in draft.created]
    cone = _without_cone(draft, seeds)
    evaluation = _evaluate(draft, cone) if cone is not None else None
    if cone is None or evaluation is None or any(_changes(draft, evaluation, seed) for seed in seeds):
        cone = draft.cone(seeds, limit)
        evaluation = _evaluate(draft, cone)
    affected = {record.id: record for record in (*cone, *draft.created.values())}.values()

    causes = _Causes(draft, evaluation)
    for claim_id in evaluation.standings:
        _restate(draft, evaluation, causes, evaluation.program.network.claims[claim_id])
    _review_conflicts(draft, evaluation, [record for record in affected if isinstance(record, Conflict)])
    consequences.review(draft, list(affected), causes.moved_on)


def _without_cone(draft: Draft, seeds: list[str]) -> list[Record] | None:
    """The seeds and their evidence, if they rest on that alone: refreshing a hub skips its dependants."""
    claims = [claim for seed in seeds if isinstance(claim := draft.records.get(seed), Claim)]
    if len(claims) != len(seeds) or not all(c.bearing or draft.has_read(c.id, GROUNDS) for c in claims):
        return None
    grounds = [*draft.support_of(claims), *draft.pointing_at(seeds, [Edge.INVOLVES], Record)]
    if any(isinstance(r, Conflict) or (isinstance(r, Warrant) and r.evidence is None) for r in grounds):
        return None
    return [*claims, *grounds]


def _changes(draft: Draft, evaluation: Evaluation, claim_id: str) -> bool:
    return evaluation.standings[claim_id] != stored_standing(evaluation.program.network.claims[claim_id])


def _evaluate(draft: Draft, cone: list[Record]) -> Evaluation:
    records = {record.id: record for record in cone} | draft.created
    claim_ids = [record.id for record in records.values() if isinstance(record, Claim)]
    border = [id for id in dict.fromkeys(named_by(records.values())) if id not in records]
    return evaluate(Network([*records.values(), *draft.all(border, Record)]), claim_ids, draft.now)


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
            if standing.truth is Truth.SUPERSEDED:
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
    due_at = evaluation.program.tally(claim.id).due_at
    if claim.id in draft.whys or standing != stored_standing(claim):
        why = causes.whys.get(claim.id) or Why("its grounds changed")
        draft.update(claim, why, due_at=due_at, **standing._asdict())
        claim.lifecycle = axes.lifecycle(claim, draft.original(claim))
        claim.tier = axes.tier(claim)
    elif due_at != claim.due_at:
        draft.update(claim, due_at=due_at)


def _review_conflicts(draft: Draft, evaluation: Evaluation, conflicts: list[Conflict]) -> None:
    split = {claim_id for claim_id in evaluation.standings if evaluation.is_split(claim_id)}
    for conflict in conflicts:
        is_open = conflict.id in evaluation.open_conflicts
        if conflict.kind is ConflictKind.SPLIT_VOTE and not conflict.withdrawn:
            if conflict.members[0] not in split:
                why = Why("one side has no evidence left", cause=conflict.members[0])
                draft.update(conflict, why, withdrawn=True, open=False)
                continue
            split.remove(conflict.members[0])
        if is_open != conflict.open:
            changed = next((member for member in conflict.members if member in draft.whys), None)
            draft.update(conflict, Why("opened" if is_open else "decided", cause=changed), open=is_open)

    for claim in draft.all(sorted(split), Claim):
        conflict = Conflict(
            id=draft.new_id(Conflict),
            kind=ConflictKind.SPLIT_VOTE,
            members=(claim.id,),
            bound=(claim.id,),
            sensitivity=claim.sensitivity,
            access=claim.access,
            open=claim.holds or claim.truth is Truth.CONTESTED,
        )
        draft.add(conflict, claim.layer, cause=claim.id)
