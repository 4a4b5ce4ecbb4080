"""Single-valued predicates, and the slots that gather their rival values."""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import is_field, predicate_id
from beliefgraph.base.inputs import Term
from beliefgraph.base.numbers import twin_of
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import ConflictKind, Role, Sensitivity, ValueType, highest
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Claim, Predicate, Slot
from beliefgraph.truth.values import any_differ, value_in, value_of


class DeclarePredicate(Command):
    ROLE = Role.HARNESS
    DEED = "declare a predicate"

    predicate: Term
    single_valued: bool
    latest_wins: bool = False
    value_type: ValueType = ValueType.TEXT
    tolerance: Annotated[float, Field(ge=0, lt=1, allow_inf_nan=False)] | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([predicate_id(self.predicate)])

    def apply(self, draft: Draft) -> Result:
        if self.latest_wins and not self.single_valued:
            raise BadInput("latestWins is about rival values. Set singleValued too, or leave it out.")
        if self.tolerance is not None and not (self.single_valued and self.value_type is ValueType.NUMBER):
            raise BadInput("A tolerance is about rival numbers. Set singleValued and valueType: NUMBER too.")
        tolerance = (self.tolerance or 0.0) if self.value_type is ValueType.NUMBER else None
        rules = {"latest_wins": self.latest_wins, "tolerance": tolerance}
        id = predicate_id(self.predicate)
        predicate = draft.get(id, Predicate) or draft.add(
            Predicate(id=id, name=self.predicate, sensitivity=Sensitivity.PUBLIC), SPACE
        )
        if predicate.single_valued == self.single_valued and rules == _rules_of(predicate):
            return Result(record=id)
        draft.update(predicate, Why("declared"), single_valued=self.single_valued, **rules)
        claims = [claim for claim in draft.find(Claim, "predicate", [self.predicate]) if claim.slot_key]
        if self.single_valued:
            join(draft, claims, cause=id)
            draft.stir([claim.id for claim in claims if claim.holds], id)
            for slot in draft.all(sorted({claim.slot for claim in claims if claim.slot}), Slot):
                if _rules_of(slot) != rules:
                    draft.update(slot, Why("declared", cause=id), heard=None, **rules)
                    draft.stir([slot.id])
        else:
            for slot in draft.all(sorted({claim.slot for claim in claims if claim.slot}), Slot):
                _dissolve(draft, slot, id)
        return Result(record=id)


def _rules_of(record: Predicate | Slot) -> dict[str, object]:
    return {"latest_wins": record.latest_wins, "tolerance": record.tolerance}


def _join_twins(draft: Draft, values: list[Claim]) -> None:
    """Decided as a value comes to its slot, so the rivals that a release stored stay rivals."""
    earlier: set[object] = set()
    for claim in values:
        if claim.slot is None:
            twinned = claim.value not in earlier and (twin_of(claim.value) or claim.value) in earlier
            if twinned != claim.twinned:
                draft.update(claim, twinned=twinned)
        earlier.add(value_of(claim, None))


def join(draft: Draft, claims: Collection[Claim], cause: str | None = None) -> None:
    """Puts claims with a single-valued predicate beside their rivals. One value alone needs no slot."""
    declared = draft.all({predicate_id(claim.predicate or "") for claim in claims}, Predicate)
    single = {predicate.name: predicate for predicate in declared if predicate.single_valued}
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
        predicate = single.get(values[0].predicate or "") or Predicate(id="")
        _join_twins(draft, values)
        given = (value_of(claim, predicate.tolerance) for claim in values)
        if not newcomers or not (existing or any_differ(given, predicate.tolerance)):
            continue
        if existing:
            slot = existing[0]
        else:
            slot = Slot(id=draft.new_id(Slot), kind=ConflictKind.RIVAL_VALUES, sensitivity=Sensitivity.PUBLIC)
            slot.latest_wins, slot.tolerance = predicate.latest_wins, predicate.tolerance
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
        if not any_differ((value_in(slot, m) for m in others if not m.erased), slot.tolerance):
            _dissolve(draft, slot, None)


def _dissolve(draft: Draft, slot: Slot, cause: str | None) -> None:
    for claim in _all_of(draft, slot):
        draft.update(claim, slot=None)
    draft.update(slot, Why("its values are no longer rivals", cause=cause), withdrawn=True)
    draft.stir(slot.members, cause)
