"""Why a claim holds or, down to the root cause, why it doesn't."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from enum import auto

from beliefgraph.base.phrases import some_of
from beliefgraph.base.vocabulary import HOLDING, ConflictKind, Freshness, Quality, Stance, Truth, Word
from beliefgraph.truth.logic import FALSE, TRUE, UNDEFINED
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Revision, Warrant
from beliefgraph.truth.values import are_rivals
from beliefgraph.truth.votes import H, S, decay
from beliefgraph.views.grounds import Validity, upstream
from beliefgraph.views.lines import one_line
from beliefgraph.views.reader import Reader, masked

MOST_STEPS = 200
_STEPS_IN_TEXT = 30
_NAMED = 5
_DEEPEST_INDENT = 8


class Because(Word):
    """One kind of reason for a claim's standing. More may be added."""

    EVIDENCE = auto()
    DERIVED = auto()
    RETRACTED = auto()
    SUPERSEDED = auto()
    OUTVOTED = auto()
    TIED = auto()
    CONFLICT = auto()
    PREMISE_FAILS = auto()
    EXCEPTION_HOLDS = auto()
    EXPIRED = auto()
    OVERTAKEN = auto()
    WITHDRAWN = auto()
    QUARANTINED = auto()
    ERASED = auto()
    NO_SUPPORT = auto()


@dataclass(frozen=True)
class Reason:
    kind: Because
    text: str
    beliefs: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    warrant: str | None = None

    @property
    def leads_on(self) -> bool:
        return self.kind in (Because.DERIVED, Because.PREMISE_FAILS) and bool(self.beliefs)


@dataclass(frozen=True)
class Step:
    claim: Claim
    depth: int
    reasons: list[Reason]

    @property
    def heading(self) -> str:
        return f"{describe(self.claim)} is {self.claim.truth}"

    def __str__(self) -> str:
        return f"{self.heading}: {'; '.join(reason.text for reason in self.reasons)}"


@dataclass
class Explanation:
    claim: Claim
    # Depth first, each claim once.
    steps: list[Step] = field(default_factory=list)
    # The evidence-backed premises of a claim that holds, or where the failure of one that doesn't begins.
    roots: list[Step] = field(default_factory=list)
    truncated: bool = False

    @property
    def text(self) -> str:
        lines = [f"{'  ' * min(step.depth, _DEEPEST_INDENT)}{step}." for step in self.steps[:_STEPS_IN_TEXT]]
        if self.truncated or len(self.steps) > _STEPS_IN_TEXT:
            lines.append("…")
        if not self.claim.holds and len(self.steps) > 1:
            lines += (f"Root cause: {root}." for root in self.roots[:_NAMED])
        return "\n".join(lines)


def describe(claim: Claim) -> str:
    return f'{claim.id} ("{one_line(claim.text or "", 200)}")'


def _listed(names: Collection[str]) -> str:
    return some_of(list(dict.fromkeys(names)), _NAMED)


def _voices(evidence: Collection[Evidence]) -> str:
    return _listed([f"{one_line(piece.source, 120)} ({piece.quality})" for piece in evidence])


def _about(kind: Because, text: str, evidence: Collection[Evidence]) -> Reason:
    return Reason(kind, text, evidence=tuple(piece.id for piece in evidence))


