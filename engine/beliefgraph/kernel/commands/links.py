"""Acts on what a sentence was found to do to other claims, and records each such link."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import (
    SETTLING,
    ConflictKind,
    Edge,
    Quality,
    RecordClass,
    Security,
    highest,
)
from beliefgraph.kernel.commands.claim_inputs import EvidenceInput
from beliefgraph.kernel.commands.conflicts import record_conflict
from beliefgraph.kernel.draft import Draft
from beliefgraph.kernel.links import Link
from beliefgraph.kernel.reading import Finding, Reading, Relation, Statement
from beliefgraph.truth.records import Claim, Conflict, Evidence, Observation

_DOUBTS = {Relation.SUSPECTED: ConflictKind.SUSPECTED, Relation.OUTDATES: ConflictKind.OUTDATED}


class Sighting(NamedTuple):
    """One statement, the claim that it became, and the evidence that it amounts to."""

    statement: Statement
    claim: Claim
    evidence: EvidenceInput

    @property
    def record_class(self) -> RecordClass:
        return RecordClass.SETTLING if self.evidence.quality in SETTLING else RecordClass.WEAK


class Linker:
    def __init__(
        self, draft: Draft, observation: Observation, reading: Reading, claims: Sequence[Claim]
    ) -> None:
        """`claims` has the claim of each statement."""
        self._draft, self._observation, self._reading, self._claims = draft, observation, reading, claims
        informing = [
            claim.id
            for statement, claim in zip(reading.statements, claims, strict=True)
            if any(f.relation in (Relation.ENTAILS, Relation.ENTAILED_BY) for f in statement.findings)
        ]
        links = draft.pointing_at(informing, [Edge.LINKS], Link)
        self._joined = {frozenset((link.origin, link.target)) for link in links}

    @staticmethod
    def judged(draft: Draft, id: str, reading: Reading) -> Claim | None:
        """The stored claim, unless the words that were judged have gone since."""
        claim = draft.get(id, Claim)
        if claim is None or claim.erased or reading.seq < claim.reworded_seq < draft.seq:
            return None
        return claim if draft.sees(claim) else None

    def _target(self, finding: Finding) -> Claim | None:
        if isinstance(finding.target, int):
            return self._claims[finding.target]
        return self.judged(self._draft, finding.target, self._reading)

    def announced(self, statement: Statement) -> tuple[str, ...]:
        """The claims that the statement says have changed."""
        updates = (f for f in statement.findings if f.announced and f.relation is Relation.UPDATES)
        return tuple(target.id for finding in updates if (target := self._target(finding)))

    def follow(self, sighting: Sighting) -> None:
        """Makes every link of the statement but its merge."""
        claim = sighting.claim
        distrusted = claim.security is not Security.CLEAN and sighting.record_class is RecordClass.WEAK
        if distrusted or claim.left_out or sighting.evidence.quality is Quality.SYNTHETIC:
            return
        for finding in sighting.statement.findings:
            target = self._target(finding)
            if target is None or target is claim:
                continue
            if finding.relation is Relation.UPDATES:
                self._clash(sighting, target, finding)
            elif kind := _DOUBTS.get(finding.relation):
                if target.security is Security.CLEAN and not self._conflicts(claim, target):
                    doubt = self._new(claim, target, kind, sighting.record_class)
                    self.record(sighting, target, finding, conflict=doubt)
            elif (pair := frozenset((claim.id, target.id))) not in self._joined:
                self._joined.add(pair)
                self.record(sighting, target, finding)

    def _clash(self, sighting: Sighting, target: Claim, finding: Finding) -> None:
        # A harness may yet put other words under this id or triple, and an AGENT's choice of words
        # must not leave a settling mark on them.
        rewordable = target.provisional and (target.identity is None or target.slot_key)
        if rewordable and sighting.record_class is RecordClass.SETTLING:
            weak = sighting.evidence.model_copy(update={"quality": Quality.MODEL_INFERENCE})
            sighting = sighting._replace(evidence=weak)
        claim, record_class = sighting.claim, sighting.record_class
        earlier = self._conflicts(claim, target)
        # An AGENT that takes back its own link can't thereby prevent a settling one.
        refused = self._draft.pointing_at([c.id for c in earlier if c.dismissed], [Edge.LINKS], Link)
        if any(link.record_class.rank >= record_class.rank for link in refused):
            return
        kind = ConflictKind.RIVAL_VALUES
        same = kind, record_class, self._observation.source_id, self._draft.key.id
        standing = (c for c in earlier if not c.withdrawn)
        conflict = next((c for c in standing if (c.kind, c.record_class, c.source_id, c.actor) == same), None)
        self.record(sighting, target, finding, None, conflict or self._new(claim, target, kind, record_class))

    def _conflicts(self, claim: Claim, target: Claim) -> list[Conflict]:
        """Those between the two that are in force, or that someone has dismissed."""
        found = self._draft.pointing_at([claim.id], [Edge.INVOLVES], Conflict)
        return [
            c for c in found if {*c.members} == {claim.id, target.id} and (c.dismissed or not c.withdrawn)
        ]

    def _new(self, claim: Claim, target: Claim, kind: ConflictKind, record_class: RecordClass) -> Conflict:
        origin = {"source_id": self._observation.source_id, "observation": self._observation.id}
        draft, own = self._draft, self._draft.layer
        draft.layer = self._layer_of(target)
        conflict = record_conflict(draft, [target, claim], kind, record_class, **origin)
        draft.layer = own
        return conflict

    def _layer_of(self, target: Claim) -> Layer:
        """A user's word may bear on what was said in the thread where it was heard, and the link is there."""
        return target.layer if target.layer.sees(self._draft.layer) else self._draft.layer

    def record(
        self,
        sighting: Sighting,
        target: Claim,
        finding: Finding,
        evidence: Evidence | None = None,
        conflict: Conflict | None = None,
    ) -> None:
        claim = sighting.claim
        scores: dict[str, Any] = dict(finding.scores)
        link = Link(
            id=self._draft.new_id(Link),
            relation=Relation.RESTATES if target is claim else finding.relation,
            record_class=sighting.record_class,
            observation=self._observation.id,
            start=sighting.statement.start,
            end=sighting.statement.end,
            claim_type=sighting.statement.type,
            origin=claim.id,
            target=target.id,
            evidence=evidence.id if evidence else None,
            conflict=conflict.id if conflict else None,
            method=finding.method,
            sensitivity=highest(self._observation.sensitivity, claim.sensitivity, target.sensitivity),
            access=highest(claim.access, target.access),
            **scores,
        )
        self._draft.add(link, self._layer_of(target))
