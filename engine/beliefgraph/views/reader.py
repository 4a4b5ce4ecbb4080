"""A snapshot as one key sees it. Every view reads through this."""

from collections.abc import Callable, Iterable, Sequence

from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded, NotFound
from beliefgraph.base.identity import source_id
from beliefgraph.base.vocabulary import Retrieval
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import Catalogue, Selection
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.records import Claim, R, Record, Source, amended, defaults
from beliefgraph.views.meanings import Meanings

Hiding = Callable[["Reader", Sequence[Claim]], set[str]]
ERASED, BLOCKED = "[erased]", "[blocked]"
_MAIN_TEXTS = ("text", "excerpt", "question", "choice", "intent")


def masked(record: R) -> R:
    """The record with a marker in place of content that is erased or blocked."""
    if not record.erased and record.access is not Retrieval.BLOCKED:
        return record
    marker = ERASED if record.erased else BLOCKED
    blank = defaults(type(record), "content")
    return amended(record, **blank | {name: marker for name in _MAIN_TEXTS if name in blank})


class Reader:
    def __init__(
        self,
        snapshot: Snapshot,
        sight: Sight,
        meanings: Meanings | None = None,
        hiding: Sequence[Hiding] = (),
    ) -> None:
        """Without `meanings`, its searches go by words alone."""
        self.snapshot = snapshot
        self.sight = sight
        self.meanings = meanings
        self.hiding = hiding
        self.catalogue = Catalogue(snapshot, sight)
        # Asked for by id, which lets an owner see a hidden claim and what is attached to it.
        self._named: set[str] = set()

    def over(self, snapshot: Snapshot) -> "Reader":
        return Reader(snapshot, self.sight, self.meanings, self.hiding)

    def at(self, seq: int) -> "Reader":
        return self if seq == self.snapshot.seq else self.over(self.snapshot.at(seq))

    def sees(self, record: Record) -> bool:
        named = record.id in self._named or getattr(record, "claim", None) in self._named
        return self.sight.sees(record, by_id=named)

    def name(self, ids: Iterable[str]) -> None:
        self._named.update(ids)

    def shown(self, records: Iterable[R]) -> list[R]:
        return [masked(record) for record in records if self.sees(record)]

    def get(self, ids: Iterable[str], kind: type[R]) -> dict[str, R]:
        return {record.id: record for record in self.shown(self.snapshot.get(ids, kind).values())}

    def one(self, id: str, kind: type[R]) -> R | None:
        """The record that a caller asks for by id. A source also answers to its name."""
        self.name([id])
        record = self.get([id], kind).get(id)
        if issubclass(Source, kind) and (record is None or isinstance(record, Source)):
            sources = self.catalogue.page(Selection(Source, ids=[id, source_id(id)]), 1)
            return next((source for source in sources if isinstance(source, kind)), None)
        return record

    def require(self, id: str, kind: type[R]) -> R:
        record = self.one(id, kind)
        if record is None:
            raise NotFound(f"There is no {kind.__name__.lower()} {id[:300]!r} in this scope. Check both.")
        return record


def everything(reader: Reader, selection: Selection[R]) -> list[R]:
    found = reader.catalogue.page(selection, limits.CASCADE + 1)
    if len(found) > limits.CASCADE:
        raise LimitExceeded(
            f"The scope has more than {limits.CASCADE:,} {selection.kind.__name__.lower()} records, which is "
            "the most that can be read at once. Choose a narrower scope, or page through them."
        )
    return reader.shown(found)
