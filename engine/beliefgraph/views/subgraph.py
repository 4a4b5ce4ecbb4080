"""The view for people: what a record rests on, what rests on it, and the disputes around it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import ConflictKind, Edge
from beliefgraph.kernel.draft import GROUNDS
from beliefgraph.truth.network import named_by
from beliefgraph.truth.records import (
    Action,
    Arrow,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Observation,
    Outcome,
    Record,
    Revision,
    Source,
    Warrant,
)
from beliefgraph.views import disputes
from beliefgraph.views.reader import Reader

_REVISIONS_EACH = 20
# A graph that is cut off still shows the sources of its evidence.
_ORIGINS = 200
_MOST_USES = 4 * limits.SUBGRAPH_NODES
# What rests on each kind of record but a claim points at it with this edge.
_RESTING = (
    (Source, Edge.FROM),
    (Observation, Edge.EXTRACTED_FROM),
    (Decision, Edge.EXECUTES),
    (Action, Edge.RESULT_OF),
)


@dataclass
class Subgraph:
    records: dict[str, Record] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    truncated: bool = False
    most: int = limits.SUBGRAPH_NODES

    @property
    def room(self) -> int:
        return self.most - len(self.records) - len(self.revisions)

    def add(self, records: Iterable[Record]) -> list[Record]:
        """Those of `records` that were new and fitted."""
        new = list({record.id: record for record in records if record.id not in self.records}.values())
        self.truncated |= len(new) > self.room
        new = new[: self.room]
        self.records.update((record.id, record) for record in new)
        return new

    def edges(self) -> list[Arrow]:
        links: list[Arrow] = []
        for record in self.records.values():
            links += record.edges()
            if isinstance(record, Warrant):
                links += record.mirrors()
        inside: list[Arrow] = [
            (start, edge, end)
            for start, edge, end in dict.fromkeys(links)
            if start in self.records and end in self.records and edge is not Edge.BOUND_BY
        ]
        for revision in self.revisions:
            inside.append((revision.id, Edge.REVISES, revision.target))
            if revision.cause in self.records:
                inside.append((revision.id, Edge.CAUSED_BY, revision.cause or ""))
        return inside


# From the records just reached: what belongs beside them, and the ids that are one step further.
Step = Callable[[list[Record]], tuple[list[Record], list[str]]]


def _walk(reader: Reader, start: list[Record], step: Step, depth: int | None, spare: int) -> Subgraph:
    """Leaves room for `spare` nodes that are added afterwards."""
    if depth is not None and depth < 0:
        raise BadInput("depth can't be negative. Leave it out to go all the way.")
    graph = Subgraph(most=limits.SUBGRAPH_NODES - spare)
    frontier, steps = graph.add(start), 0
    while frontier and not graph.truncated:
        beside, further = step(frontier)
        graph.add(beside)
        unseen = reader.get(
            [id for id in dict.fromkeys(further) if id not in graph.records][: graph.room + 1], Record
        )
        if steps == depth:
            graph.truncated |= bool(unseen)
            break
        frontier, steps = graph.add(unseen.values()), steps + 1
    graph.most += spare
    return graph


def _ids(records: Iterable[Record], kind: type[Record]) -> list[str]:
    return [record.id for record in records if isinstance(record, kind)]


def _shown(reader: Reader, found: dict[str, list[Record]]) -> list[Record]:
    return reader.shown(record for records in found.values() for record in records)


def _add_origins(reader: Reader, graph: Subgraph) -> None:
    """Sources and observations, read once at the end and not at every level."""
    ids = (
        getattr(record, name, None)
        for record in graph.records.values()
        for name in ("source_id", "observation")
    )
    graph.add(reader.get(filter(None, ids), Record).values())


def provenance(reader: Reader, id: str, depth: int | None, *, revisions: bool) -> Subgraph:
    def step(frontier: list[Record]) -> tuple[list[Record], list[str]]:
        beside = _shown(reader, reader.snapshot.grounds(_ids(frontier, Claim)))
        beside += _shown(reader, reader.snapshot.pointing_at(_ids(frontier, Action), (Edge.RESULT_OF,)))
        further: list[str] = []
        for record in (*frontier, *beside):
            if isinstance(record, Conflict):
                further += record.members
            elif isinstance(record, Warrant):
                further += (*record.requires, *record.unless, *filter(None, [record.evidence]))
            elif isinstance(record, Decision | Action | Outcome):
                further += (end for _, _, end in record.edges())
        return beside, further

    graph = _walk(reader, [reader.require(id, Record)], step, depth, _ORIGINS)
    _add_origins(reader, graph)
    if revisions and graph.room:
        revised = [record.id for record in graph.records.values() if record.revised_seq]
        history = [
            revision
            for found in reader.snapshot.history(revised, _REVISIONS_EACH).values()
            for revision in found
        ]
        graph.truncated |= len(history) > graph.room
        graph.revisions = history[: graph.room]
    return graph


def impact(reader: Reader, id: str, depth: int | None) -> Subgraph:
    snapshot = reader.snapshot
    # Evidence and warrants join the graph together with their claims, so that none hangs there alone.
    links: defaultdict[str, list[Record]] = defaultdict(list)

    def step(frontier: list[Record]) -> tuple[list[Record], list[str]]:
        found = _shown(reader, snapshot.uses(_ids(frontier, Claim), _MOST_USES))
        for kind, edge in _RESTING:
            found += _shown(reader, snapshot.pointing_at(_ids(frontier, kind), (edge,), _MOST_USES))
        # What was withdrawn rests on nothing now, and a conflict's other members don't rest on this one.
        found = [r for r in found if not isinstance(r, Conflict) and not getattr(r, "withdrawn", False)]
        further = [record.claim for record in frontier if isinstance(record, Evidence | Warrant)]
        beside: list[Record] = []
        for record in found:
            if isinstance(record, Evidence | Warrant):
                links[record.claim].append(record)
                further.append(record.claim)
            elif isinstance(record, Decision | Action):
                further.append(record.id)
            else:
                beside.append(record)
        return beside, further

    graph = _walk(reader, [reader.require(id, Record)], step, depth, limits.SUBGRAPH_NODES // 2)
    graph.add([link for claim, found in links.items() if claim in graph.records for link in found])
    return graph


def contradictions(
    reader: Reader, id: str, depth: int | None, kinds: Collection[ConflictKind] | None
) -> Subgraph:
    """The conflicts on and beneath a record, their members' conflicts to `depth`, and each side's grounds."""

    def step(frontier: list[Record]) -> tuple[list[Record], list[str]]:
        grounds = _shown(reader, reader.snapshot.grounds(_ids(frontier, Claim)))
        conflicts = [
            record
            for record in (*frontier, *grounds)
            if isinstance(record, Conflict)
            and (record.id == id or (not record.withdrawn and (kinds is None or record.kind in kinds)))
        ]
        members = [member for conflict in conflicts for member in conflict.members]
        return [r for r in grounds if not isinstance(r, Conflict)] + list(conflicts), members

    start = reader.require(id, Record)
    if not isinstance(start, Claim | Conflict | Decision | Action):
        raise BadInput(
            f"{id!r} is not a claim, conflict, decision or action. For its grounds, use provenance."
        )
    under = [] if isinstance(start, Conflict) else disputes.all_under(reader, start)
    paths = [each.path for each in under if kinds is None or each.conflict.kind in kinds]
    # The sides come before the ways to them, so that a long chain can't use up the room.
    graph = _walk(
        reader, [start, *reader.get((path[-1] for path in paths), Claim).values()], step, depth, _ORIGINS
    )
    graph.add(reader.get([start.decision] if isinstance(start, Action) else [], Decision).values())
    links = {pair for path in paths for pair in pairwise(path)}
    graph.add(reader.get((id for path in paths for id in path), Claim).values())
    joining = _shown(reader, reader.snapshot.pointing_at({claim for claim, _ in links}, GROUNDS))
    graph.add(
        r
        for r in joining
        if isinstance(r, Warrant)
        and not r.withdrawn
        and any((r.claim, p) in links for p in (*r.requires, *r.unless))
    )
    # A conflict met at the last step would hang there without its other side.
    for conflict in [record for record in graph.records.values() if isinstance(record, Conflict)]:
        if conflict is not start and any(m not in graph.records for m in reader.get(conflict.members, Claim)):
            del graph.records[conflict.id]
    warrants = [record for record in graph.records.values() if isinstance(record, Warrant)]
    graph.add(reader.get(named_by(warrants), Claim).values())
    _add_origins(reader, graph)
    return graph
