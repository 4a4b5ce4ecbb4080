from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from beliefgraph.base.vocabulary import Quality, Stance
from beliefgraph.features.learning.clustering import cluster, distances
from beliefgraph.features.learning.rates import Rate
from beliefgraph.features.learning.scoring import Case, Forecast, is_overconfident, marks, walk_forward
from beliefgraph.features.learning.trials import trials_of
from beliefgraph.truth.records import Claim, Evidence

START = datetime(2026, 1, 1, tzinfo=UTC)


def test_intervals_are_wilsons():
    assert Rate(8, 10).bounds == (0.4902, 0.9433)
    assert Rate(0, 10).bounds == (0.0, 0.2775)


def test_marks_of_a_table_worked_out_on_paper():
    forecasts = [Forecast(0.9, 0.5, hit) for hit in (True, True, False, False)] + [Forecast(0.2, 0.5, False)]
    found = marks(forecasts)
    assert (found.brier, found.base_brier, found.ece) == (0.336, 0.25, 0.36)
    assert (found.bin_counts[9], found.bin_hits[9], found.bin_forecasts[2]) == (4, 2, 0.2)


def test_a_forecast_uses_only_the_answers_known_when_it_was_made():
    def chances(late):
        cases = [Case("a", 0, 1, True), Case("a", 0, 5, late), Case("a", 5, 6, late), Case("a", 7, 8, late)]
        return [forecast.chance for forecast in walk_forward(cases)]

    assert chances(True) == [0.5, 0.5, 0.6, 0.71]
    assert chances(False) == [0.5, 0.5, 0.6, 0.43]


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [(0, 19, False), (10, 10, True), (16, 4, False), (174, 26, False), (140, 60, True)],
)
def test_overconfidence_needs_enough_trials_and_a_clear_gap(right, wrong, expected):
    assert is_overconfident([(0.9, True)] * right + [(0.9, False)] * wrong) is expected


def sighting(seq, source, quality=Quality.TOOL_RESULT, hour=None, **more):
    time = START + timedelta(hours=seq if hour is None else hour)
    more = {"group": source, "claim": "c", **more}
    return Evidence(
        id=f"e{seq}", seq=seq, source=source, source_id=source, quality=quality, observed_at=time, **more
    )


def against(seq, source="judge", **more):
    return sighting(seq, source, stance=Stance.CONTRADICTS, **more)


def told(seq, source="page", **more):
    return sighting(seq, source, Quality.EXTERNAL_DOCUMENT, author="bot", relayed=True, **more)


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        pytest.param(
            [sighting(1, "a"), against(2), sighting(3, "b")], {"e1": False, "e2": False}, id="first vote"
        ),
        pytest.param(
            [sighting(1, "a"), sighting(2, "a"), against(3)], {"e1": False}, id="repeats count once"
        ),
        pytest.param([sighting(1, "a", group="g"), against(2, group="g")], {}, id="own group"),
        pytest.param([sighting(1, "a"), against(2, quality=Quality.MODEL_INFERENCE)], {}, id="weak vote"),
        pytest.param([sighting(1, "a"), against(2, withdrawn=True)], {}, id="withdrawn vote"),
        pytest.param([sighting(1, "a"), against(2, "poisoned")], {}, id="quarantined judge"),
        pytest.param([sighting(1, "a"), against(2, hour=0)], {}, id="older sighting arrives late"),
        pytest.param([sighting(1, "a", half_life_seconds=60), against(2)], {}, id="expired by then"),
        pytest.param([sighting(1, "a"), told(2), sighting(3, "a")], {}, id="agent echoes what is settled"),
        pytest.param([told(1), told(2, "other"), against(3)], {"e1": False}, id="agent names many sources"),
        pytest.param(
            [told(1, "judge", withdrawn=True, half_life_seconds=1, hour=9), against(2)],
            {"e1": False},
            id="agent can't dodge",
        ),
    ],
)
def test_which_sightings_are_tried(evidence, expected):
    trials = trials_of(Claim(id="c"), evidence, [], {"poisoned"})
    assert {trial.evidence.id: trial.right for trial in trials} == expected


def around(random, centre, count):
    noise = random.normal(size=(count, len(centre)))
    rows = centre + 0.7 * noise / np.linalg.norm(noise, axis=1, keepdims=True)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_clusters_cover_newcomers_leave_strays_out_and_keep_their_identity():
    random, axes = np.random.default_rng(1), np.eye(96)
    strays = [around(random, axes[at], 1) for at in range(10, 20)]
    first = cluster(np.concatenate([around(random, axes[0], 80), around(random, axes[1], 30), *strays]), {})
    assert [sorted(found.members) for found in first] == [list(range(80)), list(range(80, 110))]
    newcomers = [distances(row, [first[0].centroid])[0] for row in around(random, axes[0], 200)]
    assert sum(distance <= first[0].threshold for distance in newcomers) >= 180

    moved = (axes[0] + 0.5 * axes[2]) / 1.25**0.5
    earlier = {"a": first[0].centroid, "b": first[1].centroid}
    second = cluster(np.concatenate([around(random, moved, 60), around(random, axes[3], 20)]), earlier)
    assert [found.ancestor for found in second] == ["a", None]
    assert second[0].drift == pytest.approx(0.11, abs=0.03)
