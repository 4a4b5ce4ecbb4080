"""An agent's transcript and its events, and the words for what they say of its work."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from beliefgraph.base.identity import fingerprint
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, NodeKind, Word
from beliefgraph.truth.records import Arrow, Observation, Record, content, derived, state


class EventKind(Word):
    """Who speaks in an event. A NOTICE is the harness: a compaction summary, or a background job's end."""

    USER_MESSAGE = auto()
    ASSISTANT_MESSAGE = auto()
    TOOL_RESULT = auto()
    NOTICE = auto()


class CallStatus(Word):
    """How a tool's call ended. INTERRUPTED includes a timeout, and a REFUSED call never ran."""

    OK = auto()
    ERROR = auto()
    RUNNING = auto()
    INTERRUPTED = auto()
    REFUSED = auto()
    UNKNOWN = auto()


class EventRegion(Word):
    """What kind of work an event is. A command that does several things is the first of them."""

    DEPLOY = auto()
    VALIDATION = auto()
    EDIT = auto()
    PIPELINE_RUN = auto()
    REPORT = auto()
    APPROVAL = auto()
    FAILURE_DIAGNOSIS = auto()
    DATA_FETCH = auto()
    UNCLASSIFIED = auto()


class BeliefType(StrEnum):
    """The types of the claims that a transcript yields."""

    VALIDATION_PENDING = auto()
    VALIDATION_FAILED = auto()
    VALIDATION_COMPLETE = auto()
    FIX_ATTEMPTED = auto()
    ISSUE_UNDER_DIAGNOSIS = auto()
    FAILURE_SIGNATURE_ACTIVE = auto()
    PIPELINE_RUNNING = auto()
    PIPELINE_FAILED = auto()
    USER_APPROVAL_PENDING = auto()
    DEPLOY_PENDING = auto()
    REPORT_READY = auto()
    ACTION_BLOCKED = auto()
    ACTION_READY = auto()
    COMPLETION_CLAIMED = auto()


def place_of(layer: Layer) -> str:
    """What the transcripts of one layer share."""
    return fingerprint(*layer.hashed)


def event_identity(transcript: str, key: str) -> str:
    return fingerprint(transcript, key)


def tombstone_of(layer: Layer, key: str) -> str:
    return fingerprint(place_of(layer), key)


def gist_of(text: str | None, command: str | None) -> str:
    """Enough to tell two logs' events of one key apart, and too little to give their words away."""
    return fingerprint(text or "", command or "")[:4]


@dataclass(kw_only=True)
class Transcript(Record):
    """One log of an agent's work. A layer's latest one is its current one."""

    NODE = NodeKind.TRANSCRIPT

    place: str = ""
    source: str = ""
    source_id: str = ""
    turns: int = state(0)
    event_count: int = state(0)
    # The last event that a caller sent, other than a hook's look at the disk.
    latest: str | None = state()
    # The claims that it has begun and not ended.
    holding: tuple[str, ...] = state(())
    # What the rules remember between events. It quotes them, so any erasure in the transcript wipes it.
    memory: str | None = derived()

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.FROM, self.source_id


@dataclass(kw_only=True)
class TranscriptEvent(Observation):
    """What an event does to beliefs is created right after it, so a position divides turn from turn."""

    # Its transcript's revision announces it.
    ANNOUNCED = False

    transcript: str = ""
    turn: int = 0
    kind: EventKind = EventKind.NOTICE
    region: EventRegion = EventRegion.UNCLASSIFIED
    rule: str | None = None
    status: CallStatus = CallStatus.UNKNOWN
    exit_code: int | None = None
    began: datetime | None = None
    failed: bool = False
    # The transcript's `holding` after this event.
    holding: tuple[str, ...] = ()
    # A key may be a hash of the words, so it is content like them.
    key: str | None = content()
    identity: str | None = content()
    matched: str | None = content()
    tool: str | None = content()
    command: str | None = content()
    cwd: str | None = content()
    paths: tuple[str, ...] = content(())
    removed_paths: tuple[str, ...] = content(())
    process: str | None = content()
    text_digest: str | None = content()
    # Once it is erased, its `tombstone_of` and `gist_of`, by which it is known if it is sent again.
    tombstone: str | None = derived()
    gist: str | None = derived()
