"""The fields that learning adds to the kernel's types."""

import strawberry

from beliefgraph.api.deltas import Written
from beliefgraph.api.fields import Info, Row, resolver
from beliefgraph.features.learning.learned import all_trusts_in, trusts_in
from beliefgraph.features.learning.regions import place
from beliefgraph.features.learning.schema.regions import Placement
from beliefgraph.features.learning.schema.trust import Trust
from beliefgraph.truth import records


@strawberry.type
class DeltaFields:
    written: strawberry.Private[Written]

    @resolver("The region that the observation falls in, and that region's prior.")
    def placement(self, info: Info) -> Placement | None:
        reader, id = self.written.reader, self.written.receipt.result.record
        for observation in reader.get([id] if id else [], records.Observation).values():
            embedder, text = info.context.engine.models.embedder, observation.text or ""
            return Placement.optional(reader, place(reader, embedder, text, observation.sensitivity))
        return None


@strawberry.type
class SourceFields(Row):
    @resolver("Null if none was set or learned, or if the key may not see all that it was learned from.")
    def trust(self) -> Trust | None:
        rows = self.rows

        def load() -> dict[str | None, Trust]:
            found = Trust.wrap(rows.reader, trusts_in(rows.reader, rows.records))
            return {trust.record.source_id: trust for trust in found}

        return rows.once("trusts", load).get(self.record.id)

    @resolver("The trust in it, and in it as each agent's key reports it. The lowest comes first.")
    def trusts(self) -> list[Trust]:
        rows = self.rows
        found = rows.once(
            "reported", lambda: Trust.wrap(rows.reader, all_trusts_in(rows.reader, rows.records))
        )
        return [trust for trust in found if trust.record.source_id == self.record.id]
