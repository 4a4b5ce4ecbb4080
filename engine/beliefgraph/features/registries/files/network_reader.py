"""Reads network.json."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import parse_json
from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.files.model import Quirk, QuirkKind, Registry, RegistryFormat
from beliefgraph.features.registries.records import EntryStatus

_OVERWRITTEN = re.compile(r"Written to \S.*\.json$", re.MULTILINE)
_OPENING = re.compile(r'\s*\{\s*"(meta|nodes|nogoods|repos)"\s*:', re.IGNORECASE)
_NODES = re.compile(r'"nodes"\s*:', re.IGNORECASE)
_JUSTIFICATIONS = re.compile(r"justif|antecedents|depends.?on|requires", re.IGNORECASE)

_EXPECTED = {
    "string_type": "a string",
    "string_pattern_mismatch": "an id that isn't blank",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "enum": '"IN" or "OUT"',
}

_Id = Annotated[str, StringConstraints(pattern=r"\S")]


class _Object(dict[str, Any]):
    """A JSON object that remembers which keys it was given more than once."""

    def __init__(self, pairs: Iterable[tuple[str, Any]]) -> None:
        pairs = list(pairs)
        super().__init__(pairs)
        counts = Counter(key for key, _ in pairs) if len(self) < len(pairs) else {}
        self.repeated = [key for key, times in counts.items() if times > 1]


class _Shape(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, value: Any) -> Any:
        # Were "Justifications" taken for an unknown key, a conclusion would become a premise.
        if not isinstance(value, dict):
            return value
        keys = {key: re.sub(r"[\s_-]", "", key).lower() for key in value}
        ours = {name.replace("_", ""): name for name in cls.model_fields}
        return {ours.get(keys[key], key): item for key, item in value.items() if item is not None}

    @property
    def extra(self) -> dict[str, Any]:
        return {key: value for key, value in (self.model_extra or {}).items() if value != ""}


class _Justification(_Shape):
    type: str = "SL"
    antecedents: list[_Id] = []
    outlist: list[_Id] = []
    label: str = ""

    @model_validator(mode="after")
    def _names_its_premises(self) -> "_Justification":
        if self.extra.keys() - {"content_hash"} and not self.model_fields_set & {"antecedents", "outlist"}:
            raise ValueError('a justification with "antecedents" or "outlist"')
        return self


class _Node(_Shape):
    text: str = ""
    truth_value: Annotated[EntryStatus, BeforeValidator(lambda value: str(value).strip().upper())] = (
        EntryStatus.IN
    )
    justifications: list[_Justification] = []
    source: str = ""
    source_url: str = ""
    source_hash: str = ""
    date: str = ""
    metadata: dict[str, Any] = {}

    @model_validator(mode="after")
    def _spells_its_justifications(self) -> "_Node":
        lists = (key for key, value in self.extra.items() if value and isinstance(value, list | dict))
        if not self.justifications and (slip := next(filter(_JUSTIFICATIONS.match, lists), None)):
            raise ValueError(f'the key "justifications" in place of {slip[:40]!r}')
        return self


class _Nogood(_Shape):
    id: str = ""
    nodes: list[_Id] = []
    description: str = ""
    discovered: str = ""
    discovered_by: str = ""
    resolution: str = ""


class _Network(_Shape):
    meta: dict[str, Any] = {}
    nodes: dict[_Id, _Node]
    nogoods: list[_Nogood] = []
    repos: dict[str, str] = {}


def is_network(opening: str) -> bool:
    """Whether a file that begins so is meant as a network.json, sound or not."""
    return bool(_OVERWRITTEN.match(opening) or (_OPENING.match(opening) and _NODES.search(opening)))


def parse_network(text: str, name: str) -> Registry:
    if message := _OVERWRITTEN.match(text):
        raise BadInput(
            f"{name}, line 1, column 1: the message {message[0]!r} has overwritten the start of the JSON. "
            "That comes from `reasons export > network.json`, since the command writes the file itself. "
            "Export again without the `>`, or put back the lost start: for a recent export, replace line 1 "
            'and its line break with {"meta": {"schem'
        )
    document = parse_json(text, name, build_object=_Object)
    if not _has_network_shape(document):
        raise BadInput(
            f'{name} is JSON, but not a belief network: it needs "nodes", an object from each id to its '
            '"text", "truth_value" and "justifications", as `reasons export` writes it.'
        )
    try:
        network = _Network.model_validate(document)
    except ValidationError as error:
        raise BadInput(f"{name}, {_fault(error)}") from None
    return Registry(
        RegistryFormat.NETWORK,
        entries=tuple(_entry(id, node) for id, node in network.nodes.items()),
        nogoods=tuple(_nogood(at, each, network.nodes.keys()) for at, each in enumerate(network.nogoods)),
        repos=network.repos,
        meta=network.meta,
        quirks=(*_repeated_keys(document), *_omissions(network)),
    )


def _has_network_shape(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    parts = {key.strip().lower(): value for key, value in document.items()}
    nodes = parts.get("nodes")
    if not isinstance(nodes, dict):
        return False
    keys = {key.lower() for node in nodes.values() if isinstance(node, dict) for key in node}
    if keys & {"truth_value", "justifications"}:
        return True
    return parts.keys() <= _Network.model_fields.keys() and ("text" in keys or not nodes)


def _entry(id: str, node: _Node) -> Entry:
    metadata = dict(node.metadata)
    type = metadata.pop("beliefs_type") if isinstance(metadata.get("beliefs_type"), str) else ""
    assumes = metadata.get("assumes")
    has_labels = isinstance(assumes, list) and all(isinstance(label, str) for label in assumes)
    return Entry(
        name=id,
        text=node.text,
        status=node.truth_value,
        type=type,
        justifications=tuple(
            Justification(
                tuple(each.antecedents),
                tuple(each.outlist),
                each.label,
                each.extra if each.type.strip().upper() == "SL" else {"type": each.type, **each.extra},
            )
            for each in node.justifications
        ),
        source=node.source,
        source_url=node.source_url,
        source_hash=node.source_hash,
        date=node.date,
        assumes=tuple(metadata.pop("assumes")) if has_labels else (),
        metadata=metadata,
        extra=node.extra,
        place=_path("nodes", id),
    )


def _nogood(index: int, nogood: _Nogood, known: Set[str]) -> NogoodEntry:
    claims = tuple(dict.fromkeys(nogood.nodes))
    members = tuple(claim for claim in claims if claim in known)
    return NogoodEntry(
        name=nogood.id or "-".join(["nogood", *sorted(claims)]),
        affects=claims,
        members=members if len(members) >= 2 else (),
        description=nogood.description,
        discovered=nogood.discovered,
        discovered_by=nogood.discovered_by,
        resolution=nogood.resolution,
        extra=nogood.extra,
        place=_path("nogoods", index),
    )


def _repeated_keys(value: Any, *path: str | int) -> Iterator[Quirk]:
    if isinstance(value, _Object):
        is_id = path == ("nodes",)
        for key in value.repeated:
            kind = QuirkKind.DUPLICATE_ID if is_id else QuirkKind.REPEATED_FIELD
            message = f"{key!r} is given more than once; the last one counts."
            yield Quirk(kind, _path(*path, key), message, key if is_id else None)
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, dict | list):
            yield from _repeated_keys(child, *path, step)


def _omissions(network: _Network) -> Iterator[Quirk]:
    for key in network.extra:
        yield Quirk(QuirkKind.SKIPPED, _path(key), f"{key!r} is no part of the format and was skipped.")
    for id, node in network.nodes.items():
        if "truth_value" not in node.model_fields_set:
            message = f"{id!r} has no truth_value and is taken as IN."
            yield Quirk(QuirkKind.MISSING_LABEL, _path("nodes", id), message, id)


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    expected = _EXPECTED.get(first["type"]) or first.get("ctx", {}).get("error") or "something else"
    found = json.dumps(first["input"])
    shown = found if len(found) <= 60 else f"{found[:60]}..."
    others = f" There are {error.error_count()} faults in all." if error.error_count() > 1 else ""
    path = _path(*(step for step in first["loc"] if step != "[key]"))
    return f"{path}: expected {expected}, but found {shown}. Correct it, or export the file again.{others}"


def _path(*steps: str | int) -> str:
    return "$" + "".join(
        f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{json.dumps(step)}]"
        for step in steps
    )
