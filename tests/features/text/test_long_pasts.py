"""What a turn reads and embeds doesn't grow with old values, sightings, or the size of a tool's result."""

from datetime import UTC, datetime, timedelta

import pytest

from beliefgraph import Beliefs
from beliefgraph.store import codec
from beliefgraph.views.models import Embedder
from tests.support.api import seen

DOOR = "The side door of the depot is locked."
PRICE = "What does the lamp cost?"


@pytest.fixture
def client(api):
    with Beliefs(api.namespace, url=api.server.url, key=api.key) as beliefs:
        yield beliefs


@pytest.fixture
def decoded(monkeypatch):
    """The id of each record that is read from Neo4j."""
    ids, decode = [], codec.decode
    monkeypatch.setattr(codec, "decode", lambda found: (ids.append(found["id"]), decode(found))[1])
    return ids


def ago(seconds):
    return (datetime.now(UTC) - timedelta(seconds=seconds)).isoformat()


def prices(api, count):
    triple = {"subject": "lamp", "predicate": "$.price"}
    return api.claim(
        *(
            {"id": f"p{n}", "text": f"The lamp costs {n} euros.", "value": str(n), **triple}
            | {"evidence": [seen(observedAt=ago(1_000 - n))]}
            for n in range(count)
        )
    )["seq"]


def test_a_search_passes_over_old_values_and_finds_one_that_is_back(api, client, decoded):
    seq = prices(api, 300)
    decoded.clear()
    assert client.before(PRICE).prompt == "claim :: The lamp costs 299 euros."
    assert len(decoded) < 60
    supposed = api.lines(query=PRICE, assuming={"fails": ["p299"]})
    api.call("retract", id="p299")
    assert api.lines(query=PRICE) == supposed == ["claim :: The lamp costs 298 euros."]
    api.call("reinstate", id="p299")
    assert api.lines(query=PRICE, asOf={"seq": seq + 1}) == supposed
    assert api.lines(query=PRICE) == ["claim :: The lamp costs 299 euros."]
    assert api.call("beliefs", "totalCount", filter={"text": "lamp"})["totalCount"] == 300
    assert api.problems() == []


def test_why_and_a_repeat_read_only_the_sightings_that_count(api, client, decoded):
    early = api.claim({"text": DOOR, "evidence": [seen("camera", observedAt=ago(n)) for n in range(200)]})
    id = early["beliefs"][0]["id"]
    api.claim({"id": id, "evidence": [seen("guard")]})
    decoded.clear()
    assert "evidence from camera (TOOL_RESULT), guard (TOOL_RESULT)" in client.why(id).text
    assert [belief.id for belief in client.after(DOOR, source="camera").beliefs] == [id]
    assert len(decoded) < 50
    then = api.call("explain", "text", id=id, asOf={"seq": early["seq"]})["text"]
    assert then.endswith("evidence from camera (TOOL_RESULT).")


def test_a_source_that_keeps_repeating_itself_adds_no_more_links(api, client):
    counts = []
    for tool in (*["camera"] * 12, "guard"):
        client.after(DOOR, tool=tool)
        counts.append(api.call("links", "totalCount")["totalCount"])
    assert (counts[:3], counts[-3:]) == ([0, 1, 2], [8, 8, 9])


def test_a_copy_is_known_though_its_original_was_overtaken(api, client):
    (belief,) = client.observe(DOOR, source="blog").beliefs
    for _ in range(10):
        client.add_evidence(belief.id, source="blog")
    assert client.observe(DOOR, source="mirror").beliefs[0].evidence_count == 1


def test_a_slots_old_values_leave_room_for_a_replaced_sentence(api, client):
    triple = {"subject": "tom", "predicate": "$.town"}
    api.claim(
        *(
            {"text": f"Where one lives is town {n}.", "value": str(n), **triple}
            | {"evidence": [seen(observedAt=ago(1_000 - n))]}
            for n in range(60)
        )
    )
    client.heard("I live in Porto.")
    client.heard("I moved to Leeds.")
    assert "Leeds" in client.before("Where does one live, in which town?", budget=1_000).prompt


def test_a_reply_rests_on_its_record_of_a_large_result_and_waits_for_no_other(api, client, monkeypatch):
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(api.server.engine.meanings, "note", lambda _: None)
    monkeypatch.setattr(
        Embedder, "embed", lambda self, texts: (embedded.extend(texts), embed(self, texts))[1]
    )
    client.before("How many of SKU-731 are in stock?")
    client.after([{"sku": f"SKU-{n}", "stock": 5_000 + n} for n in range(1_000)], tool="stock")
    (reply,) = client.after("There are 5731 of SKU-731 in stock.").beliefs
    premises = api.call("belief", "premises { nodes { text } }", id=reply.id)["premises"]["nodes"]
    assert any('"5731"' in premise["text"] for premise in premises)
    assert len(embedded) < 10
