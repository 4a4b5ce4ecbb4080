"""Single-valued predicates, and the slots that gather their rival values."""

from collections import defaultdict
from collections.abc import Collection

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

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([predicate_id(self.predicate)])

    def apply(self, draft: Draft) -> Result:
        id = predicate_id(self.predicate)
        predicate = draft.get(id, Predicate) or draft.add(
            Predicate(id=id, name=self.predicate, sensitivity=Sensitivity.PUBLIC), SPACE
        )
        if predicate.single_valued == self.single_valued:
            return Result(record=id)
        draft.update(predicate, Why("declared"), single_valued=self.single_valued)
        claims = [claim for claim in draft.find(Claim, "predicate", [self.predicate]) if claim.slot_key]
        if self.single_valued:
            join(draft, claims, cause=id)
        else:
            for slot in draft.all(sorted({claim.slot for claim in claims if claim.slot}), Slot):
                _dissolve(draft, slot, id)
        return Result(record=id)


def join(draft: Draft, claims: Collection[Claim], cause: str | None = None) -> None:
    """Puts claims with a single-valued predicate beside their rivals. One value alone needs no slot."""
    declared = draft.all({predicate_id(claim.predicate or "") for claim in claims}, Predicate)
    single = {predicate.name for predicate in declared if predicate.single_valued}
    keys = {c.slot_key for c in claims if c.slot_key and (c.predicate in single or is_field(c.predicate))}
    if not keys:
        return
    by_key: defaultdict[str | None, list[Claim]] = defaultdict(list)
    for claim in sorted(draft.find(Claim, "slot_key", keys), key=lambda claim: claim.position):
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
        draft.stir(members, cause)


def leave(draft: Draft, claim: Claim) -> None:
    for slot in draft.all([claim.slot] if claim.slot else [], Slot):
        draft.stir(slot.members)
        draft.update(claim, slot=None)
        members = tuple(member for member in slot.members if member != claim.id)
        draft.update(slot, Why("a value was reworded", cause=claim.id), members=members, bound=members)
        if len({member.value for member in draft.all(members, Claim) if not member.erased}) < 2:
            _dissolve(draft, slot, None)


def _dissolve(draft: Draft, slot: Slot, cause: str | None) -> None:
    draft.update(slot, Why("its values are no longer rivals", cause=cause), withdrawn=True)
    for claim in draft.all(slot.members, Claim):
        draft.update(claim, slot=None)
    draft.stir(slot.members, cause)
