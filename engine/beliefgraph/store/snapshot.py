"""A namespace at one commit, read by id and by edge, whatever a key may see.

Neo4j has no snapshots. Here a record exists if its `seq` is no later than ours, and its state is that of its
latest Revision by then. Neither ever changes, so no read shows half of a later commit.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_camel

from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.commit import Commit
from beliefgraph.kernel.draft import GROUNDS, Head
from beliefgraph.store import codec
from beliefgraph.store.database import Database, Rows, Statement
from beliefgraph.store.keys import require_valid
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import EPOCH, Claim, Conflict, R, Record, Revision

USES = (Edge.REQUIRES, Edge.UNLESS, Edge.INVOLVES, Edge.RELIES_ON, Edge.NEEDS)
_FIRST_LOOKAHEAD = 256
_MOST_LOOKAHEAD = 32_768
_LOOKAHEAD_STARTS = 8


def read_head(database: Database, namespace: str, key_id: str | None = None) -> Head:
    (row,) = database.run(statement("read/head"), namespace=namespace, key=key_id)
    return head_in(row, database, namespace)


def head_in(row: Any, database: Database, namespace: str) -> Head:
    require_valid(row["valid"])
    head = codec.decode_head(namespace, row["head"])
    database.heads.note(namespace, head)
    return head


def seq_at(database: Database, namespace: str, time: datetime) -> int:
    rows = database.run(statement("read/seq_at"), namespace=namespace, time=time)
    return int(rows[0]["seq"]) if rows else 0


def list_namespaces(database: Database, names: Sequence[str] | None) -> list[tuple[str, int]]:
    return [(row["name"], row["seq"]) for row in database.run(statement("read/namespaces"), names=names)]


class Snapshot:
    """It caches what it reads, and belongs to one request."""

    # It shows its commit as that was stored, and so may use what the nodes keep for speed.
    is_plain = True

    def __init__(
        self,
        database: Database,
        namespace: str,
        seq: int,
        *,
        time: datetime | None = None,
        live: bool = False,
    ) -> None:
        self.database = database
        self.namespace = namespace
        self.seq = seq
        # Still the latest commit, as far as is known, so that lists may use the nodes' own state.
        self.live = live
        # A commit that is laid over `seq` from memory: the reply to a write, dry or real.
        self.commit = Commit()
        # A key that must still be valid whenever the head is read.
        self.key_id: str | None = None
        self._time = time
        self._records: dict[str, Record | None] = {}
        self._pointers: dict[tuple[Sequence[Edge], str], list[Record]] = {}
        self._drafted: defaultdict[tuple[Edge, str], list[Record]] | None = None
        self._lookahead: dict[Sequence[Edge], int] = {}
        self._crossings: dict[Layer, list[Conflict]] = {}

    def at(self, seq: int) -> "Snapshot":
        return Snapshot(self.database, self.namespace, seq)

    def overlay(self, records: Mapping[str, Record], commit: Commit) -> None:
        self._records.update(records)
        self.commit = commit

    @property
    def number(self) -> int:
        """The commit that it shows, counting the one laid over it."""
        return self.commit.header.seq if self.commit.header else self.seq

    @property
    def time(self) -> datetime:
        """The moment at which decay is judged: now for the present, and the commit's time for the past."""
        if self._time is None:
            rows = self.run(statement("read/commit"))
            self._time = codec.moment(rows[0]["recordedAt"]) if rows else EPOCH
        return self._time

    def run(self, cypher: Statement, /, **parameters: Any) -> Rows:
        return self.database.run(cypher, namespace=self.namespace, seq=self.seq, **parameters)

    def is_latest(self, row: Any = None) -> bool:
        """Whether no later commit has begun to show, so that the nodes' own state, just read, was ours.

        A statement that ended with the `head` fragment gives its `row`, which saves a round trip.
        """
        head = self._head(row)
        self.live = head.seq == self.seq and not head.staging
        return self.live

    def _head(self, row: Any = None) -> Head:
        if row is None:
            return read_head(self.database, self.namespace, self.key_id)
        return head_in(row, self.database, self.namespace)

    def keep(self, record: Record) -> Record:
        """Caches a record that was read, unless a version of it is already here."""
        return self._records.setdefault(record.id, record) or record

    def _take(self, row: Any) -> Record:
        known = self._records.get(row["record"]["id"])
        return known or self.keep(codec.decode_at(row["record"], row["state"], self.seq))

    def _load(self, ids: Collection[str]) -> Iterable[Any]:
        return self.run(statement("read/get"), values=list(ids))

    def get(self, ids: Iterable[str], kind: type[R]) -> dict[str, R]:
        """The records that exist and are of the kind, in the order asked."""
        ids = list(ids)
        if missing := {id for id in ids if id not in self._records}:
            for row in self._load(missing):
                self._take(row)
            self._records.update((id, None) for id in missing if id not in self._records)
        return {id: record for id in ids if isinstance(record := self._records[id], kind)}

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        """The records of a kind with one of `values` in an indexed field that doesn't change."""
        cypher = statement("read/find", label=kind.__name__, field=to_camel(field))
        found = (self._take(row) for row in self.run(cypher, values=list(values))) if values else ()
        return [record for record in found if isinstance(record, kind)]

    def drafted_at(self, id: str, edges: Sequence[Edge]) -> list[Record]:
        """The records of the overlaid commit that have a new edge to `id`."""
        if self._drafted is None:
            self._drafted = defaultdict(list)
            for start, edge, end in self.commit.linked:
                if (record := self._records.get(start)) and not isinstance(record, Claim):
                    self._drafted[edge, end].append(record)
        return [record for edge in edges for record in self._drafted.get((edge, id), ())]

    def pointing_at(
        self, ids: Collection[str], edges: tuple[Edge, ...], limit: int = UNLIMITED
    ) -> dict[str, list[Record]]:
        """For each id, the records with one of `edges` to it, oldest first. `limit` cuts the whole answer."""
        found: dict[str, list[Record]] = {id: [] for id in ids if (edges, id) not in self._pointers}
        if found:
            rows = self.run(
                statement("read/pointing_at", edges="|".join(edges)), ids=list(found), limit=limit
            )
            for row in rows:
                found[row["id"]].append(self._take(row))
            for id, records in found.items():
                distinct = {record.id: record for record in (*records, *self.drafted_at(id, edges))}
                found[id] = sorted(distinct.values(), key=lambda record: record.position)
            if len(rows) < limit:
                self._pointers.update(((edges, id), records) for id, records in found.items())
        return {id: found[id] if id in found else self._pointers[edges, id] for id in ids}

    def grounds(self, ids: Collection[str]) -> dict[str, list[Record]]:
        """Each claim's evidence, warrants and conflicts: one step of a walk toward premises."""
        self._look_ahead(ids, GROUNDS, "-", "->", UNLIMITED)
        return self.pointing_at(ids, GROUNDS)

    def latest_grounds(self, ids: Collection[str]) -> dict[str, list[Record]]:
        """The same, but a claim that was seen often may lack the sightings that later ones have overtaken."""
        claims = self.get(ids, Claim).values() if self.is_plain and not self.commit.records else ()
        listed = self.get((id for claim in claims for id in claim.bearing), Record)
        listing = {c.id: c.bearing for c in claims if c.bearing and listed.keys() >= set(c.bearing)}
        found = self.grounds([id for id in ids if id not in listing])
        for id, conflicts in self.pointing_at(listing, (Edge.INVOLVES,)).items():
            found[id] = sorted([*map(listed.__getitem__, listing[id]), *conflicts], key=lambda r: r.position)
        return {id: found[id] for id in ids}

    def uses(self, ids: Collection[str], limit: int = UNLIMITED) -> dict[str, list[Record]]:
        """The warrants, conflicts, decisions and actions that name each claim: one step toward dependants."""
        self._look_ahead(ids, USES, "<-", "-", limit)
        return self.pointing_at(ids, USES, limit)

    def _look_ahead(
        self, ids: Collection[str], edges: tuple[Edge, ...], left: str, right: str, limit: int
    ) -> None:
        """From a walk's second step on, reads ever further ahead, so that depth costs few round trips."""
        missing = [id for id in ids if (edges, id) not in self._pointers]
        if not missing:
            return
        reach = self._lookahead.get(edges)
        self._lookahead[edges] = min(reach * 4, _MOST_LOOKAHEAD) if reach else _FIRST_LOOKAHEAD
        if reach:
            starts = missing[:_LOOKAHEAD_STARTS]
            cypher = statement("read/nearby", left=left, right=right)
            ahead = [self._take(row).id for row in self.run(cypher, ids=starts, limit=reach // len(starts))]
            self.pointing_at({*missing, *ahead}, edges, limit)

    def history(self, ids: Collection[str], latest: int = UNLIMITED) -> dict[str, list[Revision]]:
        """The `latest` revisions of each record, oldest first."""
        found: dict[str, list[Revision]] = {id: [] for id in ids}
        rows = self.run(statement("read/history"), targets=list(found), limit=latest) if found else []
        for revision in (*(codec.decode_revision(row[0]) for row in rows), *self.commit.revisions):
            if revision.target in found:
                found[revision.target].append(revision)
        return {id: sorted(revisions, key=lambda r: r.position)[-latest:] for id, revisions in found.items()}

    def crossings(self, layers: Collection[Layer]) -> list[Conflict]:
        """The layers' open disputes with wider claims."""
        if missing := [layer for layer in layers if layer != SPACE and layer not in self._crossings]:
            keys = [codec.layer_key(self.namespace, layer) for layer in missing]
            self.keep_crossings(missing, self.run(statement("read/crossings"), crossed=keys)[0]["found"])
        stored = (conflict for layer in layers for conflict in self._crossings.get(layer, ()))
        drafted = (r for r in self.commit.records if isinstance(r, Conflict) and r.layer in layers)
        return [c for c in {c.id: c for c in (*stored, *drafted)}.values() if c.tier]

    def keep_crossings(self, layers: Collection[Layer], rows: Iterable[Any]) -> None:
        found: list[Any] = [self.keep(codec.decode_at(record, state, self.seq)) for record, state in rows]
        self._crossings |= {layer: [c for c in found if c.layer == layer] for layer in layers}

    def layers(self) -> list[Layer]:
        return [Layer(*row) for row in self.run(statement("read/layers"))]
