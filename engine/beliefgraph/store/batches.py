"""A commit as batches of rows, each small enough for one Neo4j transaction."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import COUNTED_TIERS, Edge, Sensitivity, Tier
from beliefgraph.kernel.commit import Commit
from beliefgraph.store import codec
from beliefgraph.store.codec import Properties
from beliefgraph.store.database import Rows
from beliefgraph.store.statements import statement

# With the default heap, a transaction fails at about seven times this many nodes, edges and updates.
BATCH_ROWS = 30_000
_APPLIED = ("seq", "existing", "nodes", "shared", "revisions", "updates", "closed", "edges", "layers")


def census_place(tier: Tier, sensitivity: Sensitivity) -> int:
    return tier.rank * len(Sensitivity) + sensitivity.rank


@dataclass
class Batch:
    """The parameters of `write/apply`, and of the rarer statements that follow it."""

    seq: int
    now: datetime
    existing: list[str] = field(default_factory=list)
    nodes: list[Any] = field(default_factory=list)
    # Maps of properties, which updates and revisions name by place. A cascade has few distinct ones.
    shared: list[Properties] = field(default_factory=list)
    revisions: list[Any] = field(default_factory=list)
    updates: list[Any] = field(default_factory=list)
    closed: list[Any] = field(default_factory=list)
    edges: list[Any] = field(default_factory=list)
    layers: list[Any] = field(default_factory=list)
    head: Properties = field(default_factory=dict)
    unlinked: dict[str, list[Any]] = field(default_factory=dict)
    erased: list[str] = field(default_factory=list)
    find_next_due: bool = False

    def packed(self) -> bytes:
        text = json.dumps(vars(self), separators=(",", ":"), default=lambda time: {"$time": time.isoformat()})
        return zlib.compress(text.encode(), level=1)

    @classmethod
    def unpacked(cls, data: bytes) -> "Batch":
        def revive(value: dict[str, Any]) -> Any:
            return datetime.fromisoformat(value["$time"]) if "$time" in value else value

        return cls(**json.loads(zlib.decompress(data), object_hook=revive))


def apply(batches: Sequence[Batch], run: Callable[..., Rows]) -> None:
    """Stores the batches in order. Only the last may have anything for the rarer statements."""
    rows = [
        {name: getattr(batch, name) for name in _APPLIED} | {"now": batch.now.isoformat()}
        for batch in batches
    ]
    head = {name: value for batch in batches for name, value in batch.head.items()}
    (row,) = run(statement("write/apply"), batches=rows, head=head)
    if row["found"] != sum(len(batch.existing) for batch in batches):
        raise Unavailable("A record that the write needs is missing from Neo4j. Run `beliefgraph audit`.")
    last = batches[-1]
    for edge, pairs in last.unlinked.items():
        run(statement("write/unlink", edges=Edge(edge)), edges=pairs)
    if last.erased:
        run(statement("write/scrub"), values=last.erased)
    if last.find_next_due:
        run(statement("write/next_due"))


class _Filler:
    def __init__(self, seq: int, now: datetime, take: Callable[[Batch], None]) -> None:
        self.batch, self._take = Batch(seq, now), take
        self._places: dict[str, int] = {}
        self._shared: dict[Hashable, int] = {}
        self._rows = 0

    def room(self, rows: int) -> Batch:
        """The batch that the next rows go in."""
        if self._rows + rows > BATCH_ROWS:
            self._take(self.batch)
            self.batch = Batch(self.batch.seq, self.batch.now)
            self._places, self._shared, self._rows = {}, {}, 0
        self._rows += rows
        return self.batch

    def node(self, labels: list[str], properties: Properties) -> None:
        nodes = self.batch.nodes
        # As text, for Neo4j to parse: the driver takes longer over one time than over the rest of a node.
        times = [name for name, value in properties.items() if type(value) is datetime]
        nodes.append([labels, properties | {name: properties[name].isoformat() for name in times}, times])
        self._places[properties["id"]] = len(nodes) - 1

    def share(self, key: Hashable, make: Callable[..., Properties], *arguments: Any) -> int:
        if key not in self._shared:
            self._shared[key] = len(self._shared)
            self.batch.shared.append(make(*arguments))
        return self._shared[key]

    def place(self, id: str) -> int:
        if id not in self._places:
            existing = self.batch.existing
            existing.append(id)
            self._places[id] = -len(existing)
        return self._places[id]


def fill_batches(
    namespace: str, commit: Commit, seq: int, now: datetime, take: Callable[[Batch], None]
) -> Batch:
    """Hands each full batch to `take`, so that one is in memory at a time, and gives the last.

    Nodes come before the edges between them. The caller gives the last batch the new head.
    """
    filler = _Filler(seq, now, take)
    for record in commit.created:
        filler.room(1)
        filler.node(codec.labels(record), codec.encode(namespace, record))
    for before, after in commit.updated:
        batch = filler.room(2)
        change = codec.encode_change(before, after)
        if after.revised_seq == before.revised_seq:
            # No revision tells of this change, and a backup that is running must find it.
            change["amendedSeq"] = seq if commit.header else seq + 1
        batch.updates.append((filler.place(after.id), filler.share(frozenset(change.items()), dict, change)))
        if after.revised_seq != before.revised_seq and getattr(before, "tier", None):
            batch.closed.append((before.id, before.revised_seq))
    for start, edge, end in commit.linked:
        filler.room(1).edges.append((filler.place(start), str(edge), filler.place(end)))
    targets = {record.id: record for record in commit.records}
    for revision in commit.revisions:
        batch, layer = filler.room(3), targets[revision.target].layer
        common = filler.share(
            (layer, codec.likeness(revision)), codec.encode_revision, namespace, revision, layer
        )
        ends = filler.place(revision.target), filler.place(revision.cause) if revision.cause else None
        own = revision.id, revision.position, revision.target, revision.cause, revision.state.get("recency")
        batch.revisions.append((common, *ends, *own))
    for start, edge, end in commit.unlinked:
        filler.room(1).unlinked.setdefault(edge, []).append((start, end))
    for id in commit.erased:
        filler.room(1).erased.append(id)
    filler.batch.layers = _layer_rows(namespace, commit)
    return filler.batch


def _layer_rows(namespace: str, commit: Commit) -> list[Properties]:
    changes: defaultdict[Layer, list[int]] = defaultdict(
        lambda: [0] * (len(COUNTED_TIERS) * len(Sensitivity))
    )
    for shelf, change in commit.shelved.items():
        changes[shelf.layer][census_place(shelf.tier, shelf.sensitivity)] += change
    return [
        {"key": codec.layer_key(namespace, layer), **layer._asdict(), "changes": changes[layer]}
        for layer in {*changes, *(record.layer for record in commit.created)}
    ]