class Explainer:
    """Loads once for any number of claims."""

    def __init__(self, reader: Reader, claim_ids: Collection[str]) -> None:
        self._reader = reader
        self._records = upstream(reader.snapshot, claim_ids, rivals=False, overtaken=False)
        conflicts = [record for record in self._records.values() if isinstance(record, Conflict)]
        self._records |= reader.snapshot.get((m for conflict in conflicts for m in conflict.members), Claim)
        self._judge = Validity.over(self._records.values(), reader.snapshot)
        self._network = self._judge.program.network
        claims = self._network.claims.values()
        self._history = reader.snapshot.history([claim.id for claim in claims if claim.retraction])

    def explain(self, claim: Claim) -> Explanation:
        explanation = Explanation(claim)
        pending, seen = [(claim.id, 0)], set[str]()
        while pending:
            id, depth = pending.pop()
            if id in seen:
                continue
            seen.add(id)
            step = Step(masked(self._network.claims[id]), depth, self.reasons(id))
            explanation.truncated |= len(explanation.steps) >= MOST_STEPS
            if not explanation.truncated:
                explanation.steps.append(step)
            if not all(reason.leads_on for reason in step.reasons) and len(explanation.roots) < MOST_STEPS:
                explanation.roots.append(step)
            further = [id for reason in step.reasons if reason.leads_on for id in reason.beliefs]
            pending += ((id, depth + 1) for id in reversed(further))
        if not explanation.roots:
            circle = Reason(Because.NO_SUPPORT, "its support runs in a circle, with no evidence behind it")
            explanation.roots.append(Step(step.claim, step.depth, [circle]))
        return explanation

    def _naming(self, kind: Because, wording: str, ids: Collection[str], *, in_full: bool = False) -> Reason:
        """Claims that the key may not see are left unnamed."""
        claims = self._reader.shown(self._network.claims[id] for id in ids if id in self._network.claims)
        names = _listed([describe(claim) if in_full else claim.id for claim in claims]) or "another claim"
        return Reason(kind, wording.format(names), tuple(claim.id for claim in claims))

    def reasons(self, claim_id: str) -> list[Reason]:
        claim = self._network.claims[claim_id]
        if claim.holds:
            return list(self._support(claim))
        if claim.truth is Truth.RETRACTED:
            return [Reason(Because.RETRACTED, f"it was retracted{self._retraction_note(claim)}")]
        if claim.left_out:
            kind = Because.ERASED if claim.erased else Because.QUARANTINED
            return [Reason(kind, "it was erased" if claim.erased else f"it is marked {claim.security}")]
        if claim.superseded_by:
            wording = "a later value replaced it: {}"
            return [self._naming(Because.SUPERSEDED, wording, [claim.superseded_by], in_full=True)]
        reasons = list(self._opposition(claim)) if claim.truth is not Truth.UNSUPPORTED else []
        if claim.truth is not Truth.CONTRADICTED:
            reasons += self._failed_warrants(claim)
        if claim.truth is Truth.UNSUPPORTED:
            reasons += self._lost_support(claim)
        return reasons or [Reason(Because.NO_SUPPORT, "no evidence or warrant that counts supports it")]

    def _retraction_note(self, claim: Claim) -> str:
        first: Revision | None = None
        for revision in reversed(self._history.get(claim.id, [])):
            if revision.state["retraction"] is not claim.retraction:
                break
            first = revision
        return f" ({one_line(first.note, 300)})" if first and first.note and masked(claim) is claim else ""

    def _support(self, claim: Claim) -> Iterator[Reason]:
        level = S if claim.truth is Truth.SUPPORTED else H
        votes = self._judge.program.tally(claim.id).votes
        if supporting := votes[level].supporting:
            against = f", against {_voices(votes[H].opposing)}" if votes[H].opposing else ""
            text = f"it has evidence from {_voices(supporting)}{against}"
            yield _about(Because.EVIDENCE, text, [*supporting, *votes[H].opposing])
        for warrant in self._network.warrants.get(claim.id, ()):
            if self._judge.valid(warrant, level) and (claim.outdated or not warrant.last_resort):
                reason = self._naming(Because.DERIVED, "it follows from {}", warrant.requires)
                unless = self._naming(Because.DERIVED, "unless {}, which doesn't hold", warrant.unless).text
                parts = [
                    reason.text if warrant.requires else "it holds",
                    *([unless] if warrant.unless else []),
                ]
                how = ", ".join(filter(None, (warrant.quality, warrant.method)))
                if warrant.last_resort:
                    parts.append("though it may be outdated if a premise that was unsure has fallen")
                yield Reason(Because.DERIVED, f"{', '.join(parts)} ({how})", reason.beliefs, (), warrant.id)
        if claim.outdated_by:
            wording = "it may be outdated, by {}"
            yield self._naming(Because.SUPERSEDED, wording, [claim.outdated_by], in_full=True)

    def _opposition(self, claim: Claim) -> Iterator[Reason]:
        settled, held = self._judge.program.tally(claim.id).votes
        vote = settled if settled.supporting or settled.opposing else held
        if vote.lost != FALSE:
            kind, verb = (Because.OUTVOTED, "outvoted") if vote.lost == TRUE else (Because.TIED, "tied")
            sides = f"against it: {_voices(vote.opposing)}; for it: {_voices(vote.supporting) or 'nobody'}"
            yield _about(kind, f"it is {verb} ({sides})", [*vote.opposing, *vote.supporting])
        for conflict in self._network.binding.get(claim.id, ()):
            others = [
                other for other in self._network.members(conflict) if are_rivals(conflict, claim, other)
            ]
            standing = [other.id for other in others if other.truth in (*HOLDING, Truth.CONTESTED)]
            if conflict.kind is ConflictKind.RIVAL_VALUES and standing:
                yield self._naming(Because.CONFLICT, "it has a rival value: {}", standing, in_full=True)
            elif standing and (conflict.at_most_one or len(standing) == len(others)):
                yield self._naming(Because.CONFLICT, "it can't hold together with {}", standing, in_full=True)

    def _failed_warrants(self, claim: Claim) -> Iterator[Reason]:
        program, undecided = self._judge.program, claim.truth is Truth.CONTESTED
        for warrant in self._network.warrants.get(claim.id, ()):
            if undecided and program.validity(warrant, H) != UNDEFINED:
                continue
            fallen, standing = (UNDEFINED, UNDEFINED) if undecided else (FALSE, TRUE)
            if premises := [id for id in warrant.requires if program.ok(id)[H] == fallen]:
                wording = (
                    "it needs {}, which is undecided" if undecided else "it needs {}, which doesn't hold"
                )
                how = f" ({warrant.method})" if warrant.method else ""
                yield replace(
                    self._naming(Because.PREMISE_FAILS, wording + how, premises), warrant=warrant.id
                )
            if exceptions := [id for id in warrant.unless if program.ok(id)[H] == standing]:
                wording = f"it holds only unless {{}}, which {'is undecided' if undecided else 'holds'}"
                reason = self._naming(Because.EXCEPTION_HOLDS, wording, exceptions, in_full=True)
                yield replace(reason, warrant=warrant.id)

    def _lost_support(self, claim: Claim) -> Iterator[Reason]:
        grounds: list[Record] = self._reader.snapshot.grounds([claim.id])[claim.id]
        lost: dict[tuple[Because, str], list[Evidence]] = {}
        for piece in grounds:
            # Words that rest on premises have lost nothing themselves.
            if (
                isinstance(piece, Evidence)
                and piece.stance is Stance.SUPPORTS
                and piece.id not in self._judge.counting
            ):
                lost.setdefault(self._fate(piece), []).append(piece)
        for (kind, fate), pieces in lost.items():
            yield _about(kind, f"its evidence from {_voices(pieces)} {fate}", pieces)
        if any(isinstance(r, Warrant) and r.evidence is None and r.withdrawn for r in grounds):
            yield Reason(Because.WITHDRAWN, "a warrant for it was withdrawn")

    def _fate(self, piece: Evidence) -> tuple[Because, str]:
        source = self._network.sources.get(piece.source_id)
        if piece.erased:
            return Because.ERASED, "was erased"
        if piece.withdrawn:
            return Because.WITHDRAWN, "was withdrawn"
        if source is not None and source.quarantined:
            return Because.QUARANTINED, "is in quarantine with its source"
        originals = (self._network.sources.get(id) for id in piece.copied_from)
        if any(original and original.quarantined for original in originals):
            return Because.QUARANTINED, "is in quarantine with the source that it copies"
        if piece.valid_from and self._reader.snapshot.time < piece.valid_from:
            return Because.NO_SUPPORT, f"is valid only from {piece.valid_from.isoformat()}"
        if piece.valid_until and piece.valid_until <= self._reader.snapshot.time:
            return Because.EXPIRED, f"was valid only until {piece.valid_until.isoformat()}"
        if piece.quality is Quality.SYNTHETIC:
            return Because.NO_SUPPORT, "counts for nothing"
        if decay(piece, self._reader.snapshot.time)[0] is Freshness.EXPIRED:
            return Because.EXPIRED, "has expired"
        return Because.OVERTAKEN, "was overtaken by a later word from the same group"
