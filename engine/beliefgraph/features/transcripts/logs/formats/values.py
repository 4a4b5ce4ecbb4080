"""Tolerant access to JSON whose shape changes between versions of a tool."""

import json
from datetime import UTC, datetime
from typing import Any

import orjson

Record = dict[str, Any]


def parsed(text: str | bytes) -> Any:
    """Raises ValueError. The slower parser accepts lone surrogates, NaN and raw control characters."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        try:
            return json.loads(
                text if isinstance(text, str) else text.decode("utf-8", "replace"), strict=False
            )
        except RecursionError:
            raise ValueError("nested too deeply") from None


def unpacked(value: Any) -> Any:
    """An object or a list that was sent as a JSON string, or else the value itself."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return parsed(value)
        except ValueError:
            return value
    return value


def table(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def tables(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: Any) -> str:
    # A trip through a data frame turns an id or an exit code of 1 into 1.0.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


def first(record: Record, *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def exit_number(value: Any) -> int | None:
    try:
        number = int(string(value))
    except ValueError:
        return None
    # Windows reports a crash as an unsigned 32-bit number, which GraphQL's Int can't hold.
    return (number + 2**31) % 2**32 - 2**31


def text_of(content: Any) -> str:
    """The text of a string, a content block or a list of either. Images and reasoning are left out."""
    texts = []
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            texts.append(block)
        elif string(table(block).get("type")) in ("", "text", "input_text", "output_text"):
            texts.append(string(first(table(block), "text", "content")))
    return "\n".join(text for text in texts if text)


def time_of(value: Any) -> datetime | None:
    """An ISO time, or seconds to nanoseconds since 1970. A missing zone is UTC."""
    try:
        if isinstance(value, str) and not value.replace(".", "").isdigit():
            at = datetime.fromisoformat(value)
            at = at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
        else:
            number = float(value)
            at = datetime.fromtimestamp(
                next(number / u for u in (1, 1e3, 1e6, 1e9) if number / u < 1e11), UTC
            )
    except (ValueError, TypeError, OverflowError, OSError, StopIteration):
        return None
    return at if at.year > 1970 else None
