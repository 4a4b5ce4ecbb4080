"""A snapshot's lists, counts and searches, filtered in Neo4j by what one key may see."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

from pydantic.alias_generators import to_camel

from beliefgraph.base.identity import source_id
from beliefgraph.base.masking import mask
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import COUNTED_TIERS, Edge, Tier
from beliefgraph.kernel.authority import Sight
from beliefgraph.store import codec
from beliefgraph.store.batches import census_place
from beliefgraph.store.database import Rows
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Claim, R, Record, Revision, defaults, last_position

# Runs of letters and digits, joined as the index's analyser joins them. None of it is Lucene syntax.
_WORD = re.compile(r"\w+(?:[.']\w+)*")
# Lucene takes 1,024 clauses, and each word makes four.
_MOST_WORDS = 180
_LAYERS_A_SEARCH = 256
_SEARCHED = ("text", "subject", "regarding", "terms")
# Fields with an index that narrows a list better than its layer does, best first.
_INDEXED = {
    "Claim": ("subject", "predicate", "type"),
    "Observation": ("subject",),
    "Decision": ("trace_id",),
    "Action": ("trace_id",),
}


@dataclass(frozen=True)
class Selection(Generic[R]):
    """Which records a list holds. `where` gives fields their allowed values; None allows any."""

    kind: type[R]
    where: Mapping[str, Collection[Any] | None] = field(default_factory=dict)
    ids: Collection[str] | None = None
    source: str | None = None
    prefix: str | None = None
    author: str | None = None
    # Part of its text or name, or of a claim's id, in any case.
    containing: str | None = None

    @property
    def conditions(self) -> dict[str, list[Any]]:
        return {name: list(values) for name, values in self.where.items() if values is not None}

    @property
    def is_current(self) -> bool:
        """Whether it leaves out every replaced value that no slice shows."""
        conditions = self.conditions
        return all(conditions.get("tier", [None])) or all(conditions.get("holds", [False]))


class Neighbour(NamedTuple):
    position: int
    id: str
    claim: str | None


def sight_parameters(sight: Sight) -> dict[str, Any]:
    """What the `visible` fragment tests a record against."""
    return {
        "sensitivities": sight.sensitivities,
        "access": sight.listed,
        "places": sight.layers and [[name or "" for name in layer] for layer in sight.layers],
        "pinned": sight.key.agent,
        "pinnedUser": sight.key.user,
    }


class Catalogue:
    def __init__(self, snapshot: Snapshot, sight: Sight) -> None:
        self._snapshot = snapshot
        self._sight = sight
        self._census: list[list[int]] | None = None

    @cached_property
    def layers(self) -> Sequence[Layer]:
        return self._sight.layers or [
            layer for layer in self._snapshot.layers() if self._sight.sees_layer(layer)
        ]

    @cached_property
    def _layer_keys(self) -> list[str]:
        return [codec.layer_key(self._snapshot.namespace, layer) for layer in self.layers]

    def _run(self, cypher: str, /, **parameters: Any) -> Rows:
        seen = sight_parameters(self._sight) | {"last": last_position(self._snapshot.seq)}
        return self._snapshot.run(cypher, key=self._snapshot.key_id, **seen | parameters)

    def _pinned(self, read: Callable[[str], Rows], *, with_head: bool = False) -> tuple[Rows, bool]:
        """Reads the nodes' own state, which is quick, then revisions if a commit landed meanwhile."""
        snapshot = self._snapshot
        if snapshot.live:
            rows = read("live")
            if snapshot.is_latest(rows[-1] if with_head else None):
                return rows, True
        return read("past"), False

    def _listed(self, read: Callable[[str], Rows]) -> list[Any]:
        """For a statement that ends with the `listed` fragment."""
        rows, live = self._pinned(read, with_head=True)
        return self._decoded([pair for row in rows for pair in row["found"]], live)

    def _decoded(self, rows: Rows, live: bool) -> list[Any]:
        seq = self._snapshot.seq
        found = (
            codec.decode(record) if live else codec.decode_at(record, state, seq) for record, state in rows
        )
        return [self._snapshot.keep(record) for record in found]

    def _plan(self, selection: Selection[R]) -> tuple[dict[str, str], dict[str, Any]]:
        """Where the search starts, and the parameters of the `matching` fragment."""
        kind, conditions = selection.kind, selection.conditions
        state, name = defaults(kind, "state"), selection.source
        parameters: dict[str, Any] = {
            "types": codec.type_names(kind),
            "fixed": {to_camel(name): values for name, values in conditions.items() if name not in state},
            "state": {to_camel(name): values for name, values in conditions.items() if name in state},
            "blank": {to_camel(name): state[name] for name in conditions if name in state},
            # A name with a secret in it is stored masked.
            "sources": None if name is None else list({source_id(name), source_id(mask(name))}),
            "prefix": selection.prefix,
            "author": selection.author,
            "containing": selection.containing,
        }
        if selection.ids is not None:
            named = {"values": list(set(selection.ids)), "access": self._sight.named}
            return {"start": "{{start_ids}}"}, parameters | named
        for name in _INDEXED.get(kind.__name__, ()):
            # Most claims have the default type, so that value narrows nothing.
            if name in conditions and (name, conditions[name]) != ("type", ["claim"]):
                parts = {"start": "{{start_field}}", "label": kind.__name__, "field": to_camel(name)}
                return parts, parameters | {"values": list(set(conditions[name]))}
        if selection.source is not None:
            return {"start": "{{start_source}}"}, parameters
        return {"start": "{{start_layers}}"}, parameters | {"layers": self._layer_keys}

    def page(
        self, selection: Selection[R], limit: int, after: int | None = None, *, newest_first: bool = False
    ) -> list[R]:
        """Up to `limit` records beyond the position `after`, in the order of their creation."""
        parts, parameters = self._plan(selection)
        name = "read/list_layers" if "layers" in parameters else "read/list"
        direction, bounds = self._range(after, newest_first)

        def read(mode: str) -> Rows:
            cypher = statement(name, state=_state(mode), direction=direction, **parts)
            current = mode == "live" and selection.is_current
            return self._run(cypher, limit=limit, current=current, **parameters, **bounds)

        return self._listed(read)

    def count(self, selection: Selection[R]) -> int:
        parts, parameters = self._plan(selection)
        rows, _ = self._pinned(
            lambda mode: self._run(statement("read/count", state=_state(mode), **parts), **parameters)
        )
        return int(rows[0]["count"])

    def _range(self, after: int | None, newest_first: bool, floor: int = -1) -> tuple[str, dict[str, int]]:
        low, high = floor, last_position(self._snapshot.seq) + 1
        if after is not None:
            low, high = (low, min(high, after)) if newest_first else (max(low, after), high)
        return "DESC" if newest_first else "ASC", {"low": low, "high": high}

    def search(
        self, selection: Selection[Claim], texts: Sequence[str], limit: int, phrases: Sequence[str] = ()
    ) -> list[Claim]:
        """For each text, the claims that share the most telling words with it, in no particular order.

        With `phrases`, a claim must contain one of them, and the words only rank.
        """
        where = {**selection.where, "id": selection.ids}
        _, parameters = self._plan(replace(selection, where=where, ids=()))
        keys, queries = self._layer_keys, []
        for text in texts:
            # In lower case, AND, OR and NOT are plain words.
            words = " ".join(list(dict.fromkeys(_WORD.findall(text.lower())))[:_MOST_WORDS])
            wanted = f"+({' '.join(f'{name}:({words})' for name in _SEARCHED)})" if words else ""
            if phrases:
                quoted = " ".join(f'"{" ".join(run)}"' for p in phrases if (run := _WORD.findall(p.lower())))
                wanted = quoted and f"+text:({quoted}) {wanted.removeprefix('+')}"
            for at in range(0, len(keys) if wanted else 0, _LAYERS_A_SEARCH):
                layers = " ".join(keys[at : at + _LAYERS_A_SEARCH])
                queries.append(f"+layer:({layers})^0 {wanted}")
        parameters |= {"limit": limit, "access": self._sight.listed}
        if not queries:
            return []

        def read(mode: str) -> Rows:
            without = " -bygone:yes" if mode == "live" and selection.is_current else ""
            asked = [query + without for query in queries]
            cypher = statement("read/search", state=_state(mode))
            return self._run(cypher, queries=asked, **parameters)

        return self._listed(read)

    def shelved(self, limits: Mapping[Tier, int], limit: int) -> list[Record]:
        """The most recent records of each tier, up to its own limit, and `limit` in all."""
        parameters = {"tiers": list(limits), "limits": list(limits.values()), "layers": self._layer_keys}
        narrower = [layer for layer in self._sight.layers or () if layer != SPACE]
        parameters["crossed"] = [codec.layer_key(self._snapshot.namespace, layer) for layer in narrower]

        def read(mode: str) -> Rows:
            cypher = statement(f"read/shelves_{mode}")
            return self._run(cypher, limit=limit, **parameters)

        (row,), live = self._pinned(read, with_head=True)
        # These come along, since a slice needs all three.
        self._census = row["census"]
        self._snapshot.keep_crossings(narrower, row["crossings"])
        return self._decoded(row["found"], live)

    def census(self, tiers: Collection[Tier]) -> int:
        """How many beliefs in these tiers the key may see."""
        counted = [tier for tier in tiers if tier in COUNTED_TIERS]
        places = [census_place(tier, level) for tier in counted for level in self._sight.sensitivities]
        if self._census is None:
            self._census = self._run(statement("read/census"), layers=self._layer_keys)[0]["census"]
        return sum(counts[place] for counts in self._census or () for place in places)

    def occupied_layers(self) -> list[Layer]:
        """The layers in which the key sees something."""
        rows = self._run(statement("read/occupied"), layers=self._layer_keys, types=codec.type_names(Record))
        keys = {row["layer"] for row in rows}
        return [layer for layer, key in zip(self.layers, self._layer_keys, strict=True) if key in keys]

    def neighbours(
        self, ids: Collection[str], edges: Sequence[Edge], kind: type[Record], *, in_force: bool, by_id: bool
    ) -> dict[str, list[Neighbour]]:
        """The records that point at each id, oldest first. With `in_force`, withdrawn ones are left out."""
        rows = self._run(
            statement("read/neighbours", edges="|".join(edges)),
            ids=list(ids),
            types=codec.type_names(kind),
            inForce=in_force,
            access=self._sight.named if by_id else self._sight.listed,
        )
        stored = {row["id"]: [Neighbour(*entry) for entry in row["found"]] for row in rows}
        return self._with_drafted(stored, ids, edges, kind, in_force=in_force, by_id=by_id)

    def _with_drafted(
        self,
        stored: Mapping[str, list[Neighbour]],
        ids: Collection[str],
        edges: Sequence[Edge],
        kind: type[Record],
        *,
        in_force: bool,
        by_id: bool,
    ) -> dict[str, list[Neighbour]]:
        snapshot, sight = self._snapshot, self._sight
        gone = {r.id for r in snapshot.commit.records if in_force and getattr(r, "withdrawn", False)}
        found = {}
        for id in ids:
            drafted = (
                r
                for r in snapshot.drafted_at(id, edges)
                if isinstance(r, kind) and sight.sees(r, by_id=by_id)
            )
            entries = {
                *stored.get(id, ()),
                *(Neighbour(r.position, r.id, getattr(r, "claim", None)) for r in drafted),
            }
            found[id] = sorted(entry for entry in entries if entry.id not in gone)
        return found

    def revisions(
        self,
        target: str | None,
        floor: int,
        limit: int,
        after: int | None = None,
        *,
        newest_first: bool = False,
    ) -> list[Revision]:
        """Up to `limit` revisions above the position `floor`, continuing from `after`."""
        direction, bounds = self._range(after, newest_first, floor)
        start, parameters = self._revisions_of(target)
        cypher = statement("read/revisions", start=start, direction=direction)
        return [
            codec.decode_revision(row[0]) for row in self._run(cypher, limit=limit, **bounds, **parameters)
        ]

    def count_revisions(self, target: str | None, floor: int) -> int:
        start, parameters = self._revisions_of(target)
        bounds = self._range(None, False, floor)[1]
        return int(
            self._run(statement("read/count_revisions", start=start), **bounds, **parameters)[0]["count"]
        )

    def _revisions_of(self, target: str | None) -> tuple[str, dict[str, Any]]:
        if target is None:
            return "{{revisions_all}}", {}
        return "{{revisions_of}}", {"targets": [target], "access": self._sight.named}


def _state(mode: str) -> str:
    return "{{live_state}}" if mode == "live" else "{{past_state}}"
