"""The closed sets of words that the graph is written in. Where order matters, it is the declared one."""

from enum import StrEnum, auto
from functools import cache
from typing import TypeVar


class Word(StrEnum):
    """A member's value is its name, in Python, GraphQL and Neo4j alike."""

    # The same value as Enum's own, which is written in Python and slows every look-up.
    __hash__ = str.__hash__

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name

    @property
    def rank(self) -> int:
        return _ranks(type(self))[self]


@cache
def _ranks(words: type[Word]) -> dict[Word, int]:
    return {word: rank for rank, word in enumerate(words)}


W = TypeVar("W", bound=Word)


def highest(first: W, *others: W) -> W:
    return max(first, *others, key=lambda word: word.rank) if others else first


class Quality(Word):
    """Where a record came from. The first three settle, two are weak, and the last counts for nothing."""

    DIRECT_OBSERVATION = auto()
    TOOL_RESULT = auto()
    HUMAN_ASSERTION = auto()
    MODEL_INFERENCE = auto()
    EXTERNAL_DOCUMENT = auto()
    SYNTHETIC = auto()


SETTLING = frozenset({Quality.DIRECT_OBSERVATION, Quality.TOOL_RESULT, Quality.HUMAN_ASSERTION})


class RecordClass(Word):
    """How much authority a retraction, conflict or flag has. It is weak when an AGENT wrote it."""

    WEAK = auto()
    SETTLING = auto()


class Stance(Word):
    """Which side of its claim a piece of evidence is on."""

    SUPPORTS = auto()
    CONTRADICTS = auto()


class Truth(Word):
    """Whether a claim holds and, if not, in what way. It is computed, never set."""

    SUPPORTED = auto()
    UNVERIFIED = auto()
    CONTESTED = auto()
    RETRACTED = auto()
    SUPERSEDED = auto()
    CONTRADICTED = auto()
    UNSUPPORTED = auto()


HOLDING = frozenset({Truth.SUPPORTED, Truth.UNVERIFIED})


class Freshness(Word):
    """Evidence with a half-life is STALE after one and EXPIRED after two."""

    FRESH = auto()
    STALE = auto()
    EXPIRED = auto()


class Security(Word):
    """Whether a claim is safe to use. From QUARANTINED on, it is left out of the truth program."""

    CLEAN = auto()
    SUSPICIOUS = auto()
    QUARANTINED = auto()
    MALICIOUS = auto()


class Retrieval(Word):
    """Where a claim may be shown."""

    NORMAL = auto()
    RESTRICTED = auto()
    PRIVILEGED_ONLY = auto()
    HIDDEN = auto()
    BLOCKED = auto()


class Sensitivity(Word):
    """The clearance that a key needs to see a record."""

    PUBLIC = auto()
    INTERNAL = auto()
    CONFIDENTIAL = auto()
    SECRET = auto()


class Lifecycle(Word):
    """A one-word summary of a claim's standing and its latest change."""

    BORN = auto()
    ACTIVE = auto()
    STRENGTHENED = auto()
    WEAKENED = auto()
    CONTRADICTED = auto()
    RETIRED = auto()


class Role(Word):
    """What a key may do. Each role includes those before it, but APPROVER includes only READER."""

    READER = auto()
    AGENT = auto()
    HARNESS = auto()
    APPROVER = auto()
    OWNER = auto()


class Reversibility(Word):
    """How far an action can be undone."""

    REVERSIBLE = auto()
    COMPENSABLE = auto()
    IRREVERSIBLE = auto()


class BlastRadius(Word):
    """How far an action's effects reach: its own workspace, a project, an organisation, or outside it."""

    LOCAL = auto()
    PROJECT = auto()
    ORGANISATION = auto()
    EXTERNAL = auto()


class Verdict(Word):
    """The gate's answer: go ahead, wait for approval, or don't."""

    ALLOW = auto()
    HOLD = auto()
    DENY = auto()


class ActionStatus(Word):
    """How far an action has come."""

    PROPOSED = auto()
    APPROVED = auto()
    REJECTED = auto()
    STARTED = auto()
    FINISHED = auto()


class OutcomeResult(Word):
    """How an action ended."""

    SUCCESS = auto()
    FAILURE = auto()
    PARTIAL = auto()
    UNKNOWN = auto()


class ConflictKind(Word):
    """Why claims are in dispute. OUTDATED is no dispute: the later one probably replaces the earlier."""

    RECORDED = auto()
    RIVAL_VALUES = auto()
    SPLIT_VOTE = auto()
    SUSPECTED = auto()
    OUTDATED = auto()


class ValueType(Word):
    """How a predicate's values are compared."""

    TEXT = auto()
    NUMBER = auto()


class Coverage(Word):
    """Whether what a warrant vouches for lies inside the range that its method knows."""

    IN_DISTRIBUTION = auto()
    OUT_OF_DISTRIBUTION = auto()
    UNCLASSIFIED = auto()


class NodeKind(Word):
    """The kinds of node in the graph. More may be added."""

    SOURCE = auto()
    OBSERVATION = auto()
    EVIDENCE = auto()
    CLAIM = auto()
    WARRANT = auto()
    CONFLICT = auto()
    DECISION = auto()
    ACTION = auto()
    OUTCOME = auto()
    REVISION = auto()
    PREDICATE = auto()
    TOOL = auto()
    LINK = auto()
    TRANSCRIPT = auto()
    REGISTRY = auto()
    NOGOOD = auto()
    MOVE = auto()
    TRUST = auto()
    REGION = auto()
    CALIBRATION = auto()


class Tier(Word):
    """The part of a slice that a record competes for."""

    UNDERMINED = auto()
    CONTESTED = auto()
    BLOCKER = auto()
    SETTLED = auto()
    UNVERIFIED = auto()
    # An action that a dispute holds, another that waits, and an open dispute with a wider layer's claim.
    HELD = auto()
    WAITING = auto()
    CROSSING = auto()


# The tiers that a layer's census has places for.
COUNTED_TIERS = tuple(Tier)[: Tier.HELD.rank]


class Edge(Word):
    """The relationship types of the graph."""

    FROM = auto()
    EXTRACTED_FROM = auto()
    SUPPORTS = auto()
    CONTRADICTS = auto()
    WARRANTS = auto()
    CITES = auto()
    REQUIRES = auto()
    UNLESS = auto()
    DERIVED_FROM = auto()
    DEFEATED_BY = auto()
    INVOLVES = auto()
    BOUND_BY = auto()
    SUPERSEDES = auto()
    RELIES_ON = auto()
    EXECUTES = auto()
    NEEDS = auto()
    RESULT_OF = auto()
    EFFECT_OF = auto()
    INFLUENCED_BY = auto()
    COPIED_FROM = auto()
    LINKS = auto()
    DESCRIBES = auto()
    REVISES = auto()
    CAUSED_BY = auto()


class ExtractionStatus(Word):
    """Whether an observation's claims have been extracted. PENDING and FAILED can be retried."""

    PENDING = auto()
    EXTRACTED = auto()
    FAILED = auto()
