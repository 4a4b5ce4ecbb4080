"""A commit in the making: what a command has read, and what it wants changed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple, Protocol

from beliefgraph.base import errors
from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.identity import RESERVED_ID
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Tier
from beliefgraph.kernel.authority import Key, Sight
from beliefgraph.truth.records import Claim, Conflict, R, Record, Revision, amended, defaults, position

Erasing = Callable[["Draft", Collection[Record]], None]
SUPPORT = (Edge.SUPPORTS, Edge.CONTRADICTS, Edge.WARRANTS)
# Everything that points at a claim and bears on its standing.
GROUNDS = (*SUPPORT, Edge.INVOLVES)


class Stored(Protocol):
    """The namespace as it stands, read under its lock."""

    def get(self, ids: Collection[str]) -> Iterable[Record]: ...

    def find(self, kind: type[R], field: str, values: Collection[str]) -> Iterable[R]:
        """The records of a kind with one of `values` in an indexed field."""

    def pointing_at(self, ids: Collection[str], edges: Sequence[Edge]) -> Iterable[Record]: ...

    def cone(self, ids: Collection[str], limit: int | None) -> Iterable[Record]:
        """Those records and all that depend on them, with the support of each claim that lists none."""

    def premises(self, ids: Collection[str]) -> Iterable[str]:
        """The claims that those rest on, at any depth, exceptions included."""

    def resting_within(self, ids: Collection[str], layer: Layer) -> Iterable[str]:
        """What depends on those claims, in the layer and those inside it."""

    def crossings(self, layers: Collection[Layer]) -> Iterable[Conflict]: ...

    def rivals(self, slot_keys: Collection[str]) -> Iterable[Record]:
        """For each key, its slot and one of the values in it or, if it has no slot, all of its values."""

    def held_elsewhere(self, claims: Collection[Claim]) -> Iterable[Claim]:
        """The values that hold for the claims' subjects and predicates, in wider and narrower layers."""

    def unjudged(self) -> Iterable[Record]:
        """Whatever the rule of disputes may see otherwise than the first format did."""

    def due(self, now: datetime) -> Iterable[Record]: ...

    def layers(self) -> Iterable[Layer]: ...

    def within(self, layers: Collection[Layer]) -> Iterable[Record]: ...

    def answering(self, layers: Collection[Layer], after: int) -> Iterable[Claim]:
        """The claims of these layers, beyond a position, that have a `regarding`."""

    def mentioning(self, word: str) -> Iterable[Record]:
        """The claims and observations whose text has these characters, in any case. It reads them all."""

    def annotated(self, ids: Collection[str]) -> Iterable[str]:
        """Those of `ids` with a caller's reason on some revision."""

    def retractions(self, ids: Collection[str]) -> Iterable[Revision]:
        """For each of these retracted claims, the revision since which it has been so."""

    def still_speaking(self, sources: Collection[str], gone: Collection[str]) -> Iterable[str]:
        """Those of `sources` with an observation or evidence that is neither erased nor in `gone`."""


@dataclass(frozen=True)
class Head:
    """A namespace's latest commit."""

    seq: int
    hash: str
    recorded_at: datetime | None = None
    # The latest commit that a caller made, as opposed to the clock.
    written_seq: int = 0
    due_at: datetime | None = None
    # The next commit is being stored in stages.
    staging: bool = False
    # Only after a restore: its id, and where the chain begins, which may have been under another name.
    restore: str | None = None
    genesis: str | None = None
    # It was stored in the first format, and the clock has yet to apply the rule of disputes to it.
    unjudged: bool = False

    def time(self, now: datetime) -> datetime:
        """The present for a reader, whose clock may be behind the last writer's."""
        return max(now, self.recorded_at or now)

    def is_due(self, now: datetime) -> bool:
        """Whether the clock has something to change."""
        return self.unjudged or (self.due_at is not None and self.due_at <= now)


class Why(NamedTuple):
    event: str
    note: str | None = None
    cause: str | None = None
    root: str | None = None


