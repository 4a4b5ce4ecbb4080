"""What was read in an artifact, before any of it is stored. Models make it outside the transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import auto

from beliefgraph.base.vocabulary import Word


class Relation(Word):
    """What a sentence does to a claim. After an update, time and class decide which of the two stands."""

    RESTATES = auto()
    UPDATES = auto()
    NEGATES = auto()
    SUSPECTED = auto()
    ENTAILS = auto()
    ENTAILED_BY = auto()


@dataclass(frozen=True, slots=True)
class Finding:
    # A stored claim's id, or the place of an earlier statement of the same reading.
    target: str | int
    relation: Relation
    method: str
    scores: Mapping[str, float] = field(default_factory=dict)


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


@dataclass(frozen=True)
class Reading:
    extractor: str
    # The commit whose claims the findings were judged against.
    seq: int = 0
    statements: tuple[Statement, ...] = ()
    region_id: str | None = None
    # Why there are no statements, in the engine's words: it is kept out of erasure's reach.
    problem: str | None = None
