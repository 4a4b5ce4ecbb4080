"""The interface that both extractors share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from beliefgraph.base.english.words import plain

LONGEST_CLAIM = 1000

Progress = Callable[[int, int], None]
"""Told how many characters of the artifact are done, and how many it has."""


class ClaimType(StrEnum):
    CLAIM = "claim"
    ASSUMPTION = "assumption"
    RISK = "risk"
    GOAL = "goal"
    GAP = "gap"


@dataclass(frozen=True, slots=True)
class Extracted:
    text: str
    type: ClaimType
    start: int
    end: int
    """`artifact[start:end]` is the passage behind the claim."""
    quoted: bool = True
    """False if a model put it in its own words. Such a claim is weak, whatever its source."""
    suspicious: bool = False
    """It instructs the reader or vouches for itself. That matters only if its source is weak."""


class Extractor(Protocol):
    @property
    def name(self) -> str: ...

    def extract(
        self, artifact: str, *, subject: str | None = None, progress: Progress | None = None
    ) -> list[Extracted]:
        """The artifact's claims, once each, with "I" and "my" resolved to `subject`.

        Blocks. Raises Unavailable if it fails, and may then be called again.
        """
        ...


def once_each(claims: Iterable[Extracted]) -> list[Extracted]:
    """The last of each set of repeats, so that in "up, down, up" the final word stays final."""
    kept: dict[str, Extracted] = {}
    for claim in claims:
        kept.pop(plain(claim.text), None)
        kept[plain(claim.text)] = claim
    return list(kept.values())
