"""Pages and cursors. A cursor holds a commit number as well as a place, so all pages show the same commit."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import strawberry

from beliefgraph.api.fields import Row, RowT, about, described, resolver
from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.cluster import has_commit
from beliefgraph.truth.records import R, Record, last_position
from beliefgraph.views.reader import Reader

T = TypeVar("T")
U = TypeVar("U")
First = Annotated[int, about("The most rows to return, up to 1,000.")]
After = Annotated[str | None, about("The endCursor of the page before.")]
NewestFirst = Annotated[bool, about("Start from the newest and not the oldest.")]
_CURSOR = re.compile(r"c([0-9a-f]{1,9})x([0-9a-f]{1,15})")


class Cursor(NamedTuple):
    seq: int
    place: int

    def __str__(self) -> str:
        return f"c{self.seq:x}x{self.place:x}"

    @classmethod
    def parse(cls, text: str | None) -> "Cursor | None":
        if text is None:
            return None
        if not (match := _CURSOR.fullmatch(text)):
            raise BadInput("`after` is not a cursor. Pass a page's endCursor unchanged.")
        return cls(int(match[1], 16), int(match[2], 16))


@dataclass(frozen=True)
class Window:
    first: int
    cursor: Cursor | None

    @classmethod
    def of(cls, first: int, after: str | None) -> "Window":
        if first < 0:
            raise BadInput("`first` can't be negative.")
        if first > limits.PAGE:
            raise LimitExceeded(f"A page holds up to {limits.PAGE:,} rows. Ask for the rest with `after`.")
        return cls(first, Cursor.parse(after))

    @property
    def place(self) -> int | None:
        return self.cursor.place if self.cursor else None

    def pin(self, reader: Reader) -> Reader:
        if self.cursor is None:
            return reader
        if not has_commit(reader.snapshot, self.cursor.seq):
            raise BadInput("The cursor is from a later commit, or from another namespace. Start again.")
        return reader.at(self.cursor.seq)


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = described("Whether more rows follow.")
    end_cursor: str | None = described("Pass it as `after` for the next page. Null for an empty page.")


@strawberry.type(description="One page of a list.")
class Page(Generic[T]):
    nodes: list[T] = described("The rows of this page.")
    page_info: PageInfo = described("Where this page ends.")
    count: strawberry.Private[Callable[[], int]]

    @resolver("The number of rows on all pages. It is counted only when asked for.")
    def total_count(self) -> int:
        return self.count()


def page(nodes: list[T], more: bool, end: Cursor | None, count: Callable[[], int]) -> Page[T]:
    return Page(nodes=nodes, page_info=PageInfo(has_next_page=more, end_cursor=end and str(end)), count=count)


def page_of(items: Sequence[U], window: Window, seq: int, wrap: Callable[[Sequence[U]], list[T]]) -> Page[T]:
    """A page of a list that is already in memory, in its own order."""
    start = window.place or 0
    chosen = items[start : start + window.first]
    end = start + len(chosen)
    return page(wrap(chosen), end < len(items), Cursor(seq, end) if chosen else None, lambda: len(items))


def listing(
    reader: Reader, selection: Selection[R], row_type: type[RowT], window: Window, newest_first: bool = False
) -> Page[RowT]:
    """A page of a stored list. `reader` is already pinned to the window."""
    reader.name(selection.ids or ())
    found = reader.catalogue.page(selection, window.first + 1, window.place, newest_first=newest_first)
    records = found[: window.first]
    end = Cursor(reader.snapshot.seq, records[-1].position) if records else None
    nodes = row_type.wrap(reader, reader.shown(records))
    return page(nodes, len(found) > window.first, end, lambda: reader.catalogue.count(selection))


# For each parent's id, its children as (position, id), in order.
Children = Mapping[str, Sequence[tuple[int, str]]]


def nested(
    parent: Row,
    name: Any,
    find: Callable[[Reader, Collection[str]], Children],
    row_type: type[RowT],
    kind: type[Record],
    window: Window,
) -> Page[RowT]:
    """A page of one row's children, loaded together with the same page of every sibling's."""
    rows = parent.rows
    seq = window.cursor.seq if window.cursor else rows.reader.snapshot.number

    def load() -> dict[str, Page[RowT]]:
        children = rows.once(name, lambda: find(rows.reader, [record.id for record in rows.records]))
        known = {id: [c for c in found if c[0] <= last_position(seq)] for id, found in children.items()}
        ahead = {
            id: [c for c in found if window.place is None or c[0] > window.place]
            for id, found in known.items()
        }
        chosen = {id: found[: window.first] for id, found in ahead.items()}
        loaded = row_type.by_id(rows.reader, (child for found in chosen.values() for _, child in found), kind)
        return {
            id: page(
                [loaded[child] for _, child in found if child in loaded],
                len(ahead[id]) > window.first,
                Cursor(seq, found[-1][0]) if found else None,
                known[id].__len__,
            )
            for id, found in chosen.items()
        }

    return rows.once((name, window), load)[parent.record.id]
