"""What learning adds to the engine."""

from beliefgraph.api.deltas import Delta
from beliefgraph.api.nodes import Source
from beliefgraph.engine import Feature
from beliefgraph.features.learning.calibrating import Schedule
from beliefgraph.features.learning.commands.erasure import unlearn
from beliefgraph.features.learning.records import Region, Score
from beliefgraph.features.learning.schema.extras import DeltaFields, SourceFields
from beliefgraph.features.learning.schema.mutations import LearningMutations
from beliefgraph.features.learning.schema.queries import LearningQueries

FEATURE = Feature(
    name="learning",
    kinds=(Score, Region),
    erasing=unlearn,
    chores=lambda engine: [Schedule(engine).run],
    queries=(LearningQueries,),
    mutations=(LearningMutations,),
    fields={Delta: DeltaFields, Source: SourceFields},
)
