import pytest

from beliefgraph.features.text.memory import Near
from beliefgraph.features.text.merging import sameness
from beliefgraph.kernel.reading import Relation, Statement
from beliefgraph.truth.records import Claim
from tests.support.text_models import MODELS


def links(sentence, stored, entail=MODELS.judge.judge):
    new, old = MODELS.embedder.embed([sentence, stored])
    near = Near(Claim(id="stored", text=stored), float(new @ old))
    return sameness(Statement(sentence, "claim", 0, 0), [near], entail)


def refuse(pairs):
    assert pairs == []
    return []


@pytest.mark.parametrize(
    ("stored", "later", "relation"),
    [
        ("The ops team maintains the mailer.", "The mailer is maintained by the ops team.", "restates"),
        ("A key is required for uploads.", "Uploads require a key.", "restates"),
        ("The lease lasts 48 hours.", "The lease lasts two days.", "restates"),
        ("The review starts at 4 pm.", "The review begins at 16:00.", "restates"),
        ("The audit is on 3 March 2026.", "The audit is on 2026-03-03.", "restates"),
        ("The CTO of Vantor is Ida Berg.", "The Chief Technology Officer of Vantor is Ida Berg.", "restates"),
        ("The site is built with Astro.", "The site is built with Astro 4.", "entails"),
        ("The site is built with Astro 4.", "The site is built with Astro.", "entailed_by"),
    ],
)
def test_links(stored, later, relation):
    (found,) = links(later, stored)
    assert (found.target, found.relation) == ("stored", relation.upper())
    assert found.scores["cosine"] > 0.6


@pytest.mark.parametrize(
    ("stored", "later"),
    [
        ("The EU cluster has 6 nodes.", "The US cluster has 9 nodes."),
        ("The SDK supports Java.", "The SDK supports Ruby."),
        ("The linter is pinned to Python 3.1.", "The linter is pinned to Python 3.10."),
        ("The flag is enabled in staging.", "The flag is enabled in production."),
        ("Vantor was founded by Ida Berg.", "Vantor was founded by Ida Holm."),
        ("Traffic fails over from Dublin to Oslo.", "Traffic fails over from Oslo to Dublin."),
        ("The importer supports CSV files.", "The importer doesn't support CSV files."),
    ],
)
def test_guards_protect_numbers_names_and_roles(stored, later):
    assert links(later, stored, refuse) == []


@pytest.mark.parametrize(
    ("stored", "later"),
    [
        ("Vantor bought Corvid.", "Vantor was bought by Corvid."),
        ("The old server feeds the new cache.", "The new server feeds the old cache."),
        ("The mailer is down.", "The mailer was down."),
        ("The mailer is down.", "The mailer is probably down."),
        ("The bucket is encrypted.", "The bucket is empty."),
        (
            "In 2019 the team opened a depot, and Ida Berg had the backing of Karl Holm, a local investor.",
            "In 2019 the team opened a depot, and Karl Holm had the support of Ida Berg, a local investor.",
        ),
        ("Some tests pass.", "Some tests do not pass."),
    ],
)
def test_lookalikes_are_not_merged(stored, later):
    assert Relation.RESTATES not in {found.relation for found in links(later, stored)}


def test_without_the_model_only_the_same_words_link():
    assert [f.method for f in links("the pool  has 3 workers", "The pool has 3 workers.", None)] == ["exact"]
    assert links("Uploads require a key.", "A key is required for uploads.", None) == []
