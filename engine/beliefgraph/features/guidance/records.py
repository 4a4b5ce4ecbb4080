"""Moves are computed at each read. What is stored is how each was answered."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto

from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import NodeKind, RecordClass, Word
from beliefgraph.truth.records import Claim, Conflict, Decision, Record

GOAL, GAP = "goal", "gap"


class MoveKind(Word):
    """What a move asks for."""

    VERIFY_PREMISE = auto()
    SETTLE_CONFLICT = auto()
    REFRESH_EVIDENCE = auto()
    FILL_GAP = auto()
    REVISIT_DECISION = auto()
    REVIEW_RETRACTION = auto()


class MoveStatus(Word):
    """How a move was answered. OPEN is no answer, or one that has lapsed."""

    OPEN = auto()
    ACCEPTED = auto()
    SNOOZED = auto()
    DISMISSED = auto()


@dataclass(kw_only=True)
class MoveAnswer(Record):
    """Of the answers to one move that a reader heeds, the latest counts."""

    NODE = NodeKind.MOVE

    kind: MoveKind = MoveKind.VERIFY_PREMISE
    target: str = ""
    status: MoveStatus = MoveStatus.OPEN
    until: datetime | None = None
    record_class: RecordClass = RecordClass.WEAK
    # The `basis` of the target when it was answered.
    basis: str = ""

    @property
    def move(self) -> str:
        return move_id(self.kind, self.target)

    def stands(self, target: Record, now: datetime) -> bool:
        return self.basis == basis(target) and (self.until is None or now < self.until)


def move_id(kind: MoveKind, target: str) -> str:
    return f"{kind.lower()}:{target}"


def target_type(kind: MoveKind) -> type[Record]:
    if kind is MoveKind.SETTLE_CONFLICT:
        return Conflict
    return Decision if kind is MoveKind.REVISIT_DECISION else Claim


def basis(target: Record) -> str:
    """What makes a move the same question. One more sighting doesn't change it; a change of standing does."""
    if isinstance(target, Decision):
        return fingerprint(*target.undermined_by)
    if isinstance(target, Conflict):
        return fingerprint(*target.at_issue, *([str(target.raised_seq)] if target.raised_seq else []))
    assert isinstance(target, Claim)
    return fingerprint(target.truth, target.freshness, target.retraction, str(target.disputed))
