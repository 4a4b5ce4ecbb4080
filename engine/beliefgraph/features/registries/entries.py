"""What a registry says under one name, and how that relates to the records that keep it."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from beliefgraph.base.vocabulary import Stance
from beliefgraph.features.registries.records import EntryChange, EntryStatus, Nogood, RegistryEntry
from beliefgraph.truth.records import Claim, Evidence, Record, Warrant

PLACEHOLDER = "placeholder"
_PLAIN_TYPE = "claim"
_STRINGS = ("type", "reason", "source", "source_url", "source_hash", "date")
_NOGOOD_STRINGS = ("description", "discovered", "discovered_by", "resolution")

JustificationKey = tuple[frozenset[str], frozenset[str], str]


@dataclass(frozen=True)
class Justification:
    """A warrant by the names of its claims, which the registry may lack."""

    requires: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    label: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> JustificationKey:
        return frozenset(self.requires), frozenset(self.unless), self.label

    @property
    def names(self) -> tuple[str, ...]:
        return self.requires + self.unless

    def renamed(self, names: Mapping[str, str]) -> "Justification":
        requires, unless = (
            tuple(dict.fromkeys(names.get(name, name) for name in part))
            for part in (self.requires, self.unless)
        )
        return replace(self, requires=requires, unless=unless)

    @classmethod
    def of(cls, warrant: Warrant, name_of: Callable[[str], str]) -> "Justification":
        requires, unless = (tuple(map(name_of, ids)) for ids in (warrant.requires, warrant.unless))
        return cls(requires, unless, warrant.label or "")


@dataclass(frozen=True)
class Entry:
    """What a file, an edit or the graph says under one name. Strings are empty when unset.

    `metadata` has the keys of network.json's object of that name, and other Markdown fields in the same
    spelling (`Ref check` is `ref_check`). `extra` has a JSON node's remaining keys, such as its timestamps.
    An entry that is OUT and not `retracted` only fell with something else.
    """

    name: str
    text: str
    status: EntryStatus = EntryStatus.IN
    retracted: bool = False
    unmarked: bool = False
    premise: bool = False
    justifications: tuple[Justification, ...] = ()
    type: str = ""
    reason: str = ""
    source: str = ""
    source_url: str = ""
    source_hash: str = ""
    date: str = ""
    assumes: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    # A line or a JSON path, if it comes from a file.
    place: str = field(default="", compare=False)

    @property
    def stands_alone(self) -> bool:
        """Whether its justifications make it a premise, which is the only way that a file can."""
        return not self.justifications or not all(each.names for each in self.justifications)

    @property
    def claim_type(self) -> str:
        return re.sub(r"\W+", "_", self.type.lower()).strip("_")[:64] or _PLAIN_TYPE

    @property
    def is_tagged(self) -> bool:
        """Whether its registry shows it only to readers who have certain tags."""
        return bool(self.metadata.get("access_tags"))

    @property
    def named(self) -> list[str]:
        return [name for justification in self.justifications for name in justification.names]

    @classmethod
    def of(cls, entry: RegistryEntry, claim: Claim) -> "Entry":
        justifications = (
            Justification(tuple(each["requires"]), tuple(each["unless"]), each["label"], each["extra"])
            for each in json.loads(entry.justifications or "[]")
        )
        strings: dict[str, Any] = {name: getattr(entry, name) or "" for name in _STRINGS}
        return cls(
            entry.name,
            claim.text or "",
            entry.status,
            entry.retracted,
            entry.unmarked,
            entry.premise,
            tuple(justifications),
            assumes=entry.assumes,
            metadata=from_json(entry.metadata),
            extra=from_json(entry.extra),
            **strings,
        )

    def entry_fields(self) -> dict[str, Any]:
        copied = ("name", "status", "retracted", "unmarked", "premise", "assumes")
        return {
            **{name: getattr(self, name) for name in copied},
            **{name: getattr(self, name) or None for name in _STRINGS},
            "justifications": as_json([vars(each) for each in self.justifications]),
            "metadata": as_json(self.metadata),
            "extra": as_json(self.extra),
        }


@dataclass(frozen=True)
class NogoodEntry:
    """A conflict, whose members can't all hold, or else a note that changes no standing."""

    name: str
    affects: tuple[str, ...] = ()
    # For a conflict, those of `affects` that the registry has.
    members: tuple[str, ...] = ()
    description: str = ""
    discovered: str = ""
    discovered_by: str = ""
    resolution: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="", compare=False)

    @classmethod
    def of(cls, nogood: Nogood) -> "NogoodEntry":
        strings: dict[str, Any] = {name: getattr(nogood, name) or "" for name in _NOGOOD_STRINGS}
        return cls(nogood.name, nogood.affects, nogood.members, extra=from_json(nogood.extra), **strings)

    def nogood_fields(self) -> dict[str, Any]:
        strings = {name: getattr(self, name) or None for name in _NOGOOD_STRINGS}
        named = {"name": self.name, "affects": self.affects, "members": self.members}
        return {**named, **strings, "extra": as_json(self.extra)}


def as_json(value: Any) -> str | None:
    return json.dumps(value, ensure_ascii=False) if value else None


def from_json(text: str | None) -> dict[str, Any]:
    return dict(json.loads(text or "{}"))


def is_placeholder(claim: Claim) -> bool:
    """Whether it only stands for a name that some justification gave."""
    return claim.type == PLACEHOLDER and claim.text == claim.id


def is_vacant(claim: Claim, entry: RegistryEntry | None) -> bool:
    """Whether it is a placeholder, or an entry that its file dropped."""
    return entry.change is EntryChange.REMOVED if entry else is_placeholder(claim)


def derivations_in(grounds: Iterable[Record]) -> list[Warrant]:
    return [r for r in grounds if isinstance(r, Warrant) and not (r.evidence or r.withdrawn or r.erased)]


def sightings_in(grounds: Iterable[Record]) -> list[Evidence]:
    return [
        r
        for r in grounds
        if isinstance(r, Evidence) and r.stance is Stance.SUPPORTS and not (r.withdrawn or r.erased)
    ]


def as_it_stands(
    claim: Claim, entry: RegistryEntry | None, grounds: Iterable[Record], name_of: Callable[[str], str]
) -> Entry:
    """The claim as an entry: its support and status from the graph, and the rest from what was said."""
    grounds = sorted(grounds, key=lambda record: record.position)
    sightings = sightings_in(grounds)
    if entry is not None:
        said = Entry.of(entry, claim)
    else:
        first = sightings[0] if sightings else None
        said = Entry(
            name_of(claim.id),
            claim.text or "",
            type="" if claim.type == _PLAIN_TYPE else claim.type.upper(),
            source=first.source if first else "",
            date=(first.observed_at if first else claim.recorded_at).date().isoformat(),
        )
    in_force = {each.key: each for each in (Justification.of(w, name_of) for w in derivations_in(grounds))}
    kept = [each for each in said.justifications if each.key in in_force or (sightings and not each.names)]
    known = {each.key for each in kept}
    retracted = claim.retraction is not None and not claim.holds
    is_stale = retracted and said.status is EntryStatus.STALE
    return replace(
        said,
        status=EntryStatus.IN if claim.holds else EntryStatus.STALE if is_stale else EntryStatus.OUT,
        retracted=retracted,
        unmarked=retracted and said.unmarked,
        reason=said.reason if retracted else "",
        premise=bool(sightings),
        justifications=(*kept, *(each for key, each in in_force.items() if key not in known)),
    )
