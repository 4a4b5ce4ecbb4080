"""Single-valued predicates, and the slots that gather their rival values."""

from collections import defaultdict
from collections.abc import Collection

from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import is_field, predicate_id
from beliefgraph.base.inputs import Term
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import ConflictKind, Role, Sensitivity, highest
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim, Predicate, Slot


class DeclarePredicate(Command):
    ROLE = Role.HARNESS
    DEED = "declare a predicate"

    predicate: Term
    single_valued: bool
    latest_wins: bool = False

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([predicate_id(self.predicate)])

    def apply(self, draft: Draft) -> Result:
        if self.latest_wins and not self.single_valued:
            raise BadInput("latestWins is about rival values. Set singleValued too, or leave it out.")
        id = predicate_id(self.predicate)
        predicate = draft.get(id, Predicate) or draft.add(
            Predicate(id=id, name=self.predicate, sensitivity=Sensitivity.PUBLIC), SPACE
        )
        if (predicate.single_valued, predicate.latest_wins) == (self.single_valued, self.latest_wins):
            return Result(record=id)
        draft.update(
            predicate, Why("declared"), single_valued=self.single_valued, latest_wins=self.latest_wins
        )
        claims = [claim for claim in draft.find(Claim, "predicate", [self.predicate]) if claim.slot_key]
        if self.single_valued:
            join(draft, claims, cause=id)
            draft.stir([claim.id for claim in claims if claim.holds], id)
            for slot in draft.all(sorted({claim.slot for claim in claims if claim.slot}), Slot):
                if slot.latest_wins != self.latest_wins:
                    draft.update(slot, Why("declared", cause=id), latest_wins=self.latest_wins, heard=None)
                    draft.stir([slot.id])
        else:
            for slot in draft.all(sorted({claim.slot for claim in claims if claim.slot}), Slot):
                _dissolve(draft, slot, id)
        return Result(record=id)


def join(draft: Draft, claims: Collection[Claim], cause: str | None = None) -> None:
    """Puts claims with a single-valued predicate beside their rivals. One value alone needs no slot."""
    declared = draft.all({predicate_id(claim.predicate or "") for claim in claims}, Predicate)
    single = {predicate.name: predicate.latest_wins for predicate in declared if predicate.single_valued}
    keys = {c.slot_key for c in claims if c.slot_key and (c.predicate in single or is_field(c.predicate))}
    if not keys:
        return
    by_key: defaultdict[str | None, list[Claim]] = defaultdict(list)
    draft.take(draft.stored.rivals(keys))
    known = [r for r in draft.records.values() if isinstance(r, Claim) and r.slot_key in keys]
    for claim in sorted(known, key=lambda claim: claim.position):
        by_key[claim.slot_key].append(claim)
    draft.fetch(claim.slot for values in by_key.values() for claim in values if claim.slot)

    for values in by_key.values():
        newcomers = [claim for claim in values if claim.slot is None]
        existing = draft.all({claim.slot for claim in values if claim.slot}, Slot)
        if not newcomers or (not existing and len({claim.value for claim in values}) < 2):
            continue
        if existing:
            slot = existing[0]
        else:
            slot = Slot(id=draft.new_id(Slot), kind=ConflictKind.RIVAL_VALUES, sensitivity=Sensitivity.PUBLIC)
            slot.latest_wins = single.get(values[0].predicate or "", False)
            draft.add(slot, values[0].layer)
        members = (*slot.members, *(claim.id for claim in newcomers))
        draft.update(
            slot,
            Why("a value was added", cause=cause or newcomers[-1].id),
            members=members,
            bound=members,
            sensitivity=highest(slot.sensitivity, *(claim.sensitivity for claim in values)),
            access=highest(slot.access, *(claim.access for claim in values)),
        )
        for claim in newcomers:
            draft.update(claim, slot=slot.id)
        # The slot's cone has its other members.
        draft.stir([slot.id, *(claim.id for claim in newcomers)], cause)


def _all_of(draft: Draft, slot: Slot) -> list[Claim]:
    """Brings its retired values back, and gives them with the rest."""
    members = sorted(draft.find(Claim, "slot", [slot.id]), key=lambda claim: claim.position)
    for claim in members:
        if claim.retired:
            draft.update(claim, retired=False)
    ids = tuple(claim.id for claim in members)
    draft.update(slot, members=ids, bound=ids, retired=0, heard=None)
    return members


def leave(draft: Draft, claim: Claim) -> None:
    for slot in draft.all([claim.slot] if claim.slot else [], Slot):
        others = [member for member in _all_of(draft, slot) if member is not claim]
        draft.stir(slot.members)
        draft.update(claim, slot=None)
        members = tuple(member.id for member in others)
        draft.update(slot, Why("a value was reworded", cause=claim.id), members=members, bound=members)
        if len({member.value for member in others if not member.erased}) < 2:
            _dissolve(draft, slot, None)


def _dissolve(draft: Draft, slot: Slot, cause: str | None) -> None:
    for claim in _all_of(draft, slot):
        draft.update(claim, slot=None)
    draft.update(slot, Why("its values are no longer rivals", cause=cause), withdrawn=True)
    draft.stir(slot.members, cause)
