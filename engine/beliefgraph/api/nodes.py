"""What every record shows in the schema, and sources."""

from datetime import datetime

import strawberry

from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.base import scope
from beliefgraph.base.identity import EVERY_SOURCE
from beliefgraph.base.vocabulary import Sensitivity
from beliefgraph.truth import records
from beliefgraph.views import copies


@strawberry.type(description="One layer of a namespace: the space when agent, user and thread are null.")
class Layer:
    namespace: str = described("The namespace.")
    agent: str | None = described("The agent.")
    user: str | None = described("The user.")
    thread: str | None = described("The thread.")

    @classmethod
    def of(cls, namespace: str, layer: scope.Layer) -> "Layer":
        return cls(namespace=namespace, **layer._asdict())


@strawberry.type
class Node(Row):
    id: strawberry.ID = described("Unique in the namespace, across all kinds of node.")
    seq: int = described("The commit that created it.")
    revised_seq: int = described("The latest commit that changed it, or 0 if it has no revision.")
    recorded_at: datetime = described("When that commit was made.")
    actor: str = described("The id of the key that created it.")
    sensitivity: Sensitivity = described("The clearance needed to see it.")
    erased: bool = described("Whether its content was erased. It then reads `[erased]`, in history too.")

    @resolver("The layer that it belongs to.")
    def scope(self) -> Layer:
        return Layer.of(self.rows.reader.snapshot.namespace, self.record.layer)


@strawberry.type(description="Where evidence comes from.")
class Source(Row):
    record: strawberry.Private[records.Source]

    id: strawberry.ID = described("Its id. Wherever an id is asked for, a source's name works too.")
    name: str = described("The name that evidence gave.")
    quarantined: bool = described("Nothing from a quarantined source counts.")
    erased: bool = described("Whether what it had said was ever erased.")

    @resolver("The source that it is declared a copy of.")
    def copy_of(self) -> "Source | None":
        rows = self.rows

        def load() -> dict[str, Source]:
            known = copies.known(rows.reader, {source.copy_of for source in rows.records if source.copy_of})
            return dict(zip(known, Source.wrap(rows.reader, known.values()), strict=True))

        return rows.once("originals", load).get(self.record.copy_of or "")

    @resolver("The sources whose word gives way to its own. `*` is all others.")
    def outranks(self) -> list[str]:
        others = self.related("outranks", Source, records.Source, lambda source: source.outranks)
        return [*(id for id in self.record.outranks if id == EVERY_SOURCE), *(other.name for other in others)]

    @resolver("A source belongs to the whole namespace.")
    def scope(self) -> Layer:
        return Layer.of(self.rows.reader.snapshot.namespace, scope.SPACE)
