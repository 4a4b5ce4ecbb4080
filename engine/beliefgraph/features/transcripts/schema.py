"""Transcripts, their events and their timelines in the schema."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.beliefs import Belief, Evidence, pointing
from beliefgraph.api.fields import Row, about, described, resolver
from beliefgraph.api.nodes import Node
from beliefgraph.api.paging import After, First, Page, Window, nested
from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.vocabulary import Coverage, Edge, Quality, Truth
from beliefgraph.features.transcripts import records as kinds
from beliefgraph.features.transcripts import timeline
from beliefgraph.features.transcripts.records import CallStatus, EventKind, EventRegion
from beliefgraph.features.transcripts.store import known_keys
from beliefgraph.kernel import warrant_document
from beliefgraph.truth import records


@strawberry.type(description="One thing that happened in an agent's work. It is an observation.")
class TranscriptEvent(Node):
    record: strawberry.Private[kinds.TranscriptEvent]

    key: str | None = described("What its sender calls it. Null once erased.")
    turn: int = described("The latest user message or tool result, counted from 1. Before the first, 0.")
    kind: EventKind = described("Who speaks.")
    source: str = described("Its transcript's source.")
    quality: Quality = described("What it counts as.")
    observed_at: datetime = described("When it happened, and always after the event before it.")
    began: datetime | None = described("When the call began, if other work may have gone on meanwhile.")
    region: EventRegion = described("What kind of work it is.")
    rule: str | None = described("The rule that gave it its region. Null when it is UNCLASSIFIED.")
    matched: str | None = described("What that rule matched.")
    text: str = described("The message or the output, with secrets masked. A large one is clipped.")
    text_digest: str | None = described("For a clipped text, the SHA-256 of all of it, masked.")
    tool: str | None = described("The tool's name.")
    command: str | None = described("The shell command, with secrets masked.")
    cwd: str | None = described("The folder that it ran in.")
    paths: list[str] = described("The files that a file tool was given. `*` is files that the log omits.")
    removed_paths: list[str] = described("The files that a patch deletes.")
    process: str | None = described("Joins a command that is still running to later reports of it.")
    status: CallStatus = described("How the call ended.")
    exit_code: int | None = described("The command's exit code, if the log has it.")
    failed: bool = described("The call ended in an error, or a check in it failed whatever its exit code.")
    withdrawn: bool = described("Whether it was taken back.")

    @resolver("The id of its transcript.")
    def transcript_id(self) -> strawberry.ID:
        return strawberry.ID(self.record.transcript)

    @resolver("The warrant for its region, as `warrant-v0.1` JSON.")
    def warrant(self) -> JSON:
        event = self.record
        covered = event.region is not EventRegion.UNCLASSIFIED
        label = records.Warrant(
            id=event.id,
            recorded_at=event.observed_at,
            coverage_status=Coverage.IN_DISTRIBUTION if covered else Coverage.UNCLASSIFIED,
            validation_status="PASS" if covered else "UNKNOWN",
            support_n=int(covered),
        )
        return JSON(warrant_document.document(label, None, [event.id], not event.withdrawn))

    @resolver("What it says for the beliefs that it begins or repeats, and against those that it ends.")
    def evidence(self, first: First = 100, after: After = None) -> Page[Evidence]:
        find = pointing(records.Evidence, Edge.EXTRACTED_FROM)
        return nested(self, "evidence", find, Evidence, records.Evidence, Window.of(first, after))


@strawberry.type(description="One log of an agent's work.")
class Transcript(Node):
    record: strawberry.Private[kinds.Transcript]

    source: str = described("The source of its events and of their evidence.")
    turns: int = described("How many user messages and tool results it has.")
    event_count: int = described("How many events it has.")

    @resolver("The commit at which another took its place in the layer. Read it `asOf` the one before.")
    def replaced_seq(self) -> int | None:
        rows, own = self.rows, self.record
        places = {transcript.place for transcript in rows.records}
        found = rows.once("placed", lambda: rows.reader.snapshot.find(kinds.Transcript, "place", places))
        return min((t.seq for t in found if t.place == own.place and t.position > own.position), default=None)

    @resolver("The last event that was sent.")
    def latest(self) -> TranscriptEvent | None:
        return next(
            iter(self.related("latest", TranscriptEvent, kinds.TranscriptEvent, lambda t: [t.latest])), None
        )

    @resolver("The beliefs that it has begun and not ended. Some may have expired or be contradicted.")
    def beliefs(self) -> list[Belief]:
        return self.related("beliefs", Belief, records.Claim, lambda transcript: transcript.holding)

    @resolver("Those of the keys that none of its events has.")
    def missing(self, keys: Annotated[list[str], about("Up to 10,000 events' keys.")]) -> list[str]:
        if len(keys) > limits.BATCH_CLAIMS:
            raise LimitExceeded(f"Ask about up to {limits.BATCH_CLAIMS:,} keys at a time.")
        known = known_keys(self.rows.reader.snapshot, self.record, keys)
        stored = known.stored | known.erased
        return [key for key in keys if key not in stored]


@strawberry.type(description="A run of turns through which a transcript's belief had one truth.")
class Spell(Row):
    record: strawberry.Private[timeline.Spell]

    truth: Truth = described("Its truth during the spell. A false `completion_claimed` is CONTRADICTED.")
    rose: int = described("The first turn of the spell.")
    fell: int | None = described("The first turn after it. Null if it lasts to the last turn.")

    @resolver("The belief, as it stands now.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda spell: [spell.claim])[0]


@strawberry.type
class EvidenceFields(Row):
    @resolver("The event of a transcript that it comes from.")
    def event(self) -> TranscriptEvent | None:
        found = self.related("event", TranscriptEvent, kinds.TranscriptEvent, lambda e: [e.observation])
        return next(iter(found), None)
