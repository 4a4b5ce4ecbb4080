"""From a file to the command that stores it, and from a scope's entries to a file."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.identity import RESERVED_ID
from beliefgraph.base.inputs import Name
from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.files.labels import is_valid
from beliefgraph.features.registries.files.model import Registry, RegistryFormat
from beliefgraph.features.registries.importing import ImportRegistry
from beliefgraph.features.registries.records import EntryStatus, Origin

ORIGINS = {
    RegistryFormat.NETWORK: Origin.NETWORK_JSON,
    RegistryFormat.BELIEFS: Origin.BELIEFS_MD,
    RegistryFormat.NOGOODS: Origin.NOGOODS_MD,
}
_NAME = TypeAdapter(Name)


def import_command(registry: Registry, name: str, quality: Quality | None, overwrite: bool) -> ImportRegistry:
    """The command that stores a file. `name` is what errors call it."""
    if len(registry.entries) > limits.CASCADE:
        raise LimitExceeded(f"{name} has more than {limits.CASCADE:,} entries. Split it up.")
    for entry in registry.entries:
        texts = (entry.text, *(each.label for each in entry.justifications))
        _check(f"{name}, {entry.place}", [entry.name, *entry.named], texts)
    for nogood in registry.nogoods:
        _check(f"{name}, {nogood.place}", nogood.affects, [nogood.description])
    return ImportRegistry.parse(
        origin=ORIGINS[registry.format],
        file_name=name.replace("\\", "/").rpartition("/")[2].strip() or registry.format.value,
        entries=registry.entries,
        nogoods=list(_distinct(registry.nogoods)),
        repos=registry.repos,
        meta=registry.meta,
        quality=quality,
        overwrite=overwrite,
    )


def _check(place: str, ids: Iterable[str], texts: Iterable[str]) -> None:
    for id in ids:
        try:
            _NAME.validate_python(id)
        except ValidationError:
            raise BadInput(
                f"{place}: the id {id[:60]!r} has over {limits.NAME} characters, or a control character. "
                "Rename it."
            ) from None
        if RESERVED_ID.fullmatch(id):
            raise BadInput(f"{place}: ids of the form {id!r} are the engine's own. Rename it.")
    if any(len(text) > limits.TEXT for text in texts):
        raise LimitExceeded(f"{place}: a text has more than {limits.TEXT:,} characters. Shorten it.")


def _distinct(nogoods: Iterable[NogoodEntry]) -> Iterator[NogoodEntry]:
    taken: set[str] = set()
    for nogood in nogoods:
        names = itertools.chain([nogood.name], (f"{nogood.name}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        yield replace(nogood, name=name)


def registry_of(
    entries: Iterable[Entry],
    nogoods: Iterable[NogoodEntry],
    repos: Mapping[str, str],
    meta: Mapping[str, Any],
) -> Registry:
    """A registry from which any reader computes the labels that the entries have."""
    entries = list(entries)
    holding = {each.name for each in entries if each.status is EntryStatus.IN}
    filed = tuple(_as_filed(entry, holding) for entry in entries)
    return Registry(RegistryFormat.NETWORK, filed, tuple(_distinct(nogoods)), repos, meta)


def _as_filed(entry: Entry, holding: set[str]) -> Entry:
    given, is_in = list(entry.justifications), entry.status is EntryStatus.IN
    if entry.premise and not entry.stands_alone and (is_in or entry.retracted):
        given.append(Justification(label="It also has evidence."))
    is_unexplained = not is_in and (not given or any(is_valid(each, holding) for each in given))
    return replace(entry, justifications=tuple(given), retracted=entry.retracted or is_unexplained)
