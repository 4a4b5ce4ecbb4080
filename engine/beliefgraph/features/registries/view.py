"""Any scope as a registry: its claims as named entries, with its nogoods and repos."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

from beliefgraph.base.vocabulary import ConflictKind, Edge
from beliefgraph.features.registries.entries import (
    Entry,
    NogoodEntry,
    as_it_stands,
    derivations_in,
    from_json,
    is_vacant,
    sightings_in,
)
from beliefgraph.features.registries.names import holders, name_of
from beliefgraph.features.registries.records import Nogood, Origin, Registry, RegistryEntry
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Conflict, Record
from beliefgraph.views.reader import Reader, everything

_SUPPORT = (Edge.SUPPORTS, Edge.WARRANTS)
# In place of a claim that the key may not see.
_UNSEEN = "[not shown]"


class Listed(NamedTuple):
    claim: Claim
    said: Entry


class RegistryView:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    def holders(self, names: Iterable[str]) -> dict[str, Claim]:
        return holders(names, lambda ids: self.reader.get(ids, Claim).values())

    def entries_of(self, claims: Iterable[Claim]) -> dict[str, RegistryEntry]:
        found = self.reader.snapshot.pointing_at([claim.id for claim in claims], (Edge.DESCRIBES,))
        records = self.reader.shown(record for group in found.values() for record in group)
        return {r.claim: r for r in records if isinstance(r, RegistryEntry) and r.current and not r.erased}

    def named(self, names: Collection[str]) -> list[Listed]:
        self.reader.name(names)
        return self._listed(list({claim.id: claim for claim in self.holders(names).values()}.values()))

    @cached_property
    def claims(self) -> list[Claim]:
        return everything(self.reader, Selection(Claim))

    @cached_property
    def entries(self) -> list[Listed]:
        """In the order in which their names first came."""
        first = {
            holder.id: claim.position
            for claim in reversed(self.claims)
            if (holder := self._successors.get(claim.id))
        }
        claims = [claim for claim in self.claims if claim.id in first]
        return self._listed(sorted(claims, key=lambda claim: first[claim.id]))

    @cached_property
    def _successors(self) -> dict[str, Claim]:
        return self.holders(claim.id for claim in self.claims)

    def _listed(self, claims: list[Claim]) -> list[Listed]:
        reader, entries = self.reader, self.entries_of(claims)
        support = reader.snapshot.pointing_at([claim.id for claim in claims], _SUPPORT)
        grounds: dict[str, list[Record]] = {id: reader.shown(found) for id, found in support.items()}
        warrants = (warrant for found in grounds.values() for warrant in derivations_in(found))
        known = reader.get({*grounds, *(id for w in warrants for id in (*w.requires, *w.unless))}, Claim)

        def name(id: str) -> str:
            return name_of(known[id]) if id in known else _UNSEEN

        listed = []
        for claim in claims:
            entry, found = entries.get(claim.id), grounds[claim.id]
            if not is_vacant(claim, entry) or sightings_in(found) or derivations_in(found):
                listed.append(Listed(claim, as_it_stands(claim, entry, found, name)))
        return self._with_reasons(listed)

    def _with_reasons(self, listed: list[Listed]) -> list[Listed]:
        """A retraction that no entry explains has its reason on a revision."""
        ids = [claim.id for claim, said in listed if said.retracted and not said.reason]
        reasons = {}
        for id, revisions in self.reader.snapshot.history(ids).items():
            for earlier, revision in zip([None, *revisions], revisions, strict=False):
                if revision.state["retraction"] and not (earlier and earlier.state["retraction"]):
                    reasons[id] = revision.note or ""
        return [
            Listed(claim, replace(said, reason=reasons[claim.id]) if claim.id in reasons else said)
            for claim, said in listed
        ]

    @cached_property
    def headers(self) -> list[Registry]:
        """The ledger's own comes last, so that its repos win."""
        found = everything(self.reader, Selection(Registry, {"current": [True]}))
        return sorted(found, key=lambda header: header.origin is Origin.LEDGER)

    @property
    def repos(self) -> dict[str, str]:
        return {name: path for header in self.headers for name, path in header.repos.items()}

    @property
    def meta(self) -> dict[str, Any]:
        return next((from_json(header.meta) for header in self.headers if header.meta), {})

    @cached_property
    def nogoods(self) -> list[NogoodEntry]:
        """The notes, and one for each recorded conflict in force, whoever recorded it."""
        reader = self.reader
        notes = everything(reader, Selection(Nogood, {"current": [True], "erased": [False]}))
        recorded = Selection(Conflict, {"withdrawn": [False], "kind": [ConflictKind.RECORDED]})
        conflicts = everything(reader, recorded)
        ids = [*(id for note in notes for id in note.claims), *(id for c in conflicts for id in c.members)]
        claims = reader.get(ids, Claim)
        in_force = {
            frozenset(name_of(claims[id]) for id in members): conflict
            for conflict in conflicts
            if all(id in claims for id in conflict.members)
            for members in (combinations(conflict.members, 2) if conflict.at_most_one else [conflict.members])
        }
        found = [
            NogoodEntry.of(note)
            for note in notes
            if all(id in claims for id in note.claims)
            and (not note.members or frozenset(note.members) in in_force)
        ]
        described = {frozenset(said.members) for said in found}
        for members, conflict in in_force.items():
            if members not in described:
                names = tuple(sorted(members))
                name, day = "-".join(["nogood", *names]), conflict.recorded_at.date().isoformat()
                found.append(NogoodEntry(name, names, names, conflict.description or "", day))
        return found
