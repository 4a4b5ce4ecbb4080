"""What bears on a message, for a slice: what holds, led to by what it replaced, and what needs rechecking."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from beliefgraph.base.english.words import Kind, plain
from beliefgraph.base.identity import is_field
from beliefgraph.base.vocabulary import Edge, Retrieval, Security, Truth
from beliefgraph.store.around import around
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Warrant
from beliefgraph.views import conversation
from beliefgraph.views.messages import parts_of
from beliefgraph.views.reader import Reader
from beliefgraph.views.relevance import LEAST_COSINE, Hit, Search, matching, terms_of
from beliefgraph.views.search import Finder, in_order, texts_like

_SEARCHED = 60
# The best matches bring their premises and conclusions, their turns and their records with them.
_NEIGHBOURED, _NEIGHBOURS, _ANCHORS, _RECORDS = 5, 40, 12, 2
_MOST_FALLEN, _LONGEST_CHAIN = 6, 5
_RECHECKS, _RECHECK_COSINE, _AS_NEAR = 2, 0.4, 0.05


class Bearing(NamedTuple):
    claims: list[Claim]
    # For each fallen conclusion among them, the message's own words for what it was about.
    rechecks: dict[str, str]


def bearing_on(
    reader: Reader, selection: Selection[Claim], message: str, speaker: str | None, depth: int
) -> Bearing:
    """With no match there is nothing: silence beats a guess."""
    best: dict[str, tuple[Claim, float]] = {}
    echoes: dict[str, Claim] = {}
    fallen: dict[str, tuple[Claim, str]] = {}
    fringe: list[Claim] = []
    said = plain(message)
    for part, weight in parts_of(message, partial(texts_like, reader, selection)):
        finder = _Finder(reader, selection, said)
        for claim, score in finder.bearing(part, speaker, max(depth, _SEARCHED)):
            best[claim.id] = claim, max(weight * score, best.get(claim.id, (claim, 0.0))[1])
        echoes |= finder.echoes
        fringe += finder.fringe(speaker)
        fallen |= {claim.id: (claim, topic) for claim, topic in finder.to_recheck(part)}
    found = in_order(best.values())
    related, conclusions = _related(reader, selection, found[:_NEIGHBOURED], list(fallen))
    rechecks = [fallen[id] for id in fallen if id in conclusions][:_RECHECKS]
    claims = [*found[:1], *(claim for claim, _ in rechecks), *found[1:], *related]
    claims += (*(fringe if found else ()), *echoes.values())
    return Bearing(claims, {claim.id: topic for claim, topic in rechecks})


def _related(
    reader: Reader, selection: Selection[Claim], best: Sequence[Claim], fallen: list[str]
) -> tuple[list[Claim], set[str]]:
    """What goes with the best matches, and which of the fallen claims had rested on others."""
    ids = [claim.id for claim in best]
    found = reader.snapshot.pointing_at([*ids, *fallen], (Edge.WARRANTS, Edge.REQUIRES), _NEIGHBOURS)
    warrants = [w for group in found.values() for w in group if isinstance(w, Warrant) and w.evidence is None]
    warrants = [warrant for warrant in warrants if not warrant.withdrawn]
    near = [id for w in warrants if w.claim in ids for id in w.requires]
    near += (w.claim for w in warrants if not set(w.requires).isdisjoint(ids))
    tiers = selection.where.get("tier") or ()
    related = [claim for claim in reader.get(near[:_NEIGHBOURS], Claim).values() if claim.tier in tiers]
    if records := list(dict.fromkeys(claim.subject for claim in best if is_field(claim.predicate)))[
        :_RECORDS
    ]:
        fields = replace(selection, where={**selection.where, "subject": records})
        related += reader.shown(reader.catalogue.page(fields, _NEIGHBOURS))
    return related, {warrant.claim for warrant in warrants if warrant.said_in}


class _Finder(Finder):
    """Also looks at what no longer holds: "Leeds is home now" is found through "I live in Porto"."""

    LEAST_COSINE = conversation.LEAST_OWN_COSINE

    def __init__(self, reader: Reader, selection: Selection[Claim], message: str) -> None:
        super().__init__(reader, selection)
        self._message, self._tiers = message, selection.where.get("tier")
        # Claims that the message itself made. The model has those already, so they come last.
        self.echoes: dict[str, Claim] = {}
        self._fallen: list[tuple[Claim, float]] = []
        self._replaced: dict[str, tuple[Claim, float]] = {}
        self._near: dict[str, float] = {}
        self._fringe: list[tuple[Claim, float]] = []
        self._months: tuple[str, ...] = ()
        self._followed = 0

    def bearing(self, text: str, speaker: str | None, limit: int) -> list[tuple[Claim, float]]:
        self._months = conversation.months_in(text)
        ranked = self.ranked(text, limit)
        said = {id: claim for id, claim in self.claims.items() if claim.by_person}
        if not said:
            return ranked
        question = conversation.Question(
            text, speaker, {claim.speaker for claim in said.values() if claim.speaker}
        )
        anchors = self._reranked(question, said, {})[:_ANCHORS]
        others = [(claim, score) for claim, score in ranked if not claim.by_person]
        if not anchors:
            return others
        nearby = around(self._reader.snapshot, self._reader.sight, [claim for claim, _ in anchors])
        subjects = self._selection.where.get("subject")
        for claim in self._reader.shown(nearby.claims):
            if (
                claim.by_person
                and self._is_served(claim)
                and not self._is_echo(claim)
                and (not subjects or claim.subject in subjects)
            ):
                said[claim.id] = claim
        # What people said takes the place that its best line has among the rest.
        top = max((score for claim, score in ranked if claim.by_person), default=0.5)
        return [
            *others,
            *((claim, top * score) for claim, score in self._reranked(question, said, nearby.after)),
        ]

    def _reranked(
        self, question: conversation.Question, said: dict[str, Claim], endings: dict[int, str]
    ) -> list[tuple[Claim, float]]:
        cosines = self.cosines(said)
        if cosines is not None:
            cosines |= {id: max(cosine, cosines.get(id, 0.0)) for id, (_, cosine) in self._replaced.items()}
        words = {id: (claim, self.words_of(claim)) for id, claim in said.items()}
        return conversation.reranked(question, words, cosines, endings, self.crowd)

    def fringe(self, speaker: str | None) -> list[Claim]:
        """In a small memory, observed words that are somewhat near fill what room the matches leave."""
        near = sorted(self._fringe, key=lambda pair: -pair[1]) if self.crowd <= conversation.FEW else []
        return [c for c, _ in near if c.type != "quote" and (not c.by_person or c.speaker == speaker)]

    def to_recheck(self, text: str) -> Iterator[tuple[Claim, str]]:
        """Fallen conclusions that the text touches, unless their author has drawn a new one since."""
        terms = terms_of(text) if self._fallen else {}
        for claim, cosine in self._fallen:
            is_redone = any(
                (other.speaker, other.seq > claim.seq, bool(other.influences)) == (claim.speaker, True, True)
                and self._near.get(id, 0.0) >= cosine - _AS_NEAR
                for id, other in self.claims.items()
            )
            shared = matching(terms, claim.text or "")
            if cosine >= _RECHECK_COSINE - 0.05 * len(shared) and not is_redone:
                words = (w.text for key, w in terms.items() if key in shared and w.kind is not Kind.QUANTITY)
                yield claim, " ".join(words)

    def words_of(self, claim: Claim) -> str:
        # Among other claims the entities that a text names are followed, and an old value would mislead.
        replaced = self._replaced.get(claim.id) if claim.by_person else None
        return " ".join(filter(None, (super().words_of(claim), replaced and replaced[0].text)))

    def _by_words(self, wanted: Search) -> list[Hit]:
        hits = super()._by_words(replace(wanted, words=(*wanted.words, *self._months)))
        return [hit for hit in hits if not self._is_echo(self.claims[hit.id])]

    def _hits(self, cosines: dict[str, float]) -> list[Hit]:
        where = {name: values for name, values in self._selection.where.items() if name != "tier"}
        claims = self._shown(Selection(Claim, where, list(cosines)))
        near = [(claims[id], cosine) for id, cosine in cosines.items() if id in claims]
        gone = [(c, cosine) for c, cosine in near if c.speaker and _is_clean(c) and cosine >= LEAST_COSINE]
        self._fallen += [pair for pair in gone if pair[0].truth is Truth.UNSUPPORTED][:_MOST_FALLEN]
        # A slot's values have the same words, so the one that holds is found by itself.
        past = [pair for pair in gone if pair[0].superseded_by and not pair[0].slot][
            : _MOST_FALLEN - self._followed
        ]
        self._followed += len(past)
        live = {c.id: (c, cosine) for c, cosine in near if self._is_served(c)}
        for successor, replaced, cosine in self._successors(past):
            if cosine > self._replaced.get(successor.id, (replaced, 0.0))[1]:
                self._replaced[successor.id] = replaced, cosine
                live[successor.id] = successor, max(cosine, cosines.get(successor.id, 0.0))
        self._fringe += ((c, cosine) for c, cosine in live.values() if c.speaker and cosine < LEAST_COSINE)
        self._near |= {id: cosine for id, (_, cosine) in live.items()}
        nearest = sorted(live.values(), key=lambda pair: -pair[1])
        hits = (
            self._hit(claim, cosine) for claim, cosine in nearest if claim.by_person or cosine >= LEAST_COSINE
        )
        return [hit for hit in hits if not self._is_echo(self.claims[hit.id])]

    def _successors(self, past: list[tuple[Claim, float]]) -> Iterator[tuple[Claim, Claim, float]]:
        steps = [(claim, claim, cosine) for claim, cosine in past]
        for _ in range(_LONGEST_CHAIN):
            later = self._reader.get(
                (step.superseded_by for step, _, _ in steps if step.superseded_by), Claim
            )
            steps = [
                (later[id], first, cosine)
                for step, first, cosine in steps
                if (id := step.superseded_by) in later
            ]
            yield from (step for step in steps if self._is_served(step[0]))

    def _is_served(self, claim: Claim) -> bool:
        return self._tiers is None or claim.tier in self._tiers

    def _is_echo(self, claim: Claim) -> bool:
        words = plain(claim.text or "").rstrip("?")
        if is_echo := claim.by_person and len(words) > 10 and words in self._message:
            self.echoes[claim.id] = claim
            self.claims.pop(claim.id, None)
        return is_echo


def _is_clean(claim: Claim) -> bool:
    return claim.security is Security.CLEAN and claim.retrieval is Retrieval.NORMAL and not claim.closed
