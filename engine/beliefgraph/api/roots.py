"""Assembles a schema from the kernel's root fields and those of some features."""

from collections.abc import Sequence

import strawberry

from beliefgraph.api.fields import describe_enums
from beliefgraph.api.keys import KeyMutations, KeyQueries
from beliefgraph.api.mutations.acts import ActMutations
from beliefgraph.api.mutations.beliefs import BeliefMutations
from beliefgraph.api.mutations.copies import CopyMutations
from beliefgraph.api.mutations.recall import RecallMutations
from beliefgraph.api.queries.acts import ActQueries
from beliefgraph.api.queries.analytics import AnalyticsQueries
from beliefgraph.api.queries.beliefs import BeliefQueries
from beliefgraph.api.queries.explorer import ExplorerQueries
from beliefgraph.api.queries.namespaces import NamespaceQueries
from beliefgraph.api.queries.people import PeopleQueries
from beliefgraph.api.queries.provenance import ProvenanceQueries
from beliefgraph.api.queries.reports import ReportQueries
from beliefgraph.api.queries.suppositions import SuppositionQueries
from beliefgraph.api.schema import Schema
from beliefgraph.api.subscriptions import RevisionFeed
from beliefgraph.engine import Feature

_QUERIES = (
    BeliefQueries,
    ProvenanceQueries,
    ActQueries,
    SuppositionQueries,
    ReportQueries,
    NamespaceQueries,
    KeyQueries,
    ExplorerQueries,
    PeopleQueries,
    AnalyticsQueries,
)
_MUTATIONS = (BeliefMutations, RecallMutations, CopyMutations, ActMutations, KeyMutations)


def assemble(features: Sequence[Feature]) -> Schema:
    describe_enums()
    return Schema(
        _root(
            "Query",
            "Everything in one request is read at one commit of each namespace.",
            *_QUERIES,
            *(part for feature in features for part in feature.queries),
        ),
        _root(
            "Mutation",
            "Each mutation is one commit. Its description ends with the least role for it.",
            *_MUTATIONS,
            *(part for feature in features for part in feature.mutations),
        ),
        _root(
            "Subscription",
            "Live feeds, over the `graphql-transport-ws` protocol.",
            RevisionFeed,
            *(part for feature in features for part in feature.subscriptions),
        ),
        [extra for feature in features for extra in feature.fields.items()],
    )


def _root(name: str, description: str, *parts: type) -> type:
    return strawberry.type(type(name, parts, {}), description=description)
