"""Turns an agent's transcript, or its hooks, into operational beliefs. Only the readers touch files.

`continuing` and `recording` put the fold onto a stored transcript. Without a database:

rules = load_rules(project_rules(folder))
state = State()
for event in TranscriptReader(path, rules).read():
    result = step(state, event, rules)
    state = result.state
"""

from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import Event
from beliefgraph.features.transcripts.logs.fold import Step, objection_to_command, objection_to_stopping, step
from beliefgraph.features.transcripts.logs.formats.hooks import hook_events
from beliefgraph.features.transcripts.logs.operations import gated_action
from beliefgraph.features.transcripts.logs.reading import ReadReport, TranscriptReader, detect_format
from beliefgraph.features.transcripts.logs.regions import Label
from beliefgraph.features.transcripts.logs.rules import Rules, load_rules, project_rules
from beliefgraph.features.transcripts.logs.speech import completion_claim
from beliefgraph.features.transcripts.logs.state import Belief, State
from beliefgraph.features.transcripts.logs.tally import Change, ChangeKind
from beliefgraph.features.transcripts.records import BeliefType, CallStatus, EventKind, EventRegion

__all__ = [
    "Belief",
    "BeliefType",
    "CallStatus",
    "Change",
    "ChangeKind",
    "Event",
    "EventKind",
    "EventRegion",
    "Label",
    "ReadReport",
    "Rules",
    "State",
    "Step",
    "TranscriptReader",
    "completion_claim",
    "detect_format",
    "gated_action",
    "hook_events",
    "load_rules",
    "mask",
    "objection_to_command",
    "objection_to_stopping",
    "project_rules",
    "step",
]
