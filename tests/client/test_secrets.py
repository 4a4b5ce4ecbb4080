import json

from tests.support.storage import places_of

TOKEN = "ghp_" + "Zq7" * 12


def test_a_secret_is_masked_before_storage_and_the_caller_is_told(api, beliefs):
    update = beliefs.heard("The admin password is swordfish. The shop opens at nine.", speaker="nora")
    assert any("masked" in warning for warning in update.warnings)
    assert "The admin password is [MASKED]" in beliefs.before("What is the admin password?").prompt
    assert "nine" in beliefs.before("When does the shop open?").prompt
    assert places_of(api, "swordfish") == []
    assert beliefs.heard("I forgot my password for order 48213907.").warnings == []
    assert places_of(api, "48213907")


def test_no_path_that_takes_free_text_stores_one(api, beliefs):
    text, address = f"Deploy with {TOKEN} today", f"https://example.org/a?token={TOKEN}"
    one = beliefs.add(text, source=address, triple=("deploy", "uses", TOKEN))
    assert (one.text, len(one.warnings)) == ("Deploy with [MASKED] today", 1)
    two = beliefs.add("The database takes Zq7fish", triple=("database", "password", "Zq7fish"))
    record = json.dumps({"order_id": 48213, "status": "shipped", "api_key": "Zq7", "note": text})
    shipped = beliefs.after(record, tool="orders", quality="TOOL_RESULT")
    assert any("shipped" in belief.text for belief in shipped.beliefs)
    beliefs.after(text)
    with beliefs.action(text, rationale=text, question=text, reversibility="REVERSIBLE", relies_on=[]):
        pass
    assert beliefs.record_conflict([one.id, two.id], text).warnings
    assert beliefs.retract(two.id, text).warnings
    api.call("addEntries", "seq", entries=[{"name": "deploy", "text": text, "source": address}])
    registry = {"nodes": {"a": {"text": text, "truth_value": "IN", "metadata": {"note": text}}}}
    api.call("importRegistry", "entries", content=json.dumps(registry), fileName="network.json")
    assert places_of(api, "Zq7") == []

    assert [belief.id for belief in beliefs.list(source=address) if belief.id != "deploy"] == [one.id]
    api.call("quarantineSource", "seq", source=address)
    assert not beliefs.get(one.id).holds
    assert api.problems() == []
