"""Attaches evidence and warrants to claims, leaving out exact repeats."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from datetime import datetime
from typing import Any

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import source_id
from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import SETTLING, Quality, Role, Sensitivity, Stance, Truth
from beliefgraph.kernel.authors import author_of
from beliefgraph.kernel.commands.claim_inputs import EvidenceInput, WarrantInput
from beliefgraph.kernel.commands.names import restore_name
from beliefgraph.kernel.draft import SUPPORT, Draft, Why
from beliefgraph.kernel.originals import Originals
from beliefgraph.truth.network import in_force
from beliefgraph.truth.records import Claim, Evidence, Observation, Record, Source, Warrant


def require_quality(draft: Draft, quality: Quality) -> None:
    if quality in SETTLING:
        draft.key.require(Role.HARNESS, f"write a settling record ({quality})")


def observed_time(draft: Draft, observed_at: datetime | None) -> datetime:
    if observed_at is not None and observed_at > draft.now + limits.CLOCK_SKEW:
        raise BadInput(
            f"observedAt {observed_at.isoformat()} is in the future; the server's time is "
            f"{draft.now.isoformat()}. Check the clock and the time zone."
        )
    return observed_at or draft.now


def source_named(draft: Draft, name: str) -> Source:
    """Sources are the namespace's: a reader sees one through the evidence that it may see."""
    id = source_id(name)
    source = draft.get(id, Source) or draft.add(
        Source(id=id, name=name, sensitivity=Sensitivity.PUBLIC), SPACE
    )
    restore_name(draft, source, name=name)
    return source


def _sameness(record: Evidence | Warrant) -> Hashable:
    if isinstance(record, Warrant):
        return (
            record.claim,
            record.quality,
            frozenset(record.requires),
            frozenset(record.unless),
            record.label,
            record.said_in,
            record.last_resort,
        )
    return (
        record.claim,
        record.quality,
        record.source,
        record.stance,
        record.counts_in,
        record.valid_from,
        record.valid_until,
        record.observed_at,
        record.half_life_seconds,
        record.excerpt,
        record.observation,
        record.replaces,
    )


def regroup(draft: Draft, claim_id: str, group: str, new: str, reason: str | None = None) -> None:
    """Moves all of a group's sightings of a claim, since one that stayed behind would be another voice."""
    for piece in draft.pointing_at([claim_id], SUPPORT, Evidence):
        if piece.counts_in == group != new and not piece.erased:
            draft.update(piece, Why("given a group", reason), regrouped=new)
            draft.stir([claim_id], piece.id)


