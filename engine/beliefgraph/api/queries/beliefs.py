"""Reading beliefs, slices, conflicts and revisions."""

from dataclasses import replace
from typing import Annotated

import strawberry

from beliefgraph.api.beliefs import Belief, Conflict
from beliefgraph.api.fields import Id, Info, about, resolver
from beliefgraph.api.inputs import (
    BeliefFilter,
    Cite,
    If,
    Layers,
    Speaker,
    When,
    Where,
    assume,
    one,
    read,
    view,
)
from beliefgraph.api.paging import After, First, NewestFirst, Page, Window, listing, page_of
from beliefgraph.api.revisions import Revision, revision_page
from beliefgraph.api.slices import Slice
from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.vocabulary import ConflictKind, Edge
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth import records
from beliefgraph.views import disputes
from beliefgraph.views.matches import Matches
from beliefgraph.views.moments import ValidAt
from beliefgraph.views.reader import Reader
from beliefgraph.views.slice import SliceRequest, cut

Kinds = Annotated[list[ConflictKind] | None, about("Only conflicts of these kinds.")]


def _selection(filter: BeliefFilter) -> Selection[records.Claim]:
    where = {
        name: one(getattr(filter, name))
        for name in ("holds", "type", "subject", "predicate", "closed", "erased", "disputed")
    }
    where |= {
        name: getattr(filter, name) for name in ("truth", "freshness", "security", "retrieval", "lifecycle")
    }
    return Selection(
        records.Claim, where, filter.ids, filter.source, author=filter.author, containing=filter.containing
    )


def _valid_then(reader: Reader, selection: Selection[records.Claim], text: str | None) -> list[records.Claim]:
    """The stored standing says nothing of that moment, so the filter on standing comes after recomputing."""
    if selection.ids is None and "subject" not in selection.conditions:
        raise BadInput(
            "validAt needs a filter with ids or a subject. For all beliefs, use seq or recordedAt."
        )
    state = records.defaults(records.Claim, "state")
    fixed = {name: values for name, values in selection.conditions.items() if name not in state}
    candidates = replace(selection, where=fixed)
    most = limits.BATCH_CLAIMS
    found = (
        Matches(reader, candidates, text).first(most + 1)
        if text
        else reader.catalogue.page(candidates, most + 1)
    )
    if len(found) > most:
        raise LimitExceeded(f"validAt recomputes up to {most:,} claims. Narrow the filter.")
    claims = reader.get((claim.id for claim in found), records.Claim).values()
    return [
        c for c in claims if all(getattr(c, name) in values for name, values in selection.conditions.items())
    ]


def _matching(reader: Reader, matches: Matches, window: Window) -> Page[Belief]:
    claims = matches.first((window.place or 0) + window.first + 1)
    found = page_of(claims, window, reader.snapshot.seq, lambda chosen: Belief.wrap(reader, chosen))
    found.count = lambda: len(matches.first())
    return found


def _conflicts_on(reader: Reader, text: str) -> list[records.Conflict]:
    """The conflicts on the claims that match a text, in the order of those."""
    ids = [claim.id for claim in Matches(reader, Selection(records.Claim), text).first()]
    found = reader.snapshot.pointing_at(ids, (Edge.INVOLVES,))
    conflicts = {r.id: r for id in ids for r in found.get(id, ()) if isinstance(r, records.Conflict)}
    return reader.shown(conflicts.values())


def _conflicts_under(reader: Reader, id: str) -> list[disputes.Dispute]:
    record = reader.require(id, records.Record)
    if not isinstance(record, records.Claim | records.Decision | records.Action):
        raise BadInput(f"{id!r} is not a claim, a decision or an action. Name one of those.")
    return disputes.all_under(reader, record)


