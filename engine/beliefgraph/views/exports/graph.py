"""A scope's whole graph, as one key sees it."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pydantic.alias_generators import to_camel

from beliefgraph.base.vocabulary import Edge
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import (
    Action,
    Arrow,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Observation,
    Outcome,
    R,
    Record,
    Source,
    defaults,
)
from beliefgraph.views.reader import Reader, everything

Value = str | int | float | bool
HISTORY = "History is left out: this is the state at one commit."
_LISTED = (Claim, Conflict, Observation, Decision, Action, Outcome)
# Bookkeeping, and the ids of other records, which edges give where the key may see them.
_LEFT_OUT = {
    *("id", "position", "recency", "tier", "former", "undecided", "provisional", "source_id", "claim"),
    *("evidence", "observation", "action", "decision", "superseded_by", "replaced_by"),
}


class Export(NamedTuple):
    text: str
    losses: tuple[str, ...]


class Graph:
    def __init__(self, reader: Reader) -> None:
        self.namespace = reader.snapshot.namespace
        listed: list[Record] = [r for kind in _LISTED for r in everything(reader, Selection(kind))]
        claim_ids = [record.id for record in listed if isinstance(record, Claim)]
        support = reader.snapshot.pointing_at(claim_ids, (Edge.SUPPORTS, Edge.CONTRADICTS, Edge.WARRANTS))
        listed += reader.shown(record for found in support.values() for record in found)
        source_ids = (record.source_id for record in listed if isinstance(record, Evidence | Observation))
        listed += reader.get(source_ids, Source).values()
        self.records = {record.id: record for record in listed}

    def of(self, kind: type[R]) -> list[R]:
        return [record for record in self.records.values() if isinstance(record, kind)]

    def edges(self) -> Iterator[Arrow]:
        for record in self.records.values():
            for start, edge, end in sorted(record.edges()):
                if start in self.records and end in self.records and edge is not Edge.BOUND_BY:
                    yield start, edge, end


def properties(record: Record) -> dict[str, Value]:
    """The record's fields under their names in Neo4j. Of lists, only those of words, a line each."""
    kind = type(record)
    found: dict[str, Value] = {}
    for name in (*defaults(kind, "plain"), *defaults(kind, "content"), *defaults(kind, "state")):
        value = getattr(record, name)
        if isinstance(value, tuple):
            value = "\n".join(map(str, value)) if value and name in defaults(kind, "content") else None
        if value is not None and name not in _LEFT_OUT:
            plain = value.isoformat() if isinstance(value, datetime) else value
            found[to_camel(name)] = str(plain) if isinstance(plain, str) else plain
    return found
