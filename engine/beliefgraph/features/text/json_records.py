"""A tool's JSON, or JSON Lines, as records: what each is known by, and its fields."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from beliefgraph.base.decoding import well_formed

Path = tuple[str, ...]
# The value of a field that has ended.
NONE = "none"
_DEEPEST = 30
_LONGEST_NAME = 80
_LONGEST_VALUE = 300
_OWN_ID = frozenset({"id", "uuid", "key", "number", "code", "ref", "reference"})
_NAMED_ID = re.compile(
    r"(?P<of>.+) (?:id|uuid|key|number|no|ref|reference|code)|sku|isbn|iban|vin|ticker|symbol"
)
# These tell of the call, or change with every snapshot.
_NO_ID = re.compile(
    r"(?:request|trace|span|call|correlation|status|error|exit|http|response|api|idempotency)\b"
)
_NAMES = (
    "name",
    "full name",
    "display name",
    "title",
    "username",
    "email",
    "host",
    "hostname",
    "path",
    "url",
)
_STATE = re.compile(
    r"\b(?:status|state|result|message|level|error|type|phase|stage|health|version|value|conditions?|mode|plan"
    r"|priority|severity|assignee|owner|time|timestamp|at|commit|sha|build|release|tag|current|latest)\b"
)
_CODE = re.compile(r"[A-Za-z]{1,8}[-_#]\d+[\w-]*|[A-Z]{1,4}\d{3,}")
_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_WRAPPERS = frozenset({"data", "result", "results", "items", "response", "body", "output", "content", "rows"})


class Number(str):
    """As it was written: version 3.10 is not 3.1."""


@dataclass
class JsonRecord:
    # What it is called in a sentence, such as "order A-1001". Empty for a result that names nothing.
    label: str = ""
    # The names of its identifying fields, and whether other tools' records can be known by them too.
    known_by: str = ""
    is_shared: bool = False
    fields: dict[Path, str] = field(default_factory=dict)
    # The paths below which whatever this snapshot lacks has ended.
    complete: set[Path] = field(default_factory=set)


def parsed(text: str) -> list[Any] | None:
    """The documents in the text, or None if it isn't JSON."""
    body = text.strip().removeprefix("\ufeff")
    if not body.startswith(("{", "[")):
        return None
    for documents in ([body], filter(str.strip, body.split("\n"))):
        try:
            return [json.loads(document, parse_int=Number, parse_float=Number) for document in documents]
        except (ValueError, RecursionError):
            continue
    return None


def spoken(key: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\s]+", " ", well_formed(key[:_LONGEST_NAME]))
    return words.strip().lower()


def _written(value: object) -> str:
    return " ".join(well_formed(value).split()) if isinstance(value, str) else json.dumps(value)


class RecordReader:
    """`key` has the dotted paths that the caller says records are known by. `tool` may name their kind."""

    def __init__(self, key: Sequence[str], tool: str) -> None:
        self._key = [tuple(path.split(".")) for path in key]
        self._tool = spoken(tool)
        self.records: list[JsonRecord] = []
        # Long strings, to be read as any other text.
        self.prose: list[str] = []
        self.found_key = self._is_listing = False

    def read(self, documents: list[Any]) -> None:
        rest = JsonRecord()
        self._gather(documents if len(documents) > 1 else documents[0], (), rest, self._key)
        if len(self.records) == 1 and not self._is_listing:
            # What stands beside the one record is about it.
            only = self.records[0]
            only.fields, only.complete = rest.fields | only.fields, rest.complete | only.complete
        elif rest.fields or rest.complete - {()}:
            self.records.append(rest)

    def _gather(
        self, value: Any, path: Path, rest: JsonRecord, key: list[Path], siblings: Sequence[Any] = ()
    ) -> None:
        if len(path) > _DEEPEST:
            return
        if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            for place, item in enumerate(value, 1):
                inside = (*path, f"item {place}") if len(value) > 1 else (*path, "")
                self._gather(item, inside, rest, key, value)
            rest.complete.add(_shown(path))
        elif not isinstance(value, dict):
            self._flatten(value, _shown(path), rest)
        elif named := self._identify(value, path, key, siblings):
            record, used = named
            self._is_listing |= bool(siblings)
            while len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
                value, used = inner, [name[1:] for name in used]
            self._flatten(value, (), record)
            for name in used if len(record.fields) > len(used) else ():
                record.fields.pop(tuple(map(spoken, name)), None)
            self.records.append(record)
        else:
            self._descend(value, path, rest, key, is_item=bool(siblings))

    def _descend(
        self, value: dict[str, Any], path: Path, rest: JsonRecord, key: list[Path], *, is_item: bool
    ) -> None:
        beside, before = JsonRecord(), len(self.records)
        for name, inner in value.items():
            deeper = [part[1:] if part[0] == name and part[1:] else part for part in key]
            self._gather(inner, (*path, spoken(name)), beside, deeper)
        # An item that is named one level down, as by `metadata.name`: its other parts are about that.
        is_named = is_item and len(self.records) == before + 1
        self._is_listing |= is_named
        owner, shared = (self.records[-1], len(_shown(path))) if is_named else (rest, 0)
        owner.fields |= {name[shared:]: text for name, text in beside.fields.items()}
        owner.complete |= {name[shared:] for name in beside.complete}

    def _flatten(self, value: Any, path: Path, record: JsonRecord) -> None:
        if len(path) > _DEEPEST:
            return
        if isinstance(value, dict):
            for name, inner in value.items():
                self._flatten(inner, (*path, spoken(name)), record)
        elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
            record.complete.add(path)
            for place, item in enumerate(value, 1):
                names = _identifying(item, path[-1] if path else "", value) if isinstance(item, dict) else []
                label = " ".join(_written(item[name]) for name in names) or f"item {place}"
                others = {name: inner for name, inner in item.items() if name not in names} if names else item
                self._flatten(others or "listed", (*path, label), record)
        elif value is None or value in ("", []):
            record.complete.add(path)
            record.fields[path] = NONE
        else:
            text = ", ".join(map(_written, value)) if isinstance(value, list) else _written(value)
            is_sentence = not record.label and text.count(" ") > 4
            if isinstance(value, str) and (len(text) > _LONGEST_VALUE or is_sentence) and " " in text:
                self.prose.append(well_formed(value))
            else:
                record.fields[path] = text

    def _identify(
        self, value: dict[str, Any], path: Path, key: list[Path], siblings: Sequence[Any]
    ) -> tuple[JsonRecord, list[Path]] | None:
        kind = next(reversed(_shown([part for part in path if not part.startswith("item ")])), "")
        if key and all(_at(value, name) is not None for name in key):
            self.found_key = True
            return _record([(spoken(name[-1]), _at(value, name)) for name in key], kind, True), key
        if key and _holds(value, key[0][-1]):
            return None
        names = _identifying(value, kind or self._tool, siblings)
        if not names or (not _is_id(spoken(names[0])) and _wraps_records(value)):
            return None
        is_shared = bool(_NAMED_ID.fullmatch(spoken(names[0])))
        return _record([(spoken(name), value[name]) for name in names], kind, is_shared), [
            (name,) for name in names
        ]


