"""Deep and wide graphs."""

import pytest

from beliefgraph.base import limits
from tests.support.api import derived, fact


def load(api, claims):
    for start in range(0, len(claims), 10_000):
        api.call("assertClaims", "seq", claims=claims[start : start + 10_000])


def changed(api, field, id, **options):
    return api.call(field, "changes(first: 0) { totalCount }", id=id, options=options)["changes"][
        "totalCount"
    ]


@pytest.mark.parametrize("size", [1_200, pytest.param(20_000, marks=pytest.mark.thorough)])
def test_a_deep_chain_whose_every_link_also_needs_one_premise(api, size):
    """Both shapes in one graph, since loading is most of the cost."""
    links = (derived(f"c{number}", f"c{number - 1}", "hub") for number in range(1, size + 1))
    load(api, [fact("hub"), fact("c0"), *links])
    assert (
        api.call("belief", "dependants(first: 1) { totalCount }", id="hub")["dependants"]["totalCount"]
        == size
    )
    assert changed(api, "retract", "hub", dryRun=True) == size + 1

    assert changed(api, "retract", "c0") == size + 1
    assert api.lines() == ["claim :: Fact hub is so."]
    why = api.call("explain", "belief { truth } roots { belief { id } }", id=f"c{size}")
    assert why == {"belief": {"truth": "UNSUPPORTED"}, "roots": [{"belief": {"id": "c0"}}]}
    assert api.call("provenance", "truncated", id=f"c{size}")["truncated"] == (size > 2_500)


def test_stacked_diamonds_are_not_walked_path_by_path(api):
    claims = [fact("top0")]
    for level in range(60):
        sides = f"left{level}", f"right{level}"
        claims += *(derived(side, f"top{level}") for side in sides), derived(f"top{level + 1}", *sides)
    load(api, claims)
    assert changed(api, "retract", "top0") == len(claims)
    for view, id in (("provenance", "top60"), ("impact", "top0")):
        assert sum(
            node["kind"] == "CLAIM" for node in api.call(view, "nodes { kind }", id=id)["nodes"]
        ) == len(claims)


def test_the_largest_batch_fits_in_the_default_heap(api):
    api.claim(fact("hub"))
    leaves = [derived(f"leaf{number}", "hub") for number in range(limits.BATCH_CLAIMS)]
    delta = api.call("assertClaims", "changes(first: 0) { totalCount }", claims=leaves)
    assert delta["changes"]["totalCount"] == limits.BATCH_CLAIMS