class Support:
    def __init__(self, draft: Draft, claims: Collection[Claim]) -> None:
        self._draft = draft
        self.originals = Originals(draft)
        self._seen: set[Hashable] = set()
        # Of each claim whose overtaken sightings are unread, the time that those all lie before.
        self._unread_before: dict[str, datetime] = {}
        support = draft.support_of(claims)
        self._note(support)
        self._ungrouped: defaultdict[tuple[str, str], list[Evidence]] = defaultdict(list)
        for piece in support:
            if isinstance(piece, Evidence) and piece.counts_in == piece.source and in_force(piece):
                self._ungrouped[piece.claim, piece.source].append(piece)
        listing = {claim.id for claim in claims if claim.bearing}
        for piece in support:
            if isinstance(piece, Evidence) and piece.claim in listing:
                time = self._unread_before.get(piece.claim, piece.observed_at)
                self._unread_before[piece.claim] = max(time, piece.observed_at)

    def _note(self, records: Iterable[Record]) -> None:
        self._seen.update(
            _sameness(record)
            for record in records
            if isinstance(record, Evidence | Warrant) and not record.withdrawn and not record.erased
        )

    def add_evidence(self, claim: Claim, entry: EvidenceInput) -> Evidence | None:
        draft, document = self._draft, entry.warrant
        observation = draft.get(entry.observation, Observation) if entry.observation else None
        evidence = Evidence(
            id="",
            claim=claim.id,
            source=entry.source,
            source_id=source_named(draft, entry.source).id,
            observation=entry.observation,
            quality=entry.quality,
            stance=entry.stance,
            group=entry.group or entry.source,
            observed_at=observed_time(draft, document.birth_timestamp if document else entry.observed_at),
            half_life_seconds=document.relaxation_half_life_seconds if document else entry.half_life_seconds,
            excerpt=entry.excerpt,
            replaces=entry.replaces,
            valid_from=entry.valid_from,
            valid_until=entry.valid_until,
            conditional=entry.conditional,
            author=author_of(draft.key, claim.layer, entry.quality),
            relayed=not draft.key.has(Role.HARNESS),
            region_id=observation.region_id if observation else None,
        )
        if evidence.observed_at < self._unread_before.get(claim.id, evidence.observed_at):
            del self._unread_before[claim.id]
            self._note(draft.pointing_at([claim.id], SUPPORT, Record))
        if entry.group and not entry.observation and draft.key.has(Role.HARNESS):
            self._give_group(evidence, is_dated=bool(entry.observed_at or document))
        if _sameness(evidence) in self._seen:
            return None
        self.originals.trace(claim, entry, evidence)
        if not self._is_new(evidence):
            return None
        self._attach(claim, evidence, "evidence added")
        if entry.stance is Stance.SUPPORTS and not entry.conditional:
            stated = document.warrant_fields() if document else {}
            warrant = Warrant(id="", claim=claim.id, quality=entry.quality, evidence=evidence.id, **stated)
            self._attach(claim, warrant, "evidence added")
        return evidence

    def _give_group(self, repeat: Evidence, *, is_dated: bool) -> None:
        """A stored sighting that is repeated with a group takes that group, and so adds no voice."""
        if any(
            (old.quality, old.stance) == (repeat.quality, repeat.stance)
            and (not is_dated or old.observed_at == repeat.observed_at)
            for old in self._ungrouped.get((repeat.claim, repeat.source), ())
        ):
            regroup(self._draft, repeat.claim, repeat.source, repeat.group)
            self._note(self._ungrouped.pop((repeat.claim, repeat.source)))

    def add_warrant(self, claim: Claim, entry: WarrantInput, **found: Any) -> Warrant | None:
        """`found` has the fields that say how intake came by it."""
        for id in (*entry.requires, *entry.unless):
            named = self._draft.visible(id, Claim)
            if named.sensitivity.rank > claim.sensitivity.rank:
                raise BadInput(
                    f"A warrant of the {claim.sensitivity} claim {claim.id!r} names the {named.sensitivity} "
                    f"claim {id!r}. Make the conclusion a new claim that is at least as sensitive."
                )
        warrant = Warrant(
            id="",
            claim=claim.id,
            quality=entry.quality,
            requires=tuple(dict.fromkeys(entry.requires)),
            unless=tuple(dict.fromkeys(entry.unless)),
            label=entry.label,
            author=author_of(self._draft.key, claim.layer, entry.quality),
            **found,
        )
        if not self._is_new(warrant):
            return None
        self._attach(claim, warrant, "warrant added")
        return warrant

    def _is_new(self, record: Evidence | Warrant) -> bool:
        count = len(self._seen)
        self._seen.add(_sameness(record))
        return len(self._seen) > count

    def _attach(self, claim: Claim, record: Evidence | Warrant, event: str) -> None:
        draft = self._draft
        record.id = draft.new_id(type(record))
        record.sensitivity, record.access = claim.sensitivity, claim.access
        draft.add(record, claim.layer)
        draft.update(claim, Why(event, cause=record.id))
        # Weak repeats don't lift a settled claim in slices, or an AGENT could choose what planners see.
        if isinstance(record, Warrant) and (record.quality in SETTLING or claim.truth is not Truth.SUPPORTED):
            draft.update(claim, recency=record.position)
        draft.stir([claim.id])
