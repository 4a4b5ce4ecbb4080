"""Asserting claims: finds or creates each one, then attaches its evidence and warrants."""

from collections import defaultdict
from typing import Annotated

from pydantic import Field, PrivateAttr

from beliefgraph.base import limits
from beliefgraph.base.english.words import inner_words
from beliefgraph.base.errors import BadInput, Conflict, LimitExceeded
from beliefgraph.base.identity import claim_identity, predicate_id, slot_key, source_id
from beliefgraph.base.numbers import number_in, twin_of
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Role, Sensitivity, Stance, highest
from beliefgraph.kernel.commands import slots
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import ClaimInput
from beliefgraph.kernel.commands.support import Support, require_quality
from beliefgraph.kernel.commands.testimony import Testimony, current_last
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.kernel.reading import Statement
from beliefgraph.truth.records import WORDING, Claim, Predicate


class AssertClaims(Command):
    ROLE = Role.AGENT
    DEED = "assert claims"

    claims: Annotated[tuple[ClaimInput, ...], Field(max_length=limits.BATCH_CLAIMS)]
    _wanted: dict[Layer, Wanted] = PrivateAttr(default_factory=dict)

    def wanted(self, layer: Layer) -> Wanted:
        if layer not in self._wanted:
            self._wanted[layer] = wanted_for(self.claims, layer)
        return self._wanted[layer]

    def apply(self, draft: Draft) -> Result:
        size = sum(len(entry.evidence) + len(entry.warrants) + len(entry.named) for entry in self.claims)
        if size > limits.BATCH_RECORDS:
            raise LimitExceeded(
                f"The batch has {size:,} pieces of evidence, warrants and premises, and "
                f"{limits.BATCH_RECORDS:,} is the most. Split it up."
            )
        claims = assert_claims(draft, self.claims, self.wanted(draft.layer))
        return Result(tuple(claim.id for claim in claims))


def wanted_for(entries: tuple[ClaimInput, ...], layer: Layer) -> Wanted:
    ids: set[str] = set()
    identities: set[str] = set()
    for entry in entries:
        if entry.id is None:
            identities.update((identity_of(entry, layer), *_twin_identity(entry, layer)))
        else:
            ids.add(entry.id)
        if entry.predicate is not None:
            ids.add(predicate_id(entry.predicate))
        ids.update(entry.named)
        ids.update(source_id(evidence.source) for evidence in entry.evidence)
    return Wanted(ids, identities)


def assert_claims(draft: Draft, entries: tuple[ClaimInput, ...], wanted: Wanted | None = None) -> list[Claim]:
    """The claim of each entry, in order. Other commands build on this."""
    for entry in entries:
        for quality in {e.quality for e in entry.evidence} | {w.quality for w in entry.warrants}:
            require_quality(draft, quality)
        if entry.sensitivity is not None:
            draft.key.require_clearance(entry.sensitivity)
    wanted = wanted or wanted_for(entries, draft.layer)
    draft.fetch(wanted.ids)
    _require_numbers(draft, entries)
    sensitivities = _Sensitivities(draft, entries)
    alike = current_last(draft.find(Claim, "identity", wanted.identities))
    same, testimony = {(c.identity, c.sensitivity): c for c in alike}, Testimony(draft, alike)

    # Claims with ids come first, so that any entry can name them.
    for entry in entries:
        if entry.id is not None and entry.text is not None and not _is_known(draft, entry.id):
            _create(draft, entry, sensitivities.by_id[entry.id], None)
    claims = []
    for entry in entries:
        if entry.id is None:
            key = identity_of(entry, draft.layer), sensitivities.of(entry)
            draft.key.require_clearance(key[1])
            twins = ((twin, key[1]) for twin in _twin_identity(entry, draft.layer))
            key = next((known for known in (key, *twins) if known in same), key)
            if key not in same or _testifies_anew(testimony, same[key], entry):
                same[key] = _create(draft, entry, key[1], key[0])
            claim = same[key]
        else:
            claim = draft.own(entry.id, Claim)
        if claim.provisional and entry.settles:
            _adopt(draft, claim, entry)
        if entry.id is not None:
            _require_same(claim, entry)
        claims.append(claim)

    support = Support(draft, claims)
    support.originals.read((c, e) for entry, c in zip(entries, claims, strict=True) for e in entry.evidence)
    for entry, claim in zip(entries, claims, strict=True):
        for evidence in entry.evidence:
            support.add_evidence(claim, evidence)
        for warrant in entry.warrants:
            support.add_warrant(claim, warrant)
    slots.join(draft, [claim for claim in claims if claim.slot_key and claim.slot is None])
    return claims


def identity_of(entry: ClaimInput | Statement | Claim, layer: Layer) -> str:
    """The same words are another claim when they mean another day, or answer another question."""
    words = " ".join(filter(None, (entry.text, entry.days, entry.regarding)))
    return claim_identity(layer, words, entry.subject, entry.predicate, entry.value)


