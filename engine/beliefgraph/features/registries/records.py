"""What registries say beyond claims and warrants. An edit makes a new record, since content is immutable."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import auto

from beliefgraph.base.vocabulary import Edge, NodeKind, Word
from beliefgraph.truth.records import Arrow, Record, content, state


class EntryStatus(Word):
    """A registry's label. STALE is a retraction that awaits review."""

    IN = auto()
    OUT = auto()
    STALE = auto()


class EntryChange(Word):
    """What happened to an entry. With REPLACED, its name moved to another claim."""

    ADDED = auto()
    EDITED = auto()
    REPLACED = auto()
    REMOVED = auto()


class Origin(Word):
    """Where a registry or a nogood came from: one of the three kinds of file, or the ledger's commands."""

    NETWORK_JSON = auto()
    BELIEFS_MD = auto()
    NOGOODS_MD = auto()
    LEDGER = auto()


@dataclass(kw_only=True)
class Registry(Record):
    """One file's header. All of its versions share a `key`."""

    NODE = NodeKind.REGISTRY
    ANNOUNCED = False

    key: str = ""
    origin: Origin = Origin.LEDGER
    repo_names: tuple[str, ...] = content(())
    repo_paths: tuple[str, ...] = content(())
    # An open object, so JSON.
    meta: str | None = content()
    current: bool = state(True)

    @property
    def repos(self) -> dict[str, str]:
        return dict(zip(self.repo_names, self.repo_paths, strict=True))


@dataclass(kw_only=True)
class RegistryEntry(Record):
    """What was said under one name. The text is the claim's, and the status here is only what was said."""

    NODE = NodeKind.REGISTRY
    ANNOUNCED = False

    name: str = ""
    claim: str = ""
    # The key of the registry, if this is exactly what its file said.
    registry: str | None = None
    # False where only part of what a file said was taken.
    applied: bool = True
    change: EntryChange | None = None
    status: EntryStatus = EntryStatus.IN
    retracted: bool = False
    # The retraction is only inferred, from an OUT that nothing explains.
    unmarked: bool = False
    premise: bool = False
    # The evidence that stands for a premise.
    evidence: str | None = None
    type: str | None = content()
    reason: str | None = content()
    source: str | None = content()
    source_url: str | None = content()
    source_hash: str | None = content()
    date: str | None = content()
    assumes: tuple[str, ...] = content(())
    # JSON. The first is mirrored by warrants, and the others are open objects.
    justifications: str | None = content()
    metadata: str | None = content()
    extra: str | None = content()
    edited_since: bool = state(False)
    imported_since: bool = state(False)

    @property
    def current(self) -> bool:
        """It is the entry as it stands."""
        return self.applied and not self.edited_since

    @property
    def filed(self) -> bool:
        """It is what the file last said, which tells the file's edits from those made here."""
        return self.registry is not None and not self.imported_since

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.DESCRIBES, self.claim


@dataclass(kw_only=True)
class Nogood(Record):
    """A note on something that went wrong. One with `members` also stands for a conflict among them."""

    NODE = NodeKind.NOGOOD
    ANNOUNCED = False

    name: str = ""
    origin: Origin = Origin.LEDGER
    registry: str | None = None
    # The names that it gives, known or not, and the claims that had them when it was recorded.
    affects: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    description: str | None = content()
    discovered: str | None = content()
    discovered_by: str | None = content()
    resolution: str | None = content()
    extra: str | None = content()
    current: bool = state(True)

    def edges(self) -> Iterator[Arrow]:
        for claim in self.claims:
            yield self.id, Edge.DESCRIBES, claim
