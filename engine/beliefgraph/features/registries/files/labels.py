"""What stored labels reveal: who was retracted, and who is really supported.

No format says outright whether an OUT entry was retracted or only fell with a premise. The difference shows
later: a retracted entry stays down when its premise returns. An entry counts as retracted when it is STALE,
is a premise, carries a mark of retraction, or is OUT with nothing in the file to explain it.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any

from beliefgraph.features.registries.entries import Entry, Justification
from beliefgraph.features.registries.files.model import RegistryFormat
from beliefgraph.features.registries.records import EntryStatus

REASON_KEYS = ("retract_reason", "stale_reason")

# In beliefs.md, people and `beliefs deduplicate` also explain an OUT with these fields.
_REMARKS = {
    "retracted_by": "Retracted by {}",
    "superseded_by": "Superseded by {}",
    "duplicate_of": "Duplicate of {}",
    "nogood": "{}",
    "ref_check": "Ref check {}",
}


def stored_in(entries: Sequence[Entry]) -> set[str]:
    return {entry.name for entry in entries if entry.status is EntryStatus.IN}


def is_valid(justification: Justification, holding: Set[str]) -> bool:
    return all(name in holding for name in justification.requires) and holding.isdisjoint(
        justification.unless
    )


def with_retraction(entry: Entry, holding: Set[str], format: RegistryFormat) -> Entry:
    """The entry, retracted if the file shows that it was, given the ids that are stored IN."""
    if entry.status is EntryStatus.IN:
        return entry
    is_marked = bool(marks_of(entry, format) or entry.extra.get("retracted_at"))
    is_plain = is_marked or entry.status is EntryStatus.STALE or entry.stands_alone
    if is_plain or any(is_valid(justification, holding) for justification in entry.justifications):
        return replace(entry, retracted=True, unmarked=not is_plain, reason=reason_of(entry))
    return entry


def marks_of(entry: Entry, format: RegistryFormat) -> list[str]:
    """The keys of the entry's metadata that, in this format, make an OUT a retraction."""
    keys = [*REASON_KEYS] if format is RegistryFormat.NETWORK else [*REASON_KEYS, *_REMARKS]
    marks = [key for key in keys if entry.metadata.get(key)]
    if "ref_check" in marks and "fail" not in str(entry.metadata["ref_check"]).lower():
        marks.remove("ref_check")
    # A successor named in `unless` is reversible supersession: the entry returns if the successor falls.
    successor = entry.metadata.get("superseded_by")
    if "superseded_by" in marks and any(successor in each.unless for each in entry.justifications):
        marks.remove("superseded_by")
    return marks


def reason_of(entry: Entry) -> str:
    """Why the entry was retracted, as far as its metadata says."""
    for key in marks_of(entry, RegistryFormat.BELIEFS):
        return _REMARKS.get(key, "{}").format(entry.metadata[key])
    return ""


def marked_metadata(entry: Entry, format: RegistryFormat) -> dict[str, Any]:
    """The metadata to write, so that a reader finds a retraction exactly where there is one."""
    metadata = dict(entry.metadata)
    marks = marks_of(entry, format)
    if entry.status is EntryStatus.IN:
        return metadata
    if not entry.retracted:
        return {key: value for key, value in metadata.items() if key not in marks}
    reason = entry.reason
    if (reason and reason != reason_of(entry)) or not (marks or entry.stands_alone):
        metadata["retract_reason"] = reason or "Retracted"
    return metadata


def foundations(entries: Sequence[Entry]) -> dict[str, Justification | None]:
    """For each IN entry that rests on premises without a circle, the justification by which it does.

    A premise has None. `unless` is judged by the stored labels.
    """
    holding = stored_in(entries)
    ready: list[tuple[str, Justification | None]] = []
    waiting_for: dict[str, list[tuple[str, Justification, set[str]]]] = defaultdict(list)
    for entry in entries:
        if entry.name in holding and entry.stands_alone:
            ready.append((entry.name, None))
        elif entry.name in holding:
            for justification in (each for each in entry.justifications if is_valid(each, holding)):
                missing = set(justification.requires)
                for name in missing:
                    waiting_for[name].append((entry.name, justification, missing))
                if not missing:
                    ready.append((entry.name, justification))
    founded: dict[str, Justification | None] = {}
    while ready:
        name, foundation = ready.pop()
        if name not in founded:
            founded[name] = foundation
            for dependant, justification, missing in waiting_for[name]:
                missing.remove(name)
                if not missing:
                    ready.append((dependant, justification))
    return founded
