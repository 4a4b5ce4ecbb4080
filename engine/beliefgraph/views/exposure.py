"""What was done because of a source: the actions whose decisions rested on it when they were made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.consequences import failing
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import Action, Conflict, Decision, Evidence, Source, Warrant, amended
from beliefgraph.truth.standing import evaluate
from beliefgraph.truth.votes import H
from beliefgraph.views.copies import lineage
from beliefgraph.views.grounds import Validity, upstream
from beliefgraph.views.moments import Rewound
from beliefgraph.views.reader import Reader


@dataclass(frozen=True)
class Exposure:
    action: Action
    # Ids from the belief that the decision relied on, through its premises, to the source's evidence.
    path: list[str]
    only_support: bool


def exposure(reader: Reader, source: Source, start: datetime | None, end: datetime | None) -> list[Exposure]:
    snapshot = reader.snapshot
    # By today's lineage, since what was copied is so whenever that came to be known.
    sources, sightings = lineage(snapshot, source.id)
    decisions = _decisions_downstream(reader, sources, sightings)
    actions = [
        action
        for found in snapshot.pointing_at(decisions, (Edge.EXECUTES,)).values()
        for action in reader.shown(found)
        if isinstance(action, Action)
        and (start is None or (action.started_at or action.recorded_at) >= start)
        and (end is None or (action.started_at or action.recorded_at) <= end)
    ]
    acted_on = {action.decision: decisions[action.decision] for action in actions}
    records = upstream(snapshot, {belief for decision in acted_on.values() for belief in decision.relies_on})
    history = snapshot.history([record.id for record in records.values() if record.revised_seq])
    rested = {
        id: _rested_on(Rewound(snapshot, history, decision.seq, decision.recorded_at), decision, set(sources))
        for id, decision in acted_on.items()
    }
    actions.sort(key=lambda action: action.position)
    return [Exposure(action, *found) for action in actions if (found := rested[action.decision])]


def _decisions_downstream(reader: Reader, sources: list[str], copies: list[Evidence]) -> dict[str, Decision]:
    """Through warrants withdrawn since too: only the state at each decision's commit tells."""
    snapshot = reader.snapshot
    yielded = chain(copies, *snapshot.pointing_at(sources, (Edge.FROM,)).values())
    frontier = {record.claim for record in yielded if isinstance(record, Evidence)}
    seen, decisions = set(frontier), {}
    while frontier:
        users = [record for found in snapshot.uses(frontier).values() for record in found]
        decisions.update({record.id: record for record in users if isinstance(record, Decision)})
        frontier = {record.claim for record in users if isinstance(record, Warrant)}
        frontier.update(id for record in users if isinstance(record, Conflict) for id in record.bound)
        frontier -= seen
        seen |= frontier
    return decisions


def _rested_on(then: Snapshot, decision: Decision, sources: set[str]) -> tuple[list[str], bool] | None:
    records = upstream(then, decision.relies_on).values()
    judge = Validity.over(records, then)
    program, network = judge.program, judge.program.network
    if sources.isdisjoint(network.sources):
        return None
    silenced = Network((amended(r, quarantined=True) if r.id in sources else r for r in records), then.time)
    standings = evaluate(silenced, silenced.claims, then.time).standings
    without = {id: amended(network.claims[id], **standings[id]._asdict()) for id in decision.relies_on}
    lost = sorted(set(failing(decision, without)) - set(failing(decision, network.claims)))

    path = _shortest_path(
        [id for id in decision.relies_on if network.claims[id].holds],
        lambda id: (p for w in network.warrants.get(id, ()) if judge.valid(w) for p in w.requires),
        lambda id: program.tally(id).votes[H].supporting,
        sources,
    )
    if path is None:
        # A source also carries a belief by bringing down its exception or its opponent.
        needs = network.needs(network.claims)
        path = _shortest_path(lost, lambda id: needs.get(id, ()), lambda id: network.evidence[id], sources)
    return None if path is None else (path, bool(lost))


def _shortest_path(
    starts: list[str],
    further: Callable[[str], Iterable[str]],
    evidence: Callable[[str], Iterable[Evidence]],
    sources: set[str],
) -> list[str] | None:
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    reached = list(came_from)
    for id in reached:
        for piece in evidence(id):
            if not sources.isdisjoint((piece.source_id, *piece.copied_from)):
                path = [piece.id, id]
                while (previous := came_from[path[-1]]) is not None:
                    path.append(previous)
                return path[::-1]
        for other in further(id):
            if other not in came_from:
                came_from[other] = id
                reached.append(other)
    return None
