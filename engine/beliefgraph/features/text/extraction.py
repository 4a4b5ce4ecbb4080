"""The interface that both extractors share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Protocol

from beliefgraph.base.english.words import plain
from beliefgraph.base.vocabulary import Quality
from beliefgraph.truth.records import Observation

LONGEST_CLAIM = 1000
_ADDRESS = re.compile(r"(?i)https?://(?:[^/@\s]*@)?(?:www\.)?([^/?#\s]+)")

Progress = Callable[[int, int], None]
"""Told how many characters of the artifact are done, and how many it has."""


class ClaimType(StrEnum):
    CLAIM = "claim"
    ASSUMPTION = "assumption"
    RISK = "risk"
    GOAL = "goal"
    GAP = "gap"
    RULE = "rule"
    # Someone else's words, or words that were only played or handed over.
    QUOTE = "quote"


class Voice(Enum):
    PERSON = auto()
    MODEL = auto()
    TOOL = auto()
    PAGE = auto()

    @classmethod
    def of(cls, observation: Observation) -> "Voice":
        if observation.quality is Quality.HUMAN_ASSERTION:
            return cls.PERSON
        if is_address(observation.source) or observation.quality is Quality.EXTERNAL_DOCUMENT:
            return cls.PAGE
        is_own = observation.quality is Quality.MODEL_INFERENCE and not observation.source.startswith("tool:")
        return cls.MODEL if is_own else cls.TOOL


def is_address(source: str) -> bool:
    return bool(_ADDRESS.match(source))


def speaker_of(observation: Observation) -> str:
    """A short name for whoever gave the words."""
    if observation.author:
        return observation.author
    if observation.subject and observation.quality is Quality.HUMAN_ASSERTION:
        return observation.subject
    address = _ADDRESS.match(observation.source)
    return address[1] if address else re.sub(r"^(?:person|tool|agent):(?=.)", "", observation.source)


@dataclass(frozen=True, slots=True)
class Setting:
    """What an artifact is read with."""

    voice: Voice = Voice.TOOL
    # The question that the turn before ended on, if someone else asked one.
    asked: str | None = None


@dataclass(frozen=True, slots=True)
class Extracted:
    text: str
    type: ClaimType
    start: int
    end: int
    """`artifact[start:end]` is the passage behind the claim."""
    quoted: bool = True
    """False if they aren't the source's own words. Such a claim is weak, whatever its source."""
    suspicious: bool = False
    """It instructs the reader or vouches for itself. That matters only if its source is weak."""
    asserted: bool = True
    """False for a wish, a supposition or hearsay, which replaces nothing."""
    regarding: str | None = None
    """What it can't be understood without."""
    forgets: bool = False
    """It asks that something be forgotten, and becomes no claim."""


class Extractor(Protocol):
    @property
    def name(self) -> str: ...

    def extract(self, text: str, setting: Setting, progress: Progress | None = None) -> list[Extracted]:
        """The claims of a text that isn't JSON, once each.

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
