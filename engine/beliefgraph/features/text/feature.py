"""What text adds to the engine."""

from beliefgraph.engine import Feature
from beliefgraph.features.text import retrying
from beliefgraph.features.text.backlog import BacklogQueries
from beliefgraph.features.text.conversations import ConversationQueries
from beliefgraph.features.text.feed import ExtractionFeed
from beliefgraph.features.text.intake import Intake
from beliefgraph.features.text.mutations import ObservationMutations
from beliefgraph.features.text.queries import ObservationQueries

FEATURE = Feature(
    name="text",
    chores=lambda engine: engine.part(Intake).chores,
    workers=retrying.workers,
    queries=(ObservationQueries, BacklogQueries, ConversationQueries),
    mutations=(ObservationMutations,),
    subscriptions=(ExtractionFeed,),
)
