"""What was read in an artifact, before any of it is stored. Models make it outside the transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import auto

from beliefgraph.base.vocabulary import Word


class Relation(Word):
    """What a sentence does to a claim. After UPDATES or OUTDATES, time and class decide which stands."""

    RESTATES = auto()
    UPDATES = auto()
    NEGATES = auto()
    SUSPECTED = auto()
    ENTAILS = auto()
    ENTAILED_BY = auto()
    OUTDATES = auto()


# A stored claim's id, or the place of an earlier statement of the same reading.
Ref = str | int


@dataclass(frozen=True, slots=True)
class Finding:
    target: Ref
    relation: Relation
    method: str
    scores: Mapping[str, float] = field(default_factory=dict)
    # The words themselves say that something has changed.
    announced: bool = False


@dataclass(frozen=True, slots=True)
class Premises:
    """What a statement rests on. Its words alone then count for nothing."""

    method: str
    sure: tuple[Ref, ...]
    # If one of these falls, the statement may be outdated.
    unsure: tuple[Ref, ...] = ()
    # The stated rule that it is the result of, in whose speaker's voice it is said.
    rule: str | None = None

    def without(self, ref: Ref) -> "Premises | None":
        sure, unsure = (tuple(each for each in refs if each != ref) for refs in (self.sure, self.unsure))
        return replace(self, sure=sure, unsure=unsure) if sure or unsure else None


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    type: str
    start: int
    end: int
    # False if a model put it in its own words, which makes it weak.
    quoted: bool = True
    suspicious: bool = False
    findings: tuple[Finding, ...] = ()
    subject: str | None = None
    predicate: str | None = None
    value: str | None = None
    speaker: str | None = None
    days: str | None = None
    regarding: str | None = None
    premises: Premises | None = None
    # The conclusions that it bears out.
    confirms: tuple[str, ...] = ()
    # It only ends what it replaces, and stays out of slices.
    closed: bool = False


@dataclass(frozen=True)
class Reading:
    extractor: str
    # The commit whose claims the findings were judged against.
    seq: int = 0
    statements: tuple[Statement, ...] = ()
    region_id: str | None = None
    # Why there are no statements, in the engine's words: it is kept out of erasure's reach.
    problem: str | None = None
    # Claims that the speaker asked to have forgotten, and those that a page no longer makes.
    forgotten: tuple[str, ...] = ()
    unsaid: tuple[str, ...] = ()
    # The artifact's source, so that it can be read along with the lock.
    source_id: str | None = None
