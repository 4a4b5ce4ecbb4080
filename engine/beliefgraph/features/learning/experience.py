"""Loads what a namespace has lived through: judged sightings, finished actions and observations."""

from collections import defaultdict

from beliefgraph.base.vocabulary import Edge, ExtractionStatus, OutcomeResult, Quality, Stance
from beliefgraph.features.learning.forecasts import KNOWN_RESULTS
from beliefgraph.features.learning.lessons import Attempt
from beliefgraph.features.learning.store import judged_claims
from beliefgraph.features.learning.trials import Trial, trials_of
from beliefgraph.features.transcripts.records import CallStatus, TranscriptEvent
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.truth.records import Action, Claim, Decision, Evidence, Observation, Outcome, Source, amended
from beliefgraph.views.reader import Reader

LATEST_OBSERVATIONS = 5_000
LATEST_EVENTS = 20_000
LATEST_ACTIONS = 20_000
_CLAIMS_AT_ONCE = 2_000
_VOTES = (Edge.SUPPORTS, Edge.CONTRADICTS)


def quarantined_sources(reader: Reader) -> set[str]:
    return {
        source.id for source in reader.catalogue.page(Selection(Source, {"quarantined": [True]}), UNLIMITED)
    }


def trials(reader: Reader, quarantined: set[str]) -> list[Trial]:
    """In the order of their verdicts."""
    ids = judged_claims(reader.snapshot)
    found: list[Trial] = []
    for at in range(0, len(ids), _CLAIMS_AT_ONCE):
        claims = reader.get(ids[at : at + _CLAIMS_AT_ONCE], Claim)
        history = reader.snapshot.history(claims)
        refuting = reader.get((claim.refuted_by for claim in claims.values() if claim.refuted_by), Evidence)
        for id, records in reader.snapshot.pointing_at(claims, _VOTES).items():
            evidence = [record for record in records if isinstance(record, Evidence)]
            if refutation := refuting.get(claims[id].refuted_by or ""):
                # A settling word for another value is a vote against this one.
                evidence.append(amended(refutation, stance=Stance.CONTRADICTS))
            found += trials_of(claims[id], evidence, history[id], quarantined)
    return sorted(found, key=lambda trial: (trial.judged, trial.evidence.position))


def observations(reader: Reader, quarantined: set[str]) -> list[Observation]:
    """The latest that still stand, oldest first, without a transcript's events."""
    # Extraction sets an observation's region, which erasure relies on to find the centroid that it is in.
    selection = Selection(
        Observation, {"record_type": [Observation.__name__], "extraction": [ExtractionStatus.EXTRACTED]}
    )
    found = reader.catalogue.page(selection, LATEST_OBSERVATIONS, newest_first=True)
    return [
        observation
        for observation in reversed(found)
        if _stands(observation, quarantined) and observation.text
    ]


def events(reader: Reader, quarantined: set[str]) -> list[TranscriptEvent]:
    found = reader.catalogue.page(Selection(TranscriptEvent), LATEST_EVENTS, newest_first=True)
    return [event for event in reversed(found) if _stands(event, quarantined)]


def _stands(observation: Observation, quarantined: set[str]) -> bool:
    gone = observation.erased or observation.withdrawn or observation.source_id in quarantined
    return not gone and observation.quality is not Quality.SYNTHETIC


def calls(found: list[TranscriptEvent]) -> list[Attempt]:
    """The tool calls that ran to an end. A tool's name is erasable there, so it stays out of scores."""
    return [
        Attempt(
            event,
            None,
            OutcomeResult.FAILURE
            if event.failed or event.status is CallStatus.ERROR
            else OutcomeResult.SUCCESS,
            (event.recorded_at, event.position),
            (event.recorded_at, event.position),
            [event.id],
        )
        for event in found
        if event.failed or event.status in (CallStatus.OK, CallStatus.ERROR)
    ]


def attempts(reader: Reader) -> list[Attempt]:
    snapshot = reader.snapshot
    selection = Selection(Action, {"result": KNOWN_RESULTS})
    actions = reader.catalogue.page(selection, LATEST_ACTIONS, newest_first=True)[::-1]
    decisions = snapshot.get({action.decision for action in actions}, Decision)
    premises = {
        action.id: (*decisions[action.decision].relies_on, *action.preconditions) for action in actions
    }
    evidence = snapshot.pointing_at({id for ids in premises.values() for id in ids}, _VOTES)
    sightings: defaultdict[str, list[Evidence]] = defaultdict(list)
    for id, records in evidence.items():
        sightings[id] = [r for r in records if isinstance(r, Evidence) and r.stance is Stance.SUPPORTS]
    after = snapshot.pointing_at(premises, (Edge.RESULT_OF, Edge.EFFECT_OF))

    found = []
    for action in actions:
        rested_on = (
            piece for id in premises[action.id] for piece in sightings[id] if piece.seq <= action.seq
        )
        around = {piece.observation for piece in rested_on if piece.observation}
        around.update(record.id for record in after[action.id] if isinstance(record, Observation))
        outcome = [record for record in after[action.id] if isinstance(record, Outcome)][-1]
        started = (action.started_at or action.recorded_at, 0)
        found.append(Attempt(action, action.tool, outcome.result, started, (outcome.recorded_at, 0), around))
    return found
