"""Puts what is at stake into a slice: held actions first, and each side of a dispute beside the other."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from beliefgraph.base.errors import BadInput
from beliefgraph.base.phrases import some_of
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Stance, Tier, Truth
from beliefgraph.kernel.draft import GROUNDS
from beliefgraph.truth.doubt import shows_dispute
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record, amended
from beliefgraph.views import disputes
from beliefgraph.views.lines import one_line
from beliefgraph.views.reader import Reader

# So that nobody can fill a slice by proposing actions, or by contradicting one claim many times.
HELD_ACTIONS, WAITING_ACTIONS = 5, 2
_SIDES = 4
_SOURCES, _SOURCE_CHARACTERS = 3, 60

# For the line of each side, who speaks for it.
Notes = dict[str, str]


def bearing_on(reader: Reader, id: str, tiers: Collection[Tier]) -> list[Record]:
    """What a slice about one claim, decision or action draws on, nearest first."""
    record = reader.require(id, Record)
    if not isinstance(record, Claim | Decision | Action):
        raise BadInput(f"{id!r} is not a claim, a decision or an action, so no slice is about it.")
    acts = [record, *(reader.get([record.decision], Decision).values() if isinstance(record, Action) else ())]
    claims = list(reader.get(disputes.walk(reader, record), Claim).values())
    claims += reader.get((claim.superseded_by for claim in claims if claim.superseded_by), Claim).values()
    sides = [
        side for found in disputes.open_under(reader, [record])[record.id] for side in found.conflict.at_issue
    ]
    ranked = (*reader.get(sides, Claim).values(), *claims)
    return [
        *(act for act in acts if isinstance(act, Decision | Action) and act.tier),
        *{claim.id: claim for claim in ranked if claim.tier in tiers}.values(),
    ]


def arrange(reader: Reader, ranked: Sequence[Record], *, supported_only: bool) -> tuple[list[Record], Notes]:
    """`ranked`, with each dispute in the place of the first action or claim that it touches."""
    layers = reader.sight.layers or ()
    touching = _touching(reader, ranked, layers)
    actions = [record for record in ranked if isinstance(record, Action) and record.tier is Tier.HELD]
    for id, under in disputes.open_under(reader, actions).items() if actions else ():
        touching[id] = [dispute.conflict for dispute in under]
    if not touching:
        return _marked(reader, ranked, layers), {}

    sides = disputes.sides_of(reader, {c.id: c for found in touching.values() for c in found}.values())
    placed: dict[str, Record] = {}
    for record in ranked:
        if not isinstance(record, Claim):
            placed[record.id] = record
        for conflict in touching.get(record.id, ()):
            for side in sides[conflict.id][:_SIDES]:
                claim = side.claim
                if claim.tier is None or (supported_only and claim.truth is not Truth.SUPPORTED):
                    continue
                if side.stance is Stance.SUPPORTS:
                    placed.setdefault(claim.id, claim)
                elif claim.holds:
                    placed.setdefault(conflict.id, conflict)
        placed.setdefault(record.id, record)
    return _marked(reader, list(placed.values()), layers), _notes(sides)


def as_arranged(reader: Reader, records: Sequence[Record], layer: Layer) -> tuple[list[Record], Notes]:
    """The marks and notes that the lines of `records` had for a reader in `layer`."""
    layers = layer.with_wider()
    conflicts = {c.id: c for found in _touching(reader, records, layers).values() for c in found}
    conflicts |= {record.id: record for record in records if isinstance(record, Conflict)}
    return _marked(reader, records, layers), _notes(disputes.sides_of(reader, conflicts.values()))


def _touching(
    reader: Reader, records: Sequence[Record], layers: Collection[Layer]
) -> dict[str, list[Conflict]]:
    """The open disputes that each claim is a side of."""
    claims = {record.id: record for record in records if isinstance(record, Claim)}
    found = disputes.crossings(reader, layers)
    own = reader.snapshot.pointing_at([id for id, claim in claims.items() if shows_dispute(claim)], GROUNDS)
    for id, grounds in own.items():
        found += (r for r in grounds if isinstance(r, Conflict) and r.open and r.layer == claims[id].layer)
    touching: defaultdict[str, list[Conflict]] = defaultdict(list)
    for conflict in sorted({c.id: c for c in found}.values(), key=lambda conflict: conflict.position):
        for side in claims.keys() & conflict.at_issue:
            touching[side].append(conflict)
    return touching


def _marked(reader: Reader, records: Sequence[Record], layers: Collection[Layer]) -> list[Record]:
    doubted = disputes.doubted_from_below(reader, (r for r in records if isinstance(r, Claim)), layers)
    return [amended(record, disputed=True) if record.id in doubted else record for record in records]


def sources_of(side: disputes.Side) -> str:
    return some_of([one_line(source, _SOURCE_CHARACTERS) for source in side.sources], _SOURCES)


def _notes(sides: dict[str, list[disputes.Side]]) -> Notes:
    notes: Notes = {}
    for side in (side for found in sides.values() for side in found if side.stance is Stance.SUPPORTS):
        claim = side.claim
        # A line of observed words already names their speaker.
        is_named = claim.holds and claim.speaker is not None and len(side.sources) == 1
        notes[claim.id] = "" if is_named else f"per {sources_of(side)}" if side.sources else "derived"
    for id, found in sides.items():
        for side in (side for side in found if side.stance is Stance.CONTRADICTS):
            if side.claim.holds:
                notes[id] = f"denied by {sources_of(side)}: {one_line(side.claim.text or '', 160)}"
            else:
                notes[side.claim.id] += f"; denied by {sources_of(side)}"
    return notes
