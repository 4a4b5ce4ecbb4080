"""A narrower layer's value hides a wider one's from its own slices, and changes no standing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from beliefgraph.base.identity import predicate_id, slot_key
from beliefgraph.base.vocabulary import ConflictKind, Edge, RecordClass, Truth
from beliefgraph.truth.records import Claim, Conflict, Predicate
from beliefgraph.views.disputes import crossings
from beliefgraph.views.reader import Reader


def shadowed(reader: Reader, claims: Sequence[Claim]) -> set[str]:
    """Those of `claims` that a narrower value hides. A weak one never hides a settled one."""
    disputed = {side for c in crossings(reader, reader.sight.layers or ()) for side in c.at_issue}
    return {
        wider.id
        for wider, settled in (*_declared(reader, claims), *_inferred(reader, claims))
        if (settled or wider.truth is not Truth.SUPPORTED) and wider.id not in disputed
    }


def _declared(reader: Reader, claims: Sequence[Claim]) -> Iterator[tuple[Claim, bool]]:
    """Each claim whose slot has a value in a narrower layer, and whether that value is settled."""
    wider: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        for layer in reader.sight.layers or ():
            if claim.slot_key and layer != claim.layer and layer.sees(claim.layer):
                wider[slot_key(layer, claim.subject, claim.predicate, claim.value) or ""].append(claim)
    found = reader.snapshot.find(Claim, "slot_key", wider)
    values = [v for v in reader.get((c.id for c in found), Claim).values() if v.holds and v.tier]
    declared = reader.snapshot.get({predicate_id(value.predicate or "") for value in values}, Predicate)
    single = {predicate.name for predicate in declared.values() if predicate.single_valued}
    for value in values:
        if value.predicate in single:
            yield from ((c, value.truth is Truth.SUPPORTED) for c in wider.get(value.slot_key or "", ()))


def _inferred(reader: Reader, claims: Sequence[Claim]) -> Iterator[tuple[Claim, bool]]:
    """The same for updates that intake found, where the new value is among `claims`."""
    by_id, layers = {claim.id: claim for claim in claims}, {claim.layer for claim in claims}
    narrower = [c.id for c in claims if c.holds and any(c.layer.sees(wider) for wider in layers - {c.layer})]
    for id, found in reader.snapshot.pointing_at(narrower, (Edge.INVOLVES,)).items():
        for slot in reader.shown(found):
            # Where they are in dispute, both are shown.
            if not isinstance(slot, Conflict) or slot.tier or slot.withdrawn or slot.advisory:
                continue
            if slot.kind is ConflictKind.RIVAL_VALUES and id in slot.bound:
                settled = by_id[id].truth is Truth.SUPPORTED and slot.record_class is RecordClass.SETTLING
                yield from ((by_id[m], settled) for m in slot.members if m in by_id and m not in slot.bound)
