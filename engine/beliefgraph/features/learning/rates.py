"""Frequencies with intervals, and trust as the mean of a Beta distribution."""

from math import sqrt
from typing import NamedTuple

from beliefgraph.truth.trust import Trust

_Z = 1.959964
# How many trials the weight of a quality is worth, before a source has any of its own.
DEFAULT_STRENGTH = 4.0
# From this many trials on, a figure counts as measured.
ENOUGH_TRIALS = 20
# Fewer outcomes than this say too little about the next one to be shown.
ENOUGH_OUTCOMES = 10


def interval(rate: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for small counts and at 0 and 1."""
    spread = _Z * _Z / count
    centre = (rate + spread / 2) / (1 + spread)
    half = _Z * sqrt(rate * (1 - rate) / count + spread / (4 * count)) / (1 + spread)
    return round(max(0.0, centre - half), 4), round(min(1.0, centre + half), 4)


class Rate(NamedTuple):
    hits: int
    of: int

    @property
    def rate(self) -> float:
        return round(self.hits / self.of, 4)

    @property
    def bounds(self) -> tuple[float, float]:
        return interval(self.hits / self.of, self.of)


def posterior(prior: float, strength: float, hits: int, count: int) -> float:
    """In whole percent, so that a refit doesn't revise all of a source's claims over a hair's breadth."""
    return min(0.99, max(0.01, round((prior * strength + hits) / (strength + count), 2)))


def trusted(trust: Trust) -> tuple[float | None, bool]:
    """The confidence that follows from a trust's setting and trials, and whether it is calibrated."""
    count = trust.right + trust.wrong
    if trust.locked or not count:
        return trust.stated_confidence, False
    prior = trust.expected if trust.stated_confidence is None else trust.stated_confidence
    strength = trust.stated_strength or DEFAULT_STRENGTH
    return posterior(prior or 0.0, strength, trust.right, count), count >= max(ENOUGH_TRIALS, strength)


def bounds_of(trust: Trust) -> tuple[float, float]:
    confidence = trust.confidence or 0.0
    if trust.locked:
        return confidence, confidence
    return interval(confidence, trust.right + trust.wrong + (trust.stated_strength or DEFAULT_STRENGTH))
