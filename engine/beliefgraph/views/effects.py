"""What actions did to beliefs."""

from collections.abc import Collection
from dataclasses import dataclass

from beliefgraph.base.vocabulary import Edge, Truth
from beliefgraph.store.commit_revisions import truth_changes
from beliefgraph.truth.records import Claim, Observation
from beliefgraph.views.reader import Reader


@dataclass(frozen=True)
class Effect:
    observation_id: str
    seq: int
    claim: Claim
    before: Truth | None
    after: Truth | None


def effects(reader: Reader, action_ids: Collection[str]) -> dict[str, list[Effect]]:
    """For each action that a standing observation names, the changes of truth that its claims set off."""
    observed = {
        id: [o for o in reader.shown(found) if isinstance(o, Observation) and not o.withdrawn]
        for id, found in reader.snapshot.pointing_at(action_ids, (Edge.EFFECT_OF,)).items()
    }
    seqs = {o.id: o.extracted_seq or o.seq for found in observed.values() for o in found}
    changes = truth_changes(reader.snapshot, seqs.values())
    claims = reader.get((revision.target for found in changes.values() for revision in found), Claim)
    return {
        id: [
            Effect(observation.id, revision.seq, claims[revision.target], revision.before, revision.after)
            for observation in found
            for revision in changes.get(seqs[observation.id], ())
            if revision.target in claims
        ]
        for id, found in observed.items()
        if found
    }
