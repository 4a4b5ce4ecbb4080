"""Turns the statements of a reading into claims and evidence: new claims, or merges with stored ones."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from beliefgraph.base import limits
from beliefgraph.base.english.words import said_in
from beliefgraph.base.vocabulary import SETTLING, Edge, Quality, RecordClass, Security, Stance
from beliefgraph.kernel.commands.axes import set_security
from beliefgraph.kernel.commands.claim_inputs import ClaimInput, EvidenceInput
from beliefgraph.kernel.commands.claims import assert_claims, identity_of
from beliefgraph.kernel.commands.links import Linker, Sighting
from beliefgraph.kernel.commands.premises import Resting, confirm, rest
from beliefgraph.kernel.commands.testimony import Testimony, current_last
from beliefgraph.kernel.draft import GROUNDS, Draft
from beliefgraph.kernel.fingerprints import is_copy
from beliefgraph.kernel.reading import Finding, Reading, Relation, Statement
from beliefgraph.truth.records import WORDING, Claim, Evidence, Observation

_TICK = timedelta(microseconds=1)
_ORIGINALS = 20
# Two tools or people can well say the same few words without one having copied the other.
_SHORTEST_SETTLING_COPY = 20
_SUSPICION = "Its weak source gives instructions to the reader, or vouches for itself."


@dataclass
class _Plan:
    """What one statement becomes: a stored claim, or the new claim with the text of `first`."""

    statement: Statement
    stored: Claim | None
    first: Statement
    merged_by: Finding | None
    observed_at: datetime
    # It only repeats a belief that the observation is based on.
    is_echo: bool = False
    evidence: EvidenceInput | None = None

    @property
    def key(self) -> object:
        return self.stored.id if self.stored else id(self.first)


def assert_statements(draft: Draft, observation: Observation, reading: Reading) -> tuple[str, ...]:
    """The ids of the claims that the statements yield, in order."""
    plans = _Planner(draft, observation, reading).plans
    restated = {plan.stored.id: plan.stored for plan in plans if plan.stored}.values()
    earlier = [piece for piece in draft.support_of(restated) if isinstance(piece, Evidence)]
    group = _group(draft, observation, earlier)
    own = {piece.claim for piece in earlier if piece.source == observation.source and not piece.withdrawn}
    entries, given, adopted = [], set(), set()
    said = [plan for plan in plans if not plan.is_echo]
    for plan in said:
        evidence = plan.evidence = _evidence(draft, observation, plan, group)
        # One artifact counts once, however it repeats itself.
        word = plan.key, evidence.observed_at, evidence.quality
        pieces = () if word in given else (evidence,)
        given.add(word)
        words = _words(plan.first)
        # The very same words join a hidden claim too, which the key can't name.
        if plan.stored is None or not draft.sees(plan.stored):
            entries.append(ClaimInput.parse(**words, sensitivity=observation.sensitivity, evidence=pieces))
            continue
        # Settling support vouches for its own words, which replace an AGENT's.
        adopts = plan.stored.provisional and evidence.quality in SETTLING and plan.key not in adopted
        words = _words(plan.statement) if adopts else {}
        adopted |= {plan.key} if adopts else set()
        entries.append(ClaimInput.parse(id=plan.stored.id, **words, evidence=pieces))
    for plan, claim in zip(said, assert_claims(draft, tuple(entries)), strict=True):
        if plan.stored is None and plan.statement is plan.first:
            _mark(draft, observation, plan.statement, claim)
        plan.stored = claim

    unplaced = {
        (piece.claim, piece.observed_at, piece.quality): piece
        for piece in draft.pointing_at([observation.id], [Edge.EXTRACTED_FROM], Evidence)
    }
    claims = [plan.stored for plan in plans if plan.stored]
    linker = Linker(draft, observation, reading, claims)
    resting = []
    for plan, claim in zip(plans, claims, strict=True):
        statement, evidence = plan.statement, plan.evidence or _evidence(draft, observation, plan, group)
        if piece := unplaced.pop((claim.id, plan.observed_at, evidence.quality), None):
            wording = None if statement.text == piece.excerpt else statement.text
            draft.update(piece, start=statement.start, end=statement.end, wording=wording)
            draft.update(piece, replaces=linker.announced(statement))
            _date(draft, observation, statement, claim, piece)
            resting += [Resting(claim, piece, statement.premises)] if statement.premises else []
            confirm(draft, statement, claim)
        sighting = Sighting(statement, claim, evidence)
        # A source that keeps saying the same words merges nothing, and needs no link to undo that by.
        is_routine = claim.bearing and claim.id in own and statement.text == claim.text and not plan.is_echo
        if plan.merged_by and not statement.predicate and not is_routine:
            linker.record(sighting, claim, plan.merged_by, piece)
        if not plan.is_echo:
            linker.follow(sighting)
    rest(draft, resting, claims)
    return tuple(dict.fromkeys(claim.id for claim in claims if not claim.closed or claim.type != "claim"))


def _words(statement: Statement) -> dict[str, object]:
    return {name: getattr(statement, name) for name in (*WORDING, "speaker", "days", "regarding")}


def _date(
    draft: Draft, observation: Observation, statement: Statement, claim: Claim, piece: Evidence
) -> None:
    """A line gives the day on which its own speaker last said it."""
    is_same_voice = claim.speaker == statement.speaker and not (piece.relayed and not claim.provisional)
    if is_same_voice and (claim.said_at is None or piece.observed_at > claim.said_at):
        draft.update(claim, said_at=piece.observed_at, utc_offset=observation.utc_offset)
        if Quality.HUMAN_ASSERTION in (observation.quality, piece.quality):
            terms = dict.fromkeys([*(claim.terms or "").split(), said_in(piece.observed_at.month)])
            draft.update(claim, by_person=True, terms=" ".join(terms))


class _Planner:
    def __init__(self, draft: Draft, observation: Observation, reading: Reading) -> None:
        self._draft, self._observation, self._reading = draft, observation, reading
        statements = reading.statements
        draft.fetch(f.target for s in statements for f in s.findings if isinstance(f.target, str))
        identities = [identity_of(statement, draft.layer) for statement in statements]
        same = current_last(draft.find(Claim, "identity", identities))
        self._testimony = Testimony(draft, same)
        self._same = {c.identity: c for c in same if self._joins(c)}
        self._new: dict[str, Statement] = {}
        self._said_at: dict[object, datetime] = {}
        self.plans: list[_Plan] = []
        for statement, identity in zip(statements, identities, strict=True):
            self.plans.append(self._plan(statement, identity))

    def _target(self, finding: Finding) -> _Plan | Claim | None:
        if isinstance(finding.target, int):
            return self.plans[finding.target]
        return Linker.judged(self._draft, finding.target, self._reading)

    def _plan(self, statement: Statement, identity: str) -> _Plan:
        observation = self._observation
        first = self._new.get(identity, statement)
        stored = self._same.get(identity)
        exact = Finding("", Relation.RESTATES, "exact") if stored or first is not statement else None
        plan = _Plan(statement, stored, first, exact, observation.observed_at)
        for finding in statement.findings:
            target = self._target(finding)
            claim = target.stored if isinstance(target, _Plan) else target
            repeats = finding.relation in (Relation.RESTATES, Relation.ENTAILED_BY)
            if repeats and claim and claim.id in observation.based_on:
                plan.stored, plan.merged_by = claim, finding
                break
            if finding.relation is Relation.RESTATES and target and (claim is None or self._joins(claim)):
                plan.stored, plan.merged_by = claim, finding
                plan.first = target.first if isinstance(target, _Plan) else statement
        plan.is_echo = plan.stored is not None and plan.stored.id in observation.based_on
        if plan.stored is None:
            self._new.setdefault(identity, plan.first)
        self._date(plan)
        return plan

    def _joins(self, claim: Claim) -> bool:
        """Evidence is written in its claim's layer and takes its sensitivity. New testimony joins nothing."""
        said = self._observation
        return (claim.layer, claim.sensitivity) == (self._draft.layer, said.sensitivity) and not (
            self._testimony.is_new(claim, said.quality, said.observed_at, said.group or said.source)
        )

    def _date(self, plan: _Plan) -> None:
        """Within one artifact the later word wins, so it is dated just after the one that it replaces."""
        plan.observed_at = self._said_at.get(plan.key, plan.observed_at)
        for finding in plan.statement.findings:
            if finding.relation is Relation.UPDATES and (target := self._target(finding)):
                key = target.key if isinstance(target, _Plan) else target.id
                if key in self._said_at and key != plan.key:
                    plan.observed_at = max(plan.observed_at, self._said_at[key] + _TICK)
        self._said_at[plan.key] = plan.observed_at


