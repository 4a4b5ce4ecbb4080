"""Stores nogoods, with the conflicts that some of them stand for, and the headers of registries."""

from collections.abc import Mapping
from typing import Any, TypeVar

from beliefgraph.base.vocabulary import ConflictKind, Edge, Retrieval, Sensitivity, highest
from beliefgraph.features.registries.editing import Editor
from beliefgraph.features.registries.entries import NogoodEntry, as_json
from beliefgraph.features.registries.records import Nogood, Origin, Registry
from beliefgraph.kernel.commands.conflicts import record_conflict
from beliefgraph.kernel.commands.retraction import withdraw
from beliefgraph.kernel.draft import Draft
from beliefgraph.truth.records import Claim, Conflict

Listed = TypeVar("Listed", Registry, Nogood)


def in_layer(draft: Draft, kind: type[Listed]) -> list[Listed]:
    """The layer's current registries or nogoods, oldest first."""
    found = (r for r in draft.find(kind, "origin", list(Origin)) if r.current and r.layer == draft.layer)
    return sorted(found, key=lambda record: record.position)


def set_header(
    draft: Draft, old: Registry | None, origin: Origin, repos: Mapping[str, str], meta: Mapping[str, Any]
) -> Registry:
    if old and (old.origin, old.repos, old.meta) == (origin, repos, as_json(meta)):
        return old
    if old:
        draft.update(old, current=False)
    id = draft.new_id(Registry)
    header = Registry(
        id=id,
        key=old.key if old else id,
        origin=origin,
        repo_names=tuple(repos),
        repo_paths=tuple(repos.values()),
        meta=as_json(meta),
    )
    return draft.add(header)


def _claims(editor: Editor, names: tuple[str, ...]) -> list[Claim]:
    return [claim for name in names if (claim := editor.claim(name))]


def add_nogood(
    draft: Draft, editor: Editor, said: NogoodEntry, origin: Origin, registry: str | None
) -> Nogood:
    claims = _claims(editor, said.affects)
    nogood = Nogood(
        id=draft.new_id(Nogood),
        origin=origin,
        registry=registry,
        claims=tuple(claim.id for claim in claims),
        sensitivity=highest(Sensitivity.INTERNAL, *(claim.sensitivity for claim in claims)),
        access=highest(Retrieval.NORMAL, *(claim.access for claim in claims)),
        **said.nogood_fields(),
    )
    draft.key.require_clearance(nogood.sensitivity)
    return draft.add(nogood)


def add_conflict(draft: Draft, editor: Editor, said: NogoodEntry) -> None:
    members = _claims(editor, said.members)
    if not _conflicts_among(draft, members):
        description = said.description or said.name
        record_conflict(
            draft, members, ConflictKind.RECORDED, draft.key.record_class, description=description
        )


def drop_conflict(draft: Draft, editor: Editor, members: tuple[str, ...]) -> None:
    withdraw(draft, _conflicts_among(draft, _claims(editor, members)), "Its nogood left the registry.")


def _conflicts_among(draft: Draft, members: list[Claim]) -> list[Conflict]:
    ids = [member.id for member in members]
    return [
        conflict
        for conflict in draft.pointing_at(ids[:1], [Edge.INVOLVES], Conflict)
        if not conflict.withdrawn
        and (conflict.kind, conflict.record_class) == (ConflictKind.RECORDED, draft.key.record_class)
        and set(conflict.members) == set(ids)
    ]
