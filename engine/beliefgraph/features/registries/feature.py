"""What registries add to the engine."""

from beliefgraph.engine import Feature
from beliefgraph.features.registries.mutations import RegistryMutations
from beliefgraph.features.registries.queries import RegistryQueries
from beliefgraph.features.registries.records import Nogood, Registry, RegistryEntry

FEATURE = Feature(
    name="registries",
    kinds=(Registry, RegistryEntry, Nogood),
    queries=(RegistryQueries,),
    mutations=(RegistryMutations,),
)
