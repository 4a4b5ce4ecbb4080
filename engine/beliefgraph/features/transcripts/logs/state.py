"""What the fold remembers between events. It is bounded, and round-trips through JSON."""

from copy import copy
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cache
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.transcripts.logs.events import first_problem
from beliefgraph.features.transcripts.logs.rules import CheckKind
from beliefgraph.features.transcripts.logs.verdicts import Outcome, RunResult
from beliefgraph.features.transcripts.records import BeliefType

_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class Belief:
    """An operational belief that holds.

    Attributes:
        key: Names this spell of the belief. Once it has ended, the key is never used again.
        slot: At most one belief holds in a slot, such as "validation", "action" or "approval:deploy".
        half_life: In seconds. None for a belief that only an event can end.
        rests_on: The keys of its premises. It ends at the same event as any of them.
    """

    key: str
    slot: str
    type: BeliefType
    text: str
    quality: Quality
    half_life: float | None = None
    rests_on: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reach:
    """What a check could cover. An empty field sets no limit.

    Attributes:
        place: The folder that it worked in.
        files: The only files that it read.
        packages: The packages of a workspace that it was told to keep to.
        also: The other kinds of check that it ran, as a task such as `make ci` does.
    """

    place: str = ""
    languages: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    also: tuple[CheckKind, ...] = ()


@dataclass(frozen=True, slots=True)
class Edit:
    path: str
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Check:
    """The latest run of one check. `words` are the arguments that tell it from others of its `rule`."""

    rule: str
    kind: CheckKind
    words: tuple[str, ...]
    cwd: str
    shown: str
    verdict: RunResult
    reach: Reach = Reach()


@dataclass(frozen=True, slots=True)
class Run:
    """A command whose outcome may still arrive. It began after `revision` changes to the source."""

    command: str
    cwd: str
    revision: int
    output: str = ""
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Failure:
    check: Check
    count: int


@dataclass(slots=True)
class State:
    """`State()` is a thread in which nothing has happened. Only `step` changes one, and only its own copy."""

    turn: int = 0
    at: datetime | None = None
    root: str = ""
    revision: int = 0
    changed_at: datetime | None = None
    changed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Those of `changed` that still lack a pass."""
    edits: list[Edit] = field(default_factory=list)
    """The latest changes, one for each revision."""
    checkouts: list[str] = field(default_factory=list)
    stashed: bool = False
    untried: list[str] = field(default_factory=list)
    written: dict[str, bool] = field(default_factory=dict)
    """The files that the agent wrote lately, and whether each is a script that edits others."""
    checks: list[Check] = field(default_factory=list)
    owed: list[Check] = field(default_factory=list)
    """The checks that failed before a change and have not passed since."""
    runs: dict[str, Run] = field(default_factory=dict)
    """By process, or by the path of the log that the command writes."""
    issue: Check | None = None
    failures: dict[str, Failure] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)
    ordered: dict[str, int] = field(default_factory=dict)
    """The actions that the user's last message called for, and the revision that it was said at."""
    beliefs: dict[str, Belief] = field(default_factory=dict)
    """What holds now, by slot."""

    @property
    def validation(self) -> BeliefType | None:
        """Which of the three validation states holds, or None while no source has changed."""
        outcomes = {check.verdict.outcome for check in self.checks}
        if not self.changed:
            return None
        if Outcome.FAILED in outcomes:
            return BeliefType.VALIDATION_FAILED
        if outcomes == {Outcome.PASSED} and not self.untried and not self.unchecked:
            return BeliefType.VALIDATION_COMPLETE
        return BeliefType.VALIDATION_PENDING

    def copy(self) -> "State":
        # Every container holds immutable values, so one level is enough.
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return State(
            **values | {name: copy(value) for name, value in values.items() if type(value) in (list, dict)}
        )

    def to_json(self) -> str:
        return _adapter().dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_json(text: str) -> "State":
        try:
            return _adapter().validate_json(text)
        except ValidationError as error:
            raise BadInput(f"This is not a stored transcript state: {first_problem(error)}.") from None


def remember(memory: dict[str, _Value], key: str, value: _Value, limit: int = 50) -> list[str]:
    """Stores a value as the newest, and returns the keys that made room for it."""
    memory.pop(key, None)
    memory[key] = value
    dropped = list(memory)[:-limit]
    for old in dropped:
        del memory[old]
    return dropped


@cache
def _adapter() -> TypeAdapter[State]:
    return TypeAdapter(State)
