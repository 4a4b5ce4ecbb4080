"""A JSON tool result, or JSON Lines, as statements: one for each field, and the sentences of its prose."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from beliefgraph.base.decoding import well_formed
from beliefgraph.features.text.passages import Passage, passages

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]"]++')
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL)
_NAMING = ("name", "title", "id", "key", "host", "service", "path")
_WRAPPERS = frozenset({"data", "result", "results", "items", "response", "body", "output", "content"})
_PROSE = frozenset({"message", "msg", "text", "content", "stdout", "stderr", "output", "body", "summary"})
_SECRET = re.compile(
    r"(?:password|passwd|secret|token|authorization|cookie|(?:api|private|access|secret) ?key)$"
)
_LONGEST_NAME = 80


@dataclass(slots=True)
class _Container:
    is_list: bool
    key: str
    parent: "_Container | None"
    position: int
    size: int = 0
    pending: str | None = None
    names: dict[str, str] = field(default_factory=dict)


def is_json(text: str) -> bool:
    body = text.strip()
    if not body.startswith(("{", "[")):
        return False
    return _parses(body) or all(_parses(line) for line in body.split("\n") if line.strip())


def _parses(text: str) -> bool:
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


def json_passages(text: str, subject: str | None) -> Iterator[Passage]:
    """`text` must pass `is_json`. Fields that nothing in it names belong to `subject`."""
    # An object's name may follow its other fields, so read everything first.
    for container, key, token, start in list(_scalars(text)):
        value = _written(token[0])
        if token[0] == "null" or not value.strip() or _SECRET.search(key):
            continue
        is_prose = key in _PROSE or "\n" in value or value.count(" ") > 5 or value.endswith((".", "?", "!"))
        if is_prose and " " in value:
            yield from _prose(value, token, is_message=key in ("message", "msg"))
        elif key and (container.is_list or key != _naming_key(container)):
            owner = _owner(container.parent if container.is_list else container) or subject
            verb = "include" if container.is_list else "is"
            statement = f"The {key} of {owner} {verb} {value}." if owner else f"The {key} {verb} {value}."
            yield Passage(statement, start, token.end(), is_record=True)


def _scalars(text: str) -> Iterator[tuple[_Container, str, re.Match[str], int]]:
    """Each value with its container, its key, and where that key starts."""
    root = top = _Container(True, "", None, 0)
    start = 0
    for token in _TOKEN.finditer(text):
        if token[0] in "}]":
            top = top.parent or root
        elif not top.is_list and top.pending is None:
            top.pending, start = _spoken(_written(token[0])), token.start()
        else:
            key, top.pending = top.key if top.is_list else top.pending or "", None
            top.size += 1
            if token[0] in "{[":
                top = _Container(token[0] == "[", key, top, top.size)
                continue
            if key in _NAMING and not top.is_list and token[0] != "null" and len(token[0]) < _LONGEST_NAME:
                top.names[key] = _written(token[0])
            yield top, key, token, token.start() if top.is_list else start


def _written(token: str) -> str:
    """An escape may stand for half of a character, which can't be stored."""
    return well_formed(json.loads(token)) if token[0] == '"' else token


def _spoken(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\s]+", " ", key[:_LONGEST_NAME]).strip().lower()


def _naming_key(container: _Container) -> str | None:
    return next((key for key in _NAMING if container.names.get(key)), None)


def _owner(container: _Container | None, depth: int = 6) -> str:
    """What an object is called: its own name, or else its place in the nearest named one."""
    if container is None or container.parent is None or not depth:
        return ""
    outer = container.parent
    label = "" if container.key in _WRAPPERS else container.key
    if key := _naming_key(container):
        name = container.names[key]
        return f"{label or 'item'} {name}" if name.isdigit() else name
    if outer.is_list and outer.size > 1:
        label = f"{label} unnamed item {container.position}".strip()
    elif container.is_list:
        label = ""  # Its items carry its key.
    return " ".join(filter(None, [_owner(outer, depth - 1), label]))


def _prose(value: str, token: re.Match[str], *, is_message: bool) -> Iterator[Passage]:
    """The sentences of a string, placed in the artifact, where an escape is longer than its character."""
    places = [found.start() for found in _CHARACTER.finditer(token.string, token.start() + 1, token.end())]
    for passage in passages(value):
        yield passage._replace(
            start=places[passage.start], end=places[passage.end], is_record=passage.is_record or is_message
        )
