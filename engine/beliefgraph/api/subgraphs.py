"""Subgraphs in the schema."""

import strawberry

from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.beliefs import Belief, Conflict, Evidence, Warrant
from beliefgraph.api.fields import Row, RowT, described, resolver
from beliefgraph.api.nodes import Layer, Source
from beliefgraph.base.vocabulary import NodeKind
from beliefgraph.truth import records
from beliefgraph.views import subgraph
from beliefgraph.views.labels import label
from beliefgraph.views.reader import Reader


@strawberry.type(description="A node of a subgraph. The field named for its kind has the whole record.")
class GraphNode(Row):
    record: strawberry.Private[records.Record | records.Revision]

    id: strawberry.ID = described("Its id.")

    def _as(self, row_type: type[RowT], kind: type[records.Record]) -> RowT | None:
        found = self.parts(
            kind.__name__, row_type, lambda record: [record] if isinstance(record, kind) else []
        )
        return found[0] if found else None

    @resolver("What kind of node it is.")
    def kind(self) -> NodeKind:
        return NodeKind.REVISION if isinstance(self.record, records.Revision) else self.record.NODE

    @resolver("A short line to show for it.")
    def label(self) -> str:
        return label(self.record)

    @resolver("The layer that it belongs to. Null for a revision.")
    def scope(self) -> Layer | None:
        record, namespace = self.record, self.rows.reader.snapshot.namespace
        if isinstance(record, records.Revision):
            return None
        return Layer.of(namespace, record.layer)

    @resolver("For a CLAIM, its belief.")
    def belief(self) -> Belief | None:
        return self._as(Belief, records.Claim)

    @resolver("For EVIDENCE, the record.")
    def evidence(self) -> Evidence | None:
        return self._as(Evidence, records.Evidence)

    @resolver("For a WARRANT, the record.")
    def warrant(self) -> Warrant | None:
        return self._as(Warrant, records.Warrant)

    @resolver("For a CONFLICT, the record.")
    def conflict(self) -> Conflict | None:
        return self._as(Conflict, records.Conflict)

    @resolver("For a SOURCE, the record.")
    def source(self) -> Source | None:
        return self._as(Source, records.Source)

    @resolver("For a DECISION, the record.")
    def decision(self) -> Decision | None:
        return self._as(Decision, records.Decision)

    @resolver("For an ACTION, the record.")
    def action(self) -> Action | None:
        return self._as(Action, records.Action)


@strawberry.type(description="An edge of a subgraph, in the direction that it has in Neo4j.")
class GraphEdge:
    source: strawberry.ID = described("Where it starts.")
    target: strawberry.ID = described("Where it ends.")
    kind: str = described("Its relationship type, such as REQUIRES.")


@strawberry.type(description="A part of the graph, of up to 5,000 nodes.")
class Subgraph:
    nodes: list[GraphNode] = described("The node asked about comes first.")
    edges: list[GraphEdge] = described("The edges between these nodes.")
    truncated: bool = described("The depth or the limit on nodes cut something off.")

    @classmethod
    def of(cls, reader: Reader, graph: subgraph.Subgraph) -> "Subgraph":
        return cls(
            nodes=GraphNode.wrap(reader, [*graph.records.values(), *graph.revisions]),
            edges=[
                GraphEdge(source=strawberry.ID(start), target=strawberry.ID(end), kind=edge.value)
                for start, edge, end in graph.edges()
            ],
            truncated=graph.truncated,
        )
