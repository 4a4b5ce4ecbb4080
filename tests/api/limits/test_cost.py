"""What one request may be and cost."""

import json
import random
from collections import defaultdict

import pytest
from graphql import get_introspection_query

from beliefgraph import ReplyTooLarge
from beliefgraph.api import bodies
from beliefgraph.api.documents import checked
from beliefgraph.base import limits, shipped
from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.transport import Transport, operation
from beliefgraph.server.schema import schema
from tests.support.api import Refused, fact
from tests.support.feed import following

NESTED = "{ nodes { premises(first: $n) { nodes { id text } } } }"


def estimate(document, **variables):
    (shape,) = checked(schema._schema, document).shapes.values()
    return shape.cost.given(variables)


def codes(reply):
    return [error["extensions"]["code"] for error in reply.json().get("errors", ())]


@pytest.mark.parametrize(
    ("declared", "variables", "rows"),
    [
        ("Int!", {"n": 7}, 7),
        ("Int!", {"n": 7.0}, 7),
        ("Int! = 3", {}, 3),
        ("Int! = 3", {"n": 1000}, 100),
        ("Int!", {"n": -5}, 0),
        ("Int", {}, 10),
    ],
)
def test_nested_lists_multiply_however_their_length_is_given(declared, variables, rows):
    document = f"query($s: Scope!, $n: {declared}) {{ beliefs(scope: $s, first: 50) {NESTED} }}"
    assert estimate(document, **variables) == 2 + 50 * (2 + rows * 2)


def test_a_field_costs_once_however_many_fragments_ask_for_it():
    assert estimate("{ me { ...a ...a id ... on Key { name } } } fragment a on Key { id name }") == 3


def test_every_shipped_operation_is_well_within_the_limit_with_full_pages():
    files = (shipped.folder("graphql") / "operations").glob("*.graphql")
    full = dict.fromkeys(("first", "limit"), limits.PAGE)
    costs = {file.stem: estimate(operation(file.stem), **full) for file in files}
    assert {name for name, cost in costs.items() if cost > limits.COST / 4} == set()
    assert costs["client_snapshot"] > 200_000


def test_the_usual_introspection_is_answered(api):
    assert api.run(get_introspection_query())["__schema"]["queryType"]["name"] == "Query"


def test_reading_a_whole_namespace_many_times_is_costly(api):
    fields = " ".join(f"a{n}: audit(namespace: $n) {{ ok }}" for n in range(50))
    assert codes(api.post(f"query($n: String!) {{ {fields} }}", n=api.namespace)) == ["LIMIT_EXCEEDED"]


def test_the_operation_that_is_named_is_the_one_that_is_judged(api, limited):
    limited(max_cost=3)
    body = {"query": "query Small { me { id } } query Large { me { id name role } }"}
    headers = {"Authorization": f"Bearer {api.key}"}
    for name, expected in (("Small", []), ("Large", ["LIMIT_EXCEEDED"])):
        assert (
            codes(api.server.http.post("/graphql", json=body | {"operationName": name}, headers=headers))
            == expected
        )


@pytest.mark.parametrize(
    "document",
    ["{ ...a } fragment a on Query { ...a }", "{ ...unknown }", "{ no { such(first: 5) { field } } }"],
)
def test_a_faulty_document_is_bad_input_and_not_past_a_limit(api, document):
    assert set(codes(api.post(document))) == {"BAD_INPUT"}


def test_an_error_names_its_line_and_quotes_little(api):
    (error,) = api.post("{\r\n  me {\r id\n   " + "x" * 9_000 + " } }").json()["errors"]
    assert error["locations"] == [{"line": 4, "column": 4}]
    assert len(error["message"]) < 2_100


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("changes(first: 1001) { totalCount }", "LIMIT_EXCEEDED"),
        ("beliefs { history(last: 1001) { id } }", "LIMIT_EXCEEDED"),
        (
            "beliefs {" + " premises(first: 1000) { nodes {" * 3 + " id" + " }" * 7,
            "LIMIT_EXCEEDED",
        ),
        ("changes(first: -1) { totalCount }", "BAD_INPUT"),
        ('changes(after: "x") { totalCount }', "BAD_INPUT"),
    ],
)
def test_a_mutation_that_is_refused_for_its_reply_stores_nothing(api, reply, code):
    with pytest.raises(Refused, match=code):
        api.call("assertClaims", reply, claims=[fact("a")])
    assert api.truths() == {}


def test_a_stored_mutation_with_too_large_a_reply_is_not_called_refused(api, limited):
    limited(max_cost=100)
    field = "assertClaims(scope: $s, claims: $c) { beliefs { text } }"
    document = f"mutation($s: Scope!, $c: [ClaimInput!]!) {{ {field} }}"
    with (
        Transport(api.server.url, api.key) as transport,
        pytest.raises(ReplyTooLarge, match="`assertClaims` ran"),
    ):
        transport.execute(document, {"s": api.scope, "c": [fact("a", "x" * 6_000)]})
    assert api.truth("a") == "SUPPORTED"


def test_a_reply_is_counted_as_it_is_made_and_fails_once(api, limited):
    api.claim(*(fact(f"c{n}") for n in range(100)), fact("long", "x" * 6_000))
    limited(max_cost=100)
    assert len(api.call("beliefs", "nodes { id }", first=50)["nodes"]) == 50
    with pytest.raises(Refused, match="LIMIT_EXCEEDED: The reply costs"):
        api.call("beliefs", "nodes { id }")
    fields = " ".join(f'a{n}: belief(scope: $s, id: "long") {{ text }}' for n in range(3))
    reply = api.post(f"query($s: Scope!) {{ {fields} }}", s=api.scope)
    assert (reply.json()["data"], codes(reply)) == (None, ["LIMIT_EXCEEDED"])


def test_each_event_of_a_feed_is_counted_alone(api, limited):
    api.claim(*(fact(f"c{n}") for n in range(30)))
    limited(max_cost=10)
    with following(api, "seq targetId", afterSeq=0) as feed:
        assert len(feed.take(30)) == 30


def test_json_is_measured_as_the_decoder_would_read_it(monkeypatch):
    """Strings full of brackets and escapes count as one value, wherever a chunk ends."""
    rng = random.Random(1)
    monkeypatch.setattr(bodies, "_CHUNK_BYTES", 7)
    monkeypatch.setattr(limits, "JSON_OBJECTS", 4)

    def made(depth, found):
        found["depth"] = max(found["depth"], depth)
        if depth > 3 or rng.random() < 0.4:
            return "".join(rng.choices('\\"[]{},a', k=rng.randrange(6)))
        items = [made(depth + 1, found) for _ in range(rng.randint(1, 3))]
        found["values"] += len(items)
        return items

    for _ in range(300):
        found = defaultdict(int, values=2)
        value = {"v": made(1, found), "w": 0}
        body = json.dumps(value).encode()
        for spare_values, spare_depth in ((0, 0), (-1, 0), (0, -1)):
            monkeypatch.setattr(limits, "JSON_VALUES", found["values"] + spare_values)
            monkeypatch.setattr(limits, "JSON_DEPTH", found["depth"] + spare_depth)
            if spare_values or spare_depth:
                with pytest.raises(LimitExceeded):
                    bodies.decoded(body)
            else:
                assert bodies.decoded(body) == value