def _shown(path: Sequence[str]) -> Path:
    return tuple(part for part in path if part and part not in _WRAPPERS)


def _at(value: Any, path: Path) -> str | None:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return None if value is None or isinstance(value, dict | list) else _written(value)


def _inside(value: Any, depth: int = 4) -> Iterator[dict[str, Any]]:
    inner = value.values() if isinstance(value, dict) else value[:1] if isinstance(value, list) else ()
    for item in inner if depth else ():
        if isinstance(item, dict):
            yield item
        yield from _inside(item, depth - 1)


def _holds(value: dict[str, Any], name: str) -> bool:
    return any(name in inner for inner in _inside(value))


def _wraps_records(value: dict[str, Any]) -> bool:
    """Such as a search's query beside its results."""
    wrapped = {name: inner for name, inner in value.items() if name in _WRAPPERS}
    return any(_is_id(spoken(name)) for inner in _inside(wrapped) for name in inner)


def _is_id(name: str) -> bool:
    return name in _OWN_ID or bool(_NAMED_ID.fullmatch(name) and not _NO_ID.match(name))


def _identifying(value: dict[str, Any], kind: str, siblings: Sequence[Any]) -> list[str]:
    """The fields that an object is known by. Too many keep records apart, and too few would mix them."""
    scalars = {n: v for n, v in value.items() if isinstance(v, str) and 0 < len(v.strip()) <= _LONGEST_NAME}
    names = {spoken(name): name for name in scalars}
    ids = [
        name
        for name in names
        if _is_id(name) and not (name == "code" and isinstance(scalars[names[name]], Number))
    ]
    own = [n for n in ids if (found := _NAMED_ID.fullmatch(n)) and found["of"] and found["of"] in kind]
    for choice in ([n for n in ids if n in ("id", "uuid")], own):
        if choice and _tells_apart([names[choice[0]]], siblings):
            return [names[choice[0]]]
    steady = {n: v for n, v in scalars.items() if not isinstance(v, Number) and not _STATE.search(spoken(n))}
    if ids:
        chosen = [names[name] for name in ids]
        if len(siblings) > 1 and _tells_apart(chosen[:1], siblings):
            return chosen[:1]
        # One article in two regions is two records.
        more = (n for n in steady if n not in chosen and _tells_apart([*chosen, n], siblings))
        is_enough = _tells_apart(chosen, siblings) or len(value) < len(chosen) + 2
        return chosen if is_enough else [*chosen, *islice(more, 1)]
    days = [
        name
        for name, text in steady.items()
        if _DAY.fullmatch(text) and spoken(name) in ("date", "day", "month")
    ]
    chosen = [name for name, text in steady.items() if _CODE.fullmatch(text)][:1]
    chosen = chosen or [names[name] for name in _NAMES if name in names][:1]
    opening = next((name for name in value if name in steady or not _STATE.search(spoken(name))), "")
    if not chosen and opening in steady and opening not in days and steady[opening].count(" ") < 4:
        chosen = [opening]
    if not _tells_apart(chosen + days, siblings):
        chosen = [name for name in steady if name not in days]
    return chosen + days if _tells_apart(chosen + days, siblings) else []


def _tells_apart(names: list[str], siblings: Sequence[Any]) -> bool:
    """Judged on a sample. Lines of a log that repeat one id are snapshots of one record."""
    sample = [item for item in siblings[:20] if isinstance(item, dict)]
    seen = {tuple(str(item.get(name)) for name in names) for item in sample}
    return len(seen) == len(sample) or all(spoken(name) in ("id", "uuid") for name in names or ["?"])


def _record(identity: list[tuple[str, Any]], kind: str, is_shared: bool) -> JsonRecord:
    parts = []
    for name, value in identity:
        found = _NAMED_ID.fullmatch(name)
        noun = (found and found["of"]) or ("" if name in _NAMES else name)
        noun = kind.removesuffix("s") if name in _OWN_ID and kind and not is_shared else noun
        parts.append(f"{noun} {_written(value)[:_LONGEST_NAME]}".strip())
    return JsonRecord(", ".join(parts), ", ".join(name for name, _ in identity), is_shared)
