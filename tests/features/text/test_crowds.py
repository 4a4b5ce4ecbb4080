"""The short cuts that a search takes in a large namespace."""

import numpy as np
import pytest

from beliefgraph.store.embeddings import Embedded
from beliefgraph.views import search
from beliefgraph.views.relevance import rank
from beliefgraph.views.vectors import Among, Vectors
from tests.features.text.test_relevance import searches
from tests.support.api import fact

CAR = "The car needs new tyres."


@pytest.fixture(autouse=True)
def _every_namespace_is_crowded(monkeypatch):
    monkeypatch.setattr(search, "CROWD", 0)
    monkeypatch.setattr(search, "SHORTLIST", 10)


@pytest.mark.parametrize("seed", range(3))
def test_a_shortlist_has_the_nearest_and_splits_the_allowed_rows(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(50, 200))[rng.integers(50, size=9_000)] + rng.normal(size=(9_000, 200))
    rows = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype("<f4")
    vectors = Vectors(most_bytes=10**9)
    vectors.take(
        Embedded(str(n), n, "lm"[n % 2], "s", None, False, False, False, "m", row.tobytes(), None)
        for n, row in enumerate(rows)
    )
    scan = vectors.scan(Among(["l"], ["s"]))
    for query in rows[:20]:
        listed, rest = scan.split(query, 200)
        assert 200 <= len(listed) < 400
        assert len(listed) + len(rest) == len(scan) == 4_500
        exact = {str(2 * n) for n in np.argsort(rows[::2] @ query)[-10:]}
        assert set(listed.near(query, 0).nearest(10)) == set(scan.near(query, 0).nearest(10)) == exact


def test_a_search_goes_past_a_shortlist_that_the_filter_empties(api):
    api.claim(*({"id": f"idle{n}", "text": f"Vehicle maintenance is due on day {n}."} for n in range(40)))
    api.claim(fact("car", CAR))
    assert api.lines(query="vehicle maintenance") == [f"claim :: {CAR}"]


def test_words_look_for_names_first_and_then_without():
    facts = ["The mailer of Team7 listens on port 7.", "The queue listens on port 8."]
    by_words = searches(facts, meaning=False)[0]

    def found(query):
        return [claim.text for claim in rank(query, by_words, crowded=True)]

    assert found("Which port does Team7 use?") == facts[:1]
    assert found("Which port does Team9 use?") == facts[1:]
