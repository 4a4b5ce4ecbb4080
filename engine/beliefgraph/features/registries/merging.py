"""Tells a file's edits from the engine's, by comparing each with what the file said last time."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from beliefgraph.features.registries.entries import Entry
from beliefgraph.features.registries.records import EntryStatus

_STATUS = ("status", "retracted", "unmarked", "reason")
# The fields of one point change together.
_POINTS = (
    ("text",),
    ("type",),
    _STATUS,
    ("premise", "justifications"),
    ("source", "source_url", "source_hash"),
    ("date",),
    ("assumes",),
    ("extra",),
)
_ABSENT = object()
_SPACING = re.compile(r"[\s\x00-\x1f\x7f\ufeff]+")
# What Markdown exports derive from other fields, or spell differently.
_RESPELLED = (
    "retract_reason",
    "stale_reason",
    "defeats_node",
    "defeater_type",
    "defeat_reason_type",
    "notes",
)


def _taking(entry: Entry, other: Entry, names: tuple[str, ...]) -> Entry:
    return replace(entry, **{name: getattr(other, name) for name in names})


def merged(ours: Entry, base: Entry, theirs: Entry) -> Entry:
    """`ours`, with each point on which `theirs` differs from `base`."""
    for point in _POINTS:
        if any(getattr(theirs, name) != getattr(base, name) for name in point):
            ours = _taking(ours, theirs, point)
    metadata: dict[str, Any] = {}
    for key in {**ours.metadata, **theirs.metadata}:
        changed = theirs.metadata.get(key, _ABSENT) != base.metadata.get(key, _ABSENT)
        if (value := (theirs if changed else ours).metadata.get(key, _ABSENT)) is not _ABSENT:
            metadata[key] = value
    return replace(ours, metadata=metadata)


def changes_status(base: Entry, theirs: Entry) -> bool:
    """Whether the file now retracts or reinstates. An OUT that only follows from a premise does neither."""
    if base.retracted != theirs.retracted:
        return True
    return base.status is not theirs.status and (theirs.retracted or theirs.status is EntryStatus.IN)


def without_side_effects(theirs: Entry, base: Entry) -> Entry:
    """Putting a premise IN by hand leaves its dependants' OUT unexplained, which retracts none of them."""
    is_guess = all(each.unmarked or not each.retracted for each in (theirs, base))
    return _taking(theirs, base, _STATUS) if is_guess and theirs.status is base.status else theirs


def keeping_layout(theirs: Entry, base: Entry) -> Entry:
    """Markdown has no control characters, and its line breaks and blanks say nothing."""
    words, known = (_SPACING.sub(" ", each.text).strip() for each in (theirs, base))
    return _taking(theirs, base, ("text",)) if words == known else theirs


def seen_through_markdown(theirs: Entry, base: Entry) -> Entry:
    """A beliefs.md's entry, with the details of `base` wherever Markdown can't show a difference."""
    same = ["extra"]
    if base.text.startswith(f"{theirs.text}\n"):
        same.append("text")
    if theirs.claim_type == base.claim_type or (not base.type and theirs.type == _default_type(base)):
        same.append("type")
    if EntryStatus.IN not in (theirs.status, base.status) and (base.retracted or not theirs.reason):
        same += _STATUS
    if _flattens(theirs, base):
        same += ["premise", "justifications"]
    shown = {key: value for key, value in theirs.metadata.items() if key not in _RESPELLED}
    metadata: Mapping[str, Any] = {**base.metadata, **shown}
    return replace(_taking(theirs, base, tuple(same)), metadata=metadata)


def keeping_default_type(theirs: Entry, base: Entry) -> Entry:
    """network.json has no type where its beliefs.md gives the default one."""
    return (
        _taking(theirs, base, ("type",)) if not theirs.type and base.type == _default_type(base) else theirs
    )


def _default_type(entry: Entry) -> str:
    return "DERIVED" if entry.justifications else "OBSERVATION"


def _flattens(theirs: Entry, base: Entry) -> bool:
    """Whether its one justification is the union of the alternatives, or the one that an export kept."""
    if not theirs.justifications:
        return base.premise
    keys = [each.key[:2] for each in base.justifications]
    union = tuple(frozenset().union(*(key[side] for key in keys)) for side in (0, 1))
    return theirs.justifications[0].key[:2] in (union, *keys)
