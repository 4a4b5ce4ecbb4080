"""Reading observations, links and the state of embeddings."""

from typing import Annotated

import strawberry

from beliefgraph.api.fields import Id, Info, about, described, resolver
from beliefgraph.api.inputs import Layers, Namespace, When, Where, one, optional, read, scope_of
from beliefgraph.api.observations import Link, Observation
from beliefgraph.api.paging import After, First, NewestFirst, Page, Window, listing
from beliefgraph.base.vocabulary import ExtractionStatus
from beliefgraph.kernel import links
from beliefgraph.kernel.reading import Relation
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth import records


@strawberry.input(description="Which observations to list. All that is given must match.")
class ObservationFilter:
    ids: list[strawberry.ID] | None = optional("Any of these ids.")
    status: list[ExtractionStatus] | None = optional("Any of these.")
    source: str | None = optional("From this source.")
    subject: str | None = optional("About this subject.")
    action: strawberry.ID | None = optional("The effects of this action.")
    withdrawn: bool | None = optional("Whether it was taken back.")


@strawberry.type(description="How much of a namespace can be searched by meaning.")
class EmbeddingStatus:
    model: str = described("The embedding model in use.")
    embedded: int = described("The claims that have an embedding from it.")
    pending: int = described("The claims that have none yet.")
    stale: int = described("The claims that have one from another model. `reindex` mends them.")
    uncached: int = described("The oldest of the embedded, left out for lack of memory.")

    @resolver("Why a search goes by words alone, or null. Asking loads the model.")
    def problem(self, info: Info) -> str | None:
        return info.context.engine.models.embedder.problem()

    @classmethod
    def of(cls, info: Info, namespace: str) -> "EmbeddingStatus":
        session, meanings = info.context, info.context.engine.meanings
        seq = session.read(scope_of(namespace)).snapshot.seq
        session.key.require_all("count embeddings")
        embedded, pending, stale, dropped = meanings.coverage(namespace, seq)
        name = meanings.embedder.name
        return cls(model=name, embedded=embedded + dropped, pending=pending, stale=stale, uncached=dropped)


@strawberry.type
class ObservationQueries:
    @resolver("One observation. Null if there is none that the key may see.")
    def observation(
        self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None
    ) -> Observation | None:
        reader = read(info, scope, as_of, layers)
        return Observation.optional(reader, reader.one(id, records.Observation))

    @resolver("Observations in the order of their arrival.")
    def observations(
        self,
        info: Info,
        scope: Where,
        filter: Annotated[ObservationFilter | None, about("Which observations.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
    ) -> Page[Observation]:
        window, filter = Window.of(first, after), filter or ObservationFilter()
        where = {name: one(getattr(filter, name)) for name in ("subject", "action", "withdrawn")}
        selection = Selection(
            records.Observation, where | {"extraction": filter.status}, filter.ids, filter.source
        )
        return listing(
            window.pin(read(info, scope, as_of, layers)), selection, Observation, window, newest_first
        )

    @resolver("The links in force that sentences have made, in the order of their creation.")
    def links(
        self,
        info: Info,
        scope: Where,
        relations: Annotated[list[Relation] | None, about("Only links of these kinds.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
        newest_first: NewestFirst = False,
    ) -> Page[Link]:
        window = Window.of(first, after)
        selection = Selection(links.Link, {"withdrawn": [False], "relation": relations})
        return listing(window.pin(read(info, scope, as_of, layers)), selection, Link, window, newest_first)

    @resolver("How much of a namespace can be searched by meaning. OWNER.")
    def embeddings(self, info: Info, namespace: Namespace) -> EmbeddingStatus:
        return EmbeddingStatus.of(info, namespace)
