"""Reads what lies beside and beneath a cone, where a dispute needs it. Most writes need none of it."""

from collections.abc import Collection, Iterable

from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import SETTLING, ConflictKind, Stance
from beliefgraph.kernel.draft import Draft
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Warrant
from beliefgraph.truth.standing import Evaluation


def _derives(record: Record) -> bool:
    return isinstance(record, Warrant) and record.evidence is None and not record.withdrawn


def beneath(draft: Draft, claim_ids: Collection[str]) -> list[Record]:
    """The claims and all that they rest on, with their evidence and warrants."""
    found: dict[str, Record] = {}
    ids, walked = list(claim_ids), False
    while ids:
        # Most claims rest on evidence alone, and need no walk.
        stored = [id for id in ids if id not in draft.created] if walked else []
        claims = draft.all(dict.fromkeys([*ids, *(draft.stored.premises(stored) if stored else ())]), Claim)
        support = draft.support_of(claims)
        found |= {record.id: record for record in (*claims, *support)}
        warrants = (record for record in support if isinstance(record, Warrant) and _derives(record))
        ids = list({id for w in warrants for id in (*w.requires, *w.unless) if id not in found})
        walked = True
    return list(found.values())


def crossings(draft: Draft, layers: Iterable[Layer]) -> list[Conflict]:
    """The open disputes with a wider claim that are in sight of any of `layers`."""
    return draft.crossings({wider for layer in set(layers) for wider in layer.with_wider()} - {SPACE})


def around(draft: Draft, records: dict[str, Record]) -> tuple[list[Record], list[Conflict]]:
    """What judging the cone's disputes takes, and the disputes outside it that bear on its claims."""
    conflicts = [r for r in records.values() if isinstance(r, Conflict) and not r.withdrawn]
    wider = draft.all({id for c in conflicts for id in c.members if id not in records}, Claim)
    found = [*wider, *draft.support_of(wider)]
    warrants = [r for r in (*records.values(), *found) if isinstance(r, Warrant) and _derives(r)]
    if not warrants:
        return found, []

    # A derived winner is answered through its premises.
    opposed = {id for c in conflicts if c.kind is not ConflictKind.OUTDATED for id in c.members}
    opposed.update(
        r.claim for r in records.values() if isinstance(r, Evidence) and r.stance is Stance.CONTRADICTS
    )
    starts = {id for w in warrants if w.claim in opposed and w.quality in SETTLING for id in w.requires}

    # A wider claim's own standing doesn't show what a narrower layer holds against it.
    outside = [c for c in crossings(draft, (w.layer for w in warrants)) if c.id not in records]
    layers = {c.layer for c in (*outside, *conflicts) if c.tier or len(c.bound) < len(c.members)}
    if layers:
        inside = {layer for layer in {w.layer for w in warrants} if layers.intersection(layer.with_wider())}
        starts.update(id for w in warrants if w.layer in inside for id in w.requires)
    return found + beneath(draft, starts), outside


def stir_narrower(draft: Draft, evaluation: Evaluation, conflicts: Iterable[Conflict]) -> bool:
    """Stirs what rests on a wider claim in a layer whose dispute with it changed. Whether any was new."""
    count = len(draft.stirred)
    for conflict in conflicts:
        wider = [id for id in conflict.members if id not in evaluation.standings]
        if wider and (evaluation.differs(conflict) or evaluation.is_raised(conflict)):
            draft.stir(draft.stored.resting_within(wider, conflict.layer))
    return len(draft.stirred) > count
