"""Comparing two supposed worlds."""

from collections.abc import Sequence
from typing import Annotated, Any

import strawberry

from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.beliefs import Belief
from beliefgraph.api.fields import Info, Row, RowT, about, described, resolver
from beliefgraph.api.inputs import Assuming, Layers, When, Where, assume, read
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.truth import records
from beliefgraph.views import suppositions
from beliefgraph.views.reader import Reader

_IN_A, _IN_B = "As it stands in the world `a`.", "As it stands in the world `b`."


@strawberry.type
class _Divergence:
    id: strawberry.ID = described("Its id.")
    fields: list[str] = described("The fields that differ.")


@strawberry.type(description="A belief whose truth, freshness or marks differ between two worlds.")
class BeliefDivergence(_Divergence):
    a: Belief = described(_IN_A)
    b: Belief = described(_IN_B)


@strawberry.type(description="A decision that is undermined in only one of two worlds.")
class DecisionDivergence(_Divergence):
    a: Decision = described(_IN_A)
    b: Decision = described(_IN_B)


@strawberry.type(description="A waiting action whose verdict or reasons differ between two worlds.")
class ActionDivergence(_Divergence):
    a: Action = described(_IN_A)
    b: Action = described(_IN_B)


@strawberry.type(description="What differs between two worlds, each list in the order of creation.")
class Comparison:
    reader: strawberry.Private[Reader]
    assumptions: strawberry.Private[tuple[Assuming | None, Assuming | None]]
    worlds: strawberry.Private[dict[int, suppositions.Comparison]]

    seq: int = described("The commit that both worlds start from.")

    def at(self, reader: Reader) -> suppositions.Comparison:
        if reader.snapshot.seq not in self.worlds:
            a, b = (assume(reader, assuming) for assuming in self.assumptions)
            self.worlds[reader.snapshot.seq] = suppositions.Comparison(a, b)
        return self.worlds[reader.snapshot.seq]

    def _page(
        self, kind: type[records.Record], row: type[RowT], pair: type[Any], window: Window
    ) -> Page[Any]:
        reader = window.pin(self.reader)
        worlds = self.at(reader)

        def wrap(chosen: Sequence[suppositions.Divergence[Any]]) -> list[Any]:
            first: list[Row] = [*row.wrap(worlds.a, (each.a for each in chosen))]
            second = row.wrap(worlds.b, (each.b for each in chosen))
            return [
                pair(id=each.a.id, fields=each.fields, a=a, b=b)
                for each, a, b in zip(chosen, first, second, strict=True)
            ]

        return page_of(worlds.of(kind), window, reader.snapshot.seq, wrap)

    @resolver("The beliefs that differ.")
    def beliefs(self, first: First = 100, after: After = None) -> Page[BeliefDivergence]:
        return self._page(records.Claim, Belief, BeliefDivergence, Window.of(first, after))

    @resolver("The decisions that differ. Their `actions` include those already taken.")
    def decisions(self, first: First = 100, after: After = None) -> Page[DecisionDivergence]:
        return self._page(records.Decision, Decision, DecisionDivergence, Window.of(first, after))

    @resolver("The actions that differ. One that has started keeps its verdict: see its decision.")
    def actions(self, first: First = 100, after: After = None) -> Page[ActionDivergence]:
        return self._page(records.Action, Action, ActionDivergence, Window.of(first, after))


@strawberry.type
class SuppositionQueries:
    @resolver("What differs between two supposed worlds. It takes no lock, and stores nothing.")
    def compare(
        self,
        info: Info,
        scope: Where,
        a: Annotated[Assuming | None, about("The first world. By default, the real one.")] = None,
        b: Annotated[Assuming | None, about("The second world. By default, the real one.")] = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Comparison:
        reader = read(info, scope, as_of, layers)
        comparison = Comparison(reader=reader, assumptions=(a, b), worlds={}, seq=reader.snapshot.seq)
        comparison.at(reader)
        return comparison
