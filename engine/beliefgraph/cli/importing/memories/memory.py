"""One thing that another memory layer remembers, and the reading of records that its readers share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from beliefgraph.base.errors import BadInput
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.cli.importing.claim_fields import squeezed
from beliefgraph.cli.importing.claim_files import json_values

Fields = dict[str, Any]


@dataclass(frozen=True)
class Memory:
    text: str
    place: str
    layer: Layer = SPACE
    since: datetime | None = None
    until: datetime | None = None
    subject: str | None = None
    predicate: str | None = None
    value: str | None = None
    # What its versions share, if it can be reworded. It is kept as the excerpt, for the next import.
    key: str | None = None
    excerpt: str | None = None
    is_inference: bool = False


def relation(subject: str, predicate: str, value: str, place: str, layer: Layer = SPACE) -> Memory:
    text = f"{subject} {predicate.replace('_', ' ').lower()} {value}"
    return Memory(text, place, layer, subject=subject, predicate=predicate, value=value)


def fields_of(pairs: Any) -> Fields:
    """Those that are filled in, by their keys in lower case and without `_`."""
    return {squeezed(key): value for key, value in pairs if value not in (None, "")}


def records(text: str, name: str, is_record: Callable[[Fields], bool]) -> Iterator[tuple[str, Fields]]:
    """The records in JSON or JSON Lines with their places, in whatever lists and envelopes they were put."""

    def within(value: Any, place: str, *, is_item: bool) -> Iterator[tuple[str, Fields]]:
        if isinstance(value, list):
            for number, item in enumerate(value, 1):
                yield from within(item, f"{place}, item {number}", is_item=True)
        elif isinstance(value, dict):
            if is_record(fields := fields_of(value.items())):
                yield place, fields
                yield from within(fields.get("history"), f"{place}, history", is_item=False)
            elif is_item and not any(isinstance(each, list | dict) for each in value.values()):
                raise BadInput(f"{place}: this is unlike the file's other records. Mend it, or remove it.")
            else:
                for key, each in value.items():
                    yield from within(each, f"{place}, {key[:60]!r}", is_item=False)

    values = list(json_values(text, name))
    for place, value in values:
        yield from within(value, place if len(values) > 1 else name, is_item=True)


def text_of(fields: Fields, key: str, place: str) -> str | None:
    value = fields.get(squeezed(key))
    if value is not None and not isinstance(value, str):
        raise BadInput(f"{place}: {key} must be text, not {repr(value)[:60]}.")
    return (value or "").strip() or None


def required(fields: Fields, key: str, place: str) -> str:
    if (value := text_of(fields, key, place)) is None:
        raise BadInput(f"{place}: {key} is missing. Add it, or remove the record.")
    return value
