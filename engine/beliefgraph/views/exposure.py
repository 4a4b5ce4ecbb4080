"""What was done because of a source: the actions that rested on it when they were decided or started."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.consequences import BEGUN, failing
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import Action, Conflict, Decision, Evidence, Source, Warrant, amended
from beliefgraph.truth.standing import evaluate
from beliefgraph.truth.votes import H
from beliefgraph.views.copies import lineage
from beliefgraph.views.disputes import beliefs_of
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
    actions = [
        action
        for action in reader.shown(_actions_downstream(reader, sources, sightings))
        if (start is None or (action.started_at or action.recorded_at) >= start)
        and (end is None or (action.started_at or action.recorded_at) <= end)
    ]
    decisions = snapshot.get((action.decision for action in actions), Decision)
    records = upstream(snapshot, {id for ids in beliefs_of(reader, actions).values() for id in ids})
    revised = [record.id for record in (*records.values(), *actions) if record.revised_seq]
    history = snapshot.history(revised)

    def at(seq: int, time: datetime, decision: Decision) -> tuple[list[str], bool] | None:
        return _rested_on(Rewound(snapshot, history, seq, time), decision, set(sources))

    decided = {id: at(decision.seq, decision.recorded_at, decision) for id, decision in decisions.items()}
    found = []
    for action in sorted(actions, key=lambda action: action.position):
        rested = decided[action.decision]
        if rested is None or (action.preconditions and not rested[1]):
            # Preconditions count when it starts, and so does a belief that by then had no other support.
            revisions = history[action.id]
            moment = next((r for r in revisions if r.state["status"] in BEGUN), revisions[0])
            decision = decisions[action.decision]
            whole = amended(decision, relies_on=(*decision.relies_on, *action.preconditions))
            if (later := at(moment.seq, moment.recorded_at, whole)) and later[1]:
                rested = later
            elif later and rested is None:
                rested = at(moment.seq, moment.recorded_at, amended(decision, relies_on=action.preconditions))
        found += [Exposure(action, *rested)] if rested else []
    return found


def _actions_downstream(reader: Reader, sources: list[str], copies: list[Evidence]) -> list[Action]:
    """Through warrants withdrawn since too: only the state at each one's own commit tells."""
    snapshot = reader.snapshot
    yielded = chain(copies, *snapshot.pointing_at(sources, (Edge.FROM,)).values())
    frontier = {record.claim for record in yielded if isinstance(record, Evidence)}
    seen, acts = set(frontier), {}
    while frontier:
        users = [record for found in snapshot.uses(frontier).values() for record in found]
        acts.update({record.id: record for record in users if isinstance(record, Decision | Action)})
        frontier = {record.claim for record in users if isinstance(record, Warrant)}
        frontier.update(id for record in users if isinstance(record, Conflict) for id in record.bound)
        frontier -= seen
        seen |= frontier
    decisions = [id for id, record in acts.items() if isinstance(record, Decision)]
    executing = chain(acts.values(), *snapshot.pointing_at(decisions, (Edge.EXECUTES,)).values())
    return list({record.id: record for record in executing if isinstance(record, Action)}.values())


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
