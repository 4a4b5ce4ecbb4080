"""Counts and lists, as messages and reports word them."""

from collections.abc import Sequence


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def contains(text: str | None, part: str | None) -> bool:
    """In any case. Every text contains a missing part."""
    return (part or "").casefold() in (text or "").casefold()
