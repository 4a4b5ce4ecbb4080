"""Finds the claims that bear on a query, by words and by meaning, best first."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from beliefgraph.base.english.persons import in_first_person
from beliefgraph.base.identity import is_field
from beliefgraph.base.vocabulary import Tier
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.codec import layer_key
from beliefgraph.truth.records import Claim
from beliefgraph.views.meanings import Meanings
from beliefgraph.views.messages import parts_of
from beliefgraph.views.reader import Reader, masked
from beliefgraph.views.relevance import LEAST_COSINE, Hit, Search, rank
from beliefgraph.views.vectors import CROWD, Among, Near, Scan, Vector, nearest_in

# The most claims that a search waits to have embedded. Words find those of a longer backlog.
_WAIT_FOR = 500
_MOST_CHECKED = 5_000
# A replaced value may lead to what replaced it, but of thousands only the nearest are read.
_MOST_BYGONE = 24


class _Compared(NamedTuple):
    vector: Vector
    scan: Scan
    near: Near


def among(reader: Reader, **narrower: Any) -> Among:
    """The embeddings of what the reader may see."""
    layers = [layer_key(reader.snapshot.namespace, layer) for layer in reader.catalogue.layers]
    return Among(layers, reader.sight.sensitivities, **narrower)


def search(reader: Reader, selection: Selection[Claim], query: str, limit: int) -> list[Claim]:
    best: dict[str, tuple[Claim, float]] = {}
    for part, weight in parts_of(query, partial(texts_like, reader, selection)):
        for claim, score in Finder(reader, selection).ranked(part, limit):
            best[claim.id] = claim, max(weight * score, best.get(claim.id, (claim, 0.0))[1])
    return in_order(best.values())[:limit]


def in_order(scored: Iterable[tuple[Claim, float]]) -> list[Claim]:
    return [
        claim
        for claim, _ in sorted(scored, key=lambda pair: (-pair[1], pair[0].truth.rank, -pair[0].recency))
    ]


def texts_like(reader: Reader, selection: Selection[Claim], texts: Sequence[str]) -> list[str]:
    return [
        claim.text or "" for claim in reader.catalogue.search(selection, texts, 3) if masked(claim) is claim
    ]


class Finder:
    """One search. The indexes only find candidates: the full-text scores shift with other tenants' writes."""

    LEAST_COSINE = LEAST_COSINE

    def __init__(self, reader: Reader, selection: Selection[Claim]) -> None:
        self._reader, self._selection = reader, selection
        self._meanings = reader.meanings if reader.meanings and reader.meanings.available() else None
        self.crowd = reader.catalogue.census(tuple(Tier))
        self.claims: dict[str, Claim] = {}
        self._vector: Vector | None = None

    def ranked(self, query: str, limit: int) -> list[tuple[Claim, float]]:
        with ThreadPoolExecutor(2) as aside:
            by_meaning = partial(self._by_meaning, self._meanings, aside) if self._meanings else None
            ranked = rank(query, self._by_words, by_meaning, limit=limit, crowded=self.crowd > CROWD)
        return [(self.claims[found.id], found.score) for found in ranked]

    def cosines(self, ids: Collection[str]) -> dict[str, float] | None:
        """How near each claim is to the query, or None if the search went by words alone."""
        if self._meanings is None or self._vector is None:
            return None
        snapshot = self._reader.snapshot
        (scan,) = self._meanings.scans(snapshot.namespace, snapshot.seq, [among(self._reader, ids=ids)], 0)
        return scan.near(self._vector, -1).nearest(len(ids) + 1)

    def _by_words(self, wanted: Search) -> list[Hit]:
        words = [" ".join(wanted.words)]
        found = self._reader.catalogue.search(self._selection, words, wanted.limit, wanted.phrases)
        return [self._hit(claim) for claim in found if masked(claim) is claim]

    def _by_meaning(self, meanings: Meanings, aside: Executor, query: str, count: int) -> Iterator[Hit]:
        """The query and the latest claims are embedded `aside`, while the words are looked up."""
        snapshot, selection = self._reader.snapshot, self._selection
        where = among(self._reader, subjects=selection.where.get("subject"), ids=selection.ids)
        wheres = [where, replace(where, structured=False)]
        scans = aside.submit(meanings.scans, snapshot.namespace, snapshot.seq, wheres, _WAIT_FOR)

        def compare(vector: Vector) -> _Compared:
            scan, worded = scans.result()
            current = scan.current_at(snapshot.seq)
            nears = nearest_in([scan, current, worded], vector, self.LEAST_COSINE)
            near = next(nears)
            bygone = scan.bygone_in(near, snapshot.seq)
            if len(bygone) <= _MOST_BYGONE or not (selection.is_current and snapshot.is_plain):
                return _Compared(vector, scan, near)
            near = next(nears).with_nearest(bygone, _MOST_BYGONE)
            # Apart, so that a slot's old values don't take the places of sentences.
            near = near.with_nearest(scan.bygone_in(next(nears), snapshot.seq), _MOST_BYGONE)
            return _Compared(vector, current, near)

        asked = aside.submit(lambda: compare(meanings.embedder.embed([query])[0]))

        def nearest() -> Iterator[Hit]:
            # People say "I" where a question has their name.
            speakers = {c.speaker for c in self.claims.values() if c.by_person and c.speaker}
            if (own := in_first_person(query, speakers)) == query:
                yield from self._nearest(asked.result(), count)
            else:
                blended = 3 * meanings.embedder.embed([own])[0] + asked.result().vector
                yield from self._nearest(compare(blended / float(blended @ blended) ** 0.5), count)

        return islice(nearest(), count)

    def _nearest(self, compared: _Compared, count: int) -> Iterator[Hit]:
        """Reads ever further down the list, so that the filter on standing comes before the cut."""
        self._vector, scan, near = compared
        yield from self._checked(near, count)
        if not near.is_whole:
            yield from self._checked(scan.near(compared.vector, self.LEAST_COSINE).without(near), count)

    def _checked(self, near: Near, count: int) -> Iterator[Hit]:
        checked, step = 0, count + count // 4
        while checked < len(near):
            yield from self._hits(dict(islice(near.nearest(checked + step).items(), checked, None)))
            checked, step = checked + step, min(4 * step, _MOST_CHECKED)

    def _hits(self, cosines: dict[str, float]) -> list[Hit]:
        claims = self._shown(replace(self._selection, ids=list(cosines)))
        return [self._hit(claims[id], cosine) for id, cosine in cosines.items() if id in claims]

    def _shown(self, selection: Selection[Claim]) -> dict[str, Claim]:
        found = self._reader.catalogue.page(selection, len(selection.ids or ()))
        # A search names nothing, so what is shown only by id stays out.
        return {
            claim.id: claim for claim in found if self._reader.sight.sees(claim) and masked(claim) is claim
        }

    def _hit(self, claim: Claim, cosine: float | None = None) -> Hit:
        self.claims[claim.id] = claim
        return Hit(claim.id, self.words_of(claim), cosine)

    def words_of(self, claim: Claim) -> str:
        text, subject = " ".join(filter(None, (claim.text, claim.regarding))), claim.subject or ""
        return (
            text
            if is_field(claim.predicate) or subject.casefold() in text.casefold()
            else f"{text} ({subject})"
        )
