"""Gives effect to `replaces` on a caller's evidence. Intake records the conflicts of its own."""

from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import ConflictKind, Edge, Quality, RecordClass, Stance, highest
from beliefgraph.kernel.draft import SUPPORT, Draft, Why
from beliefgraph.truth.disputes import settles
from beliefgraph.truth.network import in_force
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Warrant


def review(draft: Draft) -> None:
    changed = (*draft.created.values(), *(draft.records[id] for id in draft.originals))
    words = [r for r in changed if isinstance(r, Evidence) and r.replaces and r.observation is None]
    draft.fetch(id for word in words for id in (word.claim, *word.replaces))
    for word in words:
        (claim,) = draft.all([word.claim], Claim)
        for id in dict.fromkeys(word.replaces):
            if word.id in draft.created:
                _announce(draft, word, claim, draft.visible(id, Claim))
            elif not in_force(word):
                _take_back(draft, word, id)


def _pairs(draft: Draft, word: Evidence, old: str) -> list[Conflict]:
    return [
        conflict
        for conflict in draft.pointing_at([word.claim], [Edge.INVOLVES], Conflict)
        if (conflict.members, conflict.source_id, conflict.actor)
        == ((old, word.claim), word.source_id, word.actor)
        and conflict.observation is None
        and not conflict.withdrawn
    ]


def _announce(draft: Draft, word: Evidence, claim: Claim, old: Claim) -> None:
    if word.stance is not Stance.SUPPORTS:
        raise BadInput("Only supporting evidence replaces a claim. Leave out replaces, or the stance.")
    if old is claim:
        raise BadInput(f"The claim {claim.id!r} can't replace itself. Name the claim with the earlier value.")
    record_class = RecordClass.SETTLING if settles(word) else RecordClass.WEAK
    if word.quality is Quality.SYNTHETIC or (claim.slot and claim.slot == old.slot):
        return
    if any(conflict.record_class is record_class for conflict in _pairs(draft, word, old.id)):
        return
    conflict = Conflict(
        id=draft.new_id(Conflict),
        # An AGENT can only challenge what is not entirely its own.
        kind=ConflictKind.RECORDED if word.relayed and not _is_own(draft, old) else ConflictKind.RIVAL_VALUES,
        record_class=record_class,
        members=(old.id, claim.id),
        bound=tuple(member.id for member in (old, claim) if member.layer == claim.layer),
        source_id=word.source_id,
        author=word.author if word.relayed else None,
        sensitivity=highest(old.sensitivity, claim.sensitivity),
        access=highest(old.access, claim.access),
    )
    draft.add(conflict, claim.layer)
    draft.stir(conflict.bound, conflict.id)


def _is_own(draft: Draft, claim: Claim) -> bool:
    support = draft.pointing_at([claim.id], SUPPORT, Record)
    records = (claim, *(r for r in support if isinstance(r, Evidence | Warrant) and not r.withdrawn))
    return all(record.actor == draft.key.id for record in records)


def _take_back(draft: Draft, word: Evidence, old: str) -> None:
    others = draft.pointing_at([word.claim], SUPPORT, Evidence)
    if not any(
        in_force(other) and old in other.replaces and other.source_id == word.source_id for other in others
    ):
        for conflict in _pairs(draft, word, old):
            draft.update(conflict, Why("withdrawn", cause=word.id), withdrawn=True)
            draft.stir(conflict.bound, conflict.id)
