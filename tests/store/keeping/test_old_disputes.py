"""What the first release stored comes under the rule of disputes, with the same truths."""

from pathlib import Path

from beliefgraph.base.transport import Transport
from tests.support.api import fact

BACKUP = Path(__file__).parent / "format_1" / "disputes.backup"


def test_stored_supersessions_count_as_ruled_on_and_other_conflicts_are_judged(api):
    with Transport(api.server.url, api.key) as transport, BACKUP.open("rb") as file:
        transport.upload("restore", file, namespace=api.namespace)
    assert api.problems() == []
    truths = api.truths()
    assert [truths[id] for id in ("low", "high", "clean", "sued")] == [
        *("SUPERSEDED", "SUPPORTED", "SUPPORTED", "CONTRADICTED")
    ]
    disputed = api.call("beliefs", "nodes { id }", filter={"disputed": True})["nodes"]
    assert {belief["id"] for belief in disputed} == {"verified", "payable", "clean"}
    # An old approval covers what the release showed, which was no dispute.
    actions = api.call("actions", "nodes { id verdict }")["nodes"]
    assert {action["id"]: action["verdict"] for action in actions} == {
        "pay": "HOLD",
        "bid": "ALLOW",
        "wire": "HOLD",
    }

    api.claim(fact("low", source="auditor", subject="acme", predicate="revenue", value="low"))
    assert api.call("belief", "truth disputed", id="low") == {"truth": "SUPPORTED", "disputed": True}
    assert api.problems() == []
