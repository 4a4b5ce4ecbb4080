"""What transcripts add to the engine."""

from beliefgraph.api.beliefs import Evidence
from beliefgraph.engine import Feature
from beliefgraph.features.transcripts.erasure import forget_events
from beliefgraph.features.transcripts.mutations import TranscriptMutations
from beliefgraph.features.transcripts.queries import TranscriptQueries
from beliefgraph.features.transcripts.records import Transcript, TranscriptEvent
from beliefgraph.features.transcripts.schema import EvidenceFields
from beliefgraph.features.transcripts.shadows import other_work
from beliefgraph.features.transcripts.turns import at_turn

FEATURE = Feature(
    name="transcripts",
    kinds=(Transcript, TranscriptEvent),
    erasing=forget_events,
    hidden=other_work,
    at_turn=at_turn,
    queries=(TranscriptQueries,),
    mutations=(TranscriptMutations,),
    fields={Evidence: EvidenceFields},
)
