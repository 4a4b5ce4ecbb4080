"""What guidance adds to the engine."""

from beliefgraph.engine import Feature
from beliefgraph.features.guidance.inbox_queries import InboxQueries
from beliefgraph.features.guidance.mutations import GuidanceMutations
from beliefgraph.features.guidance.queries import GuidanceQueries
from beliefgraph.features.guidance.records import MoveAnswer

FEATURE = Feature(
    name="guidance",
    kinds=(MoveAnswer,),
    queries=(GuidanceQueries, InboxQueries),
    mutations=(GuidanceMutations,),
)
