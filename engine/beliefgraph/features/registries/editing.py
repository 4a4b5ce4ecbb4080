"""Brings the graph in line with edited entries. Imports and the ledger's commands both end here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from beliefgraph.base import limits
from beliefgraph.base.dates import date_in
from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import source_id
from beliefgraph.base.vocabulary import SETTLING, Edge, Quality, Retrieval, Role, Sensitivity, highest
from beliefgraph.features.registries import replacing
from beliefgraph.features.registries.entries import (
    PLACEHOLDER,
    Entry,
    Justification,
    JustificationKey,
    as_it_stands,
    derivations_in,
    is_placeholder,
    is_vacant,
    sightings_in,
)
from beliefgraph.features.registries.names import holders, name_of
from beliefgraph.features.registries.records import EntryChange, RegistryEntry
from beliefgraph.kernel.commands.axes import set_retrieval
from beliefgraph.kernel.commands.claim_inputs import ClaimInput, EvidenceInput, WarrantInput
from beliefgraph.kernel.commands.claims import assert_claims
from beliefgraph.kernel.commands.retraction import reinstate, retract, withdraw
from beliefgraph.kernel.commands.support import Support, require_quality
from beliefgraph.kernel.draft import GROUNDS, Draft, Why
from beliefgraph.truth.records import Claim, Evidence, Record, Warrant

DEFAULT_QUALITY = Quality.EXTERNAL_DOCUMENT


class Held(NamedTuple):
    """What the namespace has under one name."""

    claim: Claim
    entry: RegistryEntry | None
    filed: RegistryEntry | None
    # Every claim that has had the name.
    versions: list[Claim]
    is_vacant: bool


@dataclass
class Edit:
    """One entry's step from `before`, which is None for a new one, to `after`."""

    before: Entry | None
    after: Entry
    sets_status: bool
    removes: bool = False
    # What a file said, where that is to be kept for the next import, and the key of its registry.
    filed: Entry | None = None
    registry: str | None = None


@dataclass
class _Step:
    edit: Edit
    held: Held | None
    # The support to make.
    sighting: bool = False
    justifications: list[Justification] = field(default_factory=list)
    evidence: str | None = None
    touched: bool = False

    @property
    def rewords(self) -> bool:
        before, after = self.edit.before, self.edit.after
        return before is None or (before.text, before.claim_type) != (after.text, after.claim_type)


