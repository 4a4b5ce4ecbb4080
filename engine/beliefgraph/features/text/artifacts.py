"""Reads one observation: extracts its statements, and judges each against the claims nearest to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from beliefgraph.base import limits
from beliefgraph.base.english.words import plain
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.vocabulary import SETTLING, Truth
from beliefgraph.features.learning.regions import place
from beliefgraph.features.text.extraction import Extracted, Extractor
from beliefgraph.features.text.linking import CANDIDATES, LEAST_COSINE, Candidate, link
from beliefgraph.kernel.reading import Finding, Reading, Relation, Statement
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Observation
from beliefgraph.views.models import Entailment, Models
from beliefgraph.views.reader import Reader
from beliefgraph.views.search import among
from beliefgraph.views.vectors import Vector

_CHUNK = 32
_FETCHED = 3 * CANDIDATES
_PAST_VALUES = 3
# However many values an attribute has had, the latest is about as near to a new one as the nearest is.
_AS_NEAR = 0.2
_WAIT_FOR = 2_000
_BY_WORDS = 10
# No claim's id has a control character.
_DRAFTED = "\0"
_APART = re.compile(r'[\n"]')


class Artifact:
    """`report` is told how far it has come, from 0 to 1."""

    def __init__(
        self, observation: Observation, extractor: Extractor, models: Models, report: Callable[[float], None]
    ) -> None:
        self._observation, self._extractor, self._models, self._report = (
            observation,
            extractor,
            models,
            report,
        )
        text = observation.text or ""
        extracted = extractor.extract(
            text, subject=observation.subject, progress=lambda done, size: report(done / (size or 1) / 2)
        )
        if len(extracted) > limits.BATCH_CLAIMS:
            raise LimitExceeded(
                f"The artifact has {len(extracted):,} claims, and {limits.BATCH_CLAIMS:,} is the most. "
                "Observe it in parts."
            )
        self.statements = list(_statements(text, extracted))
        # Why only exact repeats link, if so.
        self.problem = models.problem() if extracted else None
        self.vectors: dict[str, Vector] = {}
        self._verdicts: dict[tuple[str, str], Entailment] = {}

    def read(self, reader: Reader) -> Reading:
        """Judges against the reader's commit. A second call reuses the models' work."""
        done: list[Statement] = []
        own = np.zeros((0, 0), np.float32)
        if self.statements and not self.problem:
            own = self._embed([statement.text for statement in self.statements])
        # The earlier statements that became claims of their own.
        new: list[int] = []
        for start in range(0, len(self.statements), _CHUNK):
            chunk = self.statements[start : start + _CHUNK]
            for statement, stored in zip(chunk, self._stored(reader, chunk), strict=True):
                cosines = (own[: len(done)] @ own[len(done)])[new] if len(own) else np.zeros(0)
                earlier = [
                    Candidate(f"{_DRAFTED}{new[at]}", done[new[at]].text, None, float(cosines[at]))
                    for at in np.argsort(-cosines)[:CANDIDATES]
                ]
                findings = self._findings(statement, stored, earlier)
                if not (findings and findings[0].relation is Relation.RESTATES):
                    new.append(len(done))
                done.append(replace(statement, findings=findings))
                self._report(0.5 + len(done) / len(self.statements) / 2)
        observation = self._observation
        placement = place(reader, self._models.embedder, observation.text or "", observation.sensitivity)
        return Reading(self._extractor.name, reader.snapshot.seq, tuple(done), placement.region_id)

    def _embed(self, texts: Sequence[str]) -> Vector:
        if missing := [text for text in dict.fromkeys(texts) if text not in self.vectors]:
            self.vectors.update(zip(missing, self._models.embedder.embed(missing), strict=True))
        return np.array([self.vectors[text] for text in texts])

    def _judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        missing = [pair for pair in dict.fromkeys(pairs) if pair not in self._verdicts]
        self._verdicts.update(zip(missing, self._models.judge.judge(missing), strict=True))
        return [self._verdicts[pair] for pair in pairs]

    def _stored(self, reader: Reader, chunk: Sequence[Statement]) -> list[list[tuple[Claim, float]]]:
        """For each statement, the claims about the same subject that it may bear on, with their cosines."""
        observation, snapshot = self._observation, reader.snapshot
        cosines: list[dict[str, float]] = [{} for _ in chunk]
        others = list(reader.get(observation.based_on, Claim).values())
        complete = False
        if reader.meanings and not self.problem:
            where = among(reader, subjects=[observation.subject], or_structured=observation.subject is None)
            # However many look-alikes an AGENT plants, a settling sentence still meets the other claims.
            wheres = [
                where,
                *([replace(where, provisional=False)] if observation.quality in SETTLING else []),
            ]
            for scan in reader.meanings.scans(snapshot.namespace, snapshot.seq, wheres, _WAIT_FOR):
                for statement, found in zip(chunk, cosines, strict=True):
                    near = scan.near(self.vectors[statement.text], LEAST_COSINE)
                    found |= near.nearest(_FETCHED) | near.newest(CANDIDATES, _AS_NEAR)
            complete = not any(reader.meanings.coverage(snapshot.namespace, snapshot.seq)[1:])
        if not complete:
            about = Selection(Claim, {"subject": [observation.subject] if observation.subject else None})
            others += reader.shown(reader.catalogue.search(about, [s.text for s in chunk], _BY_WORDS))
        claims = reader.get({id for found in cosines for id in found}, Claim) | {c.id: c for c in others}
        for statement, found in zip(chunk, cosines, strict=True):
            if self.problem:
                found |= {c.id: 1.0 for c in others if plain(c.text or "") == plain(statement.text)}
            elif others:
                rows = self._embed([claim.text or "" for claim in others]) @ self.vectors[statement.text]
                found |= zip((claim.id for claim in others), rows.tolist(), strict=True)
        return [
            [(claims[id], cosine) for id, cosine in found.items() if self._is_peer(claims.get(id), statement)]
            for statement, found in zip(chunk, cosines, strict=True)
        ]

    def _is_peer(self, claim: Claim | None, statement: Statement) -> bool:
        subject = self._observation.subject
        if claim is None or claim.erased:
            return False
        if claim.subject == subject or (claim.id in self._observation.based_on and subject is None):
            return True
        # A triple's subject is no speaker: its claim meets the sentences that name it.
        named = rf"(?<!\w){re.escape(claim.subject or '')}(?!\w)"
        return subject is None and bool(claim.predicate and re.search(named, statement.text, re.IGNORECASE))

    def _findings(
        self, statement: Statement, stored: list[tuple[Claim, float]], earlier: list[Candidate]
    ) -> tuple[Finding, ...]:
        observation = self._observation
        # In rounds, so that an AGENT's claims never crowd out those that a settling sentence bears on.
        settles = observation.quality in SETTLING
        bases = [pair for pair in stored if pair[0].id in observation.based_on]
        rest = [pair for pair in stored if pair[0].id not in observation.based_on]
        rounds = [
            self._candidates(bases),
            [*self._candidates([p for p in rest if not (settles and p[0].provisional)]), *earlier],
            self._candidates([p for p in rest if settles and p[0].provisional]),
        ]
        subject, judge = observation.subject, None if self.problem else self._judge
        links = [
            found
            for candidates in rounds
            for found in link(
                statement.text,
                [replace(c, subject=subject) for c in candidates],
                subject=subject,
                judge=judge,
            )
        ]
        restatements = [found for found in links if found.relation is Relation.RESTATES]
        return tuple(
            Finding(
                int(found.claim[1:]) if found.claim.startswith(_DRAFTED) else found.claim,
                found.relation,
                found.method,
                {} if self.problem else found.scores,
            )
            for found in (*restatements[:1], *(found for found in links if found not in restatements))
        )

    def _candidates(self, stored: list[tuple[Claim, float]]) -> list[Candidate]:
        """The nearest claims, and of the superseded ones the nearest and the latest."""
        observation = self._observation
        nearest = sorted(stored, key=lambda pair: (-pair[1], pair[0].id))
        past = [pair for pair in nearest if pair[0].truth is Truth.SUPERSEDED]
        chosen = [pair for pair in nearest if pair[0].truth is not Truth.SUPERSEDED][:CANDIDATES]
        chosen += (
            past[:_PAST_VALUES] + sorted(past[_PAST_VALUES:], key=lambda p: -p[0].recency)[:_PAST_VALUES]
        )
        return [
            Candidate(
                claim.id,
                claim.text or "",
                cosine=cosine,
                superseded=claim.truth is Truth.SUPERSEDED,
                joinable=(claim.layer, claim.sensitivity) == (observation.layer, observation.sensitivity),
            )
            for claim, cosine in chosen
        ]


def _statements(artifact: str, extracted: Sequence[Extracted]) -> Iterator[Statement]:
    """What follows a suspicious sentence in its paragraph is what that sentence was written for."""
    tainted_to: int | None = None
    for claim in extracted:
        follows = tainted_to is not None and tainted_to <= claim.start
        suspicious = claim.suspicious or (
            follows and not _APART.search(artifact, tainted_to or 0, claim.start)
        )
        tainted_to = claim.end if suspicious else None
        yield Statement(claim.text, claim.type.value, claim.start, claim.end, claim.quoted, suspicious)
