import re
from pathlib import Path

from beliefgraph.base.vocabulary import Edge
from beliefgraph.store.analytics import analyses
from beliefgraph.store.codec import RECORD_TYPES
from tests.support.api import derived, fact

PAGE = (Path(__file__).parents[3] / "docs" / "analytics.md").read_text(encoding="utf-8")


def test_the_page_names_every_analysis_label_and_edge():
    assert {*analyses(), *RECORD_TYPES, *Edge} - set(re.findall(r"\w[\w-]*\w", PAGE)) == set()


def test_its_examples_run(api):
    (query,) = re.findall(r"```graphql\n(.*?)```", PAGE, re.DOTALL)
    assert api.run(query.replace("shop", api.namespace))["analyze"]["columns"][0] == "premise"
    api.claim(fact("a"), derived("b", "a"))
    (walk,) = re.findall(r"```cypher\n(.*?)```", PAGE, re.DOTALL)
    assert [row["dependant"]["id"] for row in api.cypher(walk, id="a")] == ["b"]
