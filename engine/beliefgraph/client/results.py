"""What the client returns: frozen dataclasses, with the API's fields under their Python names."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from datetime import datetime
from enum import Enum
from functools import cache, partial
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from beliefgraph.base.vocabulary import (
    ActionStatus,
    Freshness,
    OutcomeResult,
    Reversibility,
    Security,
    Truth,
    Verdict,
)

T = TypeVar("T")


@dataclass(frozen=True)
class Belief:
    id: str
    text: str
    type: str
    truth: Truth
    holds: bool
    confidence: float
    evidence_count: int
    calibrated: bool
    freshness: Freshness
    security: Security
    disputed: bool
    closed: bool
    subject: str | None
    predicate: str | None
    value: str | None
    speaker: str | None = field(kw_only=True)
    said_at: datetime | None = field(kw_only=True)
    outdated: bool = field(kw_only=True)
    agent: str | None = field(kw_only=True, metadata={"path": ("scope", "agent")})
    user: str | None = field(kw_only=True, metadata={"path": ("scope", "user")})
    thread: str | None = field(kw_only=True, metadata={"path": ("scope", "thread")})
    # What `add` has to say of its write.
    warnings: tuple[str, ...] = field(default=(), kw_only=True, compare=False, metadata={"local": True})


@dataclass(frozen=True)
class BeliefConflict:
    id: str
    kind: str
    open: bool
    description: str | None
    beliefs: list[Belief]


@dataclass(frozen=True)
class Clarity:
    score: float
    decisions_resolved: float
    certainty: float
    coherence: float
    coverage: float


@dataclass(frozen=True)
class Stake:
    conclusions: int
    decisions: int
    held_actions: int


@dataclass(frozen=True)
class Move:
    id: str
    kind: str
    target_id: str
    text: str
    why: str
    settled_by: str
    value: float
    uncertainty: float
    stake: Stake
    beliefs: list[Belief]
    status: str
    until: datetime | None


class _Guided:
    """Its guidance is read from the server when it is first asked for, since few turns need it."""

    def __getattr__(self, name: str) -> Any:
        if name not in getattr(type(self), "__dataclass_fields__", ()) or "_fetch" not in self.__dict__:
            raise AttributeError(name)
        self.__dict__.update(_values(type(self), self.__dict__["_fetch"](), partly=True))
        return self.__dict__[name]

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, _, _ in _fields(cast(type, type(self)))}


@dataclass(frozen=True)
class Context(_Guided):
    """What to know before a turn. `prompt` is ready for a model."""

    seq: int
    prompt: str
    beliefs: list[Belief]
    goals: list[Belief]
    gaps: list[Belief]
    clarity: Clarity
    moves: list[Move]


@dataclass(frozen=True)
class Reading(Context):
    conflicts: list[BeliefConflict]


@dataclass(frozen=True)
class Change:
    """A claim whose truth changed. A new one has no `before`."""

    id: str
    before: Truth | None
    after: Truth
    text: str = field(kw_only=True, metadata={"path": ("belief", "text")})


@dataclass(frozen=True)
class Decision:
    id: str
    question: str
    choice: str
    trace_id: str | None = field(kw_only=True)


@dataclass(frozen=True)
class Side:
    """One side of a dispute. With the stance CONTRADICTS, its sources deny the claim."""

    stance: str
    sources: list[str]
    id: str = field(kw_only=True, metadata={"path": ("belief", "id")})
    text: str = field(kw_only=True, metadata={"path": ("belief", "text")})
    truth: Truth = field(kw_only=True, metadata={"path": ("belief", "truth")})


@dataclass(frozen=True)
class Named:
    id: str


@dataclass(frozen=True)
class Dispute:
    """An open conflict. `text` names its sides, and `id` is None if the key may not see one of them."""

    text: str
    closed_by: str
    id: str | None = field(kw_only=True, metadata={"path": ("conflict", "id")})
    kind: str | None = field(kw_only=True, metadata={"path": ("conflict", "kind")})


@dataclass(frozen=True)
class DisputeInFull(Dispute):
    sides: list[Side]
    # From the belief that was relied on, down to a side.
    path: list[Named]


@dataclass(frozen=True)
class Rejection:
    missed_deadline: bool
    by: str | None
    reason: str | None


@dataclass(frozen=True)
class Waiting:
    """An action that hasn't started."""

    id: str
    intent: str


@dataclass(frozen=True)
class Action:
    id: str
    intent: str
    tool: str | None
    status: ActionStatus
    verdict: Verdict
    reversibility: Reversibility
    reasons: list[str]
    result: OutcomeResult | None
    trace_id: str | None = field(kw_only=True)
    arguments: object = field(kw_only=True)
    disputes: list[Dispute] = field(kw_only=True)
    rejection: Rejection | None = field(kw_only=True)
    # The commit at which it was read.
    seen_seq: int = field(kw_only=True)


