"""Reads a request's JSON. It is measured first: decoded, tiny values take thirty times their bytes."""

from typing import Any

import orjson

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded

_CHUNK_BYTES = 2**20
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")


def decoded(body: bytes | bytearray) -> Any:
    if len(body) > limits.JSON_OBJECTS or body.count(b"[") + body.count(b"{") > limits.JSON_DEPTH:
        _require_shallow(_structure(body))
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise BadInput(f"The body is not valid JSON in UTF-8: {error}.") from None


def _structure(body: bytes | bytearray) -> bytearray:
    """The brackets outside strings. Refuses as soon as it has met too many values."""
    brackets, values, objects = bytearray(), 0, 0
    quoted, escape = 0, b""
    for start in range(0, len(body), _CHUNK_BYTES):
        chunk = (escape + body[start : start + _CHUNK_BYTES]).replace(b"\\\\", b"")
        escape = b"\\" if chunk.endswith(b"\\") else b""
        parts = chunk.replace(b'\\"', b"").translate(None, _NOT_STRUCTURE).split(b'"')
        outside = b"".join(parts[quoted::2])
        quoted = (quoted + len(parts) - 1) % 2
        # Each value of a list or object follows its opening bracket or a comma.
        values += len(outside) - outside.count(b"]") - outside.count(b"}")
        objects += outside.count(b"{")
        if values > limits.JSON_VALUES or objects > limits.JSON_OBJECTS:
            raise LimitExceeded(
                f"A request may hold {limits.JSON_VALUES:,} JSON values, {limits.JSON_OBJECTS:,} of them "
                "objects. Split it up."
            )
        # More closing brackets than this are no JSON, which the decoder will say.
        brackets += outside.translate(_ONE_KIND_OF_BRACKET, b",")[: 2 * limits.JSON_VALUES - len(brackets)]
    return brackets


def _require_shallow(brackets: bytearray) -> None:
    # Each round takes away the innermost level.
    for _ in range(limits.JSON_DEPTH):
        if b"[]" not in brackets:
            return
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets:
        raise LimitExceeded(f"A request's JSON may be {limits.JSON_DEPTH} levels deep. Flatten it.")


def operation_in(fields: Any) -> tuple[str, dict[str, Any] | None, str | None]:
    """The query, the variables and the operation's name."""
    if isinstance(fields, dict):
        query, variables, name = fields.get("query"), fields.get("variables"), fields.get("operationName")
        if (
            query
            and isinstance(query, str)
            and isinstance(variables, dict | None)
            and isinstance(name, str | None)
        ):
            return query, variables, name
    raise BadInput('The body must be one JSON object, such as {"query": "{ me { role } }", "variables": {}}.')
