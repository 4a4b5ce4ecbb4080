"""What a registry file says, in one shape for all three formats."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class RegistryFormat(StrEnum):
    NETWORK = "network.json"
    BELIEFS = "beliefs.md"
    NOGOODS = "nogoods.md"


class Label(StrEnum):
    """The status stored in a file. It is a report of what once held, not something to rely on."""

    IN = "IN"
    OUT = "OUT"
    STALE = "STALE"


@dataclass(frozen=True, slots=True)
class Justification:
    """A registry's warrant. Either list may name ids that the registry lacks; neither repeats an id."""

    requires: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    label: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_unconditional(self) -> bool:
        return not self.requires and not self.unless


class RetractionSign(StrEnum):
    """How we know that someone retracted an entry, since no format has a flag for it."""

    STALE = "stored STALE"
    PREMISE_OUT = "a premise stored OUT"
    MARKED = "stored OUT with a reason or a time of retraction"
    STILL_JUSTIFIED = "stored OUT although a justification is valid"


@dataclass(frozen=True, slots=True)
class Retraction:
    sign: RetractionSign
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """One claim of a registry. Strings are empty when unset.

    `metadata` has the keys of network.json's object of that name, and other Markdown fields in the same
    spelling (`Ref check` is `ref_check`). `extra` has a JSON node's remaining keys, such as its timestamps.
    An entry that is OUT with no `retraction` only fell with something else.
    """

    id: str
    text: str
    label: Label = Label.IN
    type: str = ""
    justifications: tuple[Justification, ...] = ()
    retraction: Retraction | None = None
    source: str = ""
    source_url: str = ""
    source_hash: str = ""
    date: str = ""
    assumes: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="", compare=False)

    @property
    def is_premise(self) -> bool:
        """Whether it stands without any other entry."""
        return not self.justifications or any(each.is_unconditional for each in self.justifications)


@dataclass(frozen=True, slots=True)
class Nogood:
    """A conflict, whose claims can't all hold, or else a note that changes no standing.

    `claims` is as the file gives it, so it may name ids that the registry lacks.
    """

    id: str
    claims: tuple[str, ...] = ()
    is_conflict: bool = False
    description: str = ""
    discovered: str = ""
    discovered_by: str = ""
    resolution: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="", compare=False)


class QuirkKind(StrEnum):
    UNKNOWN_ID = "unknown id"
    REPEATED_ID = "id repeated in a list"
    DUPLICATE_ID = "duplicate id"
    UNUSUAL_ID = "unusual id"
    SELF_SUPPORT = "requires itself"
    EMPTY_JUSTIFICATION = "empty justification"
    MERGED_JUSTIFICATIONS = "merged justifications"
    UNFOUNDED = "stored IN without support"
    UNMARKED_RETRACTION = "unmarked retraction"
    LEFTOVER_REASON = "leftover reason"
    MISSING_TEXT = "missing text"
    MISSING_LABEL = "missing label"
    MULTILINE_TEXT = "text of several lines"
    REPEATED_FIELD = "repeated field"
    UNUSUAL_LAYOUT = "unusual layout"
    SKIPPED = "skipped"
    MAYBE_INCOMPLETE = "maybe incomplete"
    UNKNOWN_VERSION = "unknown version"
    ABSOLUTE_REPO_PATH = "absolute repo path"
    NOGOOD_AS_NOTE = "nogood kept as a note"
    VIOLATED_NOGOOD = "violated nogood"


@dataclass(frozen=True, slots=True)
class Quirk:
    """Something odd that didn't stop the reading. `place` is a line or a JSON path, and `id` the entry's."""

    kind: QuirkKind
    place: str
    message: str
    id: str | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass(frozen=True, slots=True)
class Registry:
    """Entries have distinct ids and keep the file's order. In Markdown, `meta` is the front matter."""

    format: RegistryFormat
    entries: tuple[Entry, ...] = ()
    nogoods: tuple[Nogood, ...] = ()
    repos: Mapping[str, str] = field(default_factory=dict)
    meta: Mapping[str, Any] = field(default_factory=dict)
    quirks: tuple[Quirk, ...] = field(default=(), compare=False)

    @property
    def unknown_ids(self) -> tuple[str, ...]:
        """The ids that justifications name and no entry has."""
        known = {entry.id for entry in self.entries}
        named = (
            name
            for entry in self.entries
            for justification in entry.justifications
            for name in justification.requires + justification.unless
        )
        return tuple(dict.fromkeys(name for name in named if name not in known))


@dataclass(frozen=True, slots=True)
class Written:
    """A file's text, and a sentence for each kind of thing that its format couldn't keep."""

    text: str
    losses: tuple[str, ...]