class Editor:
    """Reads all that bears on some names at once. `quality` None leaves existing support as it is."""

    def __init__(self, draft: Draft, names: Collection[str], quality: Quality | None, source: str) -> None:
        if quality is Quality.SYNTHETIC:
            raise BadInput("SYNTHETIC support counts for nothing, so no entry would hold. Choose another.")
        require_quality(draft, quality or DEFAULT_QUALITY)
        self._draft, self._quality, self._source = draft, quality, source
        self.held: dict[str, Held] = {}
        self._claims: dict[str, Claim] = {}
        self._grounds: defaultdict[str, list[Record]] = defaultdict(list)
        self.load(names)

    def load(self, names: Iterable[str]) -> None:
        draft = self._draft
        found = holders(set(names) - self.held.keys(), lambda ids: draft.all(ids, Claim))
        found = {name: claim for name, claim in found.items() if draft.sees(claim)}
        # Replacements are numbered, which finds those that the name has since left.
        versions = replacing.versions(draft, found)
        entries = defaultdict(list)
        ids = {claim.id for claims in versions.values() for claim in claims}
        for entry in draft.pointing_at(ids, [Edge.DESCRIBES], RegistryEntry):
            entries[entry.claim].append(entry)
        for name, claim in found.items():
            current = next((e for e in entries[claim.id] if e.current and not e.erased), None)
            filed = next((e for each in versions[name] for e in entries[each.id] if e.filed), None)
            self.held[name] = Held(claim, current, filed, versions[name], is_vacant(claim, current))
            self._claims[name] = claim
        grounds = draft.pointing_at({c.id for c in found.values()} - self._grounds.keys(), GROUNDS, Record)
        for record in grounds:
            if isinstance(record, Evidence | Warrant):
                self._grounds[record.claim].append(record)
        draft.fetch(id for w in derivations_in(grounds) for id in (*w.requires, *w.unless))

    def claim(self, name: str) -> Claim | None:
        return self._claims.get(name)

    def said(self, entry: RegistryEntry) -> Entry:
        return Entry.of(entry, self._draft.reachable(entry.claim, Claim))

    def standing(self, name: str) -> Entry:
        held = self.held[name]
        return as_it_stands(held.claim, held.entry, self._grounds[held.claim.id], self._name_of)

    def _name_of(self, id: str) -> str:
        claim = self._draft.get(id, Claim)
        return name_of(claim) if claim else id

    def apply(self, edits: Sequence[Edit]) -> list[Claim]:
        """Gives the claims of the entries that changed."""
        draft = self._draft
        self.load(name for edit in edits for name in edit.after.named)
        steps = [_Step(edit, self.held.get(edit.after.name)) for edit in edits]
        unwanted = [record for step in steps for record in self._plan(step)]
        withdraw(draft, unwanted, None)

        successors = {}
        for step in steps:
            claim = self._claims[step.edit.after.name] = self._claim_for(step)
            if step.held and step.held.claim is not claim:
                successors[step.held.claim.id] = claim.id
        replacing.move_dependants(draft, successors)
        for name in dict.fromkeys(
            name for step in steps for each in step.justifications for name in each.names
        ):
            if name not in self._claims:
                self._claims[name] = self._create(name, name, PLACEHOLDER, Sensitivity.INTERNAL)
                self._claims[name].provisional = True

        self._add_support([step for step in steps if step.sighting or step.justifications])
        for step in steps:
            self._set_status(step)
            self._restrict(step)
        return [self._claims[step.edit.after.name] for step in steps if self._record(step)]

    def hand_over(self, successors: Mapping[str, str]) -> None:
        """Makes what rests on each of some entries rest on another, by their names."""
        draft = self._draft
        ids = {self._claims[old].id: self._claims[new].id for old, new in successors.items()}
        users = derivations_in(draft.pointing_at(ids, [Edge.REQUIRES, Edge.UNLESS], Warrant))
        replacing.move_dependants(draft, ids)
        claims = {claim.id: claim for claim in draft.all({warrant.claim for warrant in users}, Claim)}
        for entry in draft.pointing_at(claims, [Edge.DESCRIBES], RegistryEntry):
            if entry.current and not entry.erased:
                said = Entry.of(entry, claims[entry.claim])
                renamed = replace(
                    said, justifications=tuple(d.renamed(successors) for d in said.justifications)
                )
                draft.update(entry, edited_since=True)
                self._store(renamed, claims[entry.claim], change=EntryChange.EDITED, evidence=entry.evidence)

    def outdate(self, name: str, reason: str | None) -> None:
        """Marks the evidence from an entry's source as stale or, with no reason, as fresh again."""
        held = self.held[name]
        self._draft.own(held.claim.id, Claim)
        source, outdated = self.standing(name).source, reason is not None
        for evidence in sightings_in(self._grounds[held.claim.id]):
            is_own = evidence.source == source or (held.entry and held.entry.evidence == evidence.id)
            if is_own and evidence.outdated != outdated:
                why = Why("its source changed" if outdated else "its source was confirmed", reason)
                self._draft.update(evidence, why, outdated=outdated)
                self._draft.stir([evidence.claim], evidence.id)

    def _plan(self, step: _Step) -> list[Evidence | Warrant]:
        """Notes the support to make, and gives the entry's own support that must go."""
        before, after, held = step.edit.before, step.edit.after, step.held
        wanted: dict[JustificationKey, Justification] = {d.key: d for d in after.justifications if d.names}
        if held is None or before is None:
            step.sighting, step.justifications = after.premise, list(wanted.values())
            if held:
                self._draft.own(held.claim.id, Claim)
            return []
        grounds = self._grounds[self._draft.own(held.claim.id, Claim).id]
        unwanted: list[Evidence | Warrant] = []
        had = {justification.key for justification in before.justifications}
        kept = set() if step.rewords else set(had)
        for warrant in derivations_in(grounds):
            key = Justification.of(warrant, self._name_of).key
            if key in had and (step.rewords or key not in wanted or self._is_regraded(warrant)):
                unwanted.append(warrant)
                kept.discard(key)
        step.justifications = [justification for key, justification in wanted.items() if key not in kept]

        step.evidence = held.entry.evidence if held.entry else None
        own = [evidence for evidence in sightings_in(grounds) if evidence.id == step.evidence]
        moved = (before.premise, self._source_of(before)) != (after.premise, self._source_of(after))
        if step.rewords or moved or any(map(self._is_regraded, own)):
            unwanted += own
            step.sighting, step.evidence = after.premise, None
        elif before.source_hash != after.source_hash:
            self.outdate(after.name, None)
        step.touched = bool(unwanted)
        return unwanted

    def _is_regraded(self, record: Evidence | Warrant) -> bool:
        return self._quality not in (None, record.quality)

    def _source_of(self, said: Entry) -> str:
        return (said.source.strip() or said.source_url.strip() or self._source)[: limits.SOURCE]

    def _claim_for(self, step: _Step) -> Claim:
        draft, after, held = self._draft, step.edit.after, step.held
        if held is None:
            named = (self._claims[name].sensitivity for name in after.named if name in self._claims)
            return self._create(
                after.name, after.text, after.claim_type, highest(Sensitivity.INTERNAL, *named)
            )
        claim = held.claim
        if (claim.text, claim.type) == (after.text, after.claim_type) or not step.rewords:
            if claim.name is None:
                draft.update(claim, Why("named"), name=after.name)
                draft.stir([claim.id])
            return claim
        if is_placeholder(claim) and claim.provisional and draft.key.has(Role.HARNESS):
            return replacing.fill(draft, claim, after)
        return replacing.replace(draft, claim, held.versions, after)

    def _create(self, name: str, text: str, type: str, sensitivity: Sensitivity) -> Claim:
        draft = self._draft
        draft.key.require_clearance(sensitivity)
        claim = Claim(id=draft.free_id(name, Claim), name=name, text=text, type=type, sensitivity=sensitivity)
        draft.add(claim)
        draft.update(claim, recency=claim.position, provisional=not draft.key.has(Role.HARNESS))
        return claim

    def _add_support(self, steps: list[_Step]) -> None:
        draft, quality = self._draft, self._quality or DEFAULT_QUALITY
        claims = [self._claims[step.edit.after.name] for step in steps]
        draft.fetch(source_id(self._source_of(step.edit.after)) for step in steps if step.sighting)
        support = Support(draft, claims)
        for step, claim in zip(steps, claims, strict=True):
            after, step.touched = step.edit.after, True
            sighting = EvidenceInput(
                source=self._source_of(after), quality=quality, observed_at=_dated(after, draft.now)
            )
            warrants = [
                WarrantInput.parse(
                    requires=[self._claims[name].id for name in each.requires],
                    unless=[self._claims[name].id for name in each.unless],
                    quality=quality,
                    label=each.label or None,
                )
                for each in step.justifications
            ]
            if step.sighting and (evidence := support.add_evidence(claim, sighting)):
                step.evidence = evidence.id
            for warrant in warrants:
                support.add_warrant(claim, warrant)
            if claim.provisional and quality in SETTLING:
                # The same support again adds nothing, and vouches for an AGENT's claim in the usual way.
                again = {"evidence": [sighting] * step.sighting, "warrants": warrants}
                vouched = ClaimInput.parse(id=claim.id, text=after.text, type=claim.type, **again)
                assert_claims(draft, (vouched,))

    def _set_status(self, step: _Step) -> None:
        after = step.edit.after
        claim = self._claims[after.name]
        was = claim.retraction
        if step.edit.sets_status and after.retracted:
            retract(self._draft, claim, Why("retracted", after.reason[: limits.TEXT] or None))
        elif step.edit.sets_status:
            reinstate(self._draft, claim, Why("reinstated"))
        step.touched |= claim.retraction is not was

    def _restrict(self, step: _Step) -> None:
        """No key has a registry's tags. Only new tags or words count, so an owner's release stands."""
        before, after = step.edit.before, step.edit.after
        claim = self._claims[after.name]
        if after.is_tagged and (step.rewords or not (before and before.is_tagged)):
            level = highest(claim.retrieval, Retrieval.PRIVILEGED_ONLY)
            set_retrieval(self._draft, claim, level, "Its registry gives it access_tags.")

    def _record(self, step: _Step) -> bool:
        """Stores the entry and what the file said, where they differ from what is stored."""
        draft, edit, held = self._draft, step.edit, step.held
        claim = self._claims[edit.after.name]
        entry, filed = (held.entry, held.filed) if held else (None, None)
        if edit.removes:
            change = EntryChange.REMOVED
        elif held is None or held.is_vacant:
            change = EntryChange.ADDED
        elif held.claim is not claim:
            change = EntryChange.REPLACED
        elif step.touched or edit.after != edit.before:
            change = EntryChange.EDITED
        else:
            change = None
        if change:
            if entry:
                draft.update(entry, edited_since=True)
            entry = self._store(edit.after, claim, change=change, evidence=step.evidence)
        if edit.filed is not None and (filed is None or edit.removes or edit.filed != self.said(filed)):
            if filed:
                draft.update(filed, imported_since=True)
            if change and entry and edit.filed == edit.after:
                entry.registry = edit.registry
            else:
                versions = [claim, *(held.versions if held else ())]
                worded = next(each for each in versions if each.text == edit.filed.text)
                removal = change if edit.removes else None
                self._store(edit.filed, worded, change=removal, applied=False, registry=edit.registry)
        return change is not None

    def _store(self, said: Entry, claim: Claim, **fields: Any) -> RegistryEntry:
        entry = RegistryEntry(
            id=self._draft.new_id(RegistryEntry),
            claim=claim.id,
            sensitivity=claim.sensitivity,
            access=claim.access,
            **said.entry_fields() | fields,
        )
        return self._draft.add(entry, claim.layer)


def _dated(entry: Entry, now: datetime) -> datetime:
    return min(date_in(entry.date) or now, now).astimezone(UTC)