def _testifies_anew(testimony: Testimony, claim: Claim, entry: ClaimInput) -> bool:
    return any(
        testimony.is_new(
            claim, e.quality, e.warrant.birth_timestamp if e.warrant else e.observed_at, e.group or e.source
        )
        for e in entry.evidence
        if e.stance is Stance.SUPPORTS
    )


def _twin_identity(entry: ClaimInput, layer: Layer) -> list[str]:
    twin = twin_of(entry.value) if entry.subject is not None and entry.predicate is not None else None
    return [claim_identity(layer, "", entry.subject, entry.predicate, twin)] if twin else []


def _require_numbers(draft: Draft, entries: tuple[ClaimInput, ...]) -> None:
    declared = draft.all({predicate_id(entry.predicate) for entry in entries if entry.predicate}, Predicate)
    numeric = {predicate.name for predicate in declared if predicate.tolerance is not None}
    for entry in entries if numeric else ():
        if entry.predicate in numeric and entry.value is not None and number_in(entry.value) is None:
            raise BadInput(
                f"The predicate {entry.predicate!r} takes numbers, and {entry.value[:80]!r} isn't one. "
                "Give digits with no unit, such as 40000000, 1,250.5 or 4e7."
            )


def _is_known(draft: Draft, id: str) -> bool:
    claim = draft.get(id, Claim)
    return claim is not None and draft.sees(claim)


class _Sensitivities:
    """A new claim is as sensitive as what its warrants name, which may be later in the batch, or a circle."""

    def __init__(self, draft: Draft, entries: tuple[ClaimInput, ...]) -> None:
        self._draft = draft
        new = [entry for entry in entries if entry.id is not None and not _is_known(draft, entry.id)]
        stated = {entry.id: entry.sensitivity for entry in reversed(new) if entry.id and entry.sensitivity}
        self.by_id = {entry.id: Sensitivity.INTERNAL for entry in new if entry.id} | stated
        users: defaultdict[str, list[str]] = defaultdict(list)
        for entry in new:
            if entry.id is not None and entry.id not in stated:
                for named in entry.named:
                    users[named].append(entry.id)
        raised = list(users)
        for named in raised:
            level = self._of_named(named)
            for user in users.get(named, ()):
                if level.rank > self.by_id[user].rank:
                    self.by_id[user] = level
                    raised.append(user)

    def _of_named(self, id: str) -> Sensitivity:
        return self.by_id.get(id) or self._draft.visible(id, Claim).sensitivity

    def of(self, entry: ClaimInput) -> Sensitivity:
        return entry.sensitivity or highest(Sensitivity.INTERNAL, *map(self._of_named, entry.named))


def _wording(entry: ClaimInput, layer: Layer) -> dict[str, str | None]:
    return {
        "text": entry.text,
        "type": entry.type or "claim",
        "subject": entry.subject,
        "predicate": entry.predicate,
        "value": entry.value,
        "slot_key": slot_key(layer, entry.subject, entry.predicate, entry.value),
        "speaker": entry.speaker,
        "days": entry.days,
        "regarding": entry.regarding,
        "terms": inner_words(" ".join(filter(None, (entry.text, entry.regarding)))),
    }


def _create(draft: Draft, entry: ClaimInput, sensitivity: Sensitivity, identity: str | None) -> Claim:
    draft.key.require_clearance(sensitivity)
    claim = Claim(
        id=draft.free_id(entry.id, Claim),
        sensitivity=sensitivity,
        identity=identity,
        provisional=not draft.key.has(Role.HARNESS),
    )
    draft.add(claim)
    draft.update(claim, recency=claim.position, **_wording(entry, draft.layer))
    return claim


def _require_same(claim: Claim, entry: ClaimInput) -> None:
    if claim.erased:
        raise Conflict(f"The claim {claim.id!r} was erased and takes nothing more. Use a new id.")
    for name in (*WORDING, "sensitivity"):
        if getattr(entry, name) not in (None, getattr(claim, name)):
            raise Conflict(
                f"The claim {claim.id!r} exists with another {name}, and content is immutable. "
                f"Leave out the {name} to add to that claim, or give the new content a new id."
            )


def _adopt(draft: Draft, claim: Claim, entry: ClaimInput) -> None:
    """Settling support vouches for its own words, never for those that an AGENT put under the id."""
    if claim.erased:
        return
    if entry.text is None:
        raise Conflict(
            f"An AGENT wrote the claim {claim.id!r}, so its first settling support must give the text "
            "that it vouches for. Add the text."
        )
    draft.update(claim, Why("settling support added"), provisional=False, closed=False)
    wording = _wording(entry, claim.layer)
    if all(getattr(claim, name) == wording[name] for name in (*WORDING, "speaker", "days", "regarding")):
        return
    if (claim.slot_key, claim.value) != (wording["slot_key"], wording["value"]):
        slots.leave(draft, claim)
    identity = identity_of(entry, claim.layer)
    draft.update(
        claim,
        former=tuple(getattr(claim, name) or "" for name in WORDING),
        former_subject=claim.subject,
        reworded_seq=draft.seq,
        identity=identity if entry.id is None or claim.identity == identity else None,
        **wording,
    )
    draft.stir([claim.id])
