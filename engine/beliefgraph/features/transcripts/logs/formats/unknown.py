"""Tells that records are some agent's log, although no reader understands them."""

import re
from collections.abc import Iterable
from typing import Any

from beliefgraph.features.transcripts.logs.formats.values import Record, string

_CALL = re.compile(
    r"(?i)(tool|function)[-_. ]?(use|call|result|invocation|request|response|execution|output)s?\b"
)
_DEPTH = 6


def has_calls(records: Iterable[Record]) -> bool:
    return any(_mentions_call(record, _DEPTH) for record in records)


def has_messages(records: Iterable[Record]) -> bool:
    speakers = {string(record.get(key)).lower() for record in records for key in ("role", "type", "author")}
    return any(each.startswith(("assistant", "agent")) for each in speakers)


def _mentions_call(value: Any, depth: int) -> bool:
    if not depth or not isinstance(value, dict | list):
        return False
    if isinstance(value, list):
        return any(_mentions_call(item, depth - 1) for item in value)
    if any(_CALL.match(string(value.get(key))) for key in ("type", "kind", "event", "role")):
        return True
    return any(
        (isinstance(inner, dict | list) and bool(inner) and bool(_CALL.match(key)))
        or _mentions_call(inner, depth - 1)
        for key, inner in value.items()
    )
