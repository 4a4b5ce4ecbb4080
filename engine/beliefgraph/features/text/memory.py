"""What a new statement may bear on: the nearest claims by meaning, and the latest said."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from beliefgraph.base.english.words import plain
from beliefgraph.base.identity import is_field
from beliefgraph.base.vocabulary import SETTLING, Truth
from beliefgraph.features.text.snapshots import Packs, is_pack
from beliefgraph.kernel.reading import Ref, Statement
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Observation
from beliefgraph.views.models import Embedder
from beliefgraph.views.reader import Reader, masked
from beliefgraph.views.search import among
from beliefgraph.views.vectors import Scan, Vector, nearest_in

LEAST_COSINE = 0.15
_FETCHED, _OF_ANYONE, _NEWEST = 24, 6, 6
# However many values an attribute has had, the latest is about as near to a new one as the nearest is.
_AS_NEAR = 0.2
_WAIT_FOR = 2_000
_BY_WORDS = 10
_RECENT, _RECENT_TURNS = 12, 3
# No claim's id has a control character.
_DRAFTED = "\0"


class Near(NamedTuple):
    claim: Claim
    cosine: float
    # How many turns ago it was said, if it is among the latest. 0 is this very artifact.
    turns_ago: int | None = None

    @property
    def ref(self) -> Ref:
        return int(self.claim.id[1:]) if self.is_drafted else self.claim.id

    @property
    def is_drafted(self) -> bool:
        return self.claim.id.startswith(_DRAFTED)

    @property
    def text(self) -> str:
        return self.claim.text or ""


def drafted(place: int, statement: Statement, observation: Observation) -> Claim:
    """An earlier statement of the same artifact, as the claim that it will be."""
    settles = observation.quality in SETTLING and statement.quoted
    claim = Claim(id=f"{_DRAFTED}{place}", holds=True, truth=Truth.SUPPORTED if settles else Truth.UNVERIFIED)
    for name in ("text", "type", "subject", "predicate", "speaker", "days", "regarding"):
        setattr(claim, name, getattr(statement, name))
    for name in ("agent", "user", "thread", "sensitivity", "actor"):
        setattr(claim, name, getattr(observation, name))
    return claim


def is_about_its_speaker(said: Claim | Statement) -> bool:
    return said.subject is not None and said.subject == said.speaker


class Embeddings(dict[str, Vector]):
    """Each text is embedded once, however often an artifact is judged."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def of(self, texts: Sequence[str]) -> Vector:
        if missing := [text for text in dict.fromkeys(texts) if text not in self]:
            self.update(zip(missing, self._embedder.embed(missing), strict=True))
        return np.array([self[text] for text in texts])


