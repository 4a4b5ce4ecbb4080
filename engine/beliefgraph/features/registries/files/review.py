"""The steps that follow parsing in every format: find the retractions, and report what is odd."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from beliefgraph.features.registries.entries import Entry, Justification
from beliefgraph.features.registries.files.labels import (
    REASON_KEYS,
    foundations,
    is_valid,
    stored_in,
    with_retraction,
)
from beliefgraph.features.registries.files.model import Quirk, QuirkKind, Registry, RegistryFormat
from beliefgraph.features.registries.records import EntryStatus


def review(parsed: Registry) -> Registry:
    """The registry as its callers get it, from one that mirrors the file."""
    known = {entry.name for entry in parsed.entries}
    holding = stored_in(parsed.entries)
    entries = [_tidied(entry, holding, parsed.format) for entry in parsed.entries]
    founded = foundations(entries)
    quirks = [*parsed.quirks, *_file_quirks(parsed)]
    for written, entry in zip(parsed.entries, entries, strict=True):
        found = [*_content_quirks(written, known), *_label_quirks(entry, known, holding, founded.keys())]
        quirks += [Quirk(kind, entry.place, f"{entry.name!r} {what}", entry.name) for kind, what in found]
    quirks += _nogood_quirks(parsed, known, holding)
    return replace(parsed, entries=tuple(entries), quirks=tuple(quirks))


def _tidied(entry: Entry, holding: Set[str], format: RegistryFormat) -> Entry:
    tidy = replace(
        entry,
        premise=entry.stands_alone,
        text=entry.text if entry.text.strip() else entry.name,
        justifications=tuple(
            replace(
                each, requires=tuple(dict.fromkeys(each.requires)), unless=tuple(dict.fromkeys(each.unless))
            )
            for each in entry.justifications
        ),
    )
    return with_retraction(tidy, holding, format)


def _file_quirks(registry: Registry) -> Iterator[Quirk]:
    is_json = registry.format is RegistryFormat.NETWORK
    meta_place, repos_place = ("$.meta", "$.repos") if is_json else ("front matter", "## Repos")
    version = str(registry.meta.get("schema_version") or "1.0")
    if version.partition(".")[0] != "1":
        message = f"the schema version is {version!r}; the file was read as version 1.0."
        yield Quirk(QuirkKind.UNKNOWN_VERSION, meta_place, message)
    count = str(registry.meta.get("node_count", len(registry.entries)))
    if count != str(len(registry.entries)):
        message = f"node_count is {count!r}, but there are {len(registry.entries)}: edited, or incomplete."
        yield Quirk(QuirkKind.MAYBE_INCOMPLETE, meta_place, message)
    for name, path in registry.repos.items():
        if PurePosixPath(path).is_absolute() or PureWindowsPath(path).is_absolute():
            message = (
                f"repo {name!r} is at {path!r}, so its sources may be found only on its author's computer."
            )
            yield Quirk(QuirkKind.ABSOLUTE_REPO_PATH, repos_place, message)


def _content_quirks(entry: Entry, known: Set[str]) -> Iterator[tuple[QuirkKind, str]]:
    if not entry.text.strip():
        yield QuirkKind.MISSING_TEXT, "has no text, so its id stands in."
    if "," in entry.name or entry.name.split() != [entry.name]:
        yield QuirkKind.UNUSUAL_ID, "has a blank or a comma in its id, which other programs can't read back."
    for justification in entry.justifications:
        if not justification.names:
            yield QuirkKind.EMPTY_JUSTIFICATION, "has a justification that names nothing, so it is a premise."
        if entry.name in justification.requires:
            yield QuirkKind.SELF_SUPPORT, "requires itself, so that justification can't hold it up."
        for verb, names, effect in (
            ("requires", justification.requires, "that justification isn't valid"),
            ("holds unless", justification.unless, "it defeats nothing"),
        ):
            for name, times in Counter(names).items():
                if name not in known:
                    yield QuirkKind.UNKNOWN_ID, f"{verb} {name!r}, which isn't in the file, so {effect}."
                if times > 1:
                    yield QuirkKind.REPEATED_ID, f"names {name!r} {times} times in one list; it counts once."


def _label_quirks(
    entry: Entry, known: Set[str], holding: Set[str], founded: Set[str]
) -> Iterator[tuple[QuirkKind, str]]:
    if entry.unmarked:
        what = "is stored OUT although a justification is valid, so it is taken as retracted."
        yield QuirkKind.UNMARKED_RETRACTION, what
    if entry.status is not EntryStatus.IN:
        return
    if any(entry.metadata.get(key) for key in REASON_KEYS):
        yield QuirkKind.LEFTOVER_REASON, "is stored IN, so its reason for a retraction is only a leftover."
    if entry.name not in founded:
        causes = (_failure(each, known, holding, founded) for each in entry.justifications)
        yield QuirkKind.UNFOUNDED, f"is stored IN, but {'; and '.join(dict.fromkeys(causes))}."


def _failure(justification: Justification, known: Set[str], holding: Set[str], founded: Set[str]) -> str:
    if is_valid(justification, holding):
        name = next(name for name in justification.requires if name not in founded)
        return f"it requires {name!r}, which rests on a circle or on something that doesn't hold"
    for name in justification.requires:
        if name not in holding:
            return f"it requires {name!r}, which {'is not IN' if name in known else 'is not in the file'}"
    defeater = next(name for name in justification.unless if name in holding)
    return f"it holds only unless {defeater!r}, which is IN"


def _nogood_quirks(registry: Registry, known: Set[str], holding: Set[str]) -> Iterator[Quirk]:
    # The claims that nogoods.md names live in another file.
    if registry.format is RegistryFormat.NOGOODS:
        return
    for nogood in registry.nogoods:
        found = []
        if unknown := [name for name in nogood.affects if name not in known]:
            found.append((QuirkKind.UNKNOWN_ID, f"names ids that aren't in the file: {_listed(unknown)}."))
        if not nogood.members:
            is_json = registry.format is RegistryFormat.NETWORK
            cause = "names fewer than two known claims" if is_json else "comes from Markdown"
            found.append((QuirkKind.NOGOOD_AS_NOTE, f"{cause}, so it is a note and not a conflict."))
        elif all(name in holding for name in nogood.affects):
            found.append((QuirkKind.VIOLATED_NOGOOD, "says that its claims can't all hold, yet all are IN."))
        for kind, what in found:
            yield Quirk(kind, nogood.place, f"{nogood.name!r} {what}")


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))
