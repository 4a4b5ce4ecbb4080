"""One namespace's embeddings in memory. Neo4j holds the originals."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beliefgraph.store.embeddings import Embedded

Vector = NDArray[np.float32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Past this many beliefs, a search takes short cuts.
CROWD = 20_000
SHORTLIST = 1_000
_BLOCK = 4_096
# So many rows' signs fit in the processor's cache.
_STRETCH = 32_768
_SAMPLED = 16_384
_LATEST = 64
# For a claim's id and its places in the tables below.
_ENTRY_BYTES = 250
_GONE = 0


class _Group(NamedTuple):
    """What many claims have in common, so that a filter looks at one number a row."""

    sensitivity: str
    structured: bool
    provisional: bool


@dataclass(frozen=True)
class Among:
    """Narrows a search by what doesn't change with a claim's standing. None allows any."""

    layers: Collection[str]
    sensitivities: Collection[str]
    subjects: Collection[str | None] | None = None
    # Also claims with a predicate, whatever their subject.
    or_structured: bool = False
    structured: bool = True
    provisional: bool = True
    ids: Collection[str] | None = None


class Vectors:
    """Rows are in the order of arrival. It isn't thread-safe, but what `scan` returns stays valid."""

    def __init__(self, most_bytes: int) -> None:
        self.seq = 0
        # Claims with no embedding yet, and those with one from another model. Each says whether it is bulky.
        self.pending: dict[str, bool] = {}
        self.stale: dict[str, bool] = {}
        # How many of the oldest were let go to stay inside the bound.
        self.dropped = 0
        self._most_bytes = most_bytes
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}
        # Blocks, so that growing never copies or doubles what is there.
        self._blocks: list[Vector] = []
        self._group_numbers: dict[_Group, int] = {}
        self._groups = np.zeros(0, np.uint8)
        self._subjects = np.zeros(0, np.int64)
        self._bygone = np.zeros(0, np.int32)
        # Each row's layer, and each layer's rows, so that one user's search never looks at another's.
        self._layer_numbers: dict[str, int] = {}
        self._layers = np.zeros(0, np.int32)
        self._layer_rows: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
        # The sign of each coordinate, in words of 64. A column belongs to a row.
        self._signs = np.zeros((0, 0), np.uint64)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._groups))

    @property
    def size(self) -> int:
        entries = len(self._ids) + len(self.pending) + len(self.stale)
        return sum(block.nbytes for block in self._blocks) + _ENTRY_BYTES * entries

    def take(self, entries: Iterable[Embedded]) -> None:
        for entry in entries:
            self.pending.pop(entry.id, None)
            self.stale.pop(entry.id, None)
            if entry.vector is not None and not entry.erased:
                # One that was let go for its age mustn't come back as the newest on being replaced.
                if entry.id in self._rows or not (self.dropped and entry.bygone_seq):
                    self._put(entry, np.frombuffer(entry.vector, "<f4"))
                continue
            if (row := self._rows.get(entry.id)) is not None:
                self._groups[row] = self._subjects[row] = self._signs[:, row] = _GONE
                self._blocks[row // _BLOCK][row % _BLOCK] = 0
            if not entry.erased:
                (self.stale if entry.model else self.pending)[entry.id] = entry.bulky
        while self.size > self._most_bytes and len(self._blocks) > 1:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self.dropped += int(np.count_nonzero(self._groups[:_BLOCK]))
        self._blocks, self._ids, self._signs = self._blocks[1:], self._ids[_BLOCK:], self._signs[:, _BLOCK:]
        self._change_columns(lambda column: column[_BLOCK:])
        self._rows = {id: row for row, id in enumerate(self._ids)}
        self._layer_rows.clear()
        for row, layer in enumerate(self._layers[: len(self._ids)].tolist()):
            self._layer_rows[layer].append(row)

    def _put(self, entry: Embedded, vector: Vector) -> None:
        row, signs = self._rows.setdefault(entry.id, len(self._ids)), _signs(vector)
        if row == len(self._ids):
            self._make_room(row, len(vector), len(signs))
            self._ids.append(entry.id)
            self._layers[row] = layer = self._layer_numbers.setdefault(entry.layer, len(self._layer_numbers))
            self._layer_rows[layer].append(row)
        self._blocks[row // _BLOCK][row % _BLOCK] = vector
        group = _Group(entry.sensitivity, entry.structured, entry.provisional)
        self._groups[row] = self._group_numbers.setdefault(group, len(self._group_numbers) + 1)
        self._subjects[row], self._signs[:, row] = hash(entry.subject), signs
        self._bygone[row] = entry.bygone_seq

    def _make_room(self, row: int, width: int, words: int) -> None:
        if row == len(self._groups):
            more = max(row // 4, 16)
            self._change_columns(lambda column: np.pad(column, (0, more)))
            self._signs = np.pad(self._signs, ((0, words - len(self._signs)), (0, more)))
        if row // _BLOCK == len(self._blocks):
            # A small namespace keeps a small block.
            self._blocks = [*self._blocks, np.zeros((_BLOCK if row else 16, width), np.float32)]
        elif row == len(self._blocks[0]) < _BLOCK:
            self._blocks = [np.pad(self._blocks[0], ((0, row), (0, 0)))]

    def _change_columns(self, change: Callable[[Any], Any]) -> None:
        columns = self._groups, self._subjects, self._layers, self._bygone
        self._groups, self._subjects, self._layers, self._bygone = map(change, columns)

    def of(self, ids: Iterable[str]) -> dict[str, Vector]:
        rows = ((id, self._rows[id]) for id in ids if id in self._rows)
        return {id: self._blocks[row // _BLOCK][row % _BLOCK].copy() for id, row in rows if self._groups[row]}

    def scan(self, among: Among) -> "Scan":
        numbers = [self._layer_numbers[layer] for layer in set(among.layers) if layer in self._layer_numbers]
        size = sum(len(self._layer_rows[number]) for number in numbers)
        pool = None
        if among.ids is not None:
            pool = np.unique(np.array([self._rows[id] for id in among.ids if id in self._rows], np.intp))
        elif size <= max(CROWD, len(self._ids) // 16):
            lists = (np.array(self._layer_rows[number], np.intp) for number in numbers)
            pool = np.sort(np.concatenate([np.zeros(0, np.intp), *lists]))
        table = _Table(self._ids, self._blocks, self._signs[:, : len(self._ids)], self._bygone)
        return Scan(table, pool, self._filter(among, numbers))

    def _filter(self, among: Among, numbers: list[int]) -> Callable[[Rows], Rows]:
        groups, subjects, layers = self._groups, self._subjects, self._layers
        in_layers = np.zeros(len(self._layer_numbers), np.bool_)
        in_layers[numbers] = True
        in_groups = self._chosen(
            group.sensitivity in among.sensitivities
            and (among.structured or not group.structured)
            and (among.provisional or not group.provisional)
            for group in self._group_numbers
        )
        any_subject = self._chosen(group.structured and among.or_structured for group in self._group_numbers)

        def allowed(rows: Rows) -> Rows:
            found = groups[rows]
            mask = in_layers[layers[rows]] & in_groups[found]
            if among.subjects is not None:
                mask &= any_subject[found] | np.isin(subjects[rows], [hash(name) for name in among.subjects])
            return rows[mask]

        return allowed

    @staticmethod
    def _chosen(groups: Iterable[bool]) -> Mask:
        mask = np.zeros(256, np.bool_)
        mask[np.flatnonzero([False, *groups])] = True
        return mask


def _signs(vector: Vector) -> NDArray[np.uint64]:
    bits = np.packbits(vector > 0).tobytes()
    return np.frombuffer(bits + bytes(-len(bits) % 8), np.uint64)


class _Table(NamedTuple):
    ids: list[str]
    blocks: list[Vector]
    signs: NDArray[np.uint64]
    bygone: NDArray[np.int32]

    def is_bygone(self, rows: Rows, seq: int) -> Mask:
        since = self.bygone[rows]
        return (since > 0) & (since <= seq)

    def differing(self, vector: Vector, rows: Rows | None) -> NDArray[np.uint16]:
        """How many signs each row has that the vector hasn't."""
        signs, words = self.signs if rows is None else self.signs[:, rows], _signs(vector)[:, None]
        found = np.empty(signs.shape[1], np.uint16)
        for at in range(0, len(found), _STRETCH):
            counts = np.bitwise_count(signs[:, at : at + _STRETCH] ^ words)
            counts.sum(axis=0, dtype=np.uint16, out=found[at : at + _STRETCH])
        return found

    def cosines(self, vector: Vector, rows: Rows) -> Vector:
        """`@` would wake threads that then spin for long."""
        blocks = self.blocks
        # Picking rows copies them, which pays only for a few.
        if 16 * len(rows) < self.signs.shape[1] or not blocks:
            picked = np.array([blocks[row // _BLOCK][row % _BLOCK] for row in rows.tolist()], np.float32)
            products: Vector = np.vecdot(picked.reshape(-1, len(vector)), vector)
        else:
            products = np.concatenate([np.vecdot(block, vector) for block in blocks])[rows]
        return products


@dataclass(frozen=True)
class Scan:
    """The rows that a search may return. The caller still checks each claim against its snapshot."""

    table: _Table
    # The rows to choose from, in order. None stands for all.
    pool: Rows | None
    allowed: Callable[[Rows], Rows]

    @cached_property
    def _rows(self) -> Rows:
        return self.allowed(np.arange(self.table.signs.shape[1]) if self.pool is None else self.pool)

    def current_at(self, seq: int) -> "Scan":
        """Without the values that are known to have been replaced by that commit."""
        return replace(self, allowed=lambda rows: self.allowed(rows[~self.table.is_bygone(rows, seq)]))

    def bygone_in(self, near: "Near", seq: int) -> "Near":
        return near.only(self.table.is_bygone(near.rows, seq))

    def near(self, vector: Vector, floor: float) -> "Near":
        """Exactly, at a cost that grows with the rows."""
        return self._near(self._rows, vector, floor, is_whole=True)

    def _near(self, rows: Rows, vector: Vector, floor: float, *, is_whole: bool) -> "Near":
        cosines = self.table.cosines(vector, rows)
        close = cosines >= floor
        # A shortlist that is mostly far away has all that is near.
        return Near(self.table.ids, rows[close], cosines[close], is_whole or 2 * close.sum() <= len(rows))

    def shortlisted(self, differing: NDArray[np.uint16], vector: Vector, floor: float) -> "Near":
        def within(most: int) -> Rows:
            places = np.flatnonzero(differing <= most)
            return self.allowed(places if self.pool is None else self.pool[places])

        step = len(differing) // _SAMPLED + 1
        counts, wanted = np.bincount(differing[::step]).cumsum() * step, SHORTLIST
        while wanted < len(differing) // 4:
            rows = within(most := int(np.searchsorted(counts, wanted)))
            if 2 * len(rows) >= SHORTLIST:
                # However many look-alikes there are, the latest must be among them.
                places = rows if self.pool is None else np.searchsorted(self.pool, rows)
                if (alike := int(differing[places].min()) + len(vector) // 12) > most:
                    rows = np.union1d(rows, within(alike)[-_LATEST:])
                return self._near(rows, vector, floor, is_whole=False)
            wanted *= 8
        return self.near(vector, floor)


def nearest_in(scans: Iterable[Scan], vector: Vector, floor: float) -> Iterator["Near"]:
    """Like `near`, for scans that were made together. In a crowd, from the rows with most like signs.

    Signs are a thirty-second of the bytes, and the nearest by cosine are nearly always among those rows.
    """
    of_all = None
    for scan in scans:
        if (scan.table.signs.shape[1] if scan.pool is None else len(scan.pool)) <= CROWD:
            yield scan.near(vector, floor)
        elif scan.pool is None:
            of_all = scan.table.differing(vector, None) if of_all is None else of_all
            yield scan.shortlisted(of_all, vector, floor)
        else:
            yield scan.shortlisted(scan.table.differing(vector, scan.pool), vector, floor)


@dataclass(frozen=True)
class Near:
    ids: list[str]
    rows: Rows
    cosines: Vector
    # False if it comes from a shortlist beyond which more may be near enough.
    is_whole: bool

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, places: Mask | Rows) -> "Near":
        return replace(self, rows=self.rows[places], cosines=self.cosines[places])

    def without(self, other: "Near") -> "Near":
        return self.only(~np.isin(self.rows, other.rows))

    def with_nearest(self, other: "Near", count: int) -> "Near":
        added = other.only(np.argsort(-other.cosines, kind="stable")[:count])
        rows, places = np.unique(np.concatenate([self.rows, added.rows]), return_index=True)
        return replace(self, rows=rows, cosines=np.concatenate([self.cosines, added.cosines])[places])

    def nearest(self, count: int) -> dict[str, float]:
        """Best first. Ties go by id, so that every server gives the same."""
        least = np.partition(self.cosines, -count)[-count] if count < len(self) else -1.0
        found = self._named(np.flatnonzero(self.cosines >= least))
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0]))[:count])

    def newest(self, count: int, within: float) -> dict[str, float]:
        """The latest arrivals among those whose cosine is `within` the best."""
        return self._named(np.flatnonzero(self.cosines >= self.cosines.max(initial=0) - within)[-count:])

    def _named(self, places: Rows) -> dict[str, float]:
        pairs = zip(self.rows[places].tolist(), self.cosines[places].tolist(), strict=True)
        return {self.ids[row]: round(cosine, 4) for row, cosine in pairs}
