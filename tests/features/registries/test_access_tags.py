import json


def registry(text, **metadata):
    nodes = {"pay": {"text": text, "truth_value": "IN", "metadata": metadata}}
    return json.dumps({"nodes": nodes | {"open": {"text": "The shop opens at nine", "truth_value": "IN"}}})


def test_a_tagged_entry_is_kept_from_agents_until_an_owner_opens_it(api):
    def load(content):
        return api.call("importRegistry", "notices", content=content, fileName="network.json")["notices"]

    agent = api.as_role("AGENT")
    tagged = registry("Bakers earn 14 an hour", access_tags=["staff"])
    assert any("access_tags" in notice for notice in load(tagged))
    assert (list(agent.truths()), api.truth("pay")) == (["open"], "UNVERIFIED")
    assert "Bakers" not in agent.call("export", "text", format="NETWORK_JSON")["text"]
    assert "Bakers" not in str(api.lines())

    api.call("setRetrieval", "seq", id="pay", retrieval="NORMAL")
    load(tagged)
    assert "pay" in agent.truths()
    load(registry("Bakers earn 15 an hour", access_tags=["staff"]))
    assert "15" not in str(agent.call("beliefs", "nodes { text }"))
    assert api.problems() == []
