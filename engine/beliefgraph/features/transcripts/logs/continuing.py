"""Folds new events onto a layer's stored transcript. It runs before the write, outside the lock."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from beliefgraph.base.errors import BadInput, Conflict
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, Event
from beliefgraph.features.transcripts.logs.fold import Step, step
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.recording import COPIED, RecordEvents
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.state import Belief, State
from beliefgraph.features.transcripts.logs.tally import Change, ChangeKind, Tally
from beliefgraph.features.transcripts.records import (
    BeliefType,
    CallStatus,
    EventKind,
    EventRegion,
    Transcript,
    TranscriptEvent,
    gist_of,
)
from beliefgraph.features.transcripts.store import Known, known_keys, latest_transcripts
from beliefgraph.kernel.authority import OWNER, Sight
from beliefgraph.store.catalogue import Catalogue, Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.records import EPOCH

DEFAULT_SOURCE = "transcript"
_REBUILT = "Part of this transcript was erased, and its beliefs were derived again from the rest."


class Continuation:
    """A layer's transcript at one commit, ready to take more events."""

    def __init__(self, snapshot: Snapshot, layer: Layer, rules: Rules) -> None:
        self._snapshot, self._rules = snapshot, rules
        self._latest = latest_transcripts(snapshot, [layer]).get(layer)
        self.transcript = self._latest if self._latest and not self._latest.erased else None
        self._asked: set[str] = set()
        self._known = Known(set(), set(), set())

    def stored(self, keys: Sequence[str]) -> set[str]:
        """Those that need not be sent: stored, or erased for good."""
        if self._latest and (unasked := set(keys) - self._asked):
            found = known_keys(self._snapshot, self._latest, unasked)
            self._known.stored.update(found.stored)
            self._known.erased.update(found.erased)
            self._known.gists.update(found.gists)
            self._asked |= unasked
        return (self._known.stored | self._known.erased).intersection(keys)

    def latest_key(self) -> str | None:
        id = self.transcript.latest if self.transcript else None
        return self._snapshot.get([id], TranscriptEvent)[id].key if id else None

    def command(self, events: Sequence[Event], source: str | None, restart: bool = False) -> RecordEvents:
        transcript = None if restart else self.transcript
        if transcript and source not in (None, transcript.source):
            raise Conflict(
                f"This layer's transcript comes from {transcript.source!r}, not {source!r}. "
                "Use another thread, or restart to put a new transcript in its place."
            )
        events = [prepare(event, self._rules) for event in events]
        stored = self.stored([event.key for event in events])
        seen = stored if transcript else set(self._known.erased)
        if gists := self._known.gists:
            seen.update(e.key for e in events if (e.key, gist_of(e.text, e.command)) in gists)
        state, steps = self._resume(transcript) if transcript else (State(), [])
        rebuilt, now = bool(steps), self._snapshot.time
        for event in events:
            if event.key not in seen:
                seen.add(event.key)
                timed = replace(
                    event, at=_bounded(event.at, now), began=event.began and _bounded(event.began, now)
                )
                steps.append(step(state, timed, self._rules))
                state = steps[-1].state
        return RecordEvents(
            source=transcript.source if transcript else source or DEFAULT_SOURCE,
            previous=self._latest,
            starts=transcript is None,
            steps=tuple(steps),
            rebuilt=rebuilt,
        )

    def _resume(self, transcript: Transcript) -> tuple[State, list[Step]]:
        state = remembered(transcript)
        if state is not None:
            return state, []
        notice = self._rebuild(transcript)
        return notice.state, [notice]

    def _rebuild(self, transcript: Transcript) -> Step:
        """Folds what is left, ends every belief that the old memory held, and begins those that follow."""
        catalogue = Catalogue(self._snapshot, Sight(OWNER, (transcript.layer,)))
        state = State()
        for record in catalogue.page(Selection(TranscriptEvent, {"transcript": [transcript.id]}), UNLIMITED):
            state = step(state, _as_event(record), self._rules).state
        state.turn = transcript.turns
        key = f"rebuilt:{transcript.event_count}"
        notice = step(state, Event(key=key, kind=EventKind.NOTICE, text=_REBUILT), self._rules)
        beliefs, notice.state.beliefs = notice.state.beliefs, {}
        tally = Tally(notice.state, notice.event, self._rules)
        notice.state.beliefs = beliefs
        # An ending needs nothing of a belief but its key.
        old = (Belief(id, "", BeliefType.ACTION_READY, "", Quality.TOOL_RESULT) for id in transcript.holding)
        endings = (Change(ChangeKind.ENDS, belief, belief.quality, _REBUILT) for belief in old)
        return replace(notice, changes=(*endings, *tally.changes()))


def remembered(transcript: Transcript) -> State | None:
    """None if the memory was wiped, or is one that this release can't read."""
    try:
        return State.from_json(transcript.memory) if transcript.memory else None
    except BadInput:
        return None


def _bounded(at: datetime | None, now: datetime) -> datetime:
    return min(max(at or now, EPOCH), now).astimezone(UTC)


def _as_event(record: TranscriptEvent) -> Event:
    if not record.erased:
        return Event(**{name: getattr(record, name) for name in COPIED}, at=record.observed_at)
    # An erased edit or failure leaves the work unchecked, so that erasure never makes it look validated.
    if record.region is EventRegion.EDIT or (record.region is EventRegion.VALIDATION and record.failed):
        return Event(
            key=record.id,
            kind=EventKind.TOOL_RESULT,
            at=record.observed_at,
            tool="edit",
            paths=(UNNAMED_FILES,),
            status=CallStatus.OK,
        )
    return Event(key=record.id, kind=EventKind.NOTICE, at=record.observed_at)
