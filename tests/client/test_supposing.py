from datetime import UTC, datetime

import pytest

from beliefgraph import Assuming, BadInput, Held


def test_suppositions_and_the_report(beliefs):
    beliefs.add("The seller is solvent", id="solvent", source="blog", quality="EXTERNAL_DOCUMENT")
    with pytest.raises(Held):
        beliefs.action("Pay", id="pay", relies_on="solvent", reversibility="COMPENSABLE").start()
    checked, doubted = Assuming(holds="solvent"), Assuming(without_sources="blog")
    assert beliefs.get("solvent", assuming=checked).truth == "SUPPORTED"
    assert beliefs.get_action("pay", assuming=checked).verdict == "ALLOW"
    assert beliefs.list(holds=True, assuming=doubted) == []
    assert "quarantine" in beliefs.why("solvent", assuming=doubted).text
    assert "The seller is solvent" not in beliefs.slice(assuming=doubted)
    assert [(row.a.verdict, row.b.verdict) for row in beliefs.compare(checked, doubted).actions] == [
        ("ALLOW", "DENY")
    ]
    supposed = beliefs.suppose(fails="solvent")
    assert (supposed.belief_count, supposed.decisions[0].b.undermined) == (1, True)
    assert "the gate says HOLD" in beliefs.report("pay").text


def test_add_passes_on_what_is_known_of_a_sighting(beliefs, api):
    then = datetime(2020, 1, 1, tzinfo=UTC)
    said = {"source": "audit", "excerpt": "It is not.", "group": "firm", "stance": "CONTRADICTS"}
    assert beliefs.add("It is so", id="a", observed_at=then, **said).truth == "CONTRADICTED"
    (piece,) = api.call("belief", f"evidence {{ nodes {{ observedAt {' '.join(said)} }} }}", id="a")[
        "evidence"
    ]["nodes"]
    assert piece == said | {"observedAt": then.isoformat()}
    with pytest.raises(BadInput, match="Only evidence"):
        beliefs.add("So", requires="a", excerpt="So")
