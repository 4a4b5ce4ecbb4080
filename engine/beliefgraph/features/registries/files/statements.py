"""Between a registry file's shapes and the engine's."""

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
from beliefgraph.features.registries.files.labels import is_valid
from beliefgraph.features.registries.files.model import (
    Entry,
    Justification,
    Label,
    Nogood,
    Registry,
    RegistryFormat,
    Retraction,
    RetractionSign,
)
from beliefgraph.features.registries.importing import ImportRegistry
from beliefgraph.features.registries.records import EntryStatus, Origin
from beliefgraph.features.registries.statements import Derivation, NogoodStatement, Statement

ORIGINS = {
    RegistryFormat.NETWORK: Origin.NETWORK_JSON,
    RegistryFormat.BELIEFS: Origin.BELIEFS_MD,
    RegistryFormat.NOGOODS: Origin.NOGOODS_MD,
}
_SHARED = ("text", "type", "source", "source_url", "source_hash", "date", "assumes", "metadata", "extra")
_SHARED_BY_NOGOODS = ("description", "discovered", "discovered_by", "resolution", "extra")
_NAME = TypeAdapter(Name)


def import_command(registry: Registry, name: str, quality: Quality | None, overwrite: bool) -> ImportRegistry:
    """The command that stores a file. `name` is what errors call it."""
    if len(registry.entries) > limits.CASCADE:
        raise LimitExceeded(f"{name} has more than {limits.CASCADE:,} entries. Split it up.")
    for entry in registry.entries:
        named = (each.requires + each.unless for each in entry.justifications)
        texts = (entry.text, *(each.label for each in entry.justifications))
        _check(f"{name}, {entry.place}", itertools.chain([entry.id], *named), texts)
    for nogood in registry.nogoods:
        _check(f"{name}, {nogood.place}", nogood.claims, [nogood.description])
    known = {entry.id for entry in registry.entries}
    nogoods = [
        NogoodStatement(
            nogood.id,
            nogood.claims,
            tuple(claim for claim in nogood.claims if claim in known and nogood.is_conflict),
            **_fields(nogood, _SHARED_BY_NOGOODS),
        )
        for nogood in registry.nogoods
    ]
    return ImportRegistry.parse(
        origin=ORIGINS[registry.format],
        file_name=name.replace("\\", "/").rpartition("/")[2].strip() or registry.format.value,
        entries=[_statement(entry) for entry in registry.entries],
        nogoods=list(_distinct(nogoods)),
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


def _fields(value: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _statement(entry: Entry) -> Statement:
    retraction = entry.retraction
    return Statement(
        name=entry.id,
        status=EntryStatus(entry.label),
        retracted=retraction is not None,
        unmarked=retraction is not None and retraction.sign is RetractionSign.STILL_JUSTIFIED,
        reason=retraction.reason if retraction else "",
        premise=entry.is_premise,
        derivations=tuple(Derivation(j.requires, j.unless, j.label, j.extra) for j in entry.justifications),
        **_fields(entry, _SHARED),
    )


def _distinct(nogoods: Iterable[NogoodStatement]) -> Iterator[NogoodStatement]:
    taken: set[str] = set()
    for nogood in nogoods:
        names = itertools.chain([nogood.name], (f"{nogood.name}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        yield replace(nogood, name=name)


def registry_of(
    statements: Iterable[Statement],
    nogoods: Iterable[NogoodStatement],
    repos: Mapping[str, str],
    meta: Mapping[str, Any],
) -> Registry:
    """A registry from which any reader computes the labels that the statements have."""
    statements = list(statements)
    holding = {each.name for each in statements if each.status is EntryStatus.IN}
    notes = (
        Nogood(each.name, each.affects, bool(each.members), **_fields(each, _SHARED_BY_NOGOODS))
        for each in _distinct(nogoods)
    )
    entries = tuple(_entry(statement, holding) for statement in statements)
    return Registry(RegistryFormat.NETWORK, entries, tuple(notes), repos, meta)


def _entry(statement: Statement, holding: set[str]) -> Entry:
    given = [Justification(d.requires, d.unless, d.label, d.extra) for d in statement.derivations]
    derived = [each for each in given if not each.is_unconditional]
    is_in = statement.status is EntryStatus.IN
    if statement.premise and derived and len(derived) == len(given) and (is_in or statement.retracted):
        given.append(Justification(label="It also has evidence."))
    is_unexplained = not is_in and (not given or any(is_valid(each, holding) for each in given))
    retraction = None
    if statement.retracted or is_unexplained:
        retraction = Retraction(RetractionSign.MARKED, statement.reason)
    return Entry(
        id=statement.name,
        label=Label(statement.status),
        justifications=tuple(given),
        retraction=retraction,
        **_fields(statement, _SHARED),
    )
