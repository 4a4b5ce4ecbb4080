"""What calibration stores beside trust: scores of forecasts, and regions."""

from dataclasses import dataclass
from enum import auto

from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import NodeKind, Word
from beliefgraph.truth.records import derived, state
from beliefgraph.truth.trust import Learned, ScoreClass


class ScoreLabel(Word):
    """What was forecast: that a belief was true, or that an action would succeed."""

    BELIEF = auto()
    ACTION = auto()


class RegionChange(Word):
    """What a refit did to a region."""

    BORN = auto()
    DRIFTED = auto()
    KEPT = auto()
    DIED = auto()


def score_id(label: ScoreLabel, by: ScoreClass, name: str) -> str:
    return f"score_{fingerprint(label, by, name)}"


@dataclass(kw_only=True)
class Score(Learned):
    """How one class of forecasts turned out. The three `bin_` lists are its reliability table."""

    NODE = NodeKind.CALIBRATION

    label: ScoreLabel = ScoreLabel.BELIEF
    by: ScoreClass = ScoreClass.ALL
    name: str = ""
    count: int = state(0)
    brier: float = state(0.0)
    base_brier: float = state(0.0)
    ece: float = state(0.0)
    bin_counts: tuple[int, ...] = state(())
    bin_forecasts: tuple[float, ...] = state(())
    bin_hits: tuple[int, ...] = state(())
    # The confidence that the engine really showed before each verdict, and how often that was right.
    shown_confidence: float | None = state()
    shown_accuracy: float | None = state()
    overconfident: bool = state(False)


@dataclass(kw_only=True)
class Region(Learned):
    """Observations that are alike: by embedding or, with `typed`, by a transcript's rules."""

    NODE = NodeKind.REGION

    typed: str | None = None
    # Made from users' words, so it has no history and goes as soon as one of its members is erased.
    centroid: tuple[float, ...] = derived(())
    model: str | None = derived()
    exemplar: str | None = state()
    change: RegionChange = state(RegionChange.BORN)
    # The latest commit that the refit behind `change` had read.
    through_seq: int = state(0)
    drift: float | None = state()
    threshold: float | None = state()
    support: int = state(0)
    successes: int = state(0)
    failures: int = state(0)
    partials: int = state(0)
    right: int = state(0)
    wrong: int = state(0)

    @property
    def alive(self) -> bool:
        return self.change is not RegionChange.DIED and not self.erased
