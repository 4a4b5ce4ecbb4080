"""Every match of a search, read no further than a page needs."""

from beliefgraph.base import limits
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim
from beliefgraph.views.reader import Reader
from beliefgraph.views.search import search

_GROWTH = 4


class Matches:
    """Each round searches further and appends what is new, so no page changes the order of those before."""

    def __init__(self, reader: Reader, selection: Selection[Claim], text: str) -> None:
        self._reader, self._selection, self._text = reader, selection, text
        self._found: dict[str, Claim] = {}
        self._limit: int | None = limits.PAGE + 1

    def first(self, count: int | None = None) -> list[Claim]:
        """At least `count` of them, if there are so many. None asks for all."""
        while self._limit and (count is None or len(self._found) < count):
            found = search(self._reader, self._selection, self._text, self._limit)
            self._found |= {claim.id: claim for claim in self._reader.shown(found)}
            # A search drops some of its candidates, so only one that is far from full has seen them all.
            self._limit = self._limit * _GROWTH if 2 * len(found) > self._limit else None
        return list(self._found.values())
