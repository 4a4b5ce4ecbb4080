"""The planner's view: a few lines of what holds. Filter, deduplicate, rank, then fill the budget."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.identity import normalised
from beliefgraph.base.inputs import Input, Name, Sought, Term
from beliefgraph.base.vocabulary import Tier, Truth
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Decision, Record, amended
from beliefgraph.views import stakes
from beliefgraph.views.bearing import bearing_on
from beliefgraph.views.later_words import with_later_words
from beliefgraph.views.lines import line, with_handle
from beliefgraph.views.moments import Rewound, ValidAt
from beliefgraph.views.reader import Reader, masked
from beliefgraph.views.shadows import shadowed
from beliefgraph.views.tokens import count_tokens

_SHORTEST_LINE, _USUAL_LINE = 5, 10
_WARNINGS = 10
# Warnings after the first may take this much of the budget.
_WARNING_SHARE, _DISPUTE_SHARE = 1 / 3, 1 / 2
_NOT_RECORDED = "warning :: no slice was recorded; these are the beliefs that it relied on"


class SliceRequest(Input):
    query: Annotated[str, StringConstraints(max_length=limits.CONTENT)] | None = None
    speaker: Sought | None = None
    cite: bool = False
    budget: Annotated[int, Field(ge=0)] = 250
    supported_only: bool = False
    subjects: Annotated[tuple[Term, ...], Field(max_length=limits.PAGE)] | None = None
    about: Name | None = None

    @property
    def belief_tiers(self) -> list[Tier]:
        return [Tier.BLOCKER, Tier.SETTLED, *([] if self.supported_only else [Tier.UNVERIFIED])]

    @property
    def claim_tiers(self) -> list[Tier]:
        return [*([] if self.supported_only else [Tier.CONTESTED]), *self.belief_tiers]


@dataclass(frozen=True)
class Slice:
    seq: int
    # The record behind each line.
    records: list[Record]
    text: str
    tokens: int
    omitted: int
    # A belief was left out for lack of room.
    cramped: bool = False

    @property
    def beliefs(self) -> list[Claim]:
        return [record for record in self.records if isinstance(record, Claim) and record.holds]


def cut(reader: Reader, request: SliceRequest) -> Slice:
    if request.budget > limits.SLICE_BUDGET:
        raise LimitExceeded(
            f"A slice's budget is at most {limits.SLICE_BUDGET:,} tokens. Use a list for more."
        )
    if request.about is not None:
        if request.subjects is not None or (request.query or "").strip():
            raise BadInput("A slice takes about, or a query and subjects. Leave out the one or the others.")
        bearing = stakes.bearing_on(reader, request.about, request.claim_tiers)
        return fill(reader, bearing, request, sum(isinstance(r, Claim) and r.holds for r in bearing))
    if request.subjects is not None:
        return _about_subjects(reader, request, request.subjects)
    if isinstance(reader.snapshot, ValidAt):
        raise BadInput("A slice with validAt needs subjects. Name them, or use seq or recordedAt.")

    catalogue = reader.catalogue
    most, depth = request.budget // _SHORTEST_LINE + 1, request.budget // _USUAL_LINE + 1
    if request.query and request.query.strip():
        room = {Tier.HELD: stakes.HELD_ACTIONS, Tier.UNDERMINED: _WARNINGS, Tier.BLOCKER: most}
        urgent = catalogue.shelved(room, sum(room.values()))
        selection = Selection(Claim, {"tier": request.claim_tiers})
        found, rechecks = bearing_on(reader, selection, request.query, request.speaker, depth)
        return fill(reader, [*urgent, *found], request, catalogue.census(request.belief_tiers), rechecks)

    waiting = {Tier.HELD: stakes.HELD_ACTIONS, Tier.WAITING: stakes.WAITING_ACTIONS}
    tiers = dict.fromkeys((Tier.UNDERMINED, Tier.BLOCKER, *request.claim_tiers))
    while True:
        room = {tier: depth if tier in request.belief_tiers else _WARNINGS for tier in tiers}
        candidates = catalogue.shelved(waiting | room, depth)
        result = fill(reader, candidates, request, catalogue.census(request.belief_tiers))
        # Repeats, shadowed values and short or long texts can use up the candidates before the budget.
        full = not request.budget or (result.cramped and result.tokens >= request.budget * 0.75)
        if full or len(candidates) < depth or depth >= max(most, limits.PAGE):
            return result
        depth *= 4


def _about_subjects(reader: Reader, request: SliceRequest, subjects: Sequence[str]) -> Slice:
    about = reader.catalogue.page(
        Selection(Claim, {"subject": subjects}), limits.BATCH_CLAIMS, newest_first=True
    )
    ids = {claim.id for claim in about}
    claims = [claim for claim in reader.get(ids, Claim).values() if claim.tier in request.claim_tiers]
    claims.sort(key=lambda claim: (claim.tier.rank if claim.tier else 0, -claim.recency))
    eligible = sum(claim.holds for claim in claims)
    if request.query and request.query.strip():
        usable = {claim.id: claim for claim in claims}
        selection = Selection(Claim, {"subject": subjects})
        found = bearing_on(reader, selection, request.query, request.speaker, len(about)).claims
        claims = [claim for claim in claims if claim.tier is Tier.BLOCKER]
        claims += (usable[claim.id] for claim in found if claim.id in usable)
    undermined = reader.catalogue.shelved({Tier.UNDERMINED: limits.PAGE}, limits.PAGE)
    warnings = [d for d in undermined if isinstance(d, Decision) and ids.intersection(d.relies_on)]
    return fill(reader, [*warnings, *claims], request, eligible)


def fill(
    reader: Reader,
    ranked: Sequence[Record],
    request: SliceRequest,
    eligible: int,
    rechecks: Mapping[str, str] = {},
) -> Slice:
    """Takes the ranked records in order while they fit. `eligible` beliefs competed for the budget."""
    budget = request.budget
    ranked, needs = with_later_words(reader, ranked)
    if request.supported_only:
        ranked = [r for r in ranked if not isinstance(r, Claim) or r.truth is not Truth.UNVERIFIED]
    ranked, notes = stakes.arrange(reader, ranked, supported_only=request.supported_only)
    claims = [record for record in ranked if isinstance(record, Claim)]
    hidden = shadowed(reader, claims).union(*(hide(reader, claims) for hide in reader.hiding))
    best: dict[object, Record] = {}
    for record in map(masked, ranked):
        if record.id not in hidden:
            same: object = record.id
            if isinstance(record, Claim) and record.holds and not record.erased and record.id not in notes:
                same = saying(record)
            first = best.setdefault(same, record)
            # Of claims that say the same, the most authoritative speaks, in the first one's place.
            if (
                isinstance(first, Claim)
                and isinstance(record, Claim)
                and record.truth.rank < first.truth.rank
            ):
                best[same] = record

    chosen: list[Record] = []
    lines, used, warned, shown = [], -1, 0, 0
    for record in best.values():
        is_warning = not (isinstance(record, Claim) and record.holds)
        room = budget - used - 1
        if is_warning and warned:
            room = min(
                room, int(budget * (_DISPUTE_SHARE if record.id in notes else _WARNING_SHARE)) - warned
            )
        if room < _SHORTEST_LINE - 2 or (
            record.id in needs and needs[record.id] not in (r.id for r in chosen)
        ):
            continue
        text = line(record, notes.get(record.id) or rechecks.get(record.id, ""))
        text = with_handle(text, None if is_warning else shown + 1) if request.cite else text
        # Every word is at least a token, which spares most of the counting once the budget is nearly full.
        if text.count(" ") < room and (cost := count_tokens(text)) <= room:
            chosen.append(record)
            lines.append(text)
            used += cost + 1
            warned += cost if is_warning else 0
            shown += not is_warning
    cramped = shown < sum(isinstance(record, Claim) and record.holds for record in best.values())
    omitted = max(eligible - shown, 0)
    return Slice(reader.snapshot.seq, chosen, "\n".join(lines), max(used, 0), omitted, cramped)


def saying(claim: Claim) -> object:
    """Equal for claims that say the same."""
    return normalised(claim.text or ""), claim.subject, claim.days, claim.regarding


def seen_by(reader: Reader, decisions: Collection[Decision]) -> dict[str, Slice]:
    """Each decision's slice, line for line as it was, less what has been erased or this key may not see."""
    recorded = {decision.id for decision in decisions if decision.slice_given or decision.slice_seq}
    ids = {d.id: d.slice_ids if d.id in recorded else d.relies_on for d in decisions}
    history = reader.snapshot.history({id for named in ids.values() for id in named})
    now = reader.snapshot.get(history, Record)
    slices = {}
    for decision in decisions:
        seq = decision.slice_seq if decision.id in recorded else decision.seq - 1
        then = Rewound(reader.snapshot, history, seq, decision.recorded_at)
        records = reader.shown(
            amended(record, erased=True) if now[record.id].erased else record
            for record in then.get(ids[decision.id], Record).values()
        )
        if decision.id in recorded:
            notes: stakes.Notes = {}
            if decision.slice_given:
                records, notes = stakes.as_arranged(reader.at(seq), records, decision.layer)
            text = "\n".join(line(record, notes.get(record.id, "")) for record in records)
        else:
            records = [record for record in records if isinstance(record, Claim) and record.holds]
            text = "\n".join([_NOT_RECORDED, *map(line, records)])
        # The count of what was left out could tell of claims above this key's clearance.
        omitted = (
            decision.slice_omitted if reader.sight.key.id == decision.actor or reader.sight.sees_all else 0
        )
        slices[decision.id] = Slice(seq, records, text, count_tokens(text), omitted)
    return slices
