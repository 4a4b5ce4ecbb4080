import hashlib

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.api import OWNER_KEY, Api, Refused, fact, serving
from tests.support.feed import following, opened, signed_in


def test_only_a_hash_of_the_secret_is_stored(api):
    agent = api.as_role("AGENT")
    ((stored,),) = api.cypher("MATCH (key:Key {id: $id}) RETURN properties(key)", id=agent.key_id)
    assert stored["hash"] == hashlib.sha256(agent.key.encode()).hexdigest()
    assert agent.key[3:] not in str(stored)
    with pytest.raises(Refused, match="UNAUTHENTICATED"):
        Api(api.server, api.scope, stored["hash"]).call("me")


def test_a_key_reads_back_as_it_was_made(api):
    key = api.as_role("HARNESS", agent="ann", clearance="CONFIDENTIAL")
    assert key.call("me", "id role namespaces agent clearance") == {
        "id": key.key_id,
        "role": "HARNESS",
        "namespaces": [api.namespace],
        "agent": "ann",
        "clearance": "CONFIDENTIAL",
    }


@pytest.mark.parametrize("header", [None, "", "Bearer", "Bearer wrong", f"Basic {OWNER_KEY}", OWNER_KEY])
def test_http_needs_a_key_even_for_introspection(server, header):
    headers = {} if header is None else {"Authorization": header}
    reply = server.http.post("/graphql", json={"query": "{ __typename }"}, headers=headers)
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert reply.json()["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"
    assert "data" not in reply.json()


@pytest.mark.parametrize("payload", [None, {}, {"Authorization": "Bearer wrong"}, {"authorization": 7}])
def test_a_websocket_needs_a_key(server, payload):
    with opened(server) as socket:
        socket.send(type="connection_init", payload=payload)
        with pytest.raises(ConnectionClosed, match="4403"):
            socket.receive()


def test_a_websocket_takes_no_operation_before_the_key(server):
    with opened(server) as socket:
        socket.subscribe("{ __typename }")
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.receive()


def test_a_websocket_takes_the_key_from_its_handshake_too(server):
    with opened(server, additional_headers={"Authorization": f"Bearer {OWNER_KEY}"}) as socket:
        socket.send(type="connection_init")
        assert socket.receive()["type"] == "connection_ack"
        socket.subscribe("{ me { role } }")
        assert socket.receive()["payload"] == {"data": {"me": {"role": "OWNER"}}}


def test_a_revoked_key_stops_at_once_on_every_server(api, neo4j):
    api.claim(fact("a"))
    with serving(neo4j) as second:
        for call in (
            lambda key: key.truth("a"),
            lambda key: key.claim(fact("b"), dryRun=True),
            lambda key: key.call("me"),
            lambda key: key.call("namespaces", "name"),
            lambda key: key.problems(),
            lambda key: key.run("{ __typename }"),
        ):
            key = api.as_role("HARNESS")
            there = Api(second, key.scope, key.key)
            assert call(key) == call(there)
            assert api.call("revokeKey", "revokedAt", id=key.key_id)["revokedAt"]
            for revoked in (key, there):
                with pytest.raises(Refused, match="UNAUTHENTICATED"):
                    call(revoked)


def test_revoking_ends_an_open_subscription(api):
    api.claim(fact("before"))
    reader = api.as_role("READER")
    with following(reader, afterSeq=0) as feed:
        assert feed.revision()["targetId"] == "before"
        api.call("revokeKey", id=reader.key_id)
        api.claim(fact("after"))
        last = feed.receive()
        assert "UNAUTHENTICATED" in str(last)
        assert "after" not in str(last)
        assert last["type"] == "error" or feed.receive()["type"] == "complete"


def test_an_open_socket_takes_no_more_operations_from_a_revoked_key(api):
    reader = api.as_role("READER")
    with signed_in(reader) as socket:
        api.call("revokeKey", id=reader.key_id)
        socket.subscribe("{ me { role } }")
        assert socket.receive()["payload"][0]["extensions"]["code"] == "UNAUTHENTICATED"


@pytest.mark.parametrize(
    "more",
    [
        {"namespaces": ["*"]},
        {"namespaces": ["another"]},
        {"clearance": "SECRET"},
        {"agent": None},
        {"agent": "bob"},
    ],
)
def test_an_owner_hands_out_no_more_than_it_has(api, more):
    limited = api.as_role("OWNER", agent="ann")
    assert limited.as_role("OWNER", agent="ann").call("me", "role") == {"role": "OWNER"}
    with pytest.raises(Refused, match="FORBIDDEN"):
        limited.as_role("READER", **{"agent": "ann"} | more)


def test_an_owner_lists_and_revokes_only_the_keys_that_it_could_have_made(api):
    limited, lesser = api.as_role("OWNER"), api.as_role("AGENT")
    greater = [api.as_role("READER", clearance="SECRET"), api.as_role("READER", namespaces=["another"])]
    assert {key["id"] for key in limited.call("keys")} == {limited.key_id, lesser.key_id}
    for id in (*(key.key_id for key in greater), "owner"):
        with pytest.raises(Refused, match="NOT_FOUND"):
            limited.call("revokeKey", id=id)


@pytest.mark.parametrize("fault", [{"name": " "}, {"name": "a\nb"}, {"namespaces": []}, {"agent": ""}])
def test_a_key_that_makes_no_sense_is_refused(api, fault):
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("createKey", **{"name": "k", "role": "READER", "namespaces": [api.namespace]} | fault)


def test_an_idempotency_key_belongs_to_one_api_key(api):
    api.as_role("AGENT").claim(fact("a", quality="MODEL_INFERENCE"), idempotencyKey="step-1")
    assert api.claim(fact("b"), idempotencyKey="step-1")["beliefs"][0]["truth"] == "SUPPORTED"
