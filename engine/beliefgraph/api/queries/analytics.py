"""Running the named Cypher analytics. The API takes no Cypher of the caller's."""

from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import Layers, Where, read
from beliefgraph.store.analytics import analyses
from beliefgraph.views import analytics


@strawberry.type(description="A parameter of an analysis.")
class AnalysisParameter:
    name: str = described("Its name, without the `$`.")
    default: JSON = described("Its value when none is given. A given one must be of the same type.")
    description: str = described("What it does.")


@strawberry.type(description="A named Cypher query over a namespace.")
class Analysis:
    name: str = described("What `analyze` takes.")
    summary: str = described("What it finds, in one line.")
    details: str = described("How to read its result. May be empty.")
    parameters: list[AnalysisParameter] = described("Its parameters, besides `$namespace`.")
    columns: list[str] = described("The names of its result's columns, in order.")
    cypher: str = described("Its text, which runs unchanged in Neo4j's own tools.")


@strawberry.type(
    name="Findings", description="What an analysis found among the records that the key may see."
)
class Answer:
    name: str = described("The analysis.")
    seq: int = described("The commit that it read.")
    exact: bool = described("False if commits kept landing while it ran, so that rows may mix several.")
    columns: list[str] = described("The names of the columns, in order.")
    rows: list[JSON] = described("An object a row, keyed by column, in the analysis's own order.")
    truncated: bool = described("There were more rows than `first`.")


@strawberry.type
class AnalyticsQueries:
    @resolver("The analyses that `analyze` runs.")
    def analyses(self, info: Info) -> list[Analysis]:
        info.context.verify()
        return [
            Analysis(
                **{
                    name: getattr(found, name) for name in ("name", "summary", "details", "columns", "cypher")
                },
                parameters=[AnalysisParameter(**vars(parameter)) for parameter in found.parameters],
            )
            for found in analyses().values()
        ]

    @resolver("Runs a named analysis on the latest commit, within the key's layers and clearance.")
    def analyze(
        self,
        info: Info,
        scope: Where,
        name: Annotated[str, about("One of the names that `analyses` lists.")],
        parameters: Annotated[JSON | None, about("An object with values for its parameters.")] = None,
        first: Annotated[int, about("The most rows to return, up to 1,000.")] = 100,
        timeout_seconds: Annotated[
            float, about(f"When it is stopped with LIMIT_EXCEEDED: up to {analytics.MOST_SECONDS}.")
        ] = analytics.SECONDS,
        layers: Layers = None,
    ) -> Answer:
        reader = read(info, scope, None, layers)
        return Answer(**vars(analytics.analyze(reader, name, parameters, first, timeout_seconds)))
