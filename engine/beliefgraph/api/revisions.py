"""Revisions in the schema."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache, partial

import strawberry

from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.api.paging import Cursor, Page, Window, page
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import NodeKind, Truth
from beliefgraph.store.commit_revisions import count_revisions_in, revisions_in
from beliefgraph.truth import records
from beliefgraph.views.reader import Reader, masked


@strawberry.type(description="One change of one node. before and after are set when a claim's truth changed.")
class Revision(Row):
    record: strawberry.Private[records.Revision]

    id: strawberry.ID = described("Its id.")
    seq: int = described("The commit that it is part of.")
    recorded_at: datetime = described("When that commit was made.")
    actor: str = described("The id of the key that made it, or `clock`.")
    event: str = described("What happened, in the engine's words.")
    before: Truth | None = described("The claim's truth before. Null for a new claim.")
    after: Truth | None = described("The claim's truth after.")

    def named(self) -> dict[str, records.Record]:
        """The records that these revisions name and the key may see."""
        rows = self.rows
        ids = (id for r in rows.records for id in (r.target, r.cause, r.root) if id)
        return rows.once("named", lambda: rows.reader.get(ids, records.Record))

    def _visible(self, id: str | None) -> strawberry.ID | None:
        return strawberry.ID(id) if id is not None and id in self.named() else None

    @resolver("Pass it as `after` to go on from the next revision.")
    def cursor(self) -> str:
        return str(Cursor(self.record.seq, self.record.position))

    @resolver("The node that changed.")
    def target_id(self) -> strawberry.ID:
        return strawberry.ID(self.record.target)

    @resolver("The kind of the node that changed.")
    def target_kind(self) -> NodeKind:
        return self.record.target_type.NODE

    @resolver("The caller's reason if one was given, and otherwise the event.")
    def reason(self) -> str:
        target = self.named().get(self.record.target) if self.record.note else None
        readable = target is not None and (target.erased or masked(target) is target)
        return self.record.note if self.record.note and readable else self.record.event

    @resolver("The node whose change led directly to this one.")
    def cause_id(self) -> strawberry.ID | None:
        return self._visible(self.record.cause)

    @resolver("The node at which the cascade began.")
    def root_id(self) -> strawberry.ID | None:
        return self._visible(self.record.root)

    @resolver("The agent of the changed node's layer.")
    def agent(self) -> str | None:
        target = self.named().get(self.record.target)
        return target.agent if target else None

    @resolver("The user of the changed node's layer.")
    def user(self) -> str | None:
        target = self.named().get(self.record.target)
        return target.user if target else None

    @resolver("The thread of the changed node's layer.")
    def thread(self) -> str | None:
        target = self.named().get(self.record.target)
        return target.thread if target else None

    @resolver("The claim's confidence after the change.")
    def confidence(self) -> float | None:
        return self.record.state.get("confidence")


def floor_of(after_seq: int | None) -> int:
    """The position that revisions after a commit lie above."""
    if after_seq is not None and after_seq < 0:
        raise BadInput("afterSeq can't be negative. Use 0 for the whole history.")
    return records.last_position(after_seq or 0)


def revision_page(
    reader: Reader, target: str | None, after_seq: int | None, window: Window, newest_first: bool
) -> Page[Revision]:
    """The log only grows, so its cursors need no pin, and a last page's cursor leads on to later commits."""
    floor = floor_of(after_seq)
    reader.name([target] if target else [])
    found: Sequence[records.Revision] = reader.catalogue.revisions(
        target, floor, window.first + 1, window.place, newest_first=newest_first
    )
    return _page(
        Revision.wrap(reader, found), window, lambda: reader.catalogue.count_revisions(target, floor)
    )


def commit_pages(reader: Reader, seqs: Collection[int], window: Window) -> dict[int, Page[Revision]]:
    """The same page of each commit's revisions."""
    snapshot, sight = reader.snapshot, reader.sight
    found: dict[int, list[Revision]] = {seq: [] for seq in seqs}
    for revision in Revision.wrap(
        reader, revisions_in(snapshot, sight, seqs, window.first + 1, window.place)
    ):
        found[revision.record.seq].append(revision)
    counts = cache(lambda: count_revisions_in(snapshot, sight, seqs))

    def count(seq: int) -> int:
        return counts()[seq]

    return {seq: _page(revisions, window, partial(count, seq)) for seq, revisions in found.items()}


def _page(found: list[Revision], window: Window, count: Callable[[], int]) -> Page[Revision]:
    shown = found[: window.first]
    end = Cursor(shown[-1].record.seq, shown[-1].record.position) if shown else None
    return page(shown, len(found) > window.first, end, count)
