"""Conflicts that the engine adds so that a dispute has a record. They are advisory, and change no truth."""

import re
from collections import defaultdict
from collections.abc import Iterator

from beliefgraph.base.identity import is_field, normalised, predicate_id
from beliefgraph.base.numbers import twin_of
from beliefgraph.base.vocabulary import ConflictKind, Edge, Quality, Stance, Truth, highest
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.kernel.links import Link
from beliefgraph.truth.disputes import is_reply, person_and_tool
from beliefgraph.truth.records import Claim, Conflict, Evidence, Predicate, Slot
from beliefgraph.truth.standing import Evaluation
from beliefgraph.truth.values import differ, value_of


def add_missing(draft: Draft, evaluation: Evaluation) -> bool:
    """Whether there were any, which then have to be judged."""
    pairs = [*_across_layers(draft, evaluation), *_handed_on(draft, evaluation)]
    draft.pointing_at([claim.id for pair in pairs for claim in pair], [Edge.INVOLVES], Conflict)
    return sum(_add(draft, *pair) for pair in pairs) > 0


def _add(draft: Draft, one: Claim, other: Claim) -> bool:
    if not one.layer.sees(other.layer):
        one, other = other, one
    known = draft.pointing_at([one.id], [Edge.INVOLVES], Conflict)
    if not one.layer.sees(other.layer) or any(
        other.id in c.members and c.kind is ConflictKind.RIVAL_VALUES and (c.dismissed or not c.withdrawn)
        for c in known
    ):
        return False
    conflict = Conflict(
        id=draft.new_id(Conflict),
        kind=ConflictKind.RIVAL_VALUES,
        advisory=True,
        members=(other.id, one.id),
        bound=tuple(claim.id for claim in (other, one) if claim.layer == one.layer),
        sensitivity=highest(one.sensitivity, other.sensitivity),
        access=highest(one.access, other.access),
    )
    draft.add(conflict, one.layer)
    draft.stir(conflict.bound, conflict.id)
    return True


def _across_layers(draft: Draft, evaluation: Evaluation) -> Iterator[tuple[Claim, Claim]]:
    """A narrower value hides a wider one, unless one is a person's and the other a tool's."""
    network = evaluation.program.network
    fresh = [
        claim
        for id, standing in evaluation.standings.items()
        if (claim := network.claims[id]).slot_key
        and not is_field(claim.predicate)
        and (id in draft.whys or id in draft.stirred or standing.holds != claim.holds)
    ]
    declared = draft.all({predicate_id(claim.predicate or "") for claim in fresh}, Predicate)
    single = {predicate.name: predicate for predicate in declared if predicate.single_valued}
    values = []
    for claim in fresh:
        if predicate := single.get(claim.predicate or ""):
            words = network.evidence.get(claim.id, ())
            if not predicate.spoken and any(word.quality is Quality.HUMAN_ASSERTION for word in words):
                draft.update(predicate, spoken=True)
            values += [claim] if evaluation.standings[claim.id].holds else []
    values = [claim for claim in values if single[claim.predicate or ""].spoken]
    if not values:
        return
    others = draft.take(draft.stored.held_elsewhere(values))
    said: defaultdict[str, list[Evidence]] = defaultdict(list)
    for record in draft.support_of([*values, *others]) if others else ():
        if isinstance(record, Evidence) and record.stance is Stance.SUPPORTS and not record.withdrawn:
            said[record.claim].append(record)
    by_attribute: defaultdict[object, list[Claim]] = defaultdict(list)
    for other in others:
        by_attribute[other.subject, other.predicate].append(other)
    for claim in values:
        for other in by_attribute[claim.subject, claim.predicate]:
            tolerance = single[claim.predicate or ""].tolerance
            differs = differ(value_of(claim, tolerance), value_of(other, tolerance), tolerance)
            differs &= other.layer != claim.layer and other.value not in (claim.value, twin_of(claim.value))
            if differs and any(person_and_tool(a, b) for a in said[claim.id] for b in said[other.id]):
                yield claim, other


def _handed_on(draft: Draft, evaluation: Evaluation) -> Iterator[tuple[Claim, Claim]]:
    """When a side of an open pair is replaced out of the other's sight, its heir takes on the dispute."""
    network, standings = evaluation.program.network, evaluation.standings
    for conflict in network.conflicts.values():
        if not conflict.open or conflict.kind is not ConflictKind.RIVAL_VALUES or isinstance(conflict, Slot):
            continue
        members = network.members(conflict)
        for fallen, other in (members, members[::-1]) if len(members) == 2 else ():
            unseen = not other.holds or not draft.layer.sees(other.layer)
            if not (fallen.holds and unseen and fallen.id in standings):
                continue
            heir, passed = fallen.id, set()
            while heir not in passed and heir in standings and (later := standings[heir].superseded_by):
                passed.add(heir)
                heir = later
            if heir not in conflict.members and heir in standings and standings[heir].holds:
                is_said = not all(map(is_reply, network.evidence.get(heir, ())))
                if is_said and not _agree(draft, network.claims[heir], other):
                    yield network.claims[heir], other


def _agree(draft: Draft, heir: Claim, other: Claim) -> bool:
    if heir.slot_key and other.slot_key:
        return heir.value == other.value
    words = normalised(other.text or "")
    if heir.value and re.search(rf"(?<!\w){re.escape(normalised(heir.value))}(?!\w)", words):
        return True
    # Where intake has judged the two, its word stands.
    links = (record for record in draft.created.values() if isinstance(record, Link))
    return words == normalised(heir.text or "") or any(
        {link.origin, link.target} == {heir.id, other.id} for link in links
    )


def drop_spent(draft: Draft, conflicts: list[Conflict]) -> None:
    """A feed would otherwise leave one behind for each of its values."""
    for conflict in conflicts:
        if conflict.advisory and not (conflict.withdrawn or conflict.open or conflict.ruled_by):
            members = draft.all(conflict.members, Claim)
            if any(member.slot and member.truth is Truth.SUPERSEDED for member in members):
                draft.update(conflict, Why("a value was replaced"), withdrawn=True)
