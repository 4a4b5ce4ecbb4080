"""Caches whose keys are users' words, which must not outlive an erasure."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")
_CLEARERS: list[Callable[[], None]] = []


def word_cache(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cached = lru_cache(maxsize=size)(function)
        _CLEARERS.append(cached.cache_clear)
        return cast("Callable[P, T]", cached)

    return decorate


def word_table() -> dict[str, Any]:
    """For what is computed in batches. Whoever fills it keeps it small."""
    table: dict[str, Any] = {}
    _CLEARERS.append(table.clear)
    return table


def forget_words() -> None:
    for clear in _CLEARERS:
        clear()
