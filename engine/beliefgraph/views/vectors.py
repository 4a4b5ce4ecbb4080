"""One namespace's embeddings in memory. Neo4j holds the originals."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beliefgraph.store.embeddings import Embedded

Vector = NDArray[np.float32]

Mask = NDArray[np.bool_]

_BLOCK = 4_096
# For a claim's id and its places in the tables below.
_ENTRY_BYTES = 250
_GONE = 0


class _Group(NamedTuple):
    """What many claims have in common, so that a filter looks at one number a row."""

    layer: str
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
        # Claims with no embedding yet, and those with one from another model.
        self.pending: dict[str, None] = {}
        self.stale: dict[str, None] = {}
        # How many of the oldest were let go to stay inside the bound.
        self.dropped = 0
        self._most_bytes = most_bytes
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}
        # Blocks, so that growing never copies or doubles what is there.
        self._blocks: list[Vector] = []
        self._numbers: dict[_Group, int] = {}
        self._groups = np.zeros(0, np.int32)
        self._subjects = np.zeros(0, np.int64)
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
                self._put(entry, np.frombuffer(entry.vector, "<f4"))
                continue
            if (row := self._rows.get(entry.id)) is not None:
                self._groups[row] = self._subjects[row] = self._signs[:, row] = _GONE
                self._blocks[row // _BLOCK][row % _BLOCK] = 0
            if not entry.erased:
                (self.stale if entry.model else self.pending)[entry.id] = None
        while self.size > self._most_bytes and len(self._blocks) > 1:
            self.dropped += int(np.count_nonzero(self._groups[:_BLOCK]))
            self._blocks, self._ids, self._signs = (
                self._blocks[1:],
                self._ids[_BLOCK:],
                self._signs[:, _BLOCK:],
            )
            self._groups, self._subjects = self._groups[_BLOCK:], self._subjects[_BLOCK:]
            self._rows = {id: row for row, id in enumerate(self._ids)}

    def _put(self, entry: Embedded, vector: Vector) -> None:
        row = self._rows.setdefault(entry.id, len(self._ids))
        if row == len(self._ids):
            self._ids.append(entry.id)
        signs = _signs(vector)
        if row == len(self._groups):
            # A small namespace keeps a small block.
            more = min(max(row, 16), _BLOCK)
            room = np.zeros((more, len(vector)), np.float32)
            if 0 < row < _BLOCK:
                self._blocks = [np.concatenate([self._blocks[0], room])]
            else:
                self._blocks = [*self._blocks, room]
            self._groups, self._subjects = np.pad(self._groups, (0, more)), np.pad(self._subjects, (0, more))
            self._signs = np.pad(self._signs, ((0, len(signs) - len(self._signs)), (0, more)))
        self._blocks[row // _BLOCK][row % _BLOCK] = vector
        group = _Group(entry.layer, entry.sensitivity, entry.structured, entry.provisional)
        self._groups[row] = self._numbers.setdefault(group, len(self._numbers) + 1)
        self._subjects[row], self._signs[:, row] = hash(entry.subject), signs

    def scan(self, among: Among) -> "Scan":
        layers = set(among.layers)
        allowed = self._in_groups(
            group.layer in layers
            and group.sensitivity in among.sensitivities
            and (among.structured or not group.structured)
            and (among.provisional or not group.provisional)
            for group in self._numbers
        )
        if among.subjects is not None:
            about = np.isin(self._subjects, [hash(subject) for subject in among.subjects])
            allowed &= about | self._in_groups(g.structured and among.or_structured for g in self._numbers)
        if among.ids is not None:
            named = np.zeros_like(allowed)
            named[[self._rows[id] for id in among.ids if id in self._rows]] = True
            allowed &= named
        return Scan(self._ids, self._blocks, self._signs, allowed)

    def _in_groups(self, chosen: Iterable[bool]) -> Mask:
        mask: Mask = np.array([False, *chosen]).take(self._groups)
        return mask


def _signs(vector: Vector) -> NDArray[np.uint64]:
    bits = np.packbits(vector > 0).tobytes()
    return np.frombuffer(bits + bytes(-len(bits) % 8), np.uint64)


@dataclass(frozen=True)
class Scan:
    """The rows that a search may return. The caller still checks each claim against its snapshot."""

    ids: list[str]
    blocks: list[Vector]
    signs: NDArray[np.uint64]
    allowed: Mask

    def __len__(self) -> int:
        return int(np.count_nonzero(self.allowed))

    def split(self, vector: Vector, count: int) -> tuple["Scan", "Scan"]:
        """At least `count` rows that share the most signs with the vector, and the rest.

        Signs are a thirty-second of the bytes, and the nearest by cosine are nearly always in the first part.
        """
        differing = np.zeros(len(self.allowed), np.uint16)
        for words, word in zip(self.signs, _signs(vector), strict=True):
            differing += np.bitwise_count(words ^ word)
        differing[~self.allowed] = len(vector) + 1
        listed = self.allowed & (differing <= np.searchsorted(np.bincount(differing).cumsum(), count))
        return replace(self, allowed=listed), replace(self, allowed=self.allowed & ~listed)

    def near(self, vector: Vector, floor: float) -> "Near":
        rows = np.flatnonzero(self.allowed)
        parts = np.split(rows, np.searchsorted(rows, range(_BLOCK, len(self.allowed), _BLOCK)))
        cosines = np.concatenate(
            [np.zeros(0, np.float32)]
            + [
                _products(block, part % _BLOCK, vector)
                for block, part in zip(self.blocks, parts, strict=False)
            ]
        )
        close = cosines >= floor
        return Near(self.ids, rows[close], cosines[close])


def _products(block: Vector, rows: NDArray[np.intp], vector: Vector) -> Vector:
    # Picking rows copies them, which pays only for a few.
    products: Vector = block[rows] @ vector if 4 * len(rows) < len(block) else (block @ vector)[rows]
    return products


@dataclass(frozen=True)
class Near:
    ids: list[str]
    rows: NDArray[np.intp]
    cosines: Vector

    def __len__(self) -> int:
        return len(self.rows)

    def nearest(self, count: int) -> dict[str, float]:
        """Best first. Ties go by id, so that every server gives the same."""
        least = np.partition(self.cosines, -count)[-count] if count < len(self) else -1.0
        found = self._named(np.flatnonzero(self.cosines >= least))
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0]))[:count])

    def newest(self, count: int, within: float) -> dict[str, float]:
        """The latest arrivals among those whose cosine is `within` the best."""
        return self._named(np.flatnonzero(self.cosines >= self.cosines.max(initial=0) - within)[-count:])

    def _named(self, places: NDArray[np.intp]) -> dict[str, float]:
        pairs = zip(self.rows[places].tolist(), self.cosines[places].tolist(), strict=True)
        return {self.ids[row]: round(cosine, 4) for row, cosine in pairs}
