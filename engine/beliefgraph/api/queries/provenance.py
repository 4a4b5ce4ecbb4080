"""Reading why: provenance, impact, disputes, explanations and weak points."""

from itertools import islice
from typing import Annotated

import strawberry

from beliefgraph.api.beliefs import Belief
from beliefgraph.api.explanations import Explanation, WeakPoints
from beliefgraph.api.fields import Id, Info, RowT, about, resolver
from beliefgraph.api.inputs import If, Layers, When, Where, assume, read
from beliefgraph.api.nodes import Source
from beliefgraph.api.paging import Window
from beliefgraph.api.queries.beliefs import Kinds
from beliefgraph.api.subgraphs import Subgraph
from beliefgraph.truth.records import Claim, R
from beliefgraph.views import subgraph
from beliefgraph.views.explain import Explainer
from beliefgraph.views.reader import Reader
from beliefgraph.views.weak_points import weak_points

Depth = Annotated[int | None, about("How many steps from claim to claim, decision or action. Null is all.")]


def _wrap_sets(reader: Reader, row_type: type[RowT], sets: list[list[R]]) -> list[list[RowT]]:
    rows = iter(row_type.wrap(reader, (record for group in sets for record in group)))
    return [list(islice(rows, len(group))) for group in sets]


@strawberry.type
class ProvenanceQueries:
    @resolver("Everything that a claim, decision or action rests on, down to sources.")
    def provenance(
        self,
        info: Info,
        scope: Where,
        id: Id,
        depth: Depth = None,
        as_of: When = None,
        layers: Layers = None,
        revisions: Annotated[bool, about("Include each node's latest 20 revisions.")] = True,
    ) -> Subgraph:
        reader = read(info, scope, as_of, layers)
        return Subgraph.of(reader, subgraph.provenance(reader, id, depth, revisions=revisions))

    @resolver("Everything that rests on a claim or a source, up to decisions and actions.")
    def impact(
        self, info: Info, scope: Where, id: Id, depth: Depth = None, as_of: When = None, layers: Layers = None
    ) -> Subgraph:
        reader = read(info, scope, as_of, layers)
        return Subgraph.of(reader, subgraph.impact(reader, id, depth))

    @resolver(
        "The conflicts on and beneath a claim, decision or action, with paths and each side's evidence."
    )
    def contradictions(
        self,
        info: Info,
        scope: Where,
        id: Id,
        depth: Annotated[int | None, about("How many conflicts away to go. Null is all.")] = None,
        kinds: Kinds = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Subgraph:
        reader = read(info, scope, as_of, layers)
        return Subgraph.of(reader, subgraph.contradictions(reader, id, depth, kinds))

    @resolver("Why a claim holds or, down to the root cause, why it doesn't.")
    def explain(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None, assuming: If = None
    ) -> Explanation:
        reader = assume(read(info, scope, as_of, layers), assuming)
        claim = reader.require(id, Claim)
        return Explanation.wrap(reader, [Explainer(reader, [claim.id]).explain(claim)])[0]

    @resolver("The smallest sets of sources or premises whose loss would take a claim down.")
    def weak_points(
        self,
        info: Info,
        scope: Where,
        id: Id,
        max_size: Annotated[int, about("The largest set to look for, up to 6.")] = 3,
        first: Annotated[int, about("The most sets of each kind.")] = 20,
        as_of: When = None,
        layers: Layers = None,
    ) -> WeakPoints:
        reader = read(info, scope, as_of, layers)
        found = weak_points(reader, reader.require(id, Claim), max_size, Window.of(first, None).first)
        return WeakPoints(
            sources=_wrap_sets(reader, Source, found.sources),
            premises=_wrap_sets(reader, Belief, found.premises),
            truncated=found.truncated,
        )
