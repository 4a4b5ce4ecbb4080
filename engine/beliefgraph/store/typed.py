"""Decodes properties that nobody vouches for. A value of the wrong type would stop whatever read it later."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

from beliefgraph.kernel.chain import CommitHeader
from beliefgraph.store import codec
from beliefgraph.truth.records import Record, Revision

# What the functions here raise.
UNREADABLE = (KeyError, TypeError, ValueError, AttributeError)


def header(commit: Mapping[str, Any]) -> CommitHeader:
    recorded_at, created = codec.moment(commit["recordedAt"]), tuple(commit["created"])
    decoded = CommitHeader(
        commit["seq"], recorded_at, commit["actor"], commit["operation"], created, commit["seals"]
    )
    require_types(CommitHeader, vars(decoded))
    return decoded


def record(properties: Mapping[str, Any]) -> Record:
    decoded = codec.decode(properties)
    require_types(type(decoded), vars(decoded))
    return decoded


def revision(properties: Mapping[str, Any]) -> Revision:
    decoded = codec.decode_revision(properties)
    require_types(Revision, {name: getattr(decoded, name) for name in _types(Revision)})
    require_types(decoded.target_type, decoded.state)
    return decoded


@cache
def _types(kind: Any) -> dict[str, tuple[type, ...]]:
    types = {}
    for field in fields(kind):
        choices = get_args(field.type) if isinstance(field.type, UnionType) else (field.type,)
        types[field.name] = (*(get_origin(c) or c for c in choices), *([int] if float in choices else []))
    return types


def require_types(kind: Any, values: Mapping[str, Any]) -> None:
    types = _types(kind)
    for name, value in values.items():
        items = value if isinstance(value, tuple) else ()
        if not isinstance(value, types[name]) or not all(isinstance(i, str | int | float) for i in items):
            raise TypeError(name)
