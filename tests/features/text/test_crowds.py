"""The short cuts that a search takes in a large namespace."""

import numpy as np
import pytest

from beliefgraph.store.embeddings import Embedded
from beliefgraph.views import search
from beliefgraph.views.relevance import rank
from beliefgraph.views.vectors import Among, Vectors, nearest_in
from tests.features.text.test_relevance import searches
from tests.support.api import fact

CAR = "The car needs new tyres."


@pytest.fixture(autouse=True)
def _every_namespace_is_crowded(monkeypatch):
    monkeypatch.setattr(search, "CROWD", 0)
    monkeypatch.setattr("beliefgraph.views.vectors.CROWD", 0)
    monkeypatch.setattr("beliefgraph.views.vectors.SHORTLIST", 10)


def table(rows, layer_of):
    rows = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype("<f4")
    vectors = Vectors(most_bytes=10**9)
    vectors.take(
        Embedded(str(n), n, layer_of(n), "s", None, False, False, False, "m", row.tobytes(), None)
        for n, row in enumerate(rows)
    )
    return rows, vectors


@pytest.mark.parametrize(("seed", "layers"), [(0, 2), (1, 2), (2, 17)])
def test_a_shortlist_has_the_nearest_of_the_allowed_rows(monkeypatch, seed, layers):
    monkeypatch.setattr("beliefgraph.views.vectors.SHORTLIST", 200 // layers * 2)
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(50, 200))[rng.integers(50, size=9_000)] + rng.normal(size=(9_000, 200))
    rows, vectors = table(rows, lambda n: f"l{n % layers}")
    scan = vectors.scan(Among(["l0"], ["s"]))
    for query in rows[:20]:
        (listed,), whole = nearest_in([scan], query, -1), scan.near(query, -1)
        assert len(listed) < len(whole) / 2
        assert len(listed) + len(whole.without(listed)) == len(whole) == len(rows[::layers])
        exact = {str(layers * n) for n in np.argsort(rows[::layers] @ query)[-3:]}
        assert set(listed.nearest(3)) == set(whole.nearest(3)) == exact


def test_the_latest_look_alike_is_on_the_shortlist():
    rng = np.random.default_rng(0)
    alike = rng.normal(size=384) + 0.3 * rng.normal(size=(3_000, 384))
    query = rng.normal(size=384) * 0.4 + alike.mean(axis=0)
    # The last rows are another layer's, and are the query itself.
    rows = np.vstack([alike, rng.normal(size=(3_000, 384)), [query] * 3])
    rows, vectors = table(rows, lambda n: "l" if n < 6_000 else "other")
    query = rows[-1]
    (listed,) = nearest_in([vectors.scan(Among(["l"], ["s"]))], query, 0.1)
    assert list(listed.newest(1, 0.2)) == ["2999"]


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


def test_a_name_or_a_phrase_leads_further_and_a_lone_common_noun_does_not():
    facts = ["Team7 ships a pallet.", "Team7 reports to the billing group.", "Team7 works in Leeds."]
    beyond = ["The pallet is blue.", "The billing group meets weekly.", "Leeds has a station."]
    by_words = searches([*facts, *beyond], meaning=False)[0]
    found = [{claim.text for claim in rank("Team7", by_words, crowded=crowded)} for crowded in (False, True)]
    assert found == [{*facts, *beyond}, {*facts, *beyond[1:]}]
