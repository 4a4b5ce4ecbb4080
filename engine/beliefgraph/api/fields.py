"""Building blocks of the schema: described fields, and rows that load their relations together."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Annotated, Any, Self, TypeVar

import strawberry

from beliefgraph.base.vocabulary import Word
from beliefgraph.engine import Session
from beliefgraph.truth.records import Record
from beliefgraph.views.reader import Reader

T = TypeVar("T")
Info = strawberry.Info[Session, None]


def describe_enums() -> None:
    """Gives each set of words its docstring as a description. Call it before the schema is built."""
    for words in Word.__subclasses__():
        # Strawberry has already registered those that a field uses.
        enum: Any = words if hasattr(words, "__strawberry_definition__") else strawberry.enum(words)
        enum.__strawberry_definition__.description = words.__doc__


def described(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def resolver(description: str) -> Callable[[Callable[..., Any]], Any]:
    """Makes a method a described field."""
    return lambda method: strawberry.field(method, description=description)


def feed(description: str) -> Callable[[Callable[..., Any]], Any]:
    """Makes an asynchronous generator a described subscription."""
    return lambda method: strawberry.subscription(method, description=description)


def about(description: str, name: str | None = None) -> Any:
    """Describes an argument, inside `Annotated`."""
    return strawberry.argument(description=description, name=name)


Id = Annotated[strawberry.ID, about("The record's id.")]


class Rows:
    """Records that were loaded together. The first to need a relation loads it for all of them."""

    def __init__(self, reader: Reader, records: Sequence[Any]) -> None:
        self.reader = reader
        self.records = records
        self._loaded: dict[Hashable, Any] = {}

    def once(self, name: Hashable, load: Callable[[], T]) -> T:
        if name not in self._loaded:
            self._loaded[name] = load()
        loaded: T = self._loaded[name]
        return loaded


class Row:
    """A GraphQL object over a record. A field without a resolver is the record's field of that name."""

    record: strawberry.Private[Any]
    rows: strawberry.Private[Rows]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.record, name)

    @classmethod
    def wrap(cls, reader: Reader, records: Iterable[Any]) -> list[Self]:
        rows = Rows(reader, list(records))
        wrapped = []
        for record in rows.records:
            row = object.__new__(cls)
            row.record, row.rows = record, rows
            wrapped.append(row)
        return wrapped

    @classmethod
    def by_id(cls, reader: Reader, ids: Iterable[str], kind: type[Record]) -> dict[str, Self]:
        return {row.record.id: row for row in cls.wrap(reader, reader.get(ids, kind).values())}

    @classmethod
    def optional(cls, reader: Reader, record: Any | None) -> Self | None:
        return None if record is None else cls.wrap(reader, [record])[0]

    def related(
        self,
        name: str,
        row_type: type["RowT"],
        kind: type[Record],
        ids_of: Callable[[Any], Iterable[str | None]],
    ) -> list["RowT"]:
        """The records that this row names, less those that the key may not see."""
        rows = self.rows
        found = rows.once(
            name,
            lambda: row_type.by_id(rows.reader, (id for r in rows.records for id in ids_of(r) if id), kind),
        )
        return [found[id] for id in ids_of(self.record) if id is not None and id in found]

    def parts(
        self, name: str, row_type: type["RowT"], parts_of: Callable[[Any], Sequence[Any]]
    ) -> list["RowT"]:
        """What this row already holds, wrapped together with its siblings' so that those load together."""
        rows = self.rows

        def load() -> dict[int, RowT]:
            parts = [part for record in rows.records for part in parts_of(record)]
            return {id(wrapped.record): wrapped for wrapped in row_type.wrap(rows.reader, parts)}

        found = rows.once(name, load)
        return [found[id(part)] for part in parts_of(self.record)]


RowT = TypeVar("RowT", bound=Row)
