"""Runs a named analysis for one key, within limits, and says whether it saw one commit."""

import time
from dataclasses import dataclass
from typing import Any

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded, NotFound
from beliefgraph.store.analytics import Analysis, analyses
from beliefgraph.store.snapshot import read_head
from beliefgraph.views.reader import Reader

SECONDS = 20
MOST_SECONDS = 120
_ATTEMPTS = 3
_LARGEST = 2**31 - 1


@dataclass(frozen=True)
class Answer:
    name: str
    seq: int
    exact: bool
    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool


def named(name: str) -> Analysis:
    if name not in analyses():
        raise NotFound(f"There is no analysis {name[:100]!r}. Choose one of: {', '.join(analyses())}.")
    return analyses()[name]


def analyze(reader: Reader, name: str, given: object, limit: int, seconds: float) -> Answer:
    analysis = named(name)
    arguments = _arguments(analysis, given)
    if limit < 0 or not seconds >= 0.001:
        raise BadInput("The row cap can't be negative, and the time-out must be at least 0.001 s.")
    if limit > limits.PAGE or seconds > MOST_SECONDS:
        raise LimitExceeded(
            f"An analysis gives up to {limits.PAGE:,} rows, within {MOST_SECONDS} s. "
            "For more, run its file with `beliefgraph cypher`."
        )
    snapshot, deadline = reader.snapshot, time.monotonic() + seconds
    seq, whole = snapshot.seq, snapshot.live
    for _ in range(_ATTEMPTS):
        started = time.monotonic()
        table = analysis.run(snapshot, reader.sight, arguments, limit, seconds)
        head = read_head(snapshot.database, snapshot.namespace)
        exact = whole and not head.staging and head.seq == seq
        seq, whole = head.seq, not head.staging
        # Another try is worth it only if it is likely to end in time.
        if exact or 2 * time.monotonic() - started > deadline:
            break
    return Answer(name, seq, exact, table.columns, table.rows, table.truncated)


def _arguments(analysis: Analysis, given: object) -> dict[str, object]:
    arguments: dict[str, object] = {parameter.name: parameter.default for parameter in analysis.parameters}
    if given is None:
        return arguments
    if not isinstance(given, dict):
        raise BadInput('parameters must be an object, such as {"minFlips": 3}.')
    for name, value in given.items():
        if name not in arguments:
            takes = ", ".join(arguments) or "none"
            raise BadInput(f"{analysis.name} has no parameter {name[:100]!r}. It takes: {takes}.")
        if isinstance(arguments[name], bool):
            if not isinstance(value, bool):
                raise BadInput(f"{name} must be true or false.")
        elif type(value) is not int or not 0 <= value <= _LARGEST:
            raise BadInput(f"{name} must be a whole number from 0 to {_LARGEST:,}.")
    return arguments | given
