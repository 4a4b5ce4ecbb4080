"""What an import did, and where the file's labels differ from the computed ones."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from beliefgraph.base.vocabulary import Truth
from beliefgraph.features.registries.entries import Entry, derivations_in, is_placeholder, sightings_in
from beliefgraph.features.registries.importing import ImportRegistry
from beliefgraph.features.registries.names import name_of
from beliefgraph.features.registries.records import EntryChange, EntryStatus, Origin, Registry, RegistryEntry
from beliefgraph.features.registries.view import RegistryView
from beliefgraph.store.writes import Receipt
from beliefgraph.truth.records import Claim, Conflict, Record
from beliefgraph.views.reader import Reader


class Difference(NamedTuple):
    claim: Claim
    name: str
    stored: EntryStatus
    cause: str


class ImportReport:
    """Read from the commit, so a dry run and a repeat under an idempotency key give the same."""

    def __init__(self, reader: Reader, receipt: Receipt, file: ImportRegistry) -> None:
        self._reader, self._receipt, self._file = reader, receipt, file
        self._view = RegistryView(reader)

    @cached_property
    def holders(self) -> dict[str, Claim]:
        names = [name for entry in self._file.entries for name in (entry.name, *entry.named)]
        self._reader.name(names)
        return self._view.holders(names)

    @cached_property
    def changes(self) -> list[RegistryEntry]:
        claims = self._reader.get(self._receipt.result.beliefs, Claim)
        return list(self._view.entries_of(claims.values()).values())

    @property
    def placeholders(self) -> list[str]:
        return [name for name, claim in self.holders.items() if is_placeholder(claim)]

    @property
    def holding(self) -> int:
        return sum(self.holders[e.name].holds for e in self._file.entries if e.name in self.holders)

    @property
    def notices(self) -> list[str]:
        """How the file was taken, where that isn't plain."""
        file, snapshot = self._file, self._reader.snapshot
        header = snapshot.get([self._receipt.result.record or ""], Registry)[
            self._receipt.result.record or ""
        ]
        notices = []
        is_new = header.id == header.key and header.seq == self._receipt.seq and self._receipt.changed
        others = [h for h in self._view.headers if h.key != header.key and h.origin is not Origin.NOGOODS_MD]
        if is_new and file.entries and any(other.origin is not Origin.LEDGER for other in others):
            notices.append("It has little in common with earlier imports, so it was added beside them.")
        if header.origin is not file.origin:
            notices.append(
                "This registry came from a network.json. What Markdown can't show was kept, "
                "and any other difference was taken as an edit."
            )
        names = {entry.name for entry in file.entries}
        filed = [e for e in snapshot.find(RegistryEntry, "registry", [header.key]) if e.filed]
        if kept := sum(e.name not in names and e.change is not EntryChange.REMOVED for e in filed):
            notices.append(
                f"The file lacks {kept:,} of its registry's entries, which were kept: it was taken for an "
                "excerpt. To remove them, use overwrite."
            )
        if erased := sum(entry.erased and entry.name in names for entry in filed):
            notices.append(f"{erased:,} of the entries were erased here, and were not imported again.")
        if tagged := sum(entry.is_tagged for entry in file.entries):
            notices.append(
                f"{tagged:,} of the entries have access_tags, which no key has here. They come in as "
                "PRIVILEGED_ONLY: in no slice, and for HARNESS and OWNER keys alone. setRetrieval opens one."
            )
        return notices

    @cached_property
    def differences(self) -> list[Difference]:
        differing = [
            (entry, claim)
            for entry in self._file.entries
            if (claim := self.holders.get(entry.name)) and claim.holds != (entry.status is EntryStatus.IN)
        ]
        grounds = self._reader.snapshot.grounds([claim.id for _, claim in differing])
        shown = {id: self._reader.shown(found) for id, found in grounds.items()}
        parts = ("requires", "unless", "members")
        named = (id for found in shown.values() for r in found for p in parts for id in getattr(r, p, ()))
        claims = self._reader.get(named, Claim)
        return [
            Difference(claim, entry.name, entry.status, _cause(entry, claim, shown[claim.id], claims))
            for entry, claim in differing
        ]


def _cause(entry: Entry, claim: Claim, grounds: list[Record], claims: Mapping[str, Claim]) -> str:
    warrants = derivations_in(grounds)
    if claim.holds:
        if entry.retracted and not entry.unmarked:
            return "it was reinstated here, and the file hasn't changed on that point"
        if sightings_in(grounds):
            return "it has evidence here"
        return "one of its justifications is now valid"
    if claim.left_out:
        return "it was erased here" if claim.erased else "it is quarantined here"
    if claim.truth is Truth.RETRACTED:
        return "it was retracted here, and the file hasn't changed on that point"
    if claim.truth is Truth.SUPERSEDED:
        return "a later value supersedes it"
    if claim.truth is not Truth.UNSUPPORTED:
        for conflict in (r for r in grounds if isinstance(r, Conflict) and not r.withdrawn):
            others = [claims[id] for id in conflict.members if id != claim.id and id in claims]
            if not others:
                return "there is evidence against it"
            if all(other.holds or other.truth is Truth.CONTESTED for other in others):
                return f"it is in conflict with {', '.join(repr(name_of(other)) for other in others)}"
    causes = []
    for warrant in warrants:
        fallen = (claims[id] for id in warrant.requires if id in claims and not claims[id].holds)
        standing = (claims[id] for id in warrant.unless if id in claims and _may_hold(claims[id]))
        if claim.id in warrant.requires:
            causes.append("it requires itself")
        elif premise := next(fallen, None):
            state = "isn't in the file" if is_placeholder(premise) else f"is {premise.truth}"
            causes.append(f"it requires {name_of(premise)!r}, which {state}")
        elif defeater := next(standing, None):
            causes.append(f"it holds only unless {name_of(defeater)!r}, which is {defeater.truth}")
    return "; and ".join(dict.fromkeys(causes)) or "its support was withdrawn here, or no longer counts"


def _may_hold(claim: Claim) -> bool:
    return claim.holds or claim.truth is Truth.CONTESTED
