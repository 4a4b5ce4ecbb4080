"""What a registry file says, in one shape for all three formats."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from beliefgraph.features.registries.entries import Entry, NogoodEntry


class RegistryFormat(StrEnum):
    NETWORK = "network.json"
    BELIEFS = "beliefs.md"
    NOGOODS = "nogoods.md"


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
    UNREADABLE_DATE = "unreadable date"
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
    nogoods: tuple[NogoodEntry, ...] = ()
    repos: Mapping[str, str] = field(default_factory=dict)
    meta: Mapping[str, Any] = field(default_factory=dict)
    quirks: tuple[Quirk, ...] = field(default=(), compare=False)

    @property
    def unknown_ids(self) -> tuple[str, ...]:
        """The ids that justifications name and no entry has."""
        known = {entry.name for entry in self.entries}
        named = (name for entry in self.entries for name in entry.named)
        return tuple(dict.fromkeys(name for name in named if name not in known))


@dataclass(frozen=True, slots=True)
class Written:
    """A file's text, and a sentence for each kind of thing that its format couldn't keep."""

    text: str
    losses: tuple[str, ...]