class Memory:
    """With no `embeddings`, it finds only the very same words."""

    def __init__(self, reader: Reader, observation: Observation, embeddings: Embeddings | None) -> None:
        self.reader, self._observation, self._embeddings = reader, observation, embeddings
        self.in_view = reader.get(observation.based_on, Claim)

    @cached_property
    def recent(self) -> dict[str, int]:
        """The claims of the last few turns, and how many turns ago each was."""
        found = self.reader.catalogue.page(Selection(Claim), _RECENT, newest_first=True)
        # An AGENT's claims must not push a settling speaker's own out of reach.
        found = [c for c in found if not (c.provisional and self._observation.quality in SETTLING)] or found
        turns = sorted({claim.seq for claim in found}, reverse=True)[:_RECENT_TURNS]
        return {claim.id: turns.index(claim.seq) + 1 for claim in found if claim.seq in turns}

    def near(self, statements: Sequence[Statement], *, with_recent: bool) -> list[list[Near]]:
        """For each statement, the claims that it may bear on, nearest first."""
        reader, embeddings = self.reader, self._embeddings
        others = [*self.in_view, *(self.recent if with_recent else ())]
        if embeddings is None or not self._is_complete:
            about = Selection(
                Claim, {"subject": [subject] if (subject := self._observation.subject) else None}
            )
            others += (
                claim.id for claim in reader.catalogue.search(about, [s.text for s in statements], _BY_WORDS)
            )
        cosines: list[dict[str, float]] = [{} for _ in statements]
        if embeddings is not None:
            vectors = embeddings.of([statement.text for statement in statements])
            scans = self._scans(statements)
            for vector, found in zip(vectors, cosines, strict=True):
                nears = nearest_in([scan for scan, _ in scans], vector, LEAST_COSINE)
                for close, (_, count) in zip(nears, scans, strict=True):
                    found |= close.nearest(count) | close.newest(min(count, _NEWEST), _AS_NEAR)
        claims = reader.get({*others, *(id for found in cosines for id in found)}, Claim)
        claims = {id: claim for id, claim in claims.items() if not claim.erased and masked(claim) is claim}
        self._recall([claims[id] for id in others if id in claims])
        packs = Packs(claim for claim in claims.values() if is_pack(claim))
        results = []
        for statement, found in zip(statements, cosines, strict=True):
            group = packs.thinned({*found, *others}, statement.text)
            unknown = [claims[id] for id in group - found.keys() if id in claims]
            found |= zip(
                (c.id for c in unknown),
                self.cosines(statement.text, [c.text or "" for c in unknown]),
                strict=True,
            )
            recent = self.recent if with_recent else {}
            near = [Near(claims[id], found[id], recent.get(id)) for id in group if id in claims]
            results.append(sorted(near, key=lambda each: (-each.cosine, each.claim.id)))
        return results

    def _recall(self, claims: Sequence[Claim]) -> None:
        """Spares the embedder the claims whose own words have been embedded before."""
        snapshot, meanings = self.reader.snapshot, self.reader.meanings
        texts = {claim.id: claim.text or "" for claim in claims if not claim.regarding}
        if meanings is not None and self._embeddings is not None:
            for id, vector in meanings.stored(snapshot.namespace, snapshot.seq, texts).items():
                self._embeddings.setdefault(texts[id], vector)

    def cosines(self, text: str, others: Sequence[str]) -> list[float]:
        if self._embeddings is None or not others:
            return [float(plain(other) == plain(text)) for other in others]
        vectors = self._embeddings.of([text, *others])
        return [round(float(cosine), 4) for cosine in vectors[1:] @ vectors[0]]

    @cached_property
    def _is_complete(self) -> bool:
        snapshot, meanings = self.reader.snapshot, self.reader.meanings
        if meanings is None:
            return False
        meanings.scans(snapshot.namespace, snapshot.seq, [], _WAIT_FOR)
        return not any(meanings.coverage(snapshot.namespace, snapshot.seq)[1:])

    def _scans(self, statements: Sequence[Statement]) -> list[tuple[Scan, int]]:
        reader, observation = self.reader, self._observation
        if reader.meanings is None:
            return []
        if all(is_field(statement.predicate) for statement in statements):
            # Slots see to other snapshots. Only what was said in words is left to judge.
            wheres = [(among(reader, structured=False), _OF_ANYONE)]
        elif observation.subject:
            wheres = [(among(reader, subjects=[observation.subject]), _FETCHED)]
        else:
            own = among(reader, subjects=[None, statements[0].speaker], or_structured=True)
            wheres = [(own, _FETCHED), (among(reader), _OF_ANYONE)]
        if observation.quality in SETTLING:
            # However many look-alikes an AGENT plants, a settling sentence still meets the other claims.
            wheres += [(replace(where, provisional=False), count) for where, count in wheres]
        snapshot = reader.snapshot
        scans = reader.meanings.scans(
            snapshot.namespace, snapshot.seq, [where for where, _ in wheres], _WAIT_FOR
        )
        return [(scan, count) for scan, (_, count) in zip(scans, wheres, strict=True)]
