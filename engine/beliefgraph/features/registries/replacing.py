"""Content is immutable, so new words are a new claim, which takes over the name and the dependants."""

from collections.abc import Mapping, Sequence
from typing import Any

from beliefgraph.base import limits
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import ConflictKind, Edge, Role
from beliefgraph.features.registries.entries import Entry
from beliefgraph.features.registries.names import holders
from beliefgraph.kernel.commands.retraction import retract, withdraw
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import WORDING, Claim, Conflict, Record, Warrant, amended

# An edit is no way around what was decided about the claim.
_INHERITED = ("retraction", "security", "flag", "retrieval", "access", "closed")


def _version_id(name: str, number: int) -> str:
    suffix = f"@{number}"
    return (name if len(name) + len(suffix) <= limits.NAME else fingerprint(name)) + suffix


def versions(draft: Draft, named: Mapping[str, Claim]) -> dict[str, list[Claim]]:
    """Every claim that has had each name."""
    found = {name: [claim] for name, claim in named.items()}
    searched, number = list(named), 1
    while searched:
        ids = {name: name if number == 1 else _version_id(name, number) for name in searched}
        draft.fetch(ids.values())
        searched = [name for name, id in ids.items() if id in draft.records]
        for name in searched:
            claim = draft.get(ids[name], Claim)
            if claim and claim.replaced_by:
                found[name].append(claim)
        number += 1
    # An entry of its own may be called `x@2`, and its versions are not those of `x`.
    ends = holders(
        {claim.id for claims in found.values() for claim in claims}, lambda ids: draft.all(ids, Claim)
    )
    return {name: [c for c in claims if ends.get(c.id) is named[name]] for name, claims in found.items()}


def fill(draft: Draft, placeholder: Claim, entry: Entry) -> Claim:
    """A placeholder had no words of its own, so it takes its entry's once, and keeps the id."""
    draft.update(
        placeholder,
        Why("given its entry"),
        former=tuple(getattr(placeholder, part) or "" for part in WORDING),
        reworded_seq=draft.seq,
        provisional=False,
        text=entry.text,
        type=entry.claim_type,
    )
    draft.stir([placeholder.id])
    return placeholder


def replace(draft: Draft, old: Claim, earlier: Sequence[Claim], entry: Entry) -> Claim:
    """The claim with the entry's words: one that had the name before, or else a new one."""
    wording = entry.text, entry.claim_type
    new = next((claim for claim in earlier if (claim.text, claim.type) == wording), None)
    inherited = {name: getattr(old, name) for name in _INHERITED}
    if new is None:
        number = 2
        while draft.get(_version_id(entry.name, number), Record):
            number += 1
        new = Claim(
            id=_version_id(entry.name, number),
            text=entry.text,
            type=entry.claim_type,
            sensitivity=old.sensitivity,
            provisional=not draft.key.has(Role.HARNESS),
            name=entry.name,
            **inherited,
        )
        draft.add(new, cause=old.id)
        new.recency = new.position
    else:
        why = Why("took its name back", cause=old.id)
        draft.update(new, why, name=entry.name, replaced_by=None, retraction=old.retraction)
        draft.stir([new.id])
    why = Why("replaced", cause=new.id)
    draft.update(old, why, name=None, replaced_by=new.id)
    retract(draft, old, why)
    draft.stir([old.id])
    return new


def move_dependants(draft: Draft, successors: Mapping[str, str]) -> None:
    """Makes the warrants and recorded conflicts that name a replaced claim name its successor."""

    def moved(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(successors.get(id, id) for id in ids))

    users: list[Warrant | Conflict] = [
        *draft.pointing_at(successors, [Edge.REQUIRES, Edge.UNLESS], Warrant),
        *draft.pointing_at(successors, [Edge.INVOLVES], Conflict),
    ]
    users = [
        user
        for user in users
        if not (user.withdrawn or user.erased)
        and (isinstance(user, Warrant) or user.kind is ConflictKind.RECORDED)
    ]
    for user in users:
        parts = ("requires", "unless") if isinstance(user, Warrant) else ("members", "bound")
        changes: dict[str, Any] = {part: moved(getattr(user, part)) for part in parts}
        if isinstance(user, Conflict) and len(changes["members"]) < 2:
            continue
        copy = amended(user, id=draft.new_id(type(user)), revised_seq=0, **changes)
        draft.add(copy, user.layer, cause=user.id)
        draft.stir([copy.claim] if isinstance(copy, Warrant) else copy.bound, copy.id)
    withdraw(draft, users, None)
