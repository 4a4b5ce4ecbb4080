import re

import pytest

from beliefgraph.views.relevance import Hit, rank
from tests.support.text_models import MODELS

CHAIN = ["The mailer is owned by Team Heron.", "Team Heron is led by Ida Berg.", "Ida Berg lives in Tromsø."]
FACTS = [
    *CHAIN,
    *(f"Person{n} lives in the city of Town{n}." for n in range(30)),
    "The parser is written in C++.",
    "The driver is written in C.",
    "The a/b test ended.",
    'The sign says "closed".',
    "The disk is almost full.",
    "The capital of Norway is Oslo.",
]


def searches(facts, *, meaning):
    """Searches that behave like a full-text index without stemming, and like a vector index."""
    calls = []

    def tokens(text):
        return " " + " ".join(re.findall(r"\w+", text.lower())) + " "

    def by_words(search):
        calls.append(search)
        found = [
            f for f in facts if any(tokens(p) in tokens(f) or p in f for p in search.phrases or search.words)
        ]
        return [Hit(fact, fact) for fact in sorted(found, reverse=True)[: search.limit]]

    def by_meaning(query, limit):
        asked, *vectors = MODELS.embedder.embed([query, *sorted(facts)])
        hits = [Hit(f, f, round(float(asked @ v), 3)) for f, v in zip(sorted(facts), vectors, strict=True)]
        return sorted(hits, key=lambda hit: -hit.cosine)[:limit]

    return by_words, by_meaning if meaning else None, calls


def ranked(query, meaning):
    return [claim.text for claim in rank(query, *searches(FACTS, meaning=meaning)[:2])]


both_ways = pytest.mark.parametrize("meaning", [False, True])


@both_ways
def test_a_question_that_needs_three_facts_gets_them_first(meaning):
    by_words, by_meaning, calls = searches(FACTS, meaning=meaning)
    found = rank("In which city does the leader of the team that owns the mailer live?", by_words, by_meaning)
    assert set(CHAIN) <= {claim.text for claim in found[:10]}
    assert len(calls) <= 4


def test_the_order_of_candidates_does_not_matter():
    by_words, _, _ = searches(FACTS, meaning=False)
    assert rank("who lives where", by_words) == rank("who lives where", lambda s: by_words(s)[::-1]) != []


def test_meaning_finds_what_words_miss():
    assert ranked("running out of storage space", meaning=False) == []
    assert ranked("running out of storage space", meaning=True) == ["The disk is almost full."]


@both_ways
@pytest.mark.parametrize("query", ["how do volcanoes erupt", "What is the capital of Atlantis?", "", " "])
def test_out_of_coverage_there_is_nothing(query, meaning):
    assert ranked(query, meaning) == []


@both_ways
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("C++", "The parser is written in C++."),
        ("a/b", "The a/b test ended."),
        ('"', 'The sign says "closed".'),
    ],
)
def test_search_text_is_literal(query, first, meaning):
    assert ranked(query, meaning)[0] == first
