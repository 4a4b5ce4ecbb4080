"""Reading what a person asks beside the beliefs: when, what changed, and why a slice left something out."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import strawberry

from beliefgraph.api.beliefs import Belief
from beliefgraph.api.fields import Info, Row, about, described, resolver
from beliefgraph.api.inputs import Layers, Namespace, When, Where, read, scope_of
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.api.subgraphs import GraphNode
from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.inputs import AsOf
from beliefgraph.store.commit_times import commit_times
from beliefgraph.truth import records
from beliefgraph.views import differences, omissions
from beliefgraph.views.slice import SliceRequest


@strawberry.type(description="A commit and its time.")
class CommitTime:
    seq: int = described("Its number.")
    recorded_at: datetime = described("When it was made.")


@strawberry.type(description="A belief that a slice leaves out, and why.")
class Omission(Row):
    record: strawberry.Private[omissions.Omission]

    reason: omissions.LeftOut = described("Why it is left out.")

    @resolver("The reason in words.")
    def text(self) -> str:
        return omissions.WORDING[self.record.reason]

    @resolver("The belief.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda omission: [omission.claim])[0]


@strawberry.type(
    description="A belief, decision, action, conflict or source that differs between two commits."
)
class Difference(Row):
    record: strawberry.Private[differences.Difference]
    since: strawberry.Private[int]

    fields: list[str] = described("The fields that differ, such as `truth`. Empty for a new record.")

    @resolver("The record at the earlier commit. Null if it didn't exist yet.")
    def before(self) -> GraphNode | None:
        rows = self.rows

        def load() -> dict[str, GraphNode]:
            earlier = (difference.before for difference in rows.records if difference.before)
            return {node.record.id: node for node in GraphNode.wrap(rows.reader.at(self.since), earlier)}

        return rows.once("before", load).get(self.record.after.id)

    @resolver("The record at the later commit.")
    def after(self) -> GraphNode:
        return self.parts("after", GraphNode, lambda difference: [difference.after])[0]


def _within_a_page(name: str, count: int) -> None:
    if count > limits.PAGE:
        raise LimitExceeded(f"`{name}` takes up to {limits.PAGE:,} entries. Ask for the rest separately.")


@strawberry.type
class ExplorerQueries:
    @resolver("When commits were made, oldest first. Numbers that no commit has are left out.")
    def commit_times(
        self,
        info: Info,
        namespace: Namespace,
        seqs: Annotated[list[int], about("Up to 1,000 commit numbers.")],
    ) -> list[CommitTime]:
        _within_a_page("seqs", len(seqs))
        times = commit_times(info.context.read(scope_of(namespace)).snapshot, seqs)
        return [CommitTime(seq=seq, recorded_at=time) for seq, time in times.items()]

    @resolver("Which of these beliefs the slice with the same arguments leaves out, and why.")
    def omissions(
        self,
        info: Info,
        scope: Where,
        ids: Annotated[list[strawberry.ID], about("Up to 1,000 beliefs to account for.")],
        query: Annotated[str | None, about("The slice's query.")] = None,
        budget: Annotated[int, about("The slice's budget.")] = 250,
        supported_only: Annotated[bool, about("Whether the slice takes supported beliefs only.")] = False,
        as_of: When = None,
        layers: Layers = None,
        subjects: Annotated[list[str] | None, about("The slice's subjects.")] = None,
    ) -> list[Omission]:
        _within_a_page("ids", len(ids))
        request = SliceRequest.parse(
            query=query, budget=budget, supported_only=supported_only, subjects=subjects
        )
        reader = read(info, scope, as_of, layers)
        claims = list(reader.get(ids, records.Claim).values())
        return Omission.wrap(reader, omissions.omissions(reader, request, claims))

    @resolver(
        "What stands differently now, or at `toSeq`, from an earlier commit. Changes come before additions."
    )
    def differences(
        self,
        info: Info,
        scope: Where,
        from_seq: Annotated[int, about("The earlier commit. 0 is the empty namespace.")],
        to_seq: Annotated[int | None, about("The later commit. By default, the latest.")] = None,
        first: First = 100,
        after: After = None,
        layers: Layers = None,
    ) -> Page[Difference]:
        window = Window.of(first, after)
        reader = window.pin(info.context.read(scope_of(scope), AsOf.parse(seq=to_seq), layers))

        def wrap(chosen: Sequence[differences.Difference]) -> list[Difference]:
            rows = Difference.wrap(reader, chosen)
            for row in rows:
                row.since = from_seq
            return rows

        return page_of(differences.differences(reader, from_seq), window, reader.snapshot.seq, wrap)
