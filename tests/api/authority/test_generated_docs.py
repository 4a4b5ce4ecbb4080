import json

import pytest
from jsonschema import Draft202012Validator

from beliefgraph.base.errors import BadInput
from beliefgraph.kernel.warrant_document import WarrantDocument
from scripts.generate_docs import DOCS, pages
from tests.support.api import derived, fact, seen

COMMON = {
    "schema_version": "warrant-v0.1",
    "birth_timestamp": "2024-01-01T00:00:00Z",
    "support_n": 3,
    "coverage_status": "IN_DISTRIBUTION",
}
DECAYING = COMMON | {"warrant_type": "decaying", "relaxation_half_life_seconds": 60}
INVARIANT = COMMON | {"warrant_type": "invariant", "evidence_refs": ["a"], "validation_status": "PASS"}


@pytest.fixture(scope="module")
def published():
    schema = json.loads((DOCS / "warrant-v0.1.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize("name", list(pages()))
def test_the_page_is_fresh(name):
    assert (DOCS / name).read_text(encoding="utf-8") == pages()[name], "Run scripts/generate_docs.py."


def accepted(document):
    try:
        WarrantDocument.parse(document)
    except BadInput:
        return False
    return True


def test_the_json_schema_and_the_server_accept_the_same(published):
    good = [DECAYING, INVARIANT, INVARIANT | {"confidence": 1, "distance_to_centroid": 0}]
    bad = [{k: v for k, v in whole.items() if k != lost} for whole in good[:2] for lost in whole]
    bad += [
        INVARIANT | {"relaxation_half_life_seconds": 60},
        INVARIANT | {"evidence_refs": None},
        DECAYING | {"relaxation_half_life_seconds": 0},
        DECAYING | {"confidence": 1.5},
        DECAYING | {"support_n": -1},
        DECAYING | {"coverage_status": "MAYBE"},
        DECAYING | {"colour": "red"},
    ]
    for document in (*good, *bad):
        assert published.is_valid(document) == accepted(document) == (document in good), document


def test_every_kind_of_warrant_is_shown_as_a_valid_document(api, published):
    api.claim(
        fact("plain"),
        fact("ageing", evidence=[seen(halfLifeSeconds=600)]),
        fact("given", evidence=[seen(warrant=DECAYING), seen("prover", warrant=INVARIANT)]),
        derived("valid", "plain"),
        derived("defeated", unless=["plain"]),
    )
    api.call("eraseSource", source="prover")
    beliefs = api.call("beliefs", "nodes { warrants { nodes { document } } }")["nodes"]
    documents = [warrant["document"] for belief in beliefs for warrant in belief["warrants"]["nodes"]]
    assert len(documents) == 6
    for document in documents:
        published.validate(document)
