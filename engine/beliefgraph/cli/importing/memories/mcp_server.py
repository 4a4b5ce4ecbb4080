"""The file of the MCP reference memory server, or a reply of its `read_graph`. It has no users or times."""

import re
from collections.abc import Iterator

from beliefgraph.base.errors import BadInput
from beliefgraph.cli.importing.memories.memory import Fields, Memory, records, relation, required, text_of

_MARK = re.compile(r'"(entity|relation)_?type"\s*:', re.IGNORECASE)


def is_mcp_memory(text: str) -> bool:
    return bool(_MARK.search(text))


def read_mcp_memory(text: str, name: str) -> Iterator[Memory]:
    for place, fields in records(text, name, _is_record):
        if "relationtype" in fields:
            subject, predicate, value = (required(fields, k, place) for k in ("from", "relationType", "to"))
            yield relation(subject, predicate, value, place)
        else:
            yield from _entity(fields, place)


def _is_record(fields: Fields) -> bool:
    return bool(fields.keys() & {"entitytype", "observations", "relationtype"})


def _entity(fields: Fields, place: str) -> Iterator[Memory]:
    name, observations = required(fields, "name", place), fields.get("observations", [])
    if not isinstance(observations, list) or not all(isinstance(each, str) for each in observations):
        raise BadInput(f"{place}: observations must be a list of texts.")
    if kind := text_of(fields, "entityType", place):
        yield Memory(f"{name} is of the type {kind}", place, subject=name, predicate="type", value=kind)
    for said in filter(None, map(str.strip, observations)):
        # Most leave their subject out, and a line of a slice must stand alone.
        is_whole = re.match(rf"{re.escape(name)}\b", said, re.IGNORECASE)
        yield Memory(said if is_whole else f"{name}: {said}", place, subject=name)