@dataclass(frozen=True)
class Traced:
    """The first 1,000 of each."""

    decisions: list[Decision]
    actions: list[Action]


@dataclass(frozen=True)
class Node:
    id: str
    kind: str
    label: str


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    kind: str


@dataclass(frozen=True)
class Subgraph:
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


@dataclass(frozen=True)
class Snapshot:
    """Every visible belief and conflict at one commit. Edges have the names that they have in Neo4j."""

    seq: int
    beliefs: list[Belief]
    conflicts: list[BeliefConflict]
    edges: list[Edge]


@dataclass(frozen=True)
class Delta:
    """What a write did. `changes`, `undermined`, `actions_taken` and `echoes` hold the first 1,000."""

    seq: int
    beliefs: list[Belief]
    changes: list[Change]
    undermined: list[Decision]
    actions_taken: list[Action]
    echoes: list[Node]
    warnings: list[str]
    actions_denied: list[Waiting] = field(kw_only=True)
    actions_armed: list[Waiting] = field(kw_only=True)
    change_count: int = field(kw_only=True, metadata={"path": ("changeCount", "totalCount")})
    echo_count: int = field(kw_only=True, metadata={"path": ("echoes", "totalCount")})


@dataclass(frozen=True)
class Update(Delta, _Guided):
    """What a turn changed, and where that leaves the agent. `text` is what was given, less any handles."""

    clarity: Clarity
    moves: list[Move]
    text: str = field(kw_only=True)


@dataclass(frozen=True)
class Revision:
    id: str
    seq: int
    cursor: str
    recorded_at: datetime
    actor: str
    target_id: str
    target_kind: str
    event: str
    reason: str
    before: Truth | None
    after: Truth | None
    cause_id: str | None


@dataclass(frozen=True)
class Cause:
    belief: Belief
    text: str


@dataclass(frozen=True)
class Explanation:
    """Why a belief holds or doesn't. `roots` are where the chain of reasons ends."""

    belief: Belief
    text: str
    roots: list[Cause]
    truncated: bool


@dataclass(frozen=True)
class Report:
    """An auditor's page, as Markdown in `text` and as one `html` file. `head` is the chain's at `seq`."""

    seq: int
    head: str
    truncated: bool
    text: str
    html: str


@dataclass(frozen=True)
class Trust:
    source: str | None
    agent: str | None
    confidence: float
    low: float
    high: float
    right: int
    wrong: int
    calibrated: bool
    locked: bool


@dataclass(frozen=True)
class Rate:
    """`count` times in `of`, with a 95% interval."""

    count: int
    of: int
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class OutcomeRate:
    result: OutcomeResult
    frequency: Rate


@dataclass(frozen=True)
class ChangeRate:
    type: str | None
    predicate: str | None
    before: Truth | None
    after: Truth
    frequency: Rate


@dataclass(frozen=True)
class Forecast:
    tool: str
    enough: bool
    summary: str
    actions: int
    outcomes: list[OutcomeRate]
    changes: list[ChangeRate]


def load(kind: type[T], reply: dict[str, Any]) -> T:
    """A field is read from its name in camel case, or from its `path`. A page stands for its rows."""
    return kind(**_values(kind, reply))


def load_guided(kind: type[T], reply: dict[str, Any], fetch: Callable[[], dict[str, Any]]) -> T:
    """What the reply lacks comes from `fetch`, if it is ever read."""
    result = object.__new__(kind)
    result.__dict__.update(_values(kind, reply, partly=True), _fetch=fetch)
    return result


def _values(kind: Any, reply: dict[str, Any], *, partly: bool = False) -> dict[str, Any]:
    values = {}
    for name, path, convert in _fields(kind):
        if partly and path[0] not in reply:
            continue
        value: Any = reply
        for step in path:
            value = value and value[step]
        values[name] = None if value is None else convert(value)
    return values


@cache
def _fields(kind: Any) -> list[tuple[str, tuple[str, ...], Callable[[Any], Any]]]:
    return [
        (name, kind.__dataclass_fields__[name].metadata.get("path") or (_camel(name),), _converter(hint))
        for name, hint in get_type_hints(kind).items()
        if "local" not in kind.__dataclass_fields__[name].metadata
    ]


def _camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def _converter(hint: Any) -> Callable[[Any], Any]:
    if isinstance(hint, UnionType):
        return _converter(get_args(hint)[0])
    if get_origin(hint) is list:
        item = _converter(get_args(hint)[0])
        return lambda rows: [item(row) for row in (rows["nodes"] if isinstance(rows, dict) else rows)]
    if hint is datetime:
        return datetime.fromisoformat
    if isinstance(hint, type) and is_dataclass(hint):
        return partial(load, hint)
    return hint if issubclass(hint, Enum | float) else lambda value: value
