"""Reading decisions, actions, sources, and what was done because of a source."""

from datetime import datetime
from typing import Annotated

import strawberry

from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.fields import Id, Info, Row, about, described, resolver
from beliefgraph.api.inputs import (
    ActionFilter,
    Containing,
    DecisionFilter,
    If,
    Layers,
    SourceName,
    When,
    Where,
    assume,
    one,
    read,
)
from beliefgraph.api.nodes import Source
from beliefgraph.api.paging import After, First, NewestFirst, Page, Window, listing, page_of
from beliefgraph.api.subgraphs import GraphNode
from beliefgraph.base.errors import BadInput
from beliefgraph.base.inputs import Input, Moment
from beliefgraph.base.vocabulary import ActionStatus, Edge, Verdict
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth import records
from beliefgraph.views import exposure
from beliefgraph.views.reader import Reader


class _Period(Input):
    start: Moment | None
    end: Moment | None


@strawberry.type(description="An action whose decision rested on a source when it was made.")
class Exposure(Row):
    record: strawberry.Private[exposure.Exposure]

    only_support: bool = described("Without the source, the decision would have been undermined then.")

    @resolver("The action.")
    def action(self) -> Action:
        return self.parts("action", Action, lambda found: [found.action])[0]

    @resolver("From the belief that the decision relied on, down to the source's evidence.")
    def path(self) -> list[GraphNode]:
        return self.related("path", GraphNode, records.Record, lambda found: found.path)


def _narrowed(
    reader: Reader, ids: list[strawberry.ID] | None, end: str | None, edge: Edge
) -> list[str] | None:
    """`ids`, less those with no `edge` to `end`."""
    if end is None:
        return None if ids is None else list(ids)
    pointing = reader.snapshot.pointing_at([end], (edge,))[end] if reader.one(end, records.Record) else []
    return [record.id for record in pointing if ids is None or record.id in ids]


@strawberry.type
class ActQueries:
    @resolver("One decision. Null if there is none that the key may see.")
    def decision(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None, assuming: If = None
    ) -> Decision | None:
        reader = assume(read(info, scope, as_of, layers), assuming)
        return Decision.optional(reader, reader.one(id, records.Decision))

    @resolver("Decisions in the order in which they were made.")
    def decisions(
        self,
        info: Info,
        scope: Where,
        filter: Annotated[DecisionFilter | None, about("Which decisions.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
    ) -> Page[Decision]:
        window, filter = Window.of(first, after), filter or DecisionFilter()
        reader = window.pin(read(info, scope, as_of, layers))
        where = {
            name: one(getattr(filter, name)) for name in ("undermined", "acknowledged", "actor", "trace_id")
        }
        ids = _narrowed(reader, filter.ids, filter.relies_on, Edge.RELIES_ON)
        return listing(reader, Selection(records.Decision, where, ids), Decision, window, newest_first)

    @resolver("One action. Null if there is none that the key may see.")
    def action(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None, assuming: If = None
    ) -> Action | None:
        reader = assume(read(info, scope, as_of, layers), assuming)
        return Action.optional(reader, reader.one(id, records.Action))

    @resolver("Actions in the order in which they were proposed.")
    def actions(
        self,
        info: Info,
        scope: Where,
        filter: Annotated[ActionFilter | None, about("Which actions.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
    ) -> Page[Action]:
        window, filter = Window.of(first, after), filter or ActionFilter()
        reader = window.pin(read(info, scope, as_of, layers))
        where = {
            "status": filter.status,
            "verdict": filter.verdict,
            "tool": one(filter.tool),
            "trace_id": one(filter.trace_id),
            "actor": one(filter.actor),
        }
        ids = _narrowed(reader, filter.ids, filter.decision, Edge.EXECUTES)
        return listing(reader, Selection(records.Action, where, ids), Action, window, newest_first)

    @resolver("The held actions, oldest first. One that is APPROVED has met a new ground since.")
    def pending_approvals(
        self,
        info: Info,
        scope: Where,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Page[Action]:
        window = Window.of(first, after)
        selection = Selection(
            records.Action,
            {"status": [ActionStatus.PROPOSED, ActionStatus.APPROVED], "verdict": [Verdict.HOLD]},
        )
        return listing(window.pin(read(info, scope, as_of, layers)), selection, Action, window)

    @resolver("One source, by name or id. Null if the key sees nothing that came from it.")
    def source(
        self, info: Info, scope: Where, name: SourceName, as_of: When = None, layers: Layers = None
    ) -> Source | None:
        reader = read(info, scope, as_of, layers)
        return Source.optional(reader, reader.one(name, records.Source))

    @resolver("The sources of what the key sees in the scope.")
    def sources(
        self,
        info: Info,
        scope: Where,
        prefix: Annotated[str | None, about("Only names that start with this.")] = None,
        quarantined: Annotated[bool | None, about("Only quarantined ones or, if false, the others.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        containing: Containing = None,
    ) -> Page[Source]:
        window = Window.of(first, after)
        selection = Selection(
            records.Source, {"quarantined": one(quarantined)}, prefix=prefix, containing=containing
        )
        return listing(window.pin(read(info, scope, as_of, layers)), selection, Source, window)

    @resolver("What was done because of a source: actions whose decision rested on it then.")
    def exposure(
        self,
        info: Info,
        scope: Where,
        source: SourceName,
        start: Annotated[
            datetime | None, about("Actions started, or else proposed, from then on.", "from")
        ] = None,
        end: Annotated[datetime | None, about("Actions started, or else proposed, up to then.", "to")] = None,
        first: First = 100,
        after: After = None,
        layers: Layers = None,
    ) -> Page[Exposure]:
        window, period = Window.of(first, after), _Period.parse(start=start, end=end)
        if period.start and period.end and period.start > period.end:
            raise BadInput("`from` is later than `to`. Swap them.")
        reader = window.pin(read(info, scope, None, layers))
        found = exposure.exposure(reader, reader.require(source, records.Source), period.start, period.end)
        return page_of(found, window, reader.snapshot.seq, lambda chosen: Exposure.wrap(reader, chosen))
