"""Stores folded events as observations, and their changes as claims, evidence, warrants and conflicts."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import SkipValidation

from beliefgraph.base.errors import Conflict
from beliefgraph.base.identity import source_id
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ConflictKind, Quality, Role, Stance
from beliefgraph.features.transcripts.logs.events import DISK
from beliefgraph.features.transcripts.logs.fold import NUDGE, Step
from beliefgraph.features.transcripts.logs.state import Belief, State
from beliefgraph.features.transcripts.logs.tally import Change, ChangeKind, quality_of
from beliefgraph.features.transcripts.records import (
    EventKind,
    Transcript,
    TranscriptEvent,
    event_identity,
    place_of,
)
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import EvidenceInput, WarrantInput
from beliefgraph.kernel.commands.conflicts import record_conflict
from beliefgraph.kernel.commands.support import Support, source_named
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim

# The fields that an Event and its record share.
COPIED = (
    "key",
    "kind",
    "began",
    "text",
    "tool",
    "command",
    "cwd",
    "paths",
    "removed_paths",
    "status",
    "exit_code",
    "process",
)


class Overtaken(Conflict):
    """Another write reached the transcript after these events were folded."""


class RecordEvents(Command):
    """`steps` were folded from the memory of `previous`, or from nothing if they start a new transcript."""

    ROLE = Role.HARNESS
    DEED = "record a transcript's events"

    source: str
    previous: SkipValidation[Any]
    starts: bool
    steps: SkipValidation[tuple[Any, ...]]
    # The first step is the engine's own notice that it rebuilt a wiped memory.
    rebuilt: bool = False
    # What the caller asked for, which unlike the steps is the same when it is asked again.
    asked: str = ""

    def request(self) -> str:
        return self.asked

    def wanted(self, layer: Layer) -> Wanted:
        ids = (self.previous.id, *self.previous.holding) if self.previous else ()
        return Wanted([source_id(self.source), *ids])

    def apply(self, draft: Draft) -> Result:
        transcript = self._unchanged(draft)
        if not self.steps:
            return Result(record=None if self.starts or transcript is None else transcript.id)
        held = draft.all(transcript.holding if transcript else (), Claim)
        support = Support(draft, held)
        if self.starts or transcript is None:
            if transcript is not None:
                _close(draft, transcript, held, support)
            source = source_named(draft, self.source)
            id, place = draft.new_id(Transcript), place_of(draft.layer)
            transcript = draft.add(Transcript(id=id, place=place, source=source.name, source_id=source.id))
        scribe = _Scribe(draft, transcript, support)
        events = [scribe.write(step) for step in self.steps]
        # An import looks for the latest event in the agent's log, which lacks those made here.
        logged = [event.id for event in events[self.rebuilt :] if event.tool != DISK]
        draft.update(
            transcript,
            Why("events added"),
            turns=events[-1].turn,
            event_count=transcript.event_count + len(events),
            latest=logged[-1] if logged else transcript.latest,
            holding=events[-1].holding,
            memory=scribe.with_ids(self.steps[-1].state).to_json(),
        )
        return Result(tuple(scribe.ids.values()), transcript.id)

    def _unchanged(self, draft: Draft) -> Transcript | None:
        # A transcript that is replaced loses its memory, so one that has it is still the latest.
        if self.previous and self.previous.memory:
            found = draft.all([self.previous.id], Transcript)
        else:
            found = draft.find(Transcript, "place", [place_of(draft.layer)])
        latest = max(found, key=lambda transcript: transcript.position, default=None)
        now, then = (t and (t.id, t.event_count, t.erased, t.memory) for t in (latest, self.previous))
        if now != then:
            raise Overtaken("Other writes to this transcript keep arriving first. Send the events again.")
        return latest


def _close(draft: Draft, transcript: Transcript, held: list[Claim], support: Support) -> None:
    """Ends the beliefs of a transcript that another replaces, in its own source's name."""
    last = draft.get(transcript.latest or "", TranscriptEvent)
    at: datetime = max(draft.now, last.observed_at + NUDGE) if last else draft.now
    ending = EvidenceInput(
        source=transcript.source,
        quality=Quality.TOOL_RESULT,
        stance=Stance.CONTRADICTS,
        excerpt="Another transcript took its place.",
        group=transcript.id,
        observed_at=at,
    )
    for claim in held:
        if not claim.erased:
            support.add_evidence(claim, ending)
    draft.update(transcript, Why("replaced"), holding=(), memory=None)


