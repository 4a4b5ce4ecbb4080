"""Reading a scope as a registry, and exporting it."""

from enum import auto
from typing import Annotated

import strawberry

from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import AsOf, Layers, When, Where, read
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Word
from beliefgraph.features.registries.files import RegistryFormat, write_registry
from beliefgraph.features.registries.files.converting import registry_of
from beliefgraph.features.registries.losses import registry_losses
from beliefgraph.features.registries.schema import Registry
from beliefgraph.features.registries.view import RegistryView
from beliefgraph.views.exports.graph import Export, Graph
from beliefgraph.views.exports.graphml import graphml
from beliefgraph.views.exports.mermaid import mermaid
from beliefgraph.views.exports.prov import prov
from beliefgraph.views.reader import Reader


class ExportFormat(Word):
    """The kinds of file that a scope can be written as."""

    NETWORK_JSON = auto()
    BELIEFS_MD = auto()
    NOGOODS_MD = auto()
    GRAPHML = auto()
    MERMAID = auto()
    PROV_JSON = auto()


_GRAPHS = {ExportFormat.GRAPHML: graphml, ExportFormat.MERMAID: mermaid, ExportFormat.PROV_JSON: prov}
_REGISTRIES = {
    ExportFormat.NETWORK_JSON: RegistryFormat.NETWORK,
    ExportFormat.BELIEFS_MD: RegistryFormat.BELIEFS,
    ExportFormat.NOGOODS_MD: RegistryFormat.NOGOODS,
}


@strawberry.type(description="A scope as a file.")
class ExportedFile:
    text: str = described("The file's content.")
    losses: list[str] = described("A sentence for each kind of thing that the format couldn't keep.")
    seq: int = described("The commit that it shows. It is 0 if nothing was ever written to the namespace.")


def _as_registry(reader: Reader, format: RegistryFormat) -> Export:
    view = RegistryView(reader)
    entries = [listed.said for listed in view.entries]
    written = write_registry(registry_of(entries, view.nogoods, view.repos, view.meta), format)
    more = [] if format is RegistryFormat.NOGOODS else registry_losses(view)
    return Export(written.text, (*written.losses, *more))


def _refuse_valid_at(as_of: AsOf | None) -> None:
    if as_of is not None and as_of.valid_at is not None:
        raise BadInput("validAt needs ids or a subject. For a whole scope, use seq or recordedAt.")


@strawberry.type
class RegistryQueries:
    @resolver("The scope as a registry: named entries, nogoods and repos.")
    def registry(self, info: Info, scope: Where, as_of: When = None, layers: Layers = None) -> Registry:
        _refuse_valid_at(as_of)
        return Registry(view=RegistryView(read(info, scope, as_of, layers)))

    @resolver("All that the key may see of the scope, as a file. It takes up to 100,000 claims.")
    def export(
        self,
        info: Info,
        scope: Where,
        format: Annotated[ExportFormat, about("The kind of file.")],
        as_of: When = None,
        layers: Layers = None,
    ) -> ExportedFile:
        _refuse_valid_at(as_of)
        reader = read(info, scope, as_of, layers)
        made = (
            _GRAPHS[format](Graph(reader)) if format in _GRAPHS else _as_registry(reader, _REGISTRIES[format])
        )
        return ExportedFile(text=made.text, losses=list(made.losses), seq=reader.snapshot.seq)
