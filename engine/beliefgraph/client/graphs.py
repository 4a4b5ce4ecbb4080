"""Whole scopes and subgraphs, and their conversion to networkx."""

from collections.abc import Iterator
from dataclasses import asdict
from enum import Enum
from typing import TYPE_CHECKING

from beliefgraph.client.connection import Connection, Reply
from beliefgraph.client.results import Belief, BeliefConflict, Edge, Snapshot, Subgraph, load

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_EDGES = {"premises": "DERIVED_FROM", "exceptions": "DEFEATED_BY"}


def read_snapshot(connection: Connection, scope: Reply) -> Snapshot:
    seq = connection.read("head", scope=scope)["seq"]
    where = {"scope": scope, "asOf": {"seq": seq}}
    beliefs: list[Belief] = []
    edges: list[Edge] = []
    for row in connection.rows("snapshot", **where):
        beliefs.append(load(Belief, row))
        for name, kind in _EDGES.items():
            edges += (Edge(row["id"], id, kind) for id in _named(connection, where, row, name))
        if row["supersededBy"]:
            edges.append(Edge(row["supersededBy"]["id"], row["id"], "SUPERSEDES"))
    conflicts = [load(BeliefConflict, r) for r in connection.rows("conflicts", **where) if not r["withdrawn"]]
    edges += (Edge(conflict.id, b.id, "INVOLVES") for conflict in conflicts for b in conflict.beliefs)
    ids = {*(belief.id for belief in beliefs), *(conflict.id for conflict in conflicts)}
    return Snapshot(seq, beliefs, conflicts, [e for e in edges if e.source in ids and e.target in ids])


def _named(connection: Connection, where: Reply, belief: Reply, name: str) -> Iterator[str]:
    page = belief[name]
    while True:
        yield from (row["id"] for row in page["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            return
        page = connection.read(name, **where, id=belief["id"], after=page["pageInfo"]["endCursor"])[name]


def to_networkx(part: Snapshot | Subgraph) -> "MultiDiGraph[str]":
    """Attributes are plain values and never None, so that networkx can write the graph to a file."""
    import networkx

    graph: MultiDiGraph[str] = networkx.MultiDiGraph()
    if isinstance(part, Subgraph):
        graph.graph["truncated"] = part.truncated
        graph.add_nodes_from((node.id, {"kind": node.kind, "label": node.label}) for node in part.nodes)
    else:
        graph.graph["seq"] = part.seq
        for belief in part.beliefs:
            fields = {
                k: v.value if isinstance(v, Enum) else v for k, v in asdict(belief).items() if v is not None
            }
            del fields["warnings"]
            graph.add_node(fields.pop("id"), kind="CLAIM", label=belief.text, **fields)
        for conflict in part.conflicts:
            label = conflict.description or conflict.kind
            graph.add_node(conflict.id, kind="CONFLICT", label=label, open=conflict.open)
    for edge in part.edges:
        graph.add_edge(edge.source, edge.target, kind=edge.kind)
    return graph