@strawberry.type
class BeliefQueries:
    @resolver("One belief. Null if there is none that the key may see.")
    def belief(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None, assuming: If = None
    ) -> Belief | None:
        def see(reader: Reader) -> Belief | None:
            reader = assume(reader, assuming)
            return Belief.optional(reader, reader.one(id, records.Claim))

        return view(info, scope, as_of, layers, see)

    @resolver("Beliefs in the order of their creation, whether or not they hold.")
    def beliefs(
        self,
        info: Info,
        scope: Where,
        filter: Annotated[BeliefFilter | None, about("Which beliefs.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
        assuming: If = None,
    ) -> Page[Belief]:
        window, filter = Window.of(first, after), filter or BeliefFilter()
        reader, selection = assume(window.pin(read(info, scope, as_of, layers)), assuming), _selection(filter)
        reader.name(filter.ids or ())
        text = filter.text.strip() if filter.text else None
        if text and newest_first:
            raise BadInput("A search by text is ranked by relevance. Leave out newestFirst.")
        if isinstance(reader.snapshot, ValidAt):
            claims = _valid_then(reader, selection, text)[:: -1 if newest_first else 1]
        elif text:
            return _matching(reader, Matches(reader, selection, text), window)
        else:
            return listing(reader, selection, Belief, window, newest_first)
        return page_of(claims, window, reader.snapshot.seq, lambda chosen: Belief.wrap(reader, chosen))

    @resolver("What holds, as a few lines for a planner's prompt.")
    def slice(
        self,
        info: Info,
        scope: Where,
        query: Annotated[str | None, about("Keep blockers, and what bears on this text.")] = None,
        budget: Annotated[int, about("The most tokens to use.")] = 250,
        supported_only: Annotated[bool, about("Leave out unverified and contested claims.")] = False,
        as_of: When = None,
        layers: Layers = None,
        subjects: Annotated[list[str] | None, about("Only claims with one of these subjects.")] = None,
        assuming: If = None,
        speaker: Speaker = None,
        cite: Cite = False,
        on: Annotated[
            strawberry.ID | None, about("Only what bears on this claim, decision or action.", "about")
        ] = None,
    ) -> Slice:
        request = SliceRequest.parse(
            query=query,
            budget=budget,
            supported_only=supported_only,
            subjects=subjects,
            speaker=speaker,
            cite=cite,
            about=on,
        )

        def see(reader: Reader) -> Slice:
            reader = assume(reader, assuming)
            return Slice.wrap(reader, [cut(reader, request)])[0]

        return view(info, scope, as_of, layers, see)

    @resolver("One conflict, in force or not.")
    def conflict(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None
    ) -> Conflict | None:
        reader = read(info, scope, as_of, layers)
        return Conflict.optional(reader, reader.one(id, records.Conflict))

    @resolver("The conflicts in force.")
    def conflicts(
        self,
        info: Info,
        scope: Where,
        about: Annotated[
            strawberry.ID | None,
            about("Only those on this claim, decision or action, or on anything that it rests on."),
        ] = None,
        open: Annotated[bool | None, about("Only open ones or, if false, only decided ones.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        kinds: Kinds = None,
        text: Annotated[str | None, about("Only those on claims that match this, the best first.")] = None,
        withdrawn: Annotated[bool, about("Also those withdrawn, or dismissed as mistaken.")] = False,
        newest_first: NewestFirst = False,
    ) -> Page[Conflict]:
        window = Window.of(first, after)
        reader = window.pin(read(info, scope, as_of, layers))
        where = {"withdrawn": None if withdrawn else [False], "open": one(open), "kind": kinds}
        selection = Selection(records.Conflict, where)
        if about is not None and text is not None:
            raise BadInput("Give `about` or `text`, not both.")
        if about is None and text is None:
            return listing(reader, selection, Conflict, window, newest_first)
        if withdrawn or newest_first:
            raise BadInput("With `about` or `text`, leave out `withdrawn` and `newestFirst`.")
        under = [] if about is None else _conflicts_under(reader, about)
        near = _conflicts_on(reader, text or "") if about is None else [each.conflict for each in under]
        conditions = selection.conditions.items()
        found = [c for c in near if all(getattr(c, n) in v for n, v in conditions)]
        listed = page_of(found, window, reader.snapshot.seq, lambda chosen: Conflict.wrap(reader, chosen))
        for row in listed.nodes[:1]:
            row.rows.once("paths", lambda: {each.conflict.id: each.path for each in under})
        return listed

    @resolver("The log of changes, in order.")
    def revisions(
        self,
        info: Info,
        scope: Where,
        target: Annotated[strawberry.ID | None, about("Only those of this node.")] = None,
        after_seq: Annotated[int | None, about("Only those of later commits.")] = None,
        first: First = 100,
        after: After = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
        as_of: When = None,
    ) -> Page[Revision]:
        if as_of is not None and as_of.valid_at is not None:
            raise BadInput("Revisions record what was believed when. Use seq or recordedAt, not validAt.")
        reader = read(info, scope, as_of, layers)
        return revision_page(reader, target, after_seq, Window.of(first, after), newest_first)
