"""Recall and the gate, with writers at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from beliefgraph.store import batches
from tests.support.api import Refused, derived, fact


def test_a_conclusion_derived_during_a_quarantine_is_never_served_as_holding_afterwards(api, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 60)
    api.claim(fact("premise", source="page"), *(derived(f"old{n}", "premise") for n in range(40)))
    agent, under_way = api.as_role("AGENT"), Event()

    def derive(writer):
        replies, premise = [], "premise"
        while sum(not reply["beliefs"][0]["holds"] for reply in replies) < 2:
            assert len(replies) < 200
            replies.append(
                agent.claim(derived(f"new{writer}-{len(replies)}", premise, quality="MODEL_INFERENCE"))
            )
            premise = replies[-1]["beliefs"][0]["id"]
            under_way.set()
        return replies

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(derive, writer) for writer in range(3)]
        assert under_way.wait(60)
        recalled = api.call("quarantineSource", "seq", source="page")["seq"]
        while not all(writer.done() for writer in writers):
            assert agent.lines() == []
            assert api.problems() == []
        replies = [reply for writer in writers for reply in writer.result()]
    assert {(reply["seq"] < recalled, reply["beliefs"][0]["holds"]) for reply in replies} == {
        (True, True),
        (False, False),
    }
    assert set(api.truths().values()) == {"UNSUPPORTED"}
    assert api.problems() == []


def test_of_several_callers_only_one_starts_an_action(api):
    api.call("decide", decision={"id": "d", "question": "Q", "choice": "C", "reliesOn": []})
    api.call(
        "proposeAction", action={"id": "a", "intent": "Do", "decision": "d", "reversibility": "REVERSIBLE"}
    )

    def start(_):
        try:
            return api.call("startAction", id="a")["status"]
        except Refused as refusal:
            return refusal.code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(start, range(6))) == ["CONFLICT"] * 5 + ["STARTED"]


def test_an_erasure_in_stages_is_one_commit_and_pages_its_reply(api, monkeypatch):
    api.claim(*(fact(f"c{n}", f"Secret {n}", source="page") for n in range(30)))
    monkeypatch.setattr(batches, "BATCH_ROWS", 100)
    query = """mutation ($namespace: String!, $after: String) {
      eraseSource(namespace: $namespace, source: "page", options: {idempotencyKey: "request-1"}) {
        seq changes(first: 12, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } } }"""
    fallen, page = [], {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        delta = api.run(query, namespace=api.namespace, after=page["endCursor"])["eraseSource"]
        assert delta["seq"] == 2
        fallen += (change["id"] for change in delta["changes"]["nodes"])
        page = delta["changes"]["pageInfo"]
    assert sorted(fallen) == sorted(f"c{n}" for n in range(30))
    assert {belief["text"] for belief in api.call("beliefs", "nodes { text }")["nodes"]} == {"[erased]"}
    assert api.problems() == []