class _Scribe:
    def __init__(self, draft: Draft, transcript: Transcript, support: Support) -> None:
        self._draft, self._transcript, self._support = draft, transcript, support
        # The claim of each belief begun here. An older belief's key is its claim's id already.
        self.ids: dict[str, str] = {}

    def _id(self, key: str) -> str:
        return self.ids.get(key, key)

    def with_ids(self, state: State) -> State:
        beliefs = {
            slot: replace(belief, key=self._id(belief.key), rests_on=tuple(map(self._id, belief.rests_on)))
            for slot, belief in state.beliefs.items()
        }
        return replace(state, beliefs=beliefs)

    def write(self, step: Step) -> TranscriptEvent:
        draft, transcript, event = self._draft, self._transcript, step.event
        for change in step.changes:
            if change.kind is ChangeKind.BEGINS:
                self.ids[change.belief.key] = draft.new_id(Claim)
        is_talk = event.kind is EventKind.NOTICE and event.tool is None
        record = TranscriptEvent(
            id=draft.new_id(TranscriptEvent),
            source=transcript.source,
            source_id=transcript.source_id,
            quality=Quality.SYNTHETIC if is_talk else quality_of(event),
            observed_at=event.at or draft.now,
            transcript=transcript.id,
            turn=step.state.turn,
            region=step.label.region,
            rule=step.label.rule,
            matched=step.label.matched,
            failed=step.failed,
            holding=tuple(self._id(belief.key) for belief in step.state.beliefs.values()),
            identity=event_identity(transcript.id, event.key),
            text_digest=event.digest,
            **{name: getattr(event, name) for name in COPIED},
        )
        draft.add(record)
        ended = {change.belief.key for change in step.changes if change.kind is ChangeKind.ENDS}
        for change in step.changes:
            # A belief that falls with its premise needs no evidence against it.
            if change.kind is not ChangeKind.ENDS or ended.isdisjoint(change.belief.rests_on):
                self._apply(change, record)
        return record

    def _apply(self, change: Change, event: TranscriptEvent) -> None:
        draft, belief = self._draft, change.belief
        claim = self._begin(belief) if change.kind is ChangeKind.BEGINS else self._claim(belief.key)
        if claim.erased:
            return
        ends = change.kind is ChangeKind.ENDS
        if belief.rests_on and not ends:
            premises = tuple(map(self._id, belief.rests_on))
            self._support.add_warrant(claim, WarrantInput(requires=premises, quality=belief.quality))
        else:
            # One group for the whole transcript, so that its latest word on a claim is the one that counts.
            sighting = EvidenceInput(
                source=event.source,
                quality=change.quality,
                stance=Stance.CONTRADICTS if ends else Stance.SUPPORTS,
                excerpt=change.excerpt or None,
                group=event.transcript,
                observed_at=event.observed_at,
                half_life_seconds=None if ends else belief.half_life,
                observation=event.id,
            )
            self._support.add_evidence(claim, sighting)
        for rival in map(self._claim, change.conflicts_with):
            record_conflict(
                draft,
                [claim, rival],
                ConflictKind.RECORDED,
                draft.key.record_class,
                description="Work is not done while its edits are unchecked or failing.",
                source_id=event.source_id,
                observation=event.id,
            )

    def _begin(self, belief: Belief) -> Claim:
        claim = self._draft.add(Claim(id=self.ids[belief.key], text=belief.text, type=belief.type.value))
        claim.recency = claim.position
        return claim

    def _claim(self, key: str) -> Claim:
        claim = self._draft.get(self._id(key), Claim)
        assert claim is not None
        return claim