class Draft:
    """Records are changed in place, through `update`, which keeps what they were."""

    def __init__(
        self,
        stored: Stored,
        head: Head,
        key: Key,
        layer: Layer,
        now: datetime,
        erasing: Sequence[Erasing] = (),
    ) -> None:
        self.stored = stored
        self.erasing = erasing
        self.head = head
        self.key = key
        self.layer = layer
        self.now = now
        self.seq = head.seq + 1
        self.records: dict[str, Record] = {}
        self.created: dict[str, Record] = {}
        self.originals: dict[str, Record] = {}
        self.whys: dict[str, Why] = {}
        # The records whose standing must be recomputed, with the cause to give if it changes.
        self.stirred: dict[str, str | None] = {}
        self.erased: list[str] = []
        self._sight = Sight(key)
        self._asked: set[object] = set()
        self._pointers: defaultdict[tuple[Edge, str], list[Record]] = defaultdict(list)
        self._ids_made = 0
        self._id_start = blake2b(head.hash.encode(), digest_size=5).hexdigest()

    def take(self, records: Iterable[R]) -> list[R]:
        """Adopts records read from the store. One that is already here stays as the command left it."""
        taken: list[Any] = [self.records.setdefault(record.id, record) for record in records]
        return taken

    def prefetched(
        self,
        records: Iterable[Record],
        ids: Iterable[str],
        identities: Iterable[str],
        layers: Iterable[Layer],
    ) -> None:
        self.take(records)
        self._asked.update(ids)
        self._asked.update(layers)
        self._asked.update((Claim, "identity", identity) for identity in identities)

    def fetch(self, ids: Iterable[str]) -> None:
        missing = {id for id in ids if id not in self.records and id not in self._asked}
        if missing:
            self._asked |= missing
            self.take(self.stored.get(missing))

    def get(self, id: str, kind: type[R]) -> R | None:
        """The record, whatever the key may see."""
        if id not in self.records:
            self.fetch([id])
        record = self.records.get(id)
        return record if isinstance(record, kind) else None

    def all(self, ids: Collection[str], kind: type[R]) -> list[R]:
        self.fetch(ids)
        return [record for id in ids if isinstance(record := self.records.get(id), kind)]

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        """Stored and drafted records by an indexed field. Call it once for a batch, not for each value."""
        wanted = set(values)
        if missing := [value for value in wanted if (kind, field, value) not in self._asked]:
            self._asked.update((kind, field, value) for value in missing)
            self.take(self.stored.find(kind, field, missing))
        return [r for r in self.records.values() if isinstance(r, kind) and getattr(r, field) in wanted]

    def has_read(self, id: str, edges: Sequence[Edge]) -> bool:
        return id in self.created or all((edge, id) in self._asked for edge in edges)

    def pointing_at(self, ids: Collection[str], edges: Sequence[Edge], kind: type[R]) -> list[R]:
        """Stored and drafted records with one of `edges` to any of `ids`."""
        if missing := [id for id in ids if not self.has_read(id, edges)]:
            unread = {(edge, id) for edge in edges for id in missing} - self._asked
            self._asked |= unread
            for record in self.take(self.stored.pointing_at(missing, edges)):
                for start, edge, end in record.edges():
                    if start == record.id and (edge, end) in unread:
                        self._pointers[edge, end].append(record)
        found = (record for id in ids for edge in edges for record in self._pointers.get((edge, id), ()))
        return list({record.id: record for record in found if isinstance(record, kind)}.values())

    def support_of(self, claims: Collection[Claim]) -> list[Record]:
        """The claims' evidence and warrants, less the sightings that are known to be overtaken."""
        found = self.pointing_at([claim.id for claim in claims if not claim.bearing], GROUNDS, Record)
        listing = [claim for claim in claims if claim.bearing]
        found += self.all([id for claim in listing for id in claim.bearing], Record)
        for claim in listing:
            added = (record for edge in SUPPORT for record in self._pointers.get((edge, claim.id), ()))
            found += (record for record in added if record.id in self.created)
        return list({record.id: record for record in found if not isinstance(record, Conflict)}.values())

    def cone(self, ids: Collection[str], limit: int | None) -> list[Record]:
        """Those records and all that depend on them, with the support of each claim."""
        cone = self.take(self.stored.cone(ids, limit))
        originals = (self.original(record) for record in cone if isinstance(record, Claim))
        return cone + self.support_of(self.all([c.id for c in originals if c and c.bearing], Claim))

    def crossings(self, layers: Collection[Layer]) -> list[Conflict]:
        """The layers' open disputes with wider claims."""
        if missing := [layer for layer in layers if layer not in self._asked]:
            self._asked.update(missing)
            self.take(self.stored.crossings(missing))
        conflicts = (
            (record for record in self.records.values() if isinstance(record, Conflict)) if layers else ()
        )
        return [c for c in conflicts if c.tier is Tier.CROSSING and c.layer in layers]

    def sees(self, record: Record) -> bool:
        return self._sight.sees(record, by_id=True)

    def reachable(self, id: str, kind: type[R]) -> R:
        """A record that the key may see, in any layer."""
        record = self.get(id, kind)
        # Not even an error tells one user of another.
        if record is None or not self.sees(record) or self.layer.is_stranger_to(record.layer):
            raise _not_found(id, kind)
        return record

    def visible(self, id: str, kind: type[R]) -> R:
        """A record that the key may see from the scope: in its layer or a wider one."""
        record = self.reachable(id, kind)
        if not self.layer.sees(record.layer):
            raise _not_found(id, kind)
        return record

    def own(self, id: str, kind: type[R]) -> R:
        """A record in the scope's own layer, the only one where its standing may be changed."""
        record = self.reachable(id, kind)
        if record.layer != self.layer:
            raise BadInput(
                f"{id!r} belongs to {record.layer}, and the scope names {self.layer}. "
                "Write to the record's own layer."
            )
        return record

    def new_id(self, kind: type[Record]) -> str:
        # From the head hash, so a dry run gives the ids of the real write, and nobody can take them first.
        while True:
            self._ids_made += 1
            # One commit's ids begin alike, so that they fall on the same few pages of an index.
            tail = (
                self._id_start
                + blake2b(f"{self.head.hash} {self._ids_made}".encode(), digest_size=5).hexdigest()
            )
            if (id := f"{kind.NODE.lower()}_{tail}") not in self.records and id not in self._asked:
                return id

    def free_id(self, id: str | None, kind: type[Record]) -> str:
        """The caller's id for a new record, if it can be had, or else a generated one."""
        if id is None:
            return self.new_id(kind)
        if RESERVED_ID.fullmatch(id):
            raise BadInput(f"Ids of the form {id!r} are the engine's own. Choose another.")
        if self.get(id, Record) is not None:
            raise errors.Conflict(f"The id {id!r} is already in use in this namespace. Choose another.")
        return id

    def add(self, record: R, layer: Layer | None = None, *, cause: str | None = None) -> R:
        record.agent, record.thread, record.user = self.layer if layer is None else layer
        record.seq, record.position = self.seq, position(self.seq, len(self.created))
        record.recorded_at, record.actor = self.now, self.key.id
        self.records[record.id] = self.created[record.id] = record
        for start, edge, end in record.edges():
            if start == record.id:
                self._pointers[edge, end].append(record)
        if record.ANNOUNCED:
            self.whys[record.id] = Why("created", cause=cause)
        return record

    def update(self, record: Record, why: Why | None = None, /, **changes: Any) -> None:
        """With `why`, the record gets a revision even if its state stays the same."""
        if record.id not in self.created and record.id not in self.originals:
            self.originals[record.id] = amended(record)
        record.__dict__.update(changes)
        if why is None:
            return
        # A record has one revision a commit: the first word on it stands, and later ones fill its gaps.
        first = self.whys.get(record.id, why)
        self.whys[record.id] = Why(
            first.event, first.note or why.note, first.cause or why.cause, first.root or why.root
        )

    def stir(self, ids: Iterable[str], cause: str | None = None) -> None:
        for id in ids:
            self.stirred[id] = self.stirred.get(id) or cause

    def erase(self, record: Record, cause: str | None = None) -> None:
        """Removes the record's content, the hashes of it, its embedding and its revisions' reasons."""
        self.erased.append(record.id)
        if not record.erased:
            hashes = {"identity": None, "slot_key": None, "terms": None} if isinstance(record, Claim) else {}
            blank = defaults(type(record), "content") | hashes
            self.update(record, Why("erased", cause=cause), erased=True, salt=None, **blank)

    def original(self, record: R) -> R | None:
        """The record as it is stored, or None if this draft created it."""
        stored: Any = None if record.id in self.created else self.originals.get(record.id, record)
        return stored  # type: ignore[no-any-return]


def _not_found(id: str, kind: type[Record]) -> NotFound:
    return NotFound(f"There is no {kind.__name__.lower()} {id!r} in this scope. Check the id and the scope.")