def _evidence(draft: Draft, observation: Observation, plan: _Plan, group: str | None) -> EvidenceInput:
    statement, source, quality = plan.statement, observation.source, observation.quality
    if rule := statement.premises and statement.premises.rule:
        # A rule's result is the word of whoever gave the rule.
        words = [
            piece
            for piece in draft.pointing_at([rule], [Edge.SUPPORTS], Evidence)
            if piece.quality in SETTLING
        ]
        for piece in words[:1]:
            source, quality, group = piece.source, piece.quality, piece.group
    return EvidenceInput.parse(
        source=source,
        conditional=statement.premises is not None,
        quality=Quality.MODEL_INFERENCE if quality in SETTLING and not statement.quoted else quality,
        excerpt=(observation.text or "")[statement.start : statement.end][: limits.TEXT] or None,
        group=group,
        observed_at=plan.observed_at,
        half_life_seconds=observation.half_life_seconds,
        observation=observation.id,
    )


def _mark(draft: Draft, observation: Observation, statement: Statement, claim: Claim) -> None:
    draft.update(
        claim, influences=observation.based_on, provisional=observation.by_agent, closed=statement.closed
    )
    if statement.suspicious and not (statement.quoted and observation.quality in SETTLING):
        set_security(draft, claim, Security.SUSPICIOUS, RecordClass.WEAK, _SUSPICION)


def _group(draft: Draft, observation: Observation, earlier: Collection[Evidence]) -> str | None:
    """A copy speaks in the group of its original, which stands behind the claims that it repeats."""
    settles = observation.quality in SETTLING
    if observation.group or (settles and len((observation.text or "").split()) < _SHORTEST_SETTLING_COPY):
        return observation.group
    # Within one class only, or an AGENT's copy could join two settling voices into one.
    alike = [piece for piece in earlier if (piece.quality in SETTLING) == settles]
    # A sighting from no text may have overtaken the one that came from the original.
    alike += draft.pointing_at({piece.claim for piece in alike if not piece.observation}, GROUNDS, Evidence)
    latest = {
        piece.source: piece
        for piece in sorted(alike, key=lambda e: e.position)
        if piece.observation
        and piece.stance is Stance.SUPPORTS
        and not piece.withdrawn
        and (piece.quality in SETTLING) == settles
    }
    voices = {piece.observation or "": piece.group for piece in list(latest.values())[:_ORIGINALS]}
    for original in draft.all(voices, Observation):
        if original.fingerprint and is_copy(original.fingerprint, observation.fingerprint or ""):
            draft.update(observation, copy_of=original.id if original.source != observation.source else None)
            return voices[original.id]
    return None
