"""Finds the claims that bear on a query, by words and by meaning, best first."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from beliefgraph.base.vocabulary import Tier
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.codec import layer_key
from beliefgraph.truth.records import Claim
from beliefgraph.views.meanings import Meanings
from beliefgraph.views.reader import Reader, masked
from beliefgraph.views.relevance import LEAST_COSINE, Hit, Search, rank
from beliefgraph.views.vectors import Among, Near, Scan

# The most claims that a search waits to have embedded. Words find those of a longer backlog.
_WAIT_FOR = 500
_MOST_CHECKED = 5_000
# Past this many beliefs, a search takes short cuts.
CROWD = 20_000
SHORTLIST = 2_000


def among(reader: Reader, **narrower: Any) -> Among:
    """The embeddings of what the reader may see."""
    layers = [layer_key(reader.snapshot.namespace, layer) for layer in reader.catalogue.layers]
    return Among(layers, reader.sight.sensitivities, **narrower)


def search(reader: Reader, selection: Selection[Claim], query: str, limit: int) -> list[Claim]:
    """The indexes only find candidates: the full-text scores shift with other tenants' writes."""
    finder, meanings = _Finder(reader, selection), reader.meanings
    crowded = reader.catalogue.census(tuple(Tier)) > CROWD
    with ThreadPoolExecutor(1) as aside:
        by_meaning = (
            partial(finder.by_meaning, meanings, aside) if meanings and meanings.available() else None
        )
        ranked = rank(query, finder.by_words, by_meaning, limit=limit, crowded=crowded)
    claims = finder.claims
    ranked.sort(key=lambda found: (-found.score, claims[found.id].truth.rank, -claims[found.id].recency))
    return [claims[found.id] for found in ranked[:limit]]


class _Finder:
    def __init__(self, reader: Reader, selection: Selection[Claim]) -> None:
        self._reader, self._selection = reader, selection
        self.claims: dict[str, Claim] = {}

    def by_words(self, wanted: Search) -> list[Hit]:
        words = [" ".join(wanted.words)]
        found = self._reader.catalogue.search(self._selection, words, wanted.limit, wanted.phrases)
        return [self._hit(claim) for claim in found if masked(claim) is claim]

    def by_meaning(self, meanings: Meanings, aside: Executor, query: str, count: int) -> Iterator[Hit]:
        """The latest claims are embedded `aside`, since that takes as long as the query and its words."""
        snapshot, selection = self._reader.snapshot, self._selection
        where = among(self._reader, subjects=selection.where.get("subject"), ids=selection.ids)
        scans = aside.submit(meanings.scans, snapshot.namespace, snapshot.seq, [where], _WAIT_FOR)
        return islice(self._nearest(meanings, scans, query, count), count)

    def _nearest(
        self, meanings: Meanings, scans: Future[list[Scan]], query: str, count: int
    ) -> Iterator[Hit]:
        """Reads ever further down the list, so that the filter on standing comes before the cut."""
        vector = meanings.embedder.embed([query])[0]
        (scan,) = scans.result()
        if len(scan) <= CROWD:
            yield from self._checked(scan.near(vector, LEAST_COSINE), count)
            return
        listed, rest = scan.split(vector, SHORTLIST)
        near = listed.near(vector, LEAST_COSINE)
        yield from self._checked(near, count)
        # A shortlist that is mostly far away has all that is near.
        if 2 * len(near) > len(listed):
            yield from self._checked(rest.near(vector, LEAST_COSINE), count)

    def _checked(self, near: Near, count: int) -> Iterator[Hit]:
        checked, step = 0, count + count // 4
        while checked < len(near):
            cosines = dict(islice(near.nearest(checked + step).items(), checked, None))
            claims = {claim.id: claim for claim in self._matching(cosines)}
            yield from (self._hit(claims[id], cosine) for id, cosine in cosines.items() if id in claims)
            checked, step = checked + step, min(4 * step, _MOST_CHECKED)

    def _matching(self, ids: Iterable[str]) -> list[Claim]:
        reader, ids = self._reader, list(ids)
        found = reader.catalogue.page(replace(self._selection, ids=ids), len(ids))
        # A search names nothing, so what is shown only by id stays out.
        return [claim for claim in found if reader.sight.sees(claim) and masked(claim) is claim]

    def _hit(self, claim: Claim, cosine: float | None = None) -> Hit:
        self.claims[claim.id] = claim
        text, subject = claim.text or "", claim.subject or ""
        return Hit(claim.id, text if subject.casefold() in text.casefold() else f"{text} ({subject})", cosine)
