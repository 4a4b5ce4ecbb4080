"""The bounded reads behind guidance.

Records are found through today's indexes and edges, and each is then read as it was at the snapshot's commit.
So a commit that lands meanwhile can drop a record from the agenda, but never shows in one's state.
"""

from collections.abc import Collection
from typing import Any

from beliefgraph.base.vocabulary import Tier
from beliefgraph.store import codec
from beliefgraph.store.catalogue import Catalogue
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Record

# How many neighbours each start of a walk is given before any is followed further.
_NEAR = 10
_PIECES = 20


class Agenda(Catalogue):
    def starts(self, most: int, decisions: int) -> list[Record]:
        """The latest decisions, and the latest `most` of each other kind that may need attention."""
        parameters = {"layers": self._layer_keys, "tiers": list(Tier), "most": most, "decisions": decisions}
        return [record for record, _ in self._read("guidance/agenda", {}, parameters)]

    def walk(
        self, ids: Collection[str], known: Collection[str], limit: int, *, to_premises: bool
    ) -> list[tuple[Record, list[str]]]:
        """`ids` and the records around them, less the `known`, each with the ids of its premises."""
        if not ids:
            return []
        parts = {"left": "-", "right": "->"} if to_premises else {"left": "<-", "right": "-"}
        parameters = {"ids": list(ids), "known": list(known), "limit": limit, "near": _NEAR}
        return [(record, row["premises"]) for record, row in self._read("guidance/walk", parts, parameters)]

    def sources(self, ids: Collection[str]) -> dict[str, list[str]]:
        """For each claim, the names of some sources that spoke for it."""
        rows = self._run(statement("guidance/sources"), ids=list(ids), limit=_PIECES) if ids else []
        return {row["id"]: row["sources"] for row in rows}

    def _read(self, name: str, parts: dict[str, str], parameters: dict[str, Any]) -> list[tuple[Record, Any]]:
        rows, live = self._pinned(
            lambda mode: self._run(statement(name, state=f"{{{{{mode}_state}}}}", **parts), **parameters)
        )
        snapshot = self._snapshot
        found = (
            codec.decode(row["record"])
            if live
            else codec.decode_at(row["record"], row["state"], snapshot.seq)
            for row in rows
        )
        return [(snapshot.keep(record), row) for record, row in zip(found, rows, strict=True)]
