"""What a write did, in the schema."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import strawberry

from beliefgraph.api import notices
from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.beliefs import Belief, Conflict
from beliefgraph.api.fields import Info, Row, RowT, about, described, resolver
from beliefgraph.api.nodes import Source
from beliefgraph.api.observations import Observation
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.api.subgraphs import GraphNode
from beliefgraph.base.errors import NotFound
from beliefgraph.base.vocabulary import HOLDING, Truth
from beliefgraph.kernel import previews
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.writes import Receipt
from beliefgraph.truth import records
from beliefgraph.views.copies import copies_of
from beliefgraph.views.reader import Reader


class Written:
    """A receipt as its key sees it: in every layer that the key may read, since cascades cross them."""

    def __init__(self, info: Info, receipt: Receipt) -> None:
        self.receipt = receipt
        self.reader = Reader(receipt.snapshot, Sight(info.context.key))
        self.reader.name(filter(None, (*receipt.result.beliefs, receipt.result.record)))

    @cached_property
    def revisions(self) -> list[records.Revision]:
        receipt, snapshot = self.receipt, self.receipt.snapshot
        if snapshot.commit.header is not None:
            seen = self.reader.get((r.target for r in snapshot.commit.revisions), records.Record)
            return [revision for revision in snapshot.commit.revisions if revision.target in seen]
        if not receipt.changed:
            return []
        return self.reader.catalogue.revisions(None, records.last_position(receipt.seq - 1), UNLIMITED)

    @cached_property
    def undermined(self) -> list[str]:
        # A decision's recency is the commit in which a belief under it last fell.
        now = records.position(self.receipt.seq)
        return [
            r.target
            for r in self.revisions
            if r.target_type is records.Decision and r.state["recency"] == now
        ]

    def subject(self, row_type: type[RowT], kind: type[records.Record]) -> RowT:
        """The record that the command was about."""
        found = row_type.by_id(self.reader, [self.receipt.result.record or ""], kind)
        if not found:
            raise NotFound("The write was made, and this key may not see its result.")
        return next(iter(found.values()))

    def page(self, ids: Sequence[str], row_type: type[RowT], window: Window) -> Page[RowT]:
        return page_of(
            ids,
            window,
            self.receipt.seq,
            lambda chosen: [*row_type.by_id(self.reader, chosen, records.Record).values()],
        )


@strawberry.type(description="A claim whose truth changed.")
class Change(Row):
    record: strawberry.Private[records.Revision]

    before: Truth | None = described("Its truth before. Null for a new claim.")
    after: Truth = described("Its truth after.")

    @resolver("The claim's id.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.record.target)

    @resolver("The claim, as it stands after the write.")
    def belief(self) -> Belief:
        return self.related("belief", Belief, records.Claim, lambda revision: [revision.target])[0]


@strawberry.type(
    description="What a write did or, with dryRun, would do. For later pages, repeat the mutation with the "
    "cursor and, unless it is a dry run, the same idempotencyKey."
)
class Delta:
    written: strawberry.Private[Written]
    undone: strawberry.Private[Sequence[str]]

    @classmethod
    def of(cls, info: Info, receipt: Receipt, warnings: Sequence[str] = ()) -> "Delta":
        return cls(written=Written(info, receipt), undone=warnings)

    @resolver("What was masked or left undone, such as a failed extraction, and what to do.")
    def warnings(self) -> list[str]:
        reader, receipt = self.written.reader, self.written.receipt
        found = [*self.undone, *notices.about_masks(reader, receipt)]
        if claims := notices.retracted(reader, receipt):
            found += notices.about_retracted(claims, self.written.revisions)
        return found

    @resolver("The observation that the write stored or was about, if any.")
    def observation(self) -> Observation | None:
        id = self.written.receipt.result.record
        return Observation.by_id(self.written.reader, [id], records.Observation).get(id) if id else None

    @resolver("The namespace's commit number after the write. No change leaves it as it was.")
    def seq(self) -> int:
        return self.written.receipt.seq

    @resolver("The commit that it was computed on. Pass it as expectedSeq to confirm a dry run.")
    def base_seq(self) -> int:
        return self.written.receipt.seq - self.written.receipt.changed

    @resolver("The claims that the input named or yielded, in input order.")
    def beliefs(self) -> list[Belief]:
        ids = self.written.receipt.result.beliefs
        found = Belief.by_id(self.written.reader, ids, records.Claim)
        return [found[id] for id in ids if id in found]

    @resolver("Claims whose truth changed, cascades included.")
    def changes(
        self,
        first: First = 100,
        after: After = None,
        fell: Annotated[
            bool | None, about("Only those that held and no longer do or, if false, the others.")
        ] = None,
    ) -> Page[Change]:
        written = self.written
        changes = [
            revision
            for revision in written.revisions
            if revision.after and fell in (None, revision.before in HOLDING and revision.after not in HOLDING)
        ]
        window = Window.of(first, after)
        return page_of(
            changes, window, written.receipt.seq, lambda chosen: Change.wrap(written.reader, chosen)
        )

    @resolver("The decisions that lost a belief through this write.")
    def undermined(self, first: First = 100, after: After = None) -> Page[Decision]:
        return self.written.page(self.written.undermined, Decision, Window.of(first, after))

    def _actions(self, fate: str, window: Window) -> Page[Action]:
        written = self.written
        ids = list(written.reader.get(previews.actions_in(written.receipt.result, fate), records.Action))
        return written.page(ids, Action, window)

    @resolver("The started actions whose decision or precondition rested on what this write took away.")
    def actions_taken(self, first: First = 100, after: After = None) -> Page[Action]:
        return self._actions(previews.TAKEN, Window.of(first, after))

    @resolver("The waiting actions that are now denied.")
    def actions_denied(self, first: First = 100, after: After = None) -> Page[Action]:
        return self._actions(previews.DENIED, Window.of(first, after))

    @resolver("The waiting actions that are now held, and weren't.")
    def actions_held(self, first: First = 100, after: After = None) -> Page[Action]:
        return self._actions(previews.HELD, Window.of(first, after))

    @resolver("The waiting actions that may now start, such as approved ones that were denied meanwhile.")
    def actions_armed(self, first: First = 100, after: After = None) -> Page[Action]:
        return self._actions(previews.ARMED, Window.of(first, after))

    @resolver("Of a dry run: pass it as expectedPreview, to confirm while others go on writing.")
    def preview(self) -> str | None:
        return self.written.receipt.preview

    @resolver("After a write on a source, those that copy it. A recall takes what they copied.")
    def copies(self) -> list[Source]:
        reader, id = self.written.reader, self.written.receipt.result.record
        is_source = id is not None and reader.snapshot.get([id], records.Source)
        return Source.wrap(reader, copies_of(reader, id)) if id and is_source else []

    @resolver("After an erasure, what is left that may repeat the words. `erase` takes its ids.")
    def echoes(self, first: First = 100, after: After = None) -> Page[GraphNode]:
        ids = list(self.written.reader.get(self.written.receipt.result.echoes, records.Record))
        return self.written.page(ids, GraphNode, Window.of(first, after))


@strawberry.type(description="A conflict, and what a write about it did.")
class ConflictDelta:
    conflict: Conflict = described("The conflict, as it stands after the write.")
    delta: Delta = described("What the write did.")

    @classmethod
    def of(cls, info: Info, receipt: Receipt) -> "ConflictDelta":
        delta = Delta.of(info, receipt)
        return cls(conflict=delta.written.subject(Conflict, records.Conflict), delta=delta)
