"""Reading about namespaces as wholes: their layers, declarations and audit."""

from typing import Annotated

import strawberry

from beliefgraph.api.acts import Tool
from beliefgraph.api.fields import Info, Row, about, described, resolver
from beliefgraph.api.inputs import Namespace, scope_of
from beliefgraph.api.nodes import Layer
from beliefgraph.api.paging import After, First, Page, Window, listing, page_of
from beliefgraph.base.scope import NESTING
from beliefgraph.base.vocabulary import ValueType
from beliefgraph.engine.auditing import audit_namespace
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth import records
from beliefgraph.views.reader import Reader


@strawberry.type(name="Namespace", description="A tenant. Nothing in one is seen from another.")
class NamespaceSummary:
    name: str = described("Its name.")
    seq: int = described("Its latest commit.")


@strawberry.type(description="A predicate that has been declared.")
class Predicate(Row):
    id: strawberry.ID = described("Its id.")
    name: str = described("The name that claims give.")
    single_valued: bool = described("Whether a subject has one value at a time, so that values are rivals.")
    tolerance: float | None = described("For numbers, the share by which two may differ and be no rivals.")

    @resolver("How its values are compared.")
    def value_type(self) -> ValueType:
        return ValueType.TEXT if self.record.tolerance is None else ValueType.NUMBER


@strawberry.type(description="The result of checking a namespace's chain, content and truth.")
class Audit:
    ok: bool = described("No problem was found.")
    seq: int = described("The commit that was checked.")
    head: str = described("That commit's hash. Keep it elsewhere to detect a rewritten history later.")
    problems: list[str] = described("The first 1,000 problems, each naming what is wrong.")


def _whole(info: Info, namespace: str, window: Window) -> Reader:
    return window.pin(Reader(info.context.read(scope_of(namespace)).snapshot, Sight(info.context.key)))


@strawberry.type
class NamespaceQueries:
    @resolver("The namespaces that exist and that the key is for.")
    def namespaces(self, info: Info) -> list[NamespaceSummary]:
        return [NamespaceSummary(name=name, seq=seq) for name, seq in info.context.namespaces()]

    @resolver("The layers of a namespace in which the key sees something.")
    def scopes(
        self, info: Info, namespace: Namespace, first: First = 100, after: After = None
    ) -> Page[Layer]:
        window = Window.of(first, after)
        reader = _whole(info, namespace, window)
        layers = sorted(
            reader.catalogue.occupied_layers(), key=lambda layer: [getattr(layer, n) or "" for n in NESTING]
        )
        found = [Layer.of(namespace, layer) for layer in layers]
        return page_of(found, window, reader.snapshot.seq, list)

    @resolver("The declared predicates.")
    def predicates(
        self, info: Info, namespace: Namespace, first: First = 100, after: After = None
    ) -> Page[Predicate]:
        window = Window.of(first, after)
        return listing(_whole(info, namespace, window), Selection(records.Predicate), Predicate, window)

    @resolver("The declared tools and their policies.")
    def tools(self, info: Info, namespace: Namespace, first: First = 100, after: After = None) -> Page[Tool]:
        window = Window.of(first, after)
        return listing(_whole(info, namespace, window), Selection(records.Tool), Tool, window)

    @resolver("Checks the hash chain, the content, and that stored truth is the computed one.")
    def audit(
        self,
        info: Info,
        namespace: Namespace,
        head: Annotated[
            str | None, about("A head hash from an earlier audit, which must be in the chain.")
        ] = None,
    ) -> Audit:
        report = audit_namespace(info.context, scope_of(namespace).namespace, head)
        return Audit(ok=not report.problems, seq=report.seq, head=report.head, problems=report.problems)
