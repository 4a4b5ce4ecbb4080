"""The results of queries whose columns the engine doesn't know beforehand, as JSON's types."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j import graph, time

from beliefgraph.base.errors import LimitExceeded


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool

    @classmethod
    def of(cls, columns: Sequence[str], records: Sequence[neo4j.Record], limit: int) -> "Table":
        """`records` has one more than `limit` if there are more."""
        rows = [plain(dict(record)) for record in records[:limit]]
        return cls(list(columns), rows, len(records) > limit)


def plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else str(value)
        case graph.Node():
            return {"labels": sorted(value.labels), "properties": plain(dict(value))}
        case graph.Relationship():
            return {"type": value.type, "properties": plain(dict(value))}
        case graph.Path():
            return {"nodes": plain(value.nodes), "relationships": plain(value.relationships)}
        case time.DateTime() if value.nanosecond % 1_000 == 0:
            return value.to_native().isoformat()
        case time.DateTime() | time.Date() | time.Time() | time.Duration():
            return value.iso_format()
        case bytes() | bytearray():
            return base64.b64encode(value).decode()
        case dict():
            return {name: plain(item) for name, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
    return str(value)


def raise_if_timed_out(error: neo4j.exceptions.Neo4jError, seconds: float) -> None:
    if "TransactionTimedOut" in (error.code or ""):
        raise LimitExceeded(
            f"The query was stopped at its time-out of {seconds:g} s. Narrow it, or allow it more time."
        ) from None
