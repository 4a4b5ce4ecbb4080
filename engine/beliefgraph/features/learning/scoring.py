"""Walk-forward forecasts, and how good they were."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from beliefgraph.features.learning.rates import DEFAULT_STRENGTH, ENOUGH_TRIALS, interval, posterior

BINS = 10
# Trust rests on this many of the latest trials, so that a source can change.
TRUST_WINDOW = 500
# Overconfidence is judged on fewer, so that a hold ends soon after the confidence shown is right again.
SHOWN_WINDOW = 200
OVERCONFIDENCE_MARGIN = 0.05


class Case(NamedTuple):
    """Something forecast at `made`, whose answer came at `known`, from earlier answers of the same `kind`."""

    kind: Hashable
    made: Any
    known: Any
    hit: bool
    prior: float = 0.5


class Forecast(NamedTuple):
    chance: float
    # What the rate over all kinds would have said at the same moment.
    base: float
    hit: bool


class _Window:
    def __init__(self) -> None:
        self._hits: deque[bool] = deque()
        self._total = 0

    def add(self, hit: bool) -> None:
        self._hits.append(hit)
        self._total += hit
        if len(self._hits) > TRUST_WINDOW:
            self._total -= self._hits.popleft()

    def chance(self, prior: float) -> float:
        return posterior(prior, DEFAULT_STRENGTH, self._total, len(self._hits))


def walk_forward(cases: Sequence[Case]) -> list[Forecast]:
    """A forecast for each case, from the answers that were known strictly before it was made."""
    answers = deque(sorted(cases, key=lambda case: case.known))
    windows: defaultdict[Hashable, _Window] = defaultdict(_Window)
    overall, forecasts = _Window(), {}
    for at, case in sorted(enumerate(cases), key=lambda entry: entry[1].made):
        while answers and answers[0].known < case.made:
            answer = answers.popleft()
            windows[answer.kind].add(answer.hit)
            overall.add(answer.hit)
        forecasts[at] = Forecast(windows[case.kind].chance(case.prior), overall.chance(0.5), case.hit)
    return [forecasts[at] for at in range(len(cases))]


class Marks(NamedTuple):
    """Under the field names of a Score."""

    brier: float
    base_brier: float
    ece: float
    bin_counts: tuple[int, ...]
    bin_forecasts: tuple[float, ...]
    bin_hits: tuple[int, ...]


def marks(forecasts: Sequence[Forecast]) -> Marks:
    bins: list[list[Forecast]] = [[] for _ in range(BINS)]
    for forecast in forecasts:
        bins[min(BINS - 1, int(forecast.chance * BINS))].append(forecast)
    return Marks(
        round(fmean((f.chance - f.hit) ** 2 for f in forecasts), 4),
        round(fmean((f.base - f.hit) ** 2 for f in forecasts), 4),
        round(sum(abs(sum(f.chance - f.hit for f in found)) for found in bins) / len(forecasts), 4),
        tuple(len(found) for found in bins),
        tuple(round(fmean(f.chance for f in found), 4) if found else 0.0 for found in bins),
        tuple(sum(f.hit for f in found) for found in bins),
    )


def shown_and_right(shown: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """The mean of the latest confidences that were shown, and how often those beliefs were true."""
    latest = shown[-SHOWN_WINDOW:]
    return round(fmean(chance for chance, _ in latest), 4), round(fmean(hit for _, hit in latest), 4)


def is_overconfident(shown: Sequence[tuple[float, bool]]) -> bool:
    """Even the top of the interval for their accuracy is clearly below the confidence that was shown."""
    if len(shown) < ENOUGH_TRIALS:
        return False
    confidence, accuracy = shown_and_right(shown)
    return interval(accuracy, min(len(shown), SHOWN_WINDOW))[1] < confidence - OVERCONFIDENCE_MARGIN
