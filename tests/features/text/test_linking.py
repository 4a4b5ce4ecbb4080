import pytest

from beliefgraph.features.text.linking import Candidate, link
from beliefgraph.kernel.reading import Relation
from tests.support.text_models import MODELS


def links(sentence, *stored, subject=None):
    new, *old = MODELS.embedder.embed([sentence, *stored])
    candidates = [Candidate(text, text, subject, float(new @ v)) for text, v in zip(stored, old, strict=True)]
    return link(sentence, candidates, subject=subject, judge=MODELS.judge.judge)


def refuse(pairs):
    raise AssertionError(f"The judge was asked about {pairs}")


@pytest.mark.parametrize(
    ("stored", "later", "relation"),
    [
        ("The ops team maintains the mailer.", "The mailer is maintained by the ops team.", "restates"),
        ("A key is required for uploads.", "Uploads require a key.", "restates"),
        ("The board meets on Mondays.", "The board meets on Fridays.", "suspected"),
        ("The agent requires Java 17.", "The agent requires Java 21.", "suspected"),
        ("The lease lasts 48 hours.", "The lease lasts two days.", "restates"),
        ("The review starts at 4 pm.", "The review begins at 16:00.", "restates"),
        ("The audit is on 3 March 2026.", "The audit is on 2026-03-03.", "restates"),
        ("The CTO of Vantor is Ida Berg.", "The Chief Technology Officer of Vantor is Ida Berg.", "restates"),
        ("The proxy listens on port 3128.", "The proxy listens on port 3129.", "updates"),
        ("The image uses Node 18.", "The image uses Node 20.", "updates"),
        ("The linter is pinned to Python 3.1.", "The linter is pinned to Python 3.10.", "updates"),
        ("Vantor was founded by Ida Berg.", "Vantor was founded by Ida Holm.", "updates"),
        ("Tomas lives in Porto.", "Tomas now lives in Oslo.", "updates"),
        ("The admin panel is enabled.", "The admin panel is disabled.", "updates"),
        ("The importer supports CSV files.", "The importer doesn't support CSV files.", "negates"),
        ("Hana works at Vantor.", "Hana no longer works at Vantor.", "negates"),
        ("Traffic fails over from Dublin to Oslo.", "Traffic fails over from Oslo to Dublin.", "suspected"),
        ("The docs site is built with Hugo.", "We migrated the docs site to Astro.", "suspected"),
        ("Yusuf leads the data team.", "Bea leads the data team.", "suspected"),
        ("The site is built with Astro.", "The site is built with Astro 4.", "entails"),
        ("The site is built with Astro 4.", "The site is built with Astro.", "entailed_by"),
    ],
)
def test_links(stored, later, relation):
    (found,) = links(later, stored)
    assert (found.claim, found.relation) == (stored, relation.upper())
    assert found.method
    assert found.scores.keys() >= {"cosine", "entailment", "contradiction_back"}


@pytest.mark.parametrize(
    ("stored", "later"),
    [
        ("The EU cluster has 6 nodes.", "The US cluster has 9 nodes."),
        ("The SDK supports Java.", "The SDK supports Ruby."),
        ("The mailer depends on Redis.", "The mailer depends on Vault."),
        ("The timeout is 5 seconds for reads.", "The timeout is 30 seconds for writes."),
        ("The flag is enabled in staging.", "The flag is enabled in production."),
        ("Lucia was born in Seville.", "Lucia lives in Munich."),
        ("Rosa visited Kyoto.", "Rosa visited Lima."),
        ("It listens on port 80.", "It listens on port 81."),
        ("I live in Leeds.", "I live in York."),
        ("The port of unnamed item 2 is 80.", "The port of unnamed item 2 is 81."),
        ("The status is ok.", "The status is failed."),
    ],
)
def test_guards_spare_the_judge(stored, later):
    assert link(later, [Candidate("a", stored, cosine=0.95)], judge=refuse) == []


@pytest.mark.parametrize(
    ("stored", "later"),
    [
        ("Vantor bought Corvid.", "Vantor was bought by Corvid."),
        ("The old server feeds the new cache.", "The new server feeds the old cache."),
        ("The mailer is down.", "The mailer was down."),
        ("The mailer is down.", "The mailer is probably down."),
        ("The bucket is encrypted.", "The bucket is empty."),
        ("The owner is Ida.", "The owner was Karl."),
        ("The installer runs on Windows.", "The installer runs on macOS."),
        (
            "In 2019 the team opened a depot, and Ida Berg had the backing of Karl Holm, a local investor.",
            "In 2019 the team opened a depot, and Karl Holm had the support of Ida Berg, a local investor.",
        ),
        ("Some tests pass.", "Some tests do not pass."),
    ],
)
def test_lookalikes_are_not_acted_on(stored, later):
    acting = {Relation.RESTATES, Relation.UPDATES, Relation.NEGATES}
    assert not acting & {found.relation for found in links(later, stored)}


def test_a_return_to_an_old_value_restates_it_and_updates_the_other():
    found = links("Tomas lives in Porto.", "Tomas lives in Oslo.", "Tomas lives in Porto.")
    assert [(f.claim[-6:], f.relation) for f in found] == [("Porto.", "RESTATES"), (" Oslo.", "UPDATES")]


def test_subjects_never_link():
    stored = [Candidate("a", "The customer moved to Leeds.", "c1", 1.0)]
    for subject in ("c2", None):
        assert link(stored[0].text, stored, subject=subject, judge=refuse) == []


def test_without_a_judge_only_exact_repeats_link():
    stored = [
        Candidate("a", "The pool has 3 workers."),
        Candidate("b", "The pool has 4 workers.", cosine=0.9),
    ]
    assert [(f.claim, f.method) for f in link("the pool  has 3 workers", stored)] == [("a", "exact")]
    assert link("The pool has three workers.", stored) == []
